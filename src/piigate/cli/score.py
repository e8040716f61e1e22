"""Score a predictions file against gold. Outside a project, the criteria are the defaults."""

import argparse
import json
from pathlib import Path

from piigate.cli import options
from piigate.errors import InputError
from piigate.gold import View, read_gold, read_predictions
from piigate.labels import LabelScheme
from piigate.project import Project
from piigate.project.criteria import VERSION, Criteria
from piigate.scoring import score, tables
from piigate.scoring.counts import show


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", type=Path, help="a file in any gold format, or a folder")
    parser.add_argument("predictions", type=Path, help="from piigate detect, opf eval or the like")
    parser.add_argument("--json", action="store_true", help="print every figure as JSON")
    parser.add_argument(
        "--iou", type=float, help="match threshold (default: the project's, or 0.5)"
    )
    for group in ("direct", "quasi"):
        parser.add_argument(
            f"--{group}", type=options.names, metavar="A,B", help=f"your own {group} labels"
        )
    options.add_label_map(parser)
    options.add_where(parser)
    options.add_encoding(parser)


def run(args: argparse.Namespace) -> None:
    project = Project.nearest()
    criteria = project.criteria if project else Criteria(version=VERSION, lines={})
    labels = criteria.labels.scheme
    if args.direct or args.quasi:
        labels = LabelScheme(args.direct or (), args.quasi or ())
    iou = criteria.iou if args.iou is None else args.iou
    view = View(label_map=dict(args.map), where=dict(args.where), encoding=args.encoding)
    documents = list(read_gold(args.gold, labels=labels.all, view=view))
    if not documents:
        raise InputError(f"{args.gold} gives no documents to score")
    predictions = read_predictions(args.predictions, documents, labels=labels.all, view=view)
    scores = score(documents, predictions, labels=labels, iou=iou)
    terms = criteria.workflow
    saved = scores.work_saved(terms.rho, terms.seconds)
    residual = scores.residual_miss_rate(terms.q)
    if args.json:
        domains = {name: part.as_dict() for name, part in scores.domains.items()}
        workflow = {
            "rho": terms.rho,
            "work_saved": saved,
            "q": terms.q,
            "residual_miss_rate": residual,
        }
        print(json.dumps({**scores.as_dict(), "workflow": workflow, "domains": domains}, indent=2))
        return
    print(tables.counts_table(scores, labels=labels.all), end="\n\n")
    if scores.domains:
        print(tables.domain_table(scores), end="\n\n")
    print(tables.privacy_line(scores))
    print(
        f"direct character recall {show(scores.characters('direct').recall)}, work saved "
        f"{show(saved)} at rho {terms.rho}, residual miss rate {show(residual)} at q {terms.q}"
    )
