"""Acceptance gates for Japanese PII detectors, and a detector that passes them."""

from piigate.errors import InputError
from piigate.spans import Document, Span

__all__ = ["Document", "InputError", "Span"]
