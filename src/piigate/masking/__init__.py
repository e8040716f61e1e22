"""Masking: read rows of cells, find what to hide, replace it, and write the rest as it was."""

from piigate.documents import Source
from piigate.documents.rows import Cell, Row
from piigate.masking.finder import Finder
from piigate.masking.masker import Masker
from piigate.masking.strings import mask

__all__ = ["Cell", "Finder", "Masker", "Row", "Source", "mask"]
