"""Register a gold set, or a new version of one.

A set is private unless it is --shareable: its text stays in the folder that PIIGATE_EXTERNAL
names (default: .piigate/external, which git ignores), and no output quotes it.
"""

import argparse
from contextlib import suppress
from pathlib import Path
from typing import get_args

from piigate import progress
from piigate.cli import options
from piigate.cli.opening import open_project
from piigate.errors import InputError
from piigate.gold.reading import is_review
from piigate.project import GoldSet, Project, champions, predictors
from piigate.project.cached import Cached
from piigate.project.champions import Champion
from piigate.project.manifest import Partition, Role
from piigate.project.registry import Added, add_set
from piigate.wording import counted

SETTINGS = (
    *("partition", "role", "line", "labels", "shareable", "published"),
    *("optional_in_ci", "source", "lines", "skip", "encoding"),
)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, help="a file in any gold format, or a folder")
    add("--name", required=True, metavar="SET")
    add("--partition", choices=get_args(Partition), help="default: regression")
    add("--role", choices=get_args(Role), help="default: gold")
    add("--line", help="the only line that these targets bind")
    add("--labels", type=options.names, metavar="A,B", help="the labels or groups it annotates")
    flag = argparse.BooleanOptionalAction
    add("--shareable", action=flag, help="its text may be committed and shown")
    add("--published", action=flag, help="an external set that is public, so needs no secret")
    add("--optional-in-ci", action=flag, help="an external set that --live runs may lack")
    add("--new-secret", action="store_true", help="update a set whose secret is lost")
    add("--source", metavar="TEXT", help="where it comes from, and its licence")
    add("--lines", type=_line_range, metavar="FIRST-LAST", help="take only these lines")
    add("--skip", type=options.names, metavar="ID,ID", help="leave out these documents")
    options.add_where(parser)
    options.add_label_map(parser)
    options.add_encoding(parser)


def run(args: argparse.Namespace) -> None:
    settings = {key: getattr(args, key) for key in SETTINGS}
    settings |= {"where": dict(args.where) or None, "label_map": dict(args.map) or None}
    project = open_project()
    given = {key: value for key, value in settings.items() if value is not None}
    added = add_set(
        project.root,
        args.file,
        args.name,
        new_secret=args.new_secret,
        progress=progress.bar,
        **given,
    )
    report(args.file, added)
    if added.needs_amendment:
        print("This changes the terms. The gates fail until you run: piigate amend --reason TEXT")
    project = Project(project.root)
    for line, champion in champions.current(project).items():
        if project.set(args.name) in project.judging(line):
            _predict_additions(champion, project.set(args.name))


def _predict_additions(champion: Champion, gold: GoldSet) -> None:
    """At once, if that is quick: after an edit of the detector it would be too late."""
    with suppress(InputError):  # the command below will say what is wrong
        now = predictors.load(champion.project, champion.name)
        if isinstance(now, Cached) and not now.detector.heavy:
            champion.fill(gold, progress.bar)
        if not champion.lacks(gold):
            return
    name = champion.name
    print(f"Before you change the champion {name}, run: piigate predict {name}")


def report(file: Path, added: Added) -> None:
    gold, entry = added.gold, added.gold.entry
    print(
        f"{gold.name}: {counted(entry.documents, 'document')}, "
        f"{counted(sum(entry.spans.values()), 'span')}, "
        f"{entry.partition}, {'shareable' if entry.shareable else 'private'}; "
        f"{'copied to' if added.copied else 'read from'} {gold.path}"
    )
    if is_review(file, entry.encoding):
        from piigate.gold.reviews.reading import read_review

        if unchecked := read_review(file, entry.encoding).unchecked:
            print(f"Left out {counted(unchecked, 'unchecked row')}.")
    if added.has_new_secret and gold.secret:
        print(f"Its hashes are keyed with {gold.secret.path}. Keep that with the text, in CI too.")
    for path in added.ignored:
        print(f"{path} is private, so .gitignore lists it. If git has it already: git rm --cached")


def _line_range(value: str) -> tuple[int, int]:
    first, _, last = value.partition("-")
    if not (first.isdecimal() and last.isdecimal() and 1 <= int(first) <= int(last)):
        raise argparse.ArgumentTypeError("expected FIRST-LAST, counted from 1")
    return int(first), int(last)
