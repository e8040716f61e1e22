"""Numbers that a form spreads over a row of boxes, one digit in each."""

import re
from collections.abc import Iterable
from itertools import groupby

from piigate.documents.rows import Cell, GridRow
from piigate.spans import Span
from piigate.text.folding import fold

_FEWEST_DIGITS = 7
_BOX = re.compile(r"[0-9-]")


class BoxedNumbers:
    """Marks them as IDs in one table, a row at a time.

    Digits under a heading each, as in a table of scores, are columns and not boxes.
    """

    def __init__(self) -> None:
        self._headed: set[int] = set()  # the columns that have had anything but a box

    def mark(self, cells: dict[int, Cell]) -> None:
        for is_box, group in groupby(cells, lambda column: _is_box(cells[column])):
            columns = list(group)
            digits = [cells[column] for column in columns if cells[column].text.strip().isdigit()]
            if not is_box or _counts_up(digits):
                self._headed.update(columns)
            elif len(digits) >= _FEWEST_DIGITS and self._lack_headings(columns):
                for cell in digits:
                    cell.known = [Span(0, len(cell.text), "ID")]

    def _lack_headings(self, columns: list[int]) -> bool:
        return 2 * len(self._headed.intersection(columns)) < len(columns)


def mark_boxed_numbers(table: Iterable[GridRow]) -> None:
    numbers = BoxedNumbers()
    for row in table:
        numbers.mark(row.cells)


def _is_box(cell: Cell) -> bool:
    text = cell.text.strip()
    return len(text) == 1 and bool(_BOX.fullmatch(fold(text).text))


def _counts_up(digits: list[Cell]) -> bool:
    """As a scale does, or the days along the top of a rota."""
    return len(digits) > 2 and fold("".join(c.text.strip() for c in digits)).text in "0123456789"
