"""Names of elements and attributes, which a program may have made from its data."""

import re
from collections.abc import Iterable

from piigate.documents.keyed import may_hold_data
from piigate.documents.rows import Cell, Row, unique
from piigate.text.edits import Edit

_UNFIT = re.compile(r"[^\w:.-]")


class _Name:
    """Every place where one name is written."""

    def __init__(self, starts: list[int], taken: set[str]) -> None:
        self._starts, self._taken = starts, taken

    def edits_for(self, cell: Cell) -> Iterable[Edit]:
        name = _UNFIT.sub("", cell.masked)
        name = unique(name if name[:1].isalpha() else f"x{name}", self._taken)
        return [Edit(start, start + len(cell.text), name) for start in self._starts]


def rows_of_names(names: dict[str, list[int]]) -> list[Row]:
    taken = {name.casefold() for name in names}
    cells = [
        Cell(name, place=_Name(starts, taken), is_heading=True)
        for name, starts in names.items()
        if may_hold_data(name)
    ]
    return [Row(cells)] if cells else []
