"""Build the report from cached predictions: a page, Markdown, a pull-request summary and JSON."""

import argparse
import shlex
from pathlib import Path

from piigate import progress
from piigate.project import Project


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--candidate",
        metavar="NAME",
        action="append",
        default=[],
        help="default: each line's champion, and its latest candidate since (repeatable)",
    )
    add("--baseline", metavar="NAME", help="compare with this detector instead of the line's")
    add("--lang", "--language", choices=["en", "ja"], default="en", help="default: en")
    add("-o", "--output", metavar="DIR", type=Path, help="default: reports/")
    only = parser.add_mutually_exclusive_group().add_argument
    only(
        "--show-text",
        action="store_true",
        help="quote private sets in the page; the default folder is then .piigate/report/",
    )
    only("--check", action="store_true", help="write nothing; exit 1 if report.md is out of date")


def run(args: argparse.Namespace) -> int:
    from piigate.report.evidence import Evidence
    from piigate.report.output import Report

    project = Project.find(progress=progress.bar)
    evidence = Evidence(project, args.candidate, args.baseline)
    default = project.untracked("report") if args.show_text else project.root / "reports"
    report = Report(evidence, args.output or default, args.lang)
    if args.check:
        stale = report.staleness()
        verdict = f"out of date: {stale}. Run: {_command(args)}" if stale else "up to date."
        print(f"{report.path('report.md')} is {verdict}")
        return 1 if stale else 0
    paths = report.write(show_text=args.show_text)
    for judged in evidence.verdicts:
        print(f"{judged.entrant.name}: {judged.status}")
    for message in evidence.damage:
        print(f"Cannot be read: {message}")
    if evidence.absent:
        print(f"Not checked (external; set PIIGATE_EXTERNAL): {', '.join(evidence.absent)}.")
    print(*(f"Wrote {path}" for path in paths), sep="\n")
    return 0


def _command(args: argparse.Namespace) -> str:
    given = [("candidate", name) for name in args.candidate]
    given += [("baseline", args.baseline), ("lang", args.lang != "en" and args.lang)]
    options = (
        f"--{option}={value}" for option, value in [*given, ("output", args.output)] if value
    )
    return shlex.join(["piigate", "report", *options])
