"""Finding and replacing together, with a count of what was hidden."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TypedDict, Unpack

from piigate.detection.finder import Finder, Names
from piigate.detection.loading import DetectorSpec
from piigate.documents.rows import Cell, Row
from piigate.errors import InputError
from piigate.masking.styles import Style
from piigate.text.edits import Edit
from piigate.text.escapes import unescaped


class Options(TypedDict, total=False):
    detector: DetectorSpec
    labels: Names | None
    columns: Names
    skip_columns: Names
    always: Names
    never: Names
    style: str
    fill: str | None
    generalize: bool
    shift_dates: bool
    person_column: str | None
    key: str | bytes | None


class Masker:
    """Sets each cell's `spans` and `edits`. Numbers and counts carry over between calls."""

    def __init__(self, **options: Unpack[Options]) -> None:
        if unknown := options.keys() - Options.__optional_keys__:
            raise TypeError(f"unknown option {min(unknown)!r}")
        self.finder = Finder(
            detector=options.get("detector"),
            labels=options.get("labels"),
            columns=options.get("columns", ()),
            skip_columns=options.get("skip_columns", ()),
            always=options.get("always", ()),
            never=options.get("never", ()),
        )
        self.style = Style(
            options.get("style", "tag"),
            fill=options.get("fill"),
            generalize=options.get("generalize", False),
            shift_dates=options.get("shift_dates", False),
            key=options.get("key"),
        )
        self.person_column = options.get("person_column")
        if self.person_column and not self.style.shift_dates:
            raise InputError("--person-column goes with --shift-dates")
        self.counts: Counter[str] = Counter()

    def __call__(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in self.finder(rows):
            person = self._person(row) if self.style.shift_dates else None
            for cell in row.cells:
                if cell.spans:
                    cell.edits = [
                        Edit(start, end, self.style(unescaped(cell.text[start:end]), label, person))
                        for start, end, label, _ in cell.spans
                    ]
                    for span in cell.spans:
                        self.counts[span.label] += 1
            yield row

    def check_columns(self, seen: set[str]) -> None:
        """Refuse a misspelt column, which would leave the real one unmasked."""
        if seen and self.style.shift_dates and not self.person_column:
            raise InputError(
                "to shift a table's dates, name the column that tells people apart with "
                "--person-column"
            )
        wanted = {*self.finder.columns, *filter(None, [self.person_column])}
        if seen and (missing := wanted - seen):
            raise InputError(f"no column {min(missing)!r}; give its heading, letter or key")

    def _person(self, row: Row) -> str | None:
        if self.person_column:
            for cell in row.cells:
                if self.person_column in cell.column.names and not cell.is_heading:
                    return cell.text
        return row.person or None


def mask(text: str, *, caption: str = "", person: str = "-", **options: Unpack[Options]) -> str:
    """The text with its personal data hidden. `person` picks the offset of shifted dates."""
    if not isinstance(text, str):
        raise InputError("mask takes a string; for a Series or DataFrame, call mask_table")
    (row,) = Masker(**options)([Row([Cell(text, caption)], person=person)])
    return row.cells[0].masked
