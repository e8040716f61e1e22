"""CSV and TSV as Excel reads them. Unlike `csv`, this keeps where each field was written."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate
from operator import itemgetter

from piigate.documents.aligned import is_aligned
from piigate.documents.formats import Job
from piigate.documents.grids import as_grid
from piigate.documents.prose import Prose
from piigate.documents.rows import Cell, Row
from piigate.documents.stream import Reader, Stream, rewritten
from piigate.errors import InputError
from piigate.files import LONGEST_LINE
from piigate.text.captions import is_heading
from piigate.text.edits import Edit
from piigate.text.escapes import through_escapes

SEPARATORS = ",\t;|"
_QUOTED = re.compile(r'"((?:[^"]++|"")*+)"')
_CLOSING = re.compile(r'(?:[^"]++|"")*+"')
_DOUBLED = re.compile('""')


def rewrite(job: Job) -> Iterator[Row]:
    return rewritten(table_reader(Stream(job), job.format, job.separator), job)


def table_reader(stream: Stream, format_name: str, separator: str | None = None) -> Reader:
    """The reader of a file that is named as a table, but may be aligned with spaces instead."""
    if separator:
        return Delimited(stream, separator)
    separator = likely_separator(stream.sample, "\t" if format_name == "tsv" else ",")
    return Prose(stream) if is_aligned(stream.sample, separator) else Delimited(stream, separator)


def sample_rows(sample: list[str], separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):  # a huge field; the rows before it will do
        rows.extend(row for row in csv.reader(sample, delimiter=separator) if any(row))
    return rows


def likely_separator(sample: list[str], preferred: str) -> str:
    """The one that shows a header, else that splits the most rows into as many fields."""
    if sample and (declared := re.fullmatch(r"sep=(.)\s*", sample[0])):
        return declared[1]

    def agreement(separator: str) -> tuple[int, int, bool]:
        rows = [row for row in sample_rows(sample, separator) if len(row) > 1]
        width, count = max(Counter(map(len, rows)).items(), key=itemgetter(1), default=(0, 0))
        header = next((row for row in rows if len(row) == width), [])
        return sum(map(is_heading, header)) if count > 1 else 0, count, separator == preferred

    return max(SEPARATORS, key=agreement)


class Delimited:
    def __init__(self, stream: Stream, separator: str) -> None:
        if len(separator) != 1 or separator in '"\r\n':
            raise InputError("--separator must be one character, or tab")
        self._stream = stream
        self._separator = separator
        self._unquoted = re.compile(f"[^{re.escape(separator)}\r\n]*")

    def rows(self) -> Iterator[Row]:
        return as_grid(self._records())

    def _records(self) -> Iterator[Row]:
        for number, line in enumerate(self._stream.lines, 1):
            if '"' in line:
                fields, ending = self._fields(line, number)
                values = [_value(field) for field in fields]
            else:
                body = line.rstrip("\r\n")
                values = fields = body.split(self._separator)
                ending = line[len(body) :]
            cells = [Cell(value, place=at) for at, value in enumerate(values) if value.strip()]
            yield Row(cells, number, source=(fields, ending))

    def _fields(self, line: str, number: int) -> tuple[list[str], str]:
        """The fields as written and the line end. A quoted field may take further lines."""
        fields, at = [], 0
        while True:
            parts, start = [], at
            if line.startswith('"', at):
                at, size = at + 1, 0
                while not (closing := _CLOSING.match(line, at)):
                    parts.append(line[start:])
                    line, at, start = next(self._stream.lines, ""), 0, 0
                    if not line or (size := size + len(line)) > LONGEST_LINE:
                        raise InputError(
                            f"{self._stream.path}, row {number}: a quote is never closed. If the "
                            "file is not cut short, mask it with --format text."
                        )
                at = closing.end()
            rest = self._unquoted.match(line, at)
            assert rest
            at = rest.end()
            fields.append("".join(parts) + line[start:at])
            if not line.startswith(self._separator, at):
                return fields, line[at:]
            at += 1

    def write(self, row: Row) -> None:
        fields, ending = row.source
        starts = list(accumulate((len(field) + 1 for field in fields), initial=0))
        edits = [
            edit
            for cell in row.cells
            if cell.edits
            for edit in self._edits(cell, fields[cell.place], starts[cell.place])
        ]
        self._stream.write(self._separator.join(fields) + ending, edits)

    def _edits(self, cell: Cell, field: str, start: int) -> Iterator[Edit]:
        if _QUOTED.fullmatch(field):
            doubled = (edit._replace(text=edit.text.replace('"', '""')) for edit in cell.edits)
            yield from through_escapes(doubled, field[1:-1], _DOUBLED, start + 1)
        elif any(
            self._separator in text or (field[0] == '"' and '"' in field[first:last] + text)
            for first, last, text in cell.edits
        ):
            yield Edit(start, start + len(field), '"' + cell.masked.replace('"', '""') + '"')
        else:
            yield from (Edit(start + e.start, start + e.end, e.text) for e in cell.edits)


def _value(field: str) -> str:
    """A field that only opens with a quotation is read as written."""
    quoted = _QUOTED.fullmatch(field)
    return quoted[1].replace('""', '"') if quoted else field
