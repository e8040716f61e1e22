"""The slower built-in detector, which misses fewer names."""

from piigate.careful import FILES, HEAVY, LABELS, READS, SETTINGS, detect

__all__ = ["FILES", "HEAVY", "LABELS", "READS", "SETTINGS", "detect"]
