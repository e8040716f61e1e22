"""Finding what to hide, under the names that users' programs and detector files import."""

from piigate.detection.finder import Finder
from piigate.spans import union

__all__ = ["Finder", "union"]
