"""Run the whole funnel and, if every gate passes, make a detector its line's champion."""

import argparse

from piigate.cli.opening import open_project
from piigate.gating.promotion import promote
from piigate.project import Project
from piigate.project.events import Promotion
from piigate.project.manifest import Stage


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="a detector in detectors/")


def run(args: argparse.Namespace) -> int:
    root = open_project().root
    decision = promote(root, args.name)
    record = decision.record
    print(decision.summary, end="\n\n")
    if isinstance(record, Promotion):
        version = Project(root).ledger.version_name(record)
        print(f"{version} is now the champion of line {record.line}: {record.gates} gates passed.")
        return 0
    more = f" (and {len(record.reasons) - 1} more in the ledger)" if record.reasons[1:] else ""
    print(f"{args.name} is refused at stage {Stage(record.stage)}: {record.reasons[0]}{more}")
    return 1
