"""Accept a candidate's reviewed losses and new false positives, span by span, in the ledger.

The candidate must miss fewer direct identifiers than its baseline, or as few with fewer false
positives. A waiver lifts only the regression gates, and only for this version's listed spans.
"""

import argparse
from collections import Counter

from piigate import progress
from piigate.cli.opening import open_project
from piigate.gating.listing import tally
from piigate.gating.waiving import WaiverRefusedError, waive


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="a detector in detectors/")
    parser.add_argument("--reason", required=True, metavar="TEXT", help="kept in the ledger")


def run(args: argparse.Namespace) -> int:
    try:
        waiver = waive(open_project().root, args.name, args.reason, progress.bar)
    except WaiverRefusedError as refusal:
        print(f"The waiver is refused: {refusal}")
        return 1
    if waiver is None:
        print(f"There is nothing to waive: {args.name} does worse on no span.")
        return 0
    for name, spans in waiver.spans.items():
        print(
            f"Waived on {name}: {tally(Counter(span.kind for span in spans))}", *spans, sep="\n  "
        )
    print("Missed direct identifiers: {:,} -> {:,}.".format(*waiver.misses), end=" ")
    print("False positives: {:,} -> {:,}.".format(*waiver.false_positives))
    print(f"Next: piigate promote {args.name}")
    return 0
