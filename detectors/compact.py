"""The built-in detector."""

from piigate.compact.detector import FILES, LABELS, SETTINGS, detect

__all__ = ["FILES", "LABELS", "SETTINGS", "detect"]
