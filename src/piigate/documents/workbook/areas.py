"""Positions and rectangles of cells. Rows count from 1, and columns from 0."""

import re
from functools import lru_cache
from typing import NamedTuple

from piigate.documents.grids import letters

LAST_ROW, LAST_COLUMN = 1 << 20, (1 << 14) - 1
_CELL = re.compile("([A-Z]{1,3})([0-9]{1,7})")
_CORNER = re.compile(r"\$?([A-Z]{0,3})\$?([0-9]{0,7})")
_COORDINATE = re.compile(r"\$?(?:[A-Z]+|[0-9]+)")


class Area(NamedTuple):
    """Both ends are inside it."""

    sheet: int
    top: int
    bottom: int
    left: int
    right: int

    def around(self, other: "Area") -> "Area":
        top, bottom = min(self.top, other.top), max(self.bottom, other.bottom)
        left, right = min(self.left, other.left), max(self.right, other.right)
        return Area(self.sheet, top, bottom, left, right)

    def first_line(self, *, is_row: bool) -> "Area":
        return self._replace(bottom=self.top) if is_row else self._replace(right=self.left)


@lru_cache(maxsize=1024)
def _index(column: str) -> int:
    index = 0
    for letter in column:
        index = index * 26 + ord(letter) - ord("A") + 1
    return index - 1


def position(reference: str) -> tuple[int, int]:
    """The row and column of a cell such as `B2`."""
    if not (match := _CELL.fullmatch(reference)):
        raise ValueError("bad cell reference")
    return int(match[2]), _index(match[1])


def area_of(reference: str, sheet: int = 0) -> Area:
    """Of a cell, a range, whole columns or whole rows."""
    rows, columns = [], []
    for corner in reference.split(":"):
        if not (match := _CORNER.fullmatch(corner)):
            raise ValueError("bad range")
        rows += [int(match[2])] if match[2] else [1, LAST_ROW]
        columns += [_index(match[1])] if match[1] else [0, LAST_COLUMN]
    return Area(sheet, min(rows), max(rows), min(columns), max(columns))


def moved(reference: str, rows: int, columns: int) -> str:
    """A reference as it reads once its formula is copied so far down and to the right."""

    def coordinate(match: re.Match[str]) -> str:
        if match[0].startswith("$"):
            return match[0]
        if match[0].isdigit():
            return str((int(match[0]) + rows - 1) % LAST_ROW + 1)
        return letters((_index(match[0]) + columns) % (LAST_COLUMN + 1))

    return _COORDINATE.sub(coordinate, reference)
