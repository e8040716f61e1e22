"""The built-in detector."""

from piigate.compact.detector import FILES, LABELS, READS, SETTINGS, detect

__all__ = ["FILES", "LABELS", "READS", "SETTINGS", "detect"]
