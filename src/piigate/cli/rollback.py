"""Return a line to its previous champion, or after a fork to the last one that is shared."""

import argparse

from piigate import progress
from piigate.cli.opening import open_project
from piigate.project.rollback import roll_back


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("line", metavar="LINE", help="a line of gates/criteria.toml")
    parser.add_argument("--reason", required=True, metavar="TEXT", help="kept in the ledger")


def run(args: argparse.Namespace) -> None:
    withdrawn, champion = roll_back(open_project().root, args.line, args.reason, progress.bar)
    print(f"Withdrawn: {', '.join(withdrawn)}.")
    if champion is None:
        print(f"Line {args.line} has no champion now. Run: piigate promote NAME")
        return
    print(
        f"{champion.version}, promoted on {champion.record.time[:10]}, is the champion of line "
        f"{args.line} again. If the files of {champion.name} have changed since, restore them "
        f"from version control. Then run: piigate predict {champion.name}"
    )
