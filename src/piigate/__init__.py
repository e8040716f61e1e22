"""Acceptance gates for Japanese PII detectors, and a fast built-in detector."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from piigate.errors import InputError
from piigate.labels import LabelScheme
from piigate.spans import Document, Span

if TYPE_CHECKING:
    from piigate.detection import Detector, detect, load_detector
    from piigate.detection.remote import endpoint, per_text
    from piigate.gold import read_gold
    from piigate.masking import mask
    from piigate.masking.dataframes import mask_table
    from piigate.masking.restoring.session import Session, UnknownTagWarning
    from piigate.scoring import Scores, score

__all__ = [
    "Detector",
    "Document",
    "InputError",
    "LabelScheme",
    "Scores",
    "Session",
    "Span",
    "UnknownTagWarning",
    "detect",
    "endpoint",
    "load_detector",
    "mask",
    "mask_table",
    "per_text",
    "read_gold",
    "score",
]

# Imported on first use, so that `piigate --help` loads no numpy.
_LAZY = {
    "Detector": "detection",
    "detect": "detection",
    "load_detector": "detection",
    "endpoint": "detection.remote",
    "per_text": "detection.remote",
    "read_gold": "gold",
    "mask": "masking",
    "mask_table": "masking.dataframes",
    "Session": "masking.restoring.session",
    "UnknownTagWarning": "masking.restoring.session",
    "Scores": "scoring",
    "score": "scoring",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'piigate' has no attribute {name!r}")
    return getattr(import_module(f"piigate.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
