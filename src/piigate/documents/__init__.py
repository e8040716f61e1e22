"""Every kind of file as rows of cells, which can be written again with their edits."""

from piigate.documents.rows import Cell, Row
from piigate.documents.source import Source

__all__ = ["Cell", "Row", "Source"]
