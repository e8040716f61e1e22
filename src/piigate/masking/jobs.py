"""Masking or checking one file."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from tempfile import SpooledTemporaryFile
from typing import IO

from piigate.documents.rows import Cell, Process, Row, Search
from piigate.documents.source import Source
from piigate.errors import located
from piigate.masking.masker import Masker
from piigate.masking.places import Place, SheetNumbers
from piigate.spans import Span

_IN_MEMORY = 1 << 22  # bytes of masked output, after which it waits on disk
_PLACES_KEPT = 200
_VALUES_KEPT = 100
_HEADER_WITHIN = 3_000  # rows


@dataclass(frozen=True, kw_only=True)
class Extras:
    """What a run knows of one file, beyond its options."""

    person: str = ""  # whose dates it holds, in place of the one whom its name stands for
    is_one_person: bool = False  # the user said so, so `person` holds for a table too
    find: Process | None = None  # in place of `Masker.find`
    correct: Process | None = None  # changes the spans that were found


_NO_EXTRAS = Extras()


@dataclass(repr=False)
class Findings:
    """What one file held, and what its output lacks."""

    notices: set[str] = field(default_factory=set)  # each follows the word "Dropped"
    places: dict[Place, None] = field(default_factory=dict)  # the first with a find, in a check
    more_places: int = 0
    values: list[Cell] = field(default_factory=list)  # the first hidden, to seek in its name


def run(
    masker: Masker, source: Source, output: IO[bytes] | None, extras: Extras = _NO_EXTRAS
) -> Findings:
    """Without an output, only look. After an error, `output` holds a part of the file."""
    findings, sheets = Findings(), SheetNumbers()
    columns: set[str] = set()
    has_person = extras.is_one_person
    needs_columns = masker.finder.columns or masker.shifts_dates

    def process(rows: Iterable[Row]) -> Iterator[Row]:
        found = (extras.find or masker.find)(rows)
        if extras.correct:
            found = extras.correct(found)
        return masker.replace(_of_person(found, extras) if extras.person else found)

    def check_columns() -> None:
        with located(source.path):
            masker.check_columns(columns, has_person=has_person)

    for row in source.process(process, output, findings.notices):
        if needs_columns:
            columns.update(name for cell in row.cells for name in cell.column.names)
            has_person = has_person or bool(row.person)
            if row.number == _HEADER_WITHIN and source.format_name in ("csv", "tsv"):
                check_columns()
        if output is None:
            _note_places(findings, row, sheets.of(row))
        if len(findings.values) < _VALUES_KEPT:
            findings.values += islice(_values(row), _VALUES_KEPT)
    check_columns()
    return findings


def _of_person(rows: Iterable[Row], extras: Extras) -> Iterator[Row]:
    for row in rows:
        if row.person or extras.is_one_person:
            row.person = extras.person
        yield row


def _values(row: Row) -> Iterator[Cell]:
    for cell in row.cells:
        for start, end, label, _ in cell.spans:
            spans = [Span(0, end - start, label)]
            yield Cell(cell.text[start:end], spans=spans, search=Search.NOTHING)


def _note_places(findings: Findings, row: Row, sheet: int) -> None:
    for number in dict.fromkeys(_lines_with_finds(row)):
        place = Place(sheet, number)
        if len(findings.places) < _PLACES_KEPT or not number:
            findings.places[place] = None
        elif place not in findings.places:
            findings.more_places += 1


def _lines_with_finds(row: Row) -> Iterator[int]:
    for cell in row.cells:
        line, done = cell.line, 0
        for span in cell.spans:
            line += cell.text.count("\n", done, span.start)
            done = span.start
            yield line if cell.line else row.number


@contextmanager
def held(
    masker: Masker, source: Source, extras: Extras = _NO_EXTRAS
) -> Iterator[tuple[Findings, IO[bytes]]]:
    """The whole masked file, for a pipe that cannot take a part back or a name not yet known."""
    with SpooledTemporaryFile(_IN_MEMORY) as spool:
        findings = run(masker, source, spool, extras)
        spool.seek(0)
        yield findings, spool
