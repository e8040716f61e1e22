"""Reading a text file's lines, and writing them again with the untouched bytes as they were."""

import codecs
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Protocol

from piigate.documents.formats import Job
from piigate.documents.rows import Row
from piigate.errors import InputError
from piigate.files import LONGEST_LINE, TextFile
from piigate.text.edits import Edit, edited

_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)")
_NOT_TEXT = re.compile(r"%PDF-|\{\\rtf|PK\x03\x04")
_SAMPLE_LINES = 100
# A mail's part in base64, whose words no detector would see.
_ENCODED_PART = re.compile(
    r"(?i:content-transfer-encoding: *base64) *\r?\n(?:[^\r\n]{1,200}+\r?\n){0,20}\r?\n"
    r"[A-Za-z0-9+/]{8}"
)
_PART_HEADERS = 4_000  # characters
LARGEST_WHOLE = 100_000_000  # bytes, of a file that is held in memory
_BOMS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class Stream:
    """Lines with their ends. To rewrite, call `write` with each piece of the text in order."""

    def __init__(self, job: Job) -> None:
        self.job, self.path = job, job.path
        self._file = TextFile(job.path, job.encoding, job.opened)
        self._output = job.output
        self._unwritten = bytearray()
        lines = self._lines()
        self.sample = list(islice(lines, _SAMPLE_LINES))
        self.lines = chain(self.sample, lines)
        self._assumed: str | None = None  # the encoding of a fill written before it was known
        if self.sample and _NOT_TEXT.match(self.sample[0]):
            raise InputError(f"{self.path} is a PDF, RTF or ZIP file, whatever its name says")
        if job.output:
            job.output.write(next(filter(self._unwritten.startswith, _BOMS), b""))

    def whole(self) -> str:
        """All the text, in place of `lines`."""
        lines, size = [], 0
        for line in self.lines:
            lines.append(line)
            _check_size(self.path, size := size + len(line))
        return "".join(lines)

    def _lines(self) -> Iterator[str]:
        pending: list[str] = []
        size, recent = 0, ""
        for raw, text in self._file:
            recent = recent[-_PART_HEADERS:] + text
            if self.job.format == "text" and _ENCODED_PART.search(recent):
                raise InputError(
                    f"{self.path} holds an encoded mail, which cannot be read as text. Save the "
                    "mail by itself as .eml, or pass --format eml."
                )
            if self._output:
                self._unwritten += raw
            end = max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1  # a last CR may await its LF
            if end:
                yield from _LINE.findall("".join(pending) + text[:end])
                pending, size = [], 0
            pending.append(text[end:])
            if (size := size + len(text) - end) > LONGEST_LINE:
                raise InputError(f"{self.path} has a line of more than {LONGEST_LINE:,} characters")
        yield from re.findall(r"[^\r]*\r|[^\r]+", "".join(pending))

    def write(self, text: str, edits: Sequence[Edit]) -> None:
        assert self._output
        name = (self._file.codec or "utf-8").removesuffix("-sig")
        if not self._file.codec and not all(edit.text.isascii() for edit in edits):
            self._assumed = name
        if self._assumed not in (None, name):
            raise InputError(f"{self.path} turns out to be {name}; pass --encoding {name}")
        try:
            if name == "cp932":
                self._output.write(b"".join(self._spliced(text, edits)))
            else:
                self._output.write(edited(text, edits).encode(name))
                del self._unwritten[: len(text.encode(name))]
        except UnicodeEncodeError:
            raise InputError(f"{self.path}: its encoding, {name}, cannot hold the fill") from None

    def _spliced(self, text: str, edits: Sequence[Edit]) -> Iterator[bytes | bytearray]:
        """cp932 has two codes for characters such as 髙, so kept text is copied, not encoded."""
        done = 0
        for start, end, replacement in (*edits, Edit(len(text), len(text), "")):
            kept = len(text[done:start].encode("cp932"))
            yield self._unwritten[:kept]
            yield replacement.encode("cp932")
            del self._unwritten[: kept + len(text[start:end].encode("cp932"))]
            done = end


def all_bytes(job: Job) -> bytes:
    """For a format that decodes its parts by itself."""
    assert job.opened
    data = job.opened.read(LARGEST_WHOLE + 1)
    _check_size(job.path, len(data))
    return data


def _check_size(path: Path, size: int) -> None:
    """Refuse a file that is too large to be held in memory."""
    if size > LARGEST_WHOLE:
        raise InputError(f"{path} is larger than {LARGEST_WHOLE // 10**6} MB. Split it.")


class Reader(Protocol):
    """A text format, which reads from a `Stream` and writes to it."""

    def rows(self) -> Iterator[Row]: ...

    def write(self, row: Row) -> None: ...


def rewritten(reader: Reader, job: Job) -> Iterator[Row]:
    for row in job.process(reader.rows()):
        if job.output:
            reader.write(row)
        yield row
