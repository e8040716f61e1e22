"""List the spans that change from one detector to another, as the snapshot does."""

import argparse
from contextlib import suppress

from piigate import progress
from piigate.errors import InputError
from piigate.gating import listing
from piigate.gating.comparison import Comparison, SetComparison
from piigate.project import Project, champions
from piigate.project.manifest import COMPARED


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("baseline", metavar="BASELINE", help="a champion stands for its frozen predictions")
    add("candidate", metavar="CANDIDATE", help="either may be a promoted version, such as ner@2")
    add("--set", action="append", help="default: the sets of stages 5 and 6 (repeatable)")
    add("--show-text", action="store_true", help="quote private sets too")


def run(args: argparse.Namespace) -> None:
    project = Project.find(progress=progress.bar)
    candidate = champions.version(project, args.candidate)
    baseline = champions.named_baseline(project, args.baseline)
    line = None
    with suppress(InputError):  # a detector of no line is compared on every set and label
        line = project.criteria.line_of(candidate.name)
    comparison = Comparison(project, line, candidate, baseline, show_text=args.show_text)
    compared = [gold for gold in project.judging(line) if gold.entry.stage in COMPARED]
    names = args.set or [gold.name for gold in compared if not gold.absent]
    waivers = comparison.recorded_waivers
    sections = []
    for name in sorted(names):
        result = SetComparison(comparison, project.set(name))
        for given, side in ((args.baseline, baseline), (args.candidate, candidate)):
            if "@" in given and isinstance(side, champions.Champion):
                # An earlier version has not predicted the documents that came after it.
                result.rows = sorted(set(result.rows) & set(side.known_rows(result.gold)))
        waived = [span for waiver in waivers for span in waiver.spans.get(name, ())]
        sections.append(listing.section(result, text=result.show_text, waived=waived))
    unchanged = "No span changes.\n" if sections else "No set is here to compare them on.\n"
    print(listing.listing(listing.title(comparison), sections) or unchanged, end="")
    for waiver in waivers:
        print(f"Waived on {waiver.time[:10]}: {waiver.reason}")
    for gold in compared:
        if gold.absent and not args.set:
            print(f"Not checked: {gold.whereabouts}")
