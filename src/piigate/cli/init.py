"""Start a gate project, with a small sample or with your own gold set and its labels."""

import argparse
from pathlib import Path

from piigate import progress
from piigate.cli import options
from piigate.cli.add import report
from piigate.errors import InputError
from piigate.gold import View
from piigate.labels import LABELS
from piigate.project import Project
from piigate.starter import init_project

NEXT = """
Next, in {root}:
  pytest gates                   run the gates
  {promote}
  piigate add FILE --name SET    register more gold"""
BUILT_IN = "piigate promote compact        judge the built-in detector, or your detectors/NAME.py"
OWN = "piigate promote NAME           judge detectors/NAME.py (the built-in one lacks your labels)"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="DIR", type=Path, nargs="?", default=Path(), help="default: here")
    add("--from-gold", type=Path, metavar="FILE", help="take the labels and first set from it")
    add("--quasi", type=options.names, default=(), metavar="A,B", help="its own quasi labels")
    add("--shareable", action="store_true", help="its text may be committed and shown")
    options.add_label_map(parser)
    options.add_where(parser)
    options.add_encoding(parser)


def run(args: argparse.Namespace) -> None:
    if not args.from_gold and (args.quasi or args.map or args.where or args.encoding):
        raise InputError("--quasi, --map, --where and --encoding apply to the file of --from-gold")
    view = View(label_map=dict(args.map), where=dict(args.where), encoding=args.encoding)
    started = init_project(
        args.folder,
        args.from_gold,
        view=view,
        quasi=args.quasi,
        shareable=args.shareable,
        progress=progress.bar,
    )
    project = Project(args.folder)
    report(args.from_gold or started.added.gold.path, started.added)
    for group in ("direct", "quasi"):
        print(f"{group} labels: {', '.join(project.scheme.select(group)) or 'none'}")
    if started.dropped:
        counts = ", ".join(f"{label} ({count:,})" for label, count in started.dropped.items())
        print(f"not scored, by '*': {counts}")
    print(f"workflow: {started.workflow}")
    if started.ignored:
        print(
            f"git ignores {', '.join(started.ignored)}, which CI needs. Exempt the project's "
            "files in .gitignore."
        )
    promote = BUILT_IN if set(project.scheme.all) <= set(LABELS) else OWN
    print(NEXT.format(root=project.root, promote=promote))
