"""Finding a table's header among title rows, and giving each cell its caption."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice

from piigate.documents.rows import Cell, Column, Row
from piigate.text.captions import DATA, is_heading

HEAD_ROWS = 30  # rows with text, among which the header is sought


@lru_cache(maxsize=4096)
def letters(index: int) -> str:
    """A column's name in Excel: A for 0."""
    return (letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


@lru_cache(maxsize=4096)
def _column(index: int, heading: str) -> Column:
    return Column(letters(index), tuple(filter(None, (heading, letters(index)))))


def as_grid(rows: Iterable[Row]) -> Iterator[Row]:
    """Set the caption and column of the cells whose `place` is their index in the row.

    Title and header rows are cells like any other, with no caption.
    """
    rows = iter(rows)
    head: list[Row] = []
    filled = 0
    for row in islice(rows, 100 * HEAD_ROWS):
        head.append(row)
        if (filled := filled + bool(row.cells)) == HEAD_ROWS:
            break
    header = _header([row for row in head if row.cells])
    captions: dict[int, str] = {}
    above: list[Cell] = []
    in_title = header is not None
    for row in chain(head, rows):
        cells = row.cells
        marks = [is_heading(cell.text) for cell in cells]
        if row is header or (sum(marks) > max(2, len(cells) * 2 / 3) and not _has_data(cells)):
            # The upper row of a two-row header names the columns that the lower leaves blank.
            upper = above if in_title and len(above) > 1 and not _has_data(above) else []
            captions = {cell.place: cell.text.strip() for cell in (*upper, *cells)}
            in_title = in_title and row is not header
            for cell in cells:
                cell.is_heading = True
        for at, cell in enumerate(cells):
            caption = captions.get(cell.place, "")
            if not in_title:
                cell.column = _column(cell.place, caption)
            if not cell.is_heading:
                cell.caption = caption
            if (
                at
                and marks[at - 1]
                and not marks[at]
                and (not cell.is_heading or _has_data([cell]))
            ):
                cell.side_caption = cells[at - 1].text.strip()
        above = cells
        yield row


def _has_data(cells: list[Cell]) -> bool:
    return any(DATA.search(cell.text) for cell in cells)


def _header(rows: list[Row]) -> Row | None:
    """The wide row with the most heading words, else the first wide row if it holds no data."""
    widest = max((len(row.cells) for row in rows), default=0)
    scores = [_score(row.cells) if 3 * len(row.cells) > widest else 0 for row in rows]
    first = next((row for row in rows if 2 * len(row.cells) > widest), None)
    if max(scores, default=0) > 1 or first is None:
        return rows[scores.index(max(scores))] if rows else None
    if widest == 2 and _is_form(rows[rows.index(first) :]):
        return None
    scored = [row for row, score in zip(rows, scores, strict=True) if score]
    if widest == 1 and scored and rows.index(scored[0]) < 3:
        return scored[0]
    data = sum(bool(DATA.search(cell.text)) for cell in first.cells)
    return first if first in scored or not data else None


def _is_form(rows: list[Row]) -> bool:
    """Captions down the left, each with its value beside it."""
    marks = [is_heading(row.cells[0].text) for row in rows]
    return marks[0] and sum(marks) > max(1, len(marks) / 2)


def _score(cells: list[Cell]) -> int:
    marks = [is_heading(cell.text) for cell in cells]
    is_form = marks == [True, False] * (len(marks) // 2) and _has_data(cells[1::2])
    return 0 if is_form else sum(marks)
