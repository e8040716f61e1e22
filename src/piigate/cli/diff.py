"""List the spans that change from one detector to another, as the snapshot does."""

import argparse

from piigate import progress
from piigate.gating import listing
from piigate.gating.comparison import Comparison, SetComparison
from piigate.project import Project, predictors
from piigate.project.manifest import COMPARED


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("baseline", metavar="BASELINE", help="a champion stands for its frozen predictions")
    add("candidate", metavar="CANDIDATE")
    add("--set", action="append", help="default: the sets of stages 5 and 6 (repeatable)")
    add("--show-text", action="store_true", help="quote private sets too")


def run(args: argparse.Namespace) -> None:
    project = Project.find(progress=progress.bar)
    candidate = predictors.load(project, args.candidate)
    baseline = predictors.named_baseline(project, args.baseline)
    comparison = Comparison(project, None, candidate, baseline, show_text=args.show_text)
    compared = [gold for gold in project.judging() if gold.entry.stage in COMPARED]
    names = args.set or [gold.name for gold in compared if not gold.absent]
    results = [SetComparison(comparison, project.set(name)) for name in sorted(names)]
    sections = [listing.section(result, text=result.show_text) for result in results]
    unchanged = "No span changes.\n" if results else "No set is here to compare them on.\n"
    print(listing.listing(comparison, sections) or unchanged, end="")
    for gold in compared if not args.set else ():
        if gold.absent:
            print(f"Not checked: {gold.whereabouts}")
