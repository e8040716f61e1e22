"""Handing a table over to masking. `piigate.tables` finds its layout."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from piigate.documents.rows import Column, GridRow, Row


@lru_cache(maxsize=4096)
def letters(index: int) -> str:
    """A column's name in Excel: A for 0."""
    return (letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


@lru_cache(maxsize=4096)
def column_at(index: int, *headings: str) -> Column:
    return Column(letters(index), (*filter(None, headings), letters(index)))


def as_grid(rows: Iterable[Row]) -> Iterator[Row]:
    """Mark rows as one table, sheet or form. Each cell's `place` is its column, from 0.

    An empty row, or a jump in the rows' numbers, counts as a gap. A format that knows a cell to be
    a heading may set `is_heading` as a hint. Cells added to a row afterwards, such as comments,
    are read as free text.
    """
    grid = object()
    last_number, after_empty = 0, False
    for row in rows:
        if row.cells:
            for cell in row.cells:
                cell.column = column_at(cell.place)
            follows_gap = after_empty or row.number > last_number + 1
            row.grid_rows = (GridRow(grid, {cell.place: cell for cell in row.cells}, follows_gap),)
        last_number, after_empty = row.number, not row.cells
        yield row
