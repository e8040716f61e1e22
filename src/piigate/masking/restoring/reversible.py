"""Masking whose tags are written down in a `TagBook`."""

from collections.abc import Iterable, Iterator
from typing import Unpack

from piigate.documents.rows import Row
from piigate.errors import InputError
from piigate.masking.masker import Masker, is_dropped
from piigate.masking.options import OptionNamer, Options, as_keyword
from piigate.masking.restoring.tagbook import TagBook
from piigate.masking.styles import Style, Value


class _Recorded(Style):
    remembers = True

    def __init__(self, book: TagBook) -> None:
        super().__init__()
        self._book = book

    def replace(self, value: Value) -> str:
        as_written = value.cell.text[value.span.start : value.span.end]
        if value.row.sheet:  # a workbook
            return self._book.tag_for(value.label, as_written, is_numeric=value.cell.is_number)
        return self._book.tag_for(value.label, as_written, '"' if value.cell.is_number else "")


class ReversibleMasker(Masker):
    """A `Masker` that writes numbered tags, and notes in `book` what each stands for."""

    def __init__(
        self, book: TagBook, named: OptionNamer = as_keyword, **options: Unpack[Options]
    ) -> None:
        has_style = options.get("style") not in (None, "number") or options.get("fill") is not None
        if has_style or options.get("generalize") or options.get("shift_dates"):
            raise InputError(
                f"Only numbered tags can be restored. Leave out {named('style')}, {named('fill')}, "
                f"{named('generalize')} and {named('shift_dates')}."
            )
        options["style"] = "number"
        super().__init__(named, **options)
        if self.label_styles:
            raise InputError(
                "Only numbered tags can be restored. Remove the labels' own styles from the plan."
            )
        self.book = book
        self.style = _Recorded(book)

    def replace(self, rows: Iterable[Row]) -> Iterator[Row]:
        return super().replace(map(self._with_clashes, rows))

    def _with_clashes(self, row: Row) -> Row:
        for cell in row.cells:
            if not is_dropped(cell):
                cell.spans = self.book.with_clashes(cell.text, cell.spans)
        return row
