"""A sheet's cells, read and written one row at a time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from piigate.documents.grids import letters
from piigate.documents.rows import Cell, Row
from piigate.documents.workbook import dropped, numbers
from piigate.documents.workbook.allowed import attributes, decoded, encoded, tag
from piigate.documents.workbook.formulas import Formula, Names
from piigate.documents.workbook.package import MAIN, Element
from piigate.documents.workbook.strings import Rich
from piigate.spans import Span
from piigate.text import dates
from piigate.text.folding import fold

_REFERENCE = re.compile("([A-Z]{1,3})([0-9]{1,7})")
_FIXED = re.compile(r"[01]|#[A-Z/0_]+[!?]?")  # a truth value or an error
_V, _F, _IS = (MAIN + name for name in ("v", "f", "is"))


@dataclass
class Book:
    """What the sheets of a workbook share."""

    strings: list[Rich]
    number_formats: dict[str, str]
    is_1904: bool
    notices: set[str]
    names: Names = field(default_factory=Names)
    written: dict[str, int] = field(default_factory=dict)  # the output's strings, as markup


@dataclass(slots=True)
class Stored:
    column: int
    style: str
    kind: str
    value: str = ""  # unless it is text
    rich: Rich | None = None
    cell: Cell | None = None
    formula: Formula | None = None
    formula_settings: dict[str, str] = field(default_factory=dict)


@lru_cache(maxsize=1024)
def _index(column: str) -> int:
    return sum((ord(c) - ord("A") + 1) * 26**n for n, c in enumerate(reversed(column))) - 1


def position(reference: str) -> tuple[int, int]:
    """The row from 1 and the column from 0."""
    if not (match := _REFERENCE.fullmatch(reference)):
        raise ValueError("bad cell reference")
    return int(match[2]), _index(match[1])


class Grid:
    def __init__(self, book: Book) -> None:
        self._book = book
        self._shared: set[str] = set()  # the shared formulas that were kept

    def read(self, element: Element, number: int, sheet: str) -> Row:
        stored: list[Stored] = []
        for child in element.iterchildren(f"{MAIN}c"):
            reference = child.get("r")
            column = position(reference)[1] if reference else stored[-1].column + 1 if stored else 0
            stored.append(self._stored(child, column))
        cells = [one.cell for one in stored if one.cell]
        return Row(cells, number, sheet, (attributes(element), stored))

    def _stored(self, element: Element, column: int) -> Stored:
        book = self._book
        stored = Stored(column, str(int(element.get("s", 0))), element.get("t", "n"))
        for child in element:
            if child.tag == _V:
                stored.value = child.text or ""
            elif child.tag == _IS:
                stored.rich = Rich.read(child)
            elif child.tag == _F:
                stored.formula = Formula(decoded(child.text))
                stored.formula_settings = attributes(child)
        text, date_length, value = "", 0, stored.value
        if stored.rich or not value:
            stored.value = ""
        elif stored.kind == "s":
            stored.rich = book.strings[int(value)]
        elif stored.kind == "n":
            code = book.number_formats.get(stored.style, "General")
            text, date_length = numbers.shown(value, code, book.is_1904)
        elif stored.kind == "d":
            text, date_length = value.replace("T", " "), 10 * (value[4:5] == "-")
        elif stored.kind not in ("b", "e") or not _FIXED.fullmatch(value):
            stored.rich = Rich(decoded(value))
        if stored.rich:
            text = stored.rich.text
            if stored.rich.has_reading:
                book.notices.add(dropped.READINGS)
        if text.strip():
            known = [Span(0, min(date_length, len(text)), "DATE")] if date_length else ()
            stored.cell = Cell(text, place=column, known=known)
        return stored

    def markup(self, row: Row) -> str:
        settings, stored = row.source
        cells = "".join(self._cell(one, f"{letters(one.column)}{row.number}") for one in stored)
        return tag("row", cells, r=row.number, **settings)

    def _cell(self, stored: Stored, reference: str) -> str:
        book, cell, rich, value = self._book, stored.cell, stored.rich, stored.value
        edits = cell.edits if cell else ()
        formula = self._formula(stored) if stored.formula else ""
        kind = stored.kind
        if cell and edits and not rich:
            if (moved := self._moved(stored, cell)) is None:
                rich = Rich(cell.text)
            value = str(moved)
        if rich and formula:
            kind, value = "str", rich.text
        elif rich:
            kind, value = "s", str(book.written.setdefault(rich.markup(edits), len(book.written)))
        content = formula + (f"<v>{encoded(value)}</v>" if value else "")
        typed = f' t="{kind}"' if value and kind != "n" else ""
        return f'<c r="{reference}" s="{stored.style}"{typed}>{content}</c>'

    def _moved(self, stored: Stored, cell: Cell) -> float | None:
        """A shifted date stays a date."""
        parsed = stored.kind == "n" and cell.known and dates.parse(fold(cell.edits[0].text).text)
        if not parsed or not parsed[0]["day"] or len(cell.edits) > 1:
            return None
        return numbers.serial(parsed[1], self._book.is_1904) + float(stored.value) % 1

    def _formula(self, stored: Stored) -> str:
        """A formula whose result is masked goes, or it would work the result out again."""
        assert stored.formula
        settings = stored.formula_settings
        is_masked = stored.cell and stored.cell.edits
        text = None if is_masked else stored.formula.written(self._book.names)
        if settings.get("t") == "shared":
            if text:
                self._shared.add(settings.get("si", ""))
            elif settings.get("si") not in self._shared:
                text = None
        if text is None:
            self._book.notices.add(dropped.FORMULAS)
            return ""
        return tag("f", encoded(text), **settings)


def formula_cells(row: Row) -> Iterator[Cell]:
    """The constants in the row's formulas, each in its cell's column."""
    for stored in row.source[1]:
        for cell in stored.formula.cells if stored.formula else ():
            if stored.cell:
                cell.column = stored.cell.column
            yield cell
