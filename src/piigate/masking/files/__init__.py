"""Reading and rewriting each supported kind of file."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from piigate.errors import InputError
from piigate.files import STANDARD_STREAM
from piigate.masking.files.delimited import Delimited, likely_separator, sample_rows
from piigate.masking.files.jsonlines import JsonLines, is_json
from piigate.masking.files.plain import Plain
from piigate.masking.files.stream import Stream
from piigate.masking.headings import is_heading
from piigate.masking.rows import Process, Row

FORMATS = ("text", "csv", "tsv", "jsonl", "xlsx")
SUFFIXES = {
    **dict.fromkeys(["", ".txt", ".text", ".md", ".log"], "text"),
    **{".csv": "csv", ".tsv": "tsv", ".tab": "tsv", ".jsonl": "jsonl", ".ndjson": "jsonl"},
    **{".xlsx": "xlsx", ".xlsm": "xlsx"},
}
_NOT_TEXT = re.compile(r"%PDF-|\{\\rtf|PK\x03\x04")


@dataclass(frozen=True)
class Source:
    """A file, or `-`, and how to read it. What is not given is told from the file."""

    path: Path
    format: str | None = None
    encoding: str | None = None
    separator: str | None = None

    @property
    def kind(self) -> str:
        """By its name. What is named as text may still turn out to be a table."""
        kind = self.format or SUFFIXES.get(self.path.suffix.lower())
        if self.separator and not self.format and kind in (None, "text"):
            kind = "csv"
        if kind not in FORMATS:
            raise InputError(
                f"{self.path}: unsupported kind of file. Save it as .xlsx, .csv, .tsv, .jsonl or "
                ".txt; if it is one of these already, say which with --format."
            )
        if kind == "xlsx" and self.path == STANDARD_STREAM:
            raise InputError("a workbook cannot be read from standard input; give its path")
        return kind

    @property
    def is_workbook(self) -> bool:
        return self.kind == "xlsx"

    def rows(self) -> Iterator[Row]:
        """The rows in which masking looks, empty ones too. `Finder()(rows)` adds the spans."""
        return self.process(iter)

    def process(
        self, process: Process, output: IO[bytes] | None = None, notices: set[str] | None = None
    ) -> Iterator[Row]:
        """Yield each processed row. `output`, if any, is whole once the last has been taken."""
        if self.is_workbook:
            from piigate.masking.workbook import process_workbook

            yield from process_workbook(
                self.path, process, output, set() if notices is None else notices
            )
            return
        reader = self._reader(Stream(self.path, self.encoding, output))
        for row in process(reader.rows()):
            if output:
                reader.write(row)
            yield row

    def _reader(self, stream: Stream) -> Plain | Delimited | JsonLines:
        kind = self.kind
        if stream.sample and _NOT_TEXT.match(stream.sample[0]):
            raise InputError(f"{self.path} is a PDF, RTF or ZIP file, whatever its name says")
        separator = self.separator or likely_separator(stream.sample, ",\t"[kind == "tsv"])
        if kind == "text" and not self.format:
            kind = _kind_of_text(stream.sample, separator)
        if kind in ("csv", "tsv"):
            return Delimited(stream, separator)
        return JsonLines(stream) if kind == "jsonl" else Plain(stream)


def _kind_of_text(sample: list[str], separator: str) -> str:
    """A pipe has no name to go by, and Excel saves tables as .txt."""
    lines = [line for line in sample if line.strip()]
    if lines and all(line.lstrip().startswith("{") and is_json(line) for line in lines):
        return "jsonl"
    rows = sample_rows(sample, separator)
    for at, row in enumerate(rows[:-1]):
        if len(row) > 1 and any(map(is_heading, row)):
            return "csv" if _mostly(len(other) == len(row) for other in rows[at + 1 :]) else "text"
    return "text"


def _mostly(facts: Iterable[bool]) -> bool:
    listed = list(facts)
    return sum(listed) >= 0.8 * len(listed)
