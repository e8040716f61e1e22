"""The table of file formats, and the protocol that each one follows.

To add a format, write a module in this package with a `rewrite` function, and give it a line in
`FORMATS`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import IO, BinaryIO, Protocol

from piigate.documents.dropping import NONE_DROPPED, DroppedColumns
from piigate.documents.rows import Process, Row


@dataclass(frozen=True, kw_only=True)
class Job:
    """One pass over one file."""

    path: Path  # or `-`, for standard input
    format: str  # its key in `FORMATS`
    process: Process  # sets the edits of each row's cells; it reads ahead of what it yields
    output: IO[bytes] | None = None  # None only to look, as `mask --check` does
    notices: set[str] = field(default_factory=set)  # what the output lacks, such as "macros"
    encoding: str | None = None
    separator: str | None = None
    may_guess: bool = False  # whether what is named as text may be read as another format
    is_check: bool = False  # what would be dropped is read too, or refused if it cannot be
    opened: BinaryIO | None = None  # a text format's input, which `path` then only names
    opening: bytes = b""  # its first bytes, which `opened` still gives
    depth: int = 0  # the number of mails to which it is attached
    dropped_columns: DroppedColumns = NONE_DROPPED


class Rewrite(Protocol):
    def __call__(self, job: Job) -> Iterator[Row]:
        """Pass every text in the file through `job.process`, and yield each processed row.

        `job.output` is whole once the last row has been taken. Text that is not processed never
        reaches it. With no output, the parts that would be dropped are processed too.
        """


@dataclass(frozen=True)
class Format:
    module: str  # imported on first use, since some libraries are slow to load
    suffixes: tuple[str, ...]  # a binary format is always written under the first
    is_binary: bool = False  # it needs a real file, to read and to write

    def load(self) -> Rewrite:
        rewrite: Rewrite = import_module(f"piigate.documents.{self.module}").rewrite
        return rewrite


FORMATS = {
    "text": Format("plain", (".txt", ".text", ".md", ".log", "")),
    "csv": Format("delimited", (".csv",)),
    "tsv": Format("delimited", (".tsv", ".tab")),
    "jsonl": Format("jsonlines", (".jsonl", ".ndjson")),
    "json": Format("json", (".json", ".geojson")),
    "html": Format("markup", (".html", ".htm", ".xhtml")),
    "xml": Format("markup", (".xml",)),
    "vtt": Format("subtitles", (".vtt",)),
    "srt": Format("subtitles", (".srt",)),
    "eml": Format("mail", (".eml", ".mbox")),
    "xlsx": Format("workbook", (".xlsx", ".xlsm"), is_binary=True),
    "docx": Format("word", (".docx", ".docm", ".dotx", ".dotm"), is_binary=True),
    "pdf": Format("pdf", (".pdf",), is_binary=True),
}
SUFFIXES = {suffix: name for name, entry in FORMATS.items() for suffix in entry.suffixes}
