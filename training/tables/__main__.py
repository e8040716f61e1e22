"""Train the model of tables, and replace its weights: python -m training.tables"""

import argparse
from pathlib import Path
from random import Random

from piigate.tables.model import WEIGHTS
from training.tables.fitting import fit
from training.tables.layouts import Designer
from training.tables.schemas import read_schemas

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--sheets", type=int, default=30_000, help="how many to draw in all")
parser.add_argument("--epochs", type=int, default=5)
parser.add_argument("-o", "--output", type=Path, default=WEIGHTS)
args = parser.parse_args()

schemas = read_schemas()
designer = Designer(schemas, Random(0))
each = max(args.sheets // len(schemas), 1)
fit([[designer.sheet(schema) for _ in range(each)] for schema in schemas], args.epochs, args.output)
