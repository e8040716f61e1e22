"""Masking or checking one file."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

from piigate.documents.rows import Cell, Row
from piigate.documents.source import Source
from piigate.errors import located
from piigate.files import read_lines
from piigate.masking.masker import Masker
from piigate.spans import Span
from piigate.text.captions import is_heading

_IN_MEMORY = 1 << 22  # bytes of masked output, after which it waits on disk
_FIRST_FINDS = 100
_HEADER_WITHIN = 3_000  # rows
_ROW_NUMBER = re.compile(r"\d{1,3}")


@dataclass
class Outcome:
    notices: set[str] = field(default_factory=set)  # what a workbook lost
    rows: dict[int, None] = field(default_factory=dict)  # the first in which something was found
    values: list[Cell] = field(default_factory=list)  # the first that were hidden


def run(masker: Masker, source: Source, output: IO[bytes] | None) -> Outcome:
    """Without an output, only look. After an error, `output` holds a part of the file."""
    outcome = Outcome()
    columns: set[str] = set()
    has_options = masker.finder.columns or masker.style.shift_dates
    for row in source.process(masker, output, outcome.notices):
        if has_options:
            columns.update(name for cell in row.cells for name in cell.column.names)
            if row.number == _HEADER_WITHIN and source.format_name in ("csv", "tsv"):
                with located(source.path):
                    masker.check_columns(columns)
        for cell in row.cells if len(outcome.values) < _FIRST_FINDS else ():
            for start, end, label, _ in cell.spans[:_FIRST_FINDS]:
                outcome.rows[_line(row, cell, start)] = None
                known = [Span(0, end - start, label)]
                outcome.values.append(Cell(cell.text[start:end], known=known))
    with located(source.path):
        masker.check_columns(columns)
    return outcome


def _line(row: Row, cell: Cell, offset: int) -> int:
    return cell.line + cell.text.count("\n", 0, offset) if cell.line else row.number


@contextmanager
def held(masker: Masker, source: Source) -> Iterator[tuple[Outcome, IO[bytes]]]:
    """The whole masked file, for a pipe that cannot take a part back or a name not yet known."""
    with SpooledTemporaryFile(_IN_MEMORY) as spool:
        outcome = run(masker, source, spool)
        spool.seek(0)
        yield outcome, spool


def read_terms(path: Path) -> list[str]:
    """A list's lines or, from a table such as a roster, each cell that is not a heading."""
    source = Source(path)
    if source.format_name == "text":
        return [term for line in read_lines(path) for term in line.split("\t")]
    texts = (cell.text for row in source.rows() if row.number for cell in row.cells)
    return [text for text in texts if not is_heading(text) and not _ROW_NUMBER.fullmatch(text)]
