"""Marked tables: a file as users hold it, with each personal value wrapped as `{LABEL:value}`.

A whole file is one document. It is predicted by the code that masks it, so its layout and columns
count, and the spans are offsets in the file's text.
"""

import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from piigate.detection.detector import Detector
from piigate.detection.finder import Finder
from piigate.documents.delimited import table_reader
from piigate.documents.formats import Job
from piigate.documents.guessing import structured_reader
from piigate.documents.prose import Prose
from piigate.documents.rows import Row
from piigate.documents.stream import Reader, Stream
from piigate.errors import InputError
from piigate.files import read_text
from piigate.gold.markup import HEADER, parse_inline
from piigate.gold.view import View
from piigate.spans import Document, Span
from piigate.text.edits import Edit

FORMAT_FIELD = "table"  # in `Document.meta`: csv, tsv, or text for what its contents tell
UNSCORED = "EITHER"
SUFFIXES = (".csv", ".tsv", ".txt")
_MARK = re.compile(r"\{[A-Z][A-Z_]*:[^{}]+\}")
_EDITED_LABEL = re.compile(r"<(\w+)>")


def recognises(path: Path, opening: str) -> bool:
    """A table may hold nothing personal, so one without marks counts beside one that has them."""
    if HEADER.search(opening) or path.suffix.lower() not in SUFFIXES:
        return False
    if _MARK.search(opening):
        return True
    if path.suffix.lower() != ".csv":
        return False
    neighbours = (file.read_bytes() for file in path.parent.glob("*.csv") if file.is_file())
    return any(_MARK.search(content.decode(errors="replace")) for content in neighbours)


def read(file: Path, view: View) -> Iterator[tuple[int, Document]]:
    try:
        text, spans = parse_inline(read_text(file, view.encoding))
    except ValueError as error:
        raise InputError(f"{file}: {error}") from None
    suffix = file.suffix.lower().lstrip(".")
    yield (
        1,
        Document(
            file.name,
            text,
            tuple(span for span in spans if span.label != UNSCORED),
            meta={FORMAT_FIELD: suffix if suffix in ("csv", "tsv") else "text"},
            unscored=tuple(span for span in spans if span.label == UNSCORED),
        ),
    )


def is_table(document: Document) -> bool:
    return document.meta.get(FORMAT_FIELD) in ("csv", "tsv", "text")


def predict(detector: Detector, documents: Sequence[Document]) -> list[list[Span]]:
    """What `piigate mask` would hide in each table, with this detector and no options."""
    files = [_Recorder(document) for document in documents]
    readers = {file: file.reader() for file in files}

    def rows() -> Iterator[Row]:
        for file, reader in readers.items():
            for row in reader.rows():
                row.file = file
                yield row

    for row in Finder(detector=detector)(rows()):
        assert isinstance(row.file, _Recorder)
        for cell in row.cells:
            cell.edits = [Edit(span.start, span.end, f"<{span.label}>") for span in cell.spans]
        readers[row.file].write(row)
    return [file.spans for file in files]


class _Recorder(Stream):
    """A document as a stream. It notes where the edits fall, instead of writing them."""

    def __init__(self, document: Document) -> None:
        self._format = document.meta[FORMAT_FIELD]
        content = io.BytesIO(document.text.encode())
        path = Path(document.id)
        super().__init__(
            Job(path=path, format=self._format, process=iter, encoding="utf-8", opened=content)
        )
        self.spans: list[Span] = []
        self._offset = 0

    def reader(self) -> Reader:
        if self._format == "text":
            return structured_reader(self) or Prose(self)
        return table_reader(self, self._format)

    def write(self, text: str, edits: Sequence[Edit]) -> None:
        for start, end, replacement in edits:
            label = _EDITED_LABEL.search(replacement)
            assert label
            self.spans.append(Span(self._offset + start, self._offset + end, label[1]))
        self._offset += len(text)
