"""Judging detectors: the cases behind `gates/`, the pytest plugin, and promotion."""
