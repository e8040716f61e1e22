"""Finding what to hide in many small files at once, since each call of a model has a fixed cost.

A format drives its own reading, so files cannot share a call while they are being written.
Instead each is read twice. The rows of all the first readings go through one call, and what was
found is copied to the rows of the second.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from piigate.documents import Source
from piigate.documents.formats import FORMATS
from piigate.documents.rows import Row
from piigate.errors import InputError
from piigate.masking.masker import Masker

_SMALL_FILE = 20_000  # bytes

_Contents = tuple[tuple[str, ...], ...]  # the text of each cell of each row


class FirstReading:
    """A file's rows if it is small, and nothing otherwise."""

    def __init__(self, masker: Masker, source: Source) -> None:
        self.source = source
        self._masker = masker
        self.parts: dict[_Contents, list[Row]] = {}  # one for each time that the format asked
        with suppress(InputError, OSError):  # it fails again in its turn
            if self._is_small():
                for _ in source.process(self._record):
                    pass

    @property
    def size(self) -> int:
        return sum(len(text) for part in self.parts for row in part for text in row)

    def find(self, rows: Iterable[Row]) -> Iterator[Row]:
        """As `Masker.find`, for the second reading. Rows that differ are looked at anew."""
        if not self.parts:
            return self._masker.find(rows)
        rows = list(rows)
        if (found := self.parts.pop(_contents(rows), None)) is None:
            return self._masker.find(rows)
        for row, first_row in zip(rows, found, strict=True):
            for cell, first in zip(row.cells, first_row.cells, strict=True):
                cell.spans, cell.search = first.spans, first.search
                cell.caption, cell.is_heading = first.caption, first.is_heading
                cell.column, cell.column_proves = first.column, first.column_proves
        return iter(rows)

    def _is_small(self) -> bool:
        path = self.source.path
        if not path.is_file() or path.stat().st_size > _SMALL_FILE:
            return False
        return not FORMATS[self.source.format_name].is_binary  # which may unpack to any size

    def _record(self, rows: Iterable[Row]) -> Iterator[Row]:
        rows = list(rows)
        token = object()
        for row in rows:
            row.file = token, row.file
        self.parts.setdefault(_contents(rows), rows)
        return iter(rows)


def find_together(masker: Masker, readings: Sequence[FirstReading]) -> None:
    parts = [part for reading in readings for part in reading.parts.values()]
    try:
        for _ in masker.find(row for part in parts for row in part):
            pass
    except InputError:  # only the file at fault should fail, so each is left to its own turn
        for reading in readings:
            reading.parts.clear()


def _contents(rows: list[Row]) -> _Contents:
    return tuple(tuple(cell.text for cell in row.cells) for row in rows)
