"""The user's lists of terms to hide or to leave."""

import re
from pathlib import Path

from piigate.documents.source import Source
from piigate.files import read_lines
from piigate.text.captions import is_heading

_ROW_NUMBER = re.compile(r"\d{1,3}")


def read_list(path: Path) -> list[str]:
    """A list's lines or, from a table such as a roster, each cell that is not a heading."""
    source = Source(path)
    if source.format_name == "text":
        return [term for line in read_lines(path) for term in line.split("\t")]
    texts = (cell.text for row in source.rows() if row.number for cell in row.cells)
    return [text for text in texts if not is_heading(text) and not _ROW_NUMBER.fullmatch(text)]
