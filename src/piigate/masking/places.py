"""Where something stands in a file, in numbers, since even a sheet's name may be personal."""

from typing import NamedTuple

from piigate.documents.rows import Row


class Place(NamedTuple):
    sheet: int  # from 1, or 0 in a file without sheets
    row: int  # or line; 0 outside the rows


class SheetNumbers:
    """Numbers the sheets that hold text, as their rows come."""

    def __init__(self) -> None:
        self._numbers = {"": 0}

    def of(self, row: Row) -> int:
        if not (row.number and row.cells):
            return 0
        return self._numbers.setdefault(row.sheet, len(self._numbers))
