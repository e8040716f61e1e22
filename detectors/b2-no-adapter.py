"""Written by `piigate train`; the weights are in the folder of the same name."""

from pathlib import Path

from piigate import opf

WEIGHTS = Path(__file__).with_suffix("")
LABELS = [
    "PERSON",
    "ADDRESS",
    "PHONE",
    "EMAIL",
    "ID",
    "DATE",
    "AGE",
    "REGION",
    "OCCUPATION",
    "ORGANIZATION",
]
HEAVY = True
FILES = [WEIGHTS]

detect = opf.trained(WEIGHTS)
