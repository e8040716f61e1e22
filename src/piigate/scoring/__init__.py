"""Scoring predicted spans against gold. docs/metrics.md has the definitions."""

from piigate.scoring.counts import Costs, Counts, Ratio
from piigate.scoring.scores import Finding, Scores, score

__all__ = ["Costs", "Counts", "Finding", "Ratio", "Scores", "score"]
