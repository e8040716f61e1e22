"""Masked rows as markup. They wait on disk until it is known which formulas can stay."""

import marshal
from collections.abc import Iterator
from html import unescape
from typing import IO, NamedTuple

from piigate.documents.grids import letters
from piigate.documents.rows import Cell, Row
from piigate.documents.workbook import dropped, numbers
from piigate.documents.workbook.allowed import decoded, encoded, tag
from piigate.documents.workbook.areas import area_of
from piigate.documents.workbook.dependencies import Dependencies, Fates
from piigate.documents.workbook.formulas import column_names
from piigate.documents.workbook.reading import Book, Stored
from piigate.documents.workbook.references import Read, References, Use
from piigate.documents.workbook.strings import Rich
from piigate.text import dates
from piigate.text.folding import fold


class _Result(NamedTuple):
    """A cell that holds the result of a formula."""

    number: int  # in `Dependencies`
    reference: str
    style: str
    kind: str  # `str` for text
    value: str
    formula: str  # its markup, if it can be kept


class RowWriter:
    """Takes the rows of one sheet after another, and later gives them back in that order."""

    def __init__(self, book: Book, references: References, spool: IO[bytes]) -> None:
        self.dependencies = Dependencies()
        self._book, self._references, self._spool = book, references, spool
        self._sizes: dict[int, list[int]] = {}  # by sheet, the bytes of each row in the spool
        # By sheet and column, the last row that an array formula fills, and its own cell.
        self._arrays: dict[tuple[int, int], tuple[int, Read]] = {}

    def add(self, row: Row, sheet: int) -> None:
        settings, stored = row.source
        cells = [self._cell(one, sheet, row.number) for one in stored]
        record = marshal.dumps(({"r": row.number, **settings}, cells))
        self._sizes.setdefault(sheet, []).append(self._spool.write(record))

    def _cell(self, stored: Stored, sheet: int, row: int) -> str | tuple[object, ...]:
        """Its markup, or the fields of a `_Result`."""
        cell, rich, value = stored.cell, stored.rich, stored.value
        reference, position = f"{letters(stored.column)}{row}", (sheet, row, stored.column)
        reads = self._reads(stored, sheet, row) if stored.formula or self._arrays else None
        if cell and cell.edits:
            if stored.formula:  # it would work the result out again
                self._book.notices.add(dropped.FORMULAS)
            if not rich and (moved := self._moved(stored, cell)) is not None:
                self.dependencies.add_shifted(position)
                return _markup(reference, stored.style, "n", str(moved))
            self.dependencies.add_masked(position, cell)
            if not cell.masked:
                return _markup(reference, stored.style, "n", "")
            if number_text := self._restored_number(stored, cell):
                return _markup(reference, stored.style, "n", number_text)
            if reads is None or _is_wholly_masked(cell):
                text = (rich or Rich(cell.text)).markup(cell.edits)
                return self._text_markup(reference, stored.style, text)
            kind, value, formula = "str", cell.masked, ""
        elif reads is not None:
            kind, value = ("str", rich.text) if rich else (stored.kind, value)
            formula = self._formula(stored)
        elif rich:
            return self._text_markup(reference, stored.style, rich.markup(()))
        else:
            return _markup(reference, stored.style, stored.kind, value)
        number = self.dependencies.add_formula(position, reads)
        return number, reference, stored.style, kind, value, formula

    def _reads(self, stored: Stored, sheet: int, row: int) -> list[Read] | None:
        """What a cell's value was worked out from, or None if it was typed in."""
        if not stored.formula:
            last_row, source = self._arrays.get((sheet, stored.column), (0, None))
            return [source] if source and row <= last_row else None
        reads = list(self._references.reads(stored.formula, sheet, row))
        settings = stored.formula_settings
        if "ref" not in settings:
            return reads
        filled = area_of(settings["ref"], sheet)
        if settings.get("t") == "dataTable":  # it tries the values along its top and left edges
            edges = filled._replace(top=max(filled.top - 1, 1), left=max(filled.left - 1, 0))
            reads.append(Read(edges, Use.REVEALS))
        own = filled._replace(top=row, bottom=row, left=stored.column, right=stored.column)
        if filled == own:
            return reads
        for column in range(filled.left, filled.right + 1):
            self._arrays[sheet, column] = filled.bottom, Read(own, Use.REVEALS)
        return [*reads, Read(filled, Use.SELECTS)]  # it cannot fill a cell that is masked

    def _moved(self, stored: Stored, cell: Cell) -> float | None:
        """A shifted date stays a date."""
        parsed = stored.kind == "n" and cell.known and dates.parse(fold(cell.edits[0].text).text)
        if not parsed or not parsed[0]["day"] or len(cell.edits) > 1:
            return None
        return numbers.serial(parsed[1], self._book.is_1904) + float(stored.value) % 1

    def _restored_number(self, stored: Stored, cell: Cell) -> str:
        """A tag that stood for a number or a date becomes one again. Otherwise this is empty."""
        if not (stored.rich and cell.is_number):
            return ""
        code = self._book.number_formats.get(stored.style, "General")
        return numbers.value_shown_as(cell.masked, code, self._book.is_1904)

    def _formula(self, stored: Stored) -> str:
        if not stored.formula:
            return ""
        text = stored.formula.written(self._book.names)
        if text is None or not (text or stored.formula_settings.get("t") == "dataTable"):
            self._book.notices.add(dropped.FORMULAS)
            return ""
        return tag("f", encoded(text), **stored.formula_settings)

    def finish(self) -> Fates:
        self._spool.seek(0)
        return self.dependencies.fates()

    def rows(self, sheet: int, fates: Fates) -> Iterator[bytes]:
        """After `finish`, for each sheet in turn."""
        for size in self._sizes.get(sheet, ()):
            settings, cells = marshal.loads(self._spool.read(size))
            markup = [c if isinstance(c, str) else self._result(_Result(*c), fates) for c in cells]
            yield tag("row", "".join(markup), **settings).encode()

    def _result(self, result: _Result, fates: Fates) -> str:
        number, reference, style, kind, value, formula = result
        if formula and ((value and number in fates.frozen) or self._names_masked_column(formula)):
            self._book.notices.add(dropped.FORMULAS)
            formula = ""
        replacement = fates.hidden.get(number)
        if replacement is None and number in fates.outdated:
            if formula:  # the shifted dates give the new result
                return _markup(reference, style, kind, "", formula)
            replacement = "[DATE]"
        if value and kind != "e" and replacement is not None:  # an error shows nothing
            self._book.notices.add(dropped.RESULTS)
            kind, value, formula = "str", replacement, ""
        if kind == "str" and value and not formula:
            return self._text_markup(reference, style, Rich(value).markup(()))
        return _markup(reference, style, kind, value, formula)

    def _names_masked_column(self, formula: str) -> bool:
        """A table's column may have been masked after a formula on an earlier sheet was taken."""
        late = self._book.names.masked_late
        return bool(late) and not late.isdisjoint(column_names(decoded(unescape(formula))))

    def _text_markup(self, reference: str, style: str, text: str) -> str:
        strings = self._book.written
        return _markup(reference, style, "s", str(strings.setdefault(text, len(strings))))


def _markup(reference: str, style: str, kind: str, value: str, formula: str = "") -> str:
    if not value:
        return f'<c r="{reference}" s="{style}">{formula}</c>'
    typed = "" if kind == "n" else f' t="{kind}"'
    return f'<c r="{reference}" s="{style}"{typed}>{formula}<v>{encoded(value)}</v></c>'


def _is_wholly_masked(cell: Cell) -> bool:
    return sum(edit.end - edit.start for edit in cell.edits) >= len(cell.text.strip())
