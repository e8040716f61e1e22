"""Plain text. A cell is a paragraph, and a row is about ten pages of them."""

from collections.abc import Iterator

from piigate.documents.formats import Job
from piigate.documents.guessing import structured_reader
from piigate.documents.rows import Cell, Row
from piigate.documents.stream import Stream, rewritten
from piigate.text.edits import Edit

_PARAGRAPH = 2_000  # characters, after which the next line starts a new cell
_ROW = 20_000


def rewrite(job: Job) -> Iterator[Row]:
    stream = Stream(job)
    reader = structured_reader(stream) if job.may_guess else None
    return rewritten(reader or Plain(stream), job)


class Plain:
    def __init__(self, stream: Stream) -> None:
        self._stream = stream

    def rows(self) -> Iterator[Row]:
        person = self._stream.path.stem
        row, size, offset = Row([], 1, source=[], person=person), 0, 0
        for number, text, length in self._paragraphs():
            if size >= _ROW:
                yield row
                row, size, offset = Row([], number, source=[], person=person), 0, 0
            if text.strip():
                row.cells.append(Cell(text.rstrip("\r\n"), place=offset, line=number))
            row.source.append(text)
            size, offset = size + length, offset + len(text)
        yield row

    def _paragraphs(self) -> Iterator[tuple[int, str, int]]:
        """Each with its first line's number, and a length that is the same for any line ends."""
        lines: list[str] = []
        first, length = 1, 0
        for line in self._stream.lines:
            lines.append(line)
            length += len(line.rstrip()) + 1
            if length >= _PARAGRAPH or not line.strip():
                yield first, "".join(lines), length
                lines, first, length = [], first + len(lines), 0
        yield first, "".join(lines), length

    def write(self, row: Row) -> None:
        edits = [
            Edit(cell.place + start, cell.place + end, text)
            for cell in row.cells
            for start, end, text in cell.edits
        ]
        self._stream.write("".join(row.source), edits)
