"""Written by `piigate train`; the weights are in the folder of the same name."""

from pathlib import Path

from piigate import models

WEIGHTS = Path(__file__).with_suffix("")
model = models.load(WEIGHTS)

LABELS = model.labels
HEAVY = model.heavy
READS = model.reads
FILES = [WEIGHTS]
SETTINGS = model.settings
detect = model.detect
