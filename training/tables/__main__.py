"""Train the model of tables, and replace its weights: python -m training.tables"""

import argparse
from pathlib import Path
from random import Random

from piigate.tables.model import WEIGHTS
from training.tables.fitting import fit
from training.tables.layouts import Designer
from training.tables.marked import read_marked
from training.tables.schemas import HERE, read_schemas

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--sheets", type=int, default=30_000, help="how many to draw in all")
parser.add_argument("--epochs", type=int, default=5)
parser.add_argument("--members", type=int, default=3, help="networks whose verdicts are averaged")
parser.add_argument("--dev", default="[!f]*", help="a pattern for the dev tables to train on")
parser.add_argument("-o", "--output", type=Path, default=WEIGHTS)
args = parser.parse_args()

schemas = [*read_schemas(), *read_marked(sorted((HERE / "dev").glob(args.dev)))]
designer = Designer(schemas, Random(0))
each = max(args.sheets // len(schemas), 1)
sheets = [[designer.sheet(schema) for _ in range(each)] for schema in schemas]
fit(sheets, args.output, epochs=args.epochs, members=args.members)
