"""`careful`: XLM-RoBERTa together with the built-in detector. Importing it loads no model."""

from pathlib import Path

from piigate import models

WEIGHTS = Path(__file__).parent / "weights"
_model = models.load(WEIGHTS)

LABELS = _model.labels
HEAVY = _model.heavy
READS = _model.reads
FILES = [WEIGHTS]
SETTINGS = _model.settings
detect = _model.detect
