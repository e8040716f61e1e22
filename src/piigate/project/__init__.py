"""A gate project on disk: its criteria, gold sets, predictions, champions and ledger."""

from piigate.project.project import Project
from piigate.project.sets import GoldSet

__all__ = ["GoldSet", "Project"]
