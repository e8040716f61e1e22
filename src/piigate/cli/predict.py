"""Fill a detector's cache, predicting only what is missing. An interrupted run resumes."""

import argparse
from contextlib import suppress
from pathlib import Path

from piigate import progress
from piigate.cli import options
from piigate.cli.opening import open_project
from piigate.errors import InputError
from piigate.gold import View
from piigate.project import GoldSet, Project, champions, predictors
from piigate.project.cached import Cached
from piigate.project.imported import PredictionsFile
from piigate.wording import counted


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="NAME", help="a detector in detectors/")
    add(
        "--set",
        action="append",
        help="default: those that judge it, or are for analysis (repeatable)",
    )
    add("--refresh", action="store_true", help="predict everything again, whatever is cached")
    add("--from", dest="file", type=Path, help="take one set's predictions from this file")
    options.add_label_map(parser)
    options.add_encoding(parser)


def run(args: argparse.Namespace) -> None:
    project = open_project()
    named = [project.set(name) for name in args.set or ()]
    if args.file:
        _take(project, named, args)
        return
    if args.map or args.encoding:
        raise InputError("--map and --encoding apply to the file given with --from")
    predictor = predictors.load(project, args.name)
    if args.refresh and not isinstance(predictor, Cached):
        raise InputError(f"{args.name} is a predictions file; import new ones with --from")
    sets = named or [*project.judging(project.criteria.line_of(args.name)), *project.analysis]
    filled = []
    for gold in sets:
        if gold.absent and not named:
            print(f"{gold.name}: skipped; {gold.whereabouts}")
            continue
        if isinstance(predictor, Cached):
            count = predictor.fill(gold, progress.bar, refresh=args.refresh)
        else:
            count = predictor.fill(gold, progress.bar)
        print(
            f"{gold.name}: predicted {count:,} of {counted(len(gold.keys), 'document')}", flush=True
        )
        filled.append(gold)
    _extend_champion(project, args.name, filled)
    project.prune()


def _take(project: Project, sets: list[GoldSet], args: argparse.Namespace) -> None:
    if len(sets) != 1:
        raise InputError("--from needs exactly one --set")
    if args.refresh:
        raise InputError("--refresh runs a detector, so it does not go with --from")
    view = View(label_map=dict(args.map), encoding=args.encoding)
    PredictionsFile(project, args.name).take(sets[0], args.file, view)
    print(f"{sets[0].name}: written to detectors/{args.name}.jsonl, without text")
    with suppress(InputError):  # its other sets may be still to import
        _extend_champion(project, args.name, sets)


def _extend_champion(project: Project, name: str, sets: list[GoldSet]) -> None:
    """If the detector is a champion, its predictions on new documents become the champion's."""
    for champion in champions.current(project).values():
        for gold in champion.sets_at_hand:
            if champion.name == name and gold in sets:
                champion.fill(gold, progress.bar)
                if champion.lacks(gold):
                    print(
                        f"{gold.name}: {champion.version} has not predicted every document, and "
                        f"{name} has changed. Restore it as promoted, and run this again."
                    )
