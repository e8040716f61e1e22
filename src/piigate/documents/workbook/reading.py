"""A sheet's cells, read one row at a time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from piigate.documents.dropping import DroppedColumns
from piigate.documents.grids import letters
from piigate.documents.packaging.markup import Element
from piigate.documents.rows import Cell, Row
from piigate.documents.workbook import dropped, numbers
from piigate.documents.workbook.allowed import ALLOWED, MAIN, decoded
from piigate.documents.workbook.areas import Area, position
from piigate.documents.workbook.formulas import Formula, KeptNames
from piigate.documents.workbook.strings import Rich
from piigate.spans import Span

_FIXED = re.compile(r"[01]|#[A-Z/0_]+[!?]?")  # a truth value or an error
_V, _F, _IS = (MAIN + name for name in ("v", "f", "is"))


@dataclass(repr=False)
class Book:
    """What the sheets of a workbook share."""

    strings: list[Rich]
    number_formats: dict[str, str]  # by a cell's style
    conditional_dates: dict[str, str]  # date formats, by the style of a conditional format
    is_1904: bool
    notices: set[str]
    dropped_columns: DroppedColumns
    names: KeptNames = field(default_factory=KeptNames)
    used_strings: set[int] = field(default_factory=set)
    inline_readings: list[Rich] = field(default_factory=list)  # cells' own strings with furigana
    written: dict[str, int] = field(default_factory=dict)  # the output's strings, as markup


@dataclass(slots=True, repr=False)
class Stored:
    """A cell as the file has it."""

    column: int
    style: str
    kind: str
    value: str = ""  # unless it is text
    rich: Rich | None = None
    cell: Cell | None = None
    formula: Formula | None = None
    formula_settings: dict[str, str] = field(default_factory=dict)


class RowReader:
    """Reads a sheet's rows in order.

    Args:
        date_areas: Where a conditional format shows numbers as dates, with its format code.
    """

    def __init__(self, book: Book, date_areas: list[tuple[Area, str]]) -> None:
        self._book, self._date_areas = book, date_areas
        self._shared: dict[str, tuple[Formula, int, int]] = {}  # with its first row and column
        self._under_dropped: set[int] = set()  # the columns in which a dropped one's heading stood

    def read(self, element: Element, number: int, sheet: str) -> Row:
        stored: list[Stored] = []
        column = -1
        for child in element.iterchildren(f"{MAIN}c"):
            reference = child.get("r")
            column = position(reference)[1] if reference else column + 1
            stored.append(self._stored(child, number, column))
        if self._book.dropped_columns:
            self._read_dropped(stored)
        cells = [one.cell for one in stored if one.cell]
        return Row(cells, number, sheet, (ALLOWED.attributes(element), stored))

    def _read_dropped(self, row: list[Stored]) -> None:
        """Give a cell to each truth value, error or bare formula that a plan may drop."""
        is_dropped = self._book.dropped_columns.has_heading
        follows_caption = False  # as in a form
        for stored in row:
            column = stored.column
            if stored.cell:
                follows_caption = is_dropped(stored.cell.text)
                if follows_caption:
                    self._under_dropped.add(column)
            elif stored.value or stored.formula:
                if follows_caption or column in self._under_dropped or is_dropped(letters(column)):
                    stored.cell = Cell(stored.value or "0", place=column)
                follows_caption = False

    def _stored(self, element: Element, row: int, column: int) -> Stored:
        stored = Stored(column, str(int(element.get("s", 0))), element.get("t", "n"))
        for child in element:
            if child.tag == _V:
                stored.value = child.text or ""
            elif child.tag == _IS:
                stored.rich = Rich.read(child)
                if stored.rich.readings:
                    self._book.inline_readings.append(stored.rich)
            elif child.tag == _F:
                self._read_formula(child, stored, row)
        text, date_length = self._shown(stored, row)
        if text.strip():
            known = [Span(0, min(date_length, len(text)), "DATE")] if date_length else ()
            stored.cell = Cell(text, place=column, known=known, is_number=not stored.rich)
        return stored

    def _read_formula(self, element: Element, stored: Stored, row: int) -> None:
        """A shared formula is written out for each cell, since some of them may lose it."""
        stored.formula = Formula(decoded(element.text))
        if element.get("t") != "shared":
            stored.formula_settings = ALLOWED.attributes(element)
        elif element.text:
            self._shared[element.get("si", "")] = stored.formula, row, stored.column
        elif shared := self._shared.get(element.get("si", "")):
            formula, first_row, first_column = shared
            stored.formula = formula.copied(row - first_row, stored.column - first_column)

    def _shown(self, stored: Stored, row: int) -> tuple[str, int]:
        """The cell's text, and the length of the date that it starts with. Sets `stored.rich`."""
        book, value = self._book, stored.value
        if stored.rich or not value:
            stored.value = ""
        elif stored.kind == "s":
            stored.rich = book.strings[int(value)]
            book.used_strings.add(int(value))
        elif stored.kind == "n":
            return numbers.shown(value, self._number_format(stored, row), book.is_1904)
        elif stored.kind == "d" and (serial := numbers.serial_of_iso(value, book.is_1904)):
            stored.kind, stored.value = "n", serial
            code = self._number_format(stored, row)
            is_day = value[4:5] == "-" and not numbers.shows_dates(code)
            return numbers.shown(serial, "yyyy/m/d" if is_day else code, book.is_1904)
        elif stored.kind not in ("b", "e") or not _FIXED.fullmatch(value):
            stored.rich = Rich(decoded(value))
        if stored.rich and stored.rich.readings:
            book.notices.add(dropped.READINGS)
        return stored.rich.text if stored.rich else "", 0

    def _number_format(self, stored: Stored, row: int) -> str:
        code = self._book.number_formats.get(stored.style, "General")
        if self._date_areas and not numbers.shows_dates(code):
            for area, date_code in self._date_areas:
                if area.top <= row <= area.bottom and area.left <= stored.column <= area.right:
                    return date_code
        return code


def formula_cells(row: Row) -> Iterator[Cell]:
    """The constants in the row's formulas, each in its cell's column."""
    for stored in row.source[1]:
        for cell in stored.formula.cells if stored.formula else ():
            if stored.cell:
                cell.column = stored.cell.column
            yield cell
