"""Record a change of criteria, gate files or gold in the ledger, and rescore the baselines."""

import argparse

from piigate import progress
from piigate.cli.opening import open_project
from piigate.gating.amendment import amend
from piigate.scoring import tables


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--reason", required=True, metavar="TEXT")


def run(args: argparse.Namespace) -> None:
    project = open_project()
    amended = amend(project.root, args.reason, progress.bar)
    if amended is None:
        print("Nothing has changed since the ledger's last record.")
        return
    print("Recorded:", *amended.changes, sep="\n  ")
    for name, scores in amended.rescored.items():
        if isinstance(scores, str):
            print(f"\nThe baseline {name} could not be rescored: {scores}")
        else:
            held = [x for x in project.scheme.all if scores.typed(x).recall is not None]
            print(f"\nThe baseline {name}:\n{tables.counts_table(scores, labels=held)}")
