"""Masking: read rows of cells, find what to hide, replace it, and write the rest as it was."""

from piigate.masking.files import Source
from piigate.masking.finder import Finder
from piigate.masking.masker import Masker, mask
from piigate.masking.rows import Cell, Row

__all__ = ["Cell", "Finder", "Masker", "Row", "Source", "mask"]
