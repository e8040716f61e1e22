"""List the spans that change from one detector to another, as the snapshot does."""

import argparse

from piigate import progress
from piigate.gating import listing
from piigate.gating.trial import Result, Trial
from piigate.project import Project, sources
from piigate.project.manifest import COMPARED


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("baseline", metavar="BASELINE", help="a champion stands for its frozen predictions")
    add("candidate", metavar="CANDIDATE")
    add("--set", action="append", help="default: the sets of stages 5 and 6 (repeatable)")
    add("--show-text", action="store_true", help="quote private sets too")


def run(args: argparse.Namespace) -> None:
    project = Project.find(progress=progress.bar)
    candidate = sources.source(project, args.candidate)
    baseline = sources.named_baseline(project, args.baseline)
    trial = Trial(project, None, candidate, baseline, show_text=args.show_text)
    compared = [gold for gold in project.judging() if gold.entry.stage in COMPARED]
    names = args.set or [gold.name for gold in compared if not gold.absent]
    results = [Result(trial, project.set(name)) for name in sorted(names)]
    sections = [listing.section(result, text=result.show_text) for result in results]
    unchanged = "No span changes.\n" if results else "No set is here to compare them on.\n"
    print(listing.listing(trial, sections) or unchanged, end="")
    for gold in compared if not args.set else ():
        if gold.absent:
            print(f"Not checked: {gold.whereabouts}")
