"""Fill a detector's cache, predicting only what is missing. An interrupted run resumes."""

import argparse
from pathlib import Path

from piigate import progress
from piigate.cli import options
from piigate.errors import InputError
from piigate.gold import View
from piigate.project import Project, predictors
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
    add("--from", dest="file", type=Path, help="take one set's predictions from this file")
    options.add_label_map(parser)
    options.add_encoding(parser)


def run(args: argparse.Namespace) -> None:
    project = Project.find(progress=progress.bar)
    sets = [project.set(name) for name in args.set or ()]
    if args.file:
        if len(sets) != 1:
            raise InputError("--from needs exactly one --set")
        view = View(label_map=dict(args.map), encoding=args.encoding)
        PredictionsFile(project, args.name).take(sets[0], args.file, view)
        print(f"{sets[0].name}: written to detectors/{args.name}.jsonl, without text")
        return
    if args.map or args.encoding:
        raise InputError("--map and --encoding apply to the file given with --from")
    predictor = predictors.load(project, args.name)
    for gold in sets or [*project.judging(project.criteria.line_of(args.name)), *project.analysis]:
        if gold.absent and not sets:
            print(f"{gold.name}: skipped; {gold.whereabouts}")
        else:
            count = predictor.fill(gold, progress.bar)
            total = counted(len(gold.keys), "document")
            print(f"{gold.name}: predicted {count:,} of {total}", flush=True)
    project.prune()
