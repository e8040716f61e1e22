"""Following masked cells through the formulas that read them.

A workbook stores each formula's last result, so `YEAR(C2)` keeps a year that masking took from
C2. Formulas may read forwards and across sheets, so this runs once every sheet has been masked.

To stay linear, each range is cut into blocks whose sides are powers of two. A cell lies in one
block of each size, so the formulas that read it are found with a few look-ups, and a block is
forgotten once it has been hit.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from piigate.documents.rows import Cell
from piigate.documents.workbook.areas import Area
from piigate.documents.workbook.references import Read, Use

_Block = tuple[int, int, int, int, int]  # sheet, powers of its height and width, row and column
_Position = tuple[int, int, int]  # sheet, row and column


class Fates(NamedTuple):
    """What becomes of formulas, by their numbers."""

    hidden: dict[int, str]  # the result may show a masked value: the tag to write in its place
    outdated: set[int]  # the result may show a date from before it was shifted
    frozen: set[int]  # the result may stay, but could not be worked out again


class Dependencies:
    def __init__(self) -> None:
        self._positions: list[_Position] = []  # of each formula
        self._readers: defaultdict[Area, list[tuple[int, Use]]] = defaultdict(list)
        self._masked: defaultdict[str, array[int]] = defaultdict(lambda: array("i"))  # by tag
        self._shifted = array("i")  # as there, three numbers for each position
        self._fates = Fates({}, set(), set())

    def add_masked(self, position: _Position, cell: Cell) -> None:
        self._masked[_tag(cell)].extend(position)

    def add_shifted(self, position: _Position) -> None:
        """For a date that is still stored as a date."""
        self._shifted.extend(position)

    def add_formula(self, position: _Position, reads: Iterable[Read]) -> int:
        """Returns its number. Its constants must have been masked."""
        number = len(self._positions)
        self._positions.append(position)
        for source, use in reads:
            if isinstance(source, Area):
                self._readers[source].append((number, use))
            elif source.edits and use is Use.REVEALS:
                self._fates.hidden[number] = _tag(source)
                self.add_masked(position, source)
            elif source.edits:
                self._fates.frozen.add(number)
        return number

    def fates(self) -> Fates:
        fates = self._fates
        if not self._readers:
            return fates
        ranges = _Ranges(self._readers)
        for tag, cells in self._masked.items():
            for number in self._reached(ranges, cells):
                fates.hidden.setdefault(number, tag)
        fates.outdated.update(self._reached(ranges, self._shifted))
        return fates

    def _reached(self, ranges: "_Ranges", cells: "array[int]") -> set[int]:
        """The formulas whose results may show any of the cells, however many steps away."""
        reached: set[int] = set()
        for start in range(0, len(cells), 3):
            waiting = [(cells[start], cells[start + 1], cells[start + 2])]
            while waiting:
                for area in ranges.take(*waiting.pop()):
                    for number, use in self._readers.pop(area, ()):
                        if use is Use.SELECTS:
                            self._fates.frozen.add(number)
                        elif use is Use.REVEALS and number not in reached:
                            reached.add(number)
                            waiting.append(self._positions[number])
        return reached


class _Ranges:
    """Finds the areas that hold a cell."""

    def __init__(self, areas: Iterable[Area]) -> None:
        self._blocks: defaultdict[_Block, list[Area]] = defaultdict(list)
        self._sizes: defaultdict[int, set[tuple[int, int]]] = defaultdict(set)  # by sheet
        for area in areas:
            for height, row in _pieces(area.top, area.bottom):
                for width, column in _pieces(area.left, area.right):
                    self._blocks[area.sheet, height, width, row, column].append(area)
                    self._sizes[area.sheet].add((height, width))

    def take(self, sheet: int, row: int, column: int) -> Iterator[Area]:
        for height, width in self._sizes[sheet]:
            yield from self._blocks.pop((sheet, height, width, row >> height, column >> width), ())


@lru_cache(maxsize=4096)
def _pieces(first: int, last: int) -> list[tuple[int, int]]:
    """Cut a stretch into aligned pieces: the power of two of each, and its index at that size."""
    pieces, power, end = [], 0, last + 1
    while first < end:
        if first % 2:
            pieces.append((power, first))
        if end % 2:
            pieces.append((power, end - 1))
        first, end, power = (first + 1) // 2, end // 2, power + 1
    return pieces


def _tag(cell: Cell) -> str:
    """A cell that a plan drops is emptied, and so is what shows it."""
    return f"[{cell.spans[0].label}]" if cell.masked else ""
