"""Plain text. A cell is a paragraph or stands in a table, and a row is about ten pages of them."""

from collections.abc import Iterator

from piigate.documents.aligned import AlignedTables
from piigate.documents.rows import Cell, GridRow, Row
from piigate.documents.stream import Stream
from piigate.text.edits import Edit

_PARAGRAPH = 2_000  # characters, after which the next line starts a new cell
_ROW = 20_000


class Prose:
    def __init__(self, stream: Stream, *, finds_tables: bool = True) -> None:
        self._stream = stream
        self._tables = AlignedTables() if finds_tables else None

    def rows(self) -> Iterator[Row]:
        person = self._stream.path.stem
        row, size, offset = Row([], 1, source=[], person=person), 0, 0
        for number, lines, length in self._paragraphs():
            if size >= _ROW:
                yield row
                row, size, offset = Row([], number, source=[], person=person), 0, 0
            self._add(row, lines, number, offset)
            row.source += lines
            size, offset = size + length, offset + sum(map(len, lines))
        yield row

    def _add(self, row: Row, lines: list[str], number: int, offset: int) -> None:
        """Add a paragraph's cells. Its first line has this number and offset."""
        grid_rows: dict[int, GridRow] = self._tables.find(lines) if self._tables else {}
        start = 0  # the first line that is in no cell yet
        for at in [*grid_rows, len(lines)]:
            text = "".join(lines[start:at])
            if text.strip():
                row.cells.append(Cell(text.rstrip("\r\n"), place=offset, line=number + start))
            offset, start = offset + len(text), at + 1
            if at in grid_rows:
                for cell in grid_rows[at].cells.values():
                    cell.place, cell.line = offset + cell.place, number + at
                    row.cells.append(cell)
                offset += len(lines[at])
        if grid_rows:
            row.grid_rows = [*row.grid_rows, *(one for one in grid_rows.values() if one.cells)]

    def _paragraphs(self) -> Iterator[tuple[int, list[str], int]]:
        """Each with its first line's number, and a length that is the same for any line ends."""
        lines: list[str] = []
        first, length = 1, 0
        for line in self._stream.lines:
            lines.append(line)
            length += len(line.rstrip()) + 1
            if length >= _PARAGRAPH or not line.strip():
                yield first, lines, length
                lines, first, length = [], first + len(lines), 0
        yield first, lines, length

    def write(self, row: Row) -> None:
        edits = [
            Edit(cell.place + start, cell.place + end, text)
            for cell in row.cells
            for start, end, text in cell.edits
        ]
        self._stream.write("".join(row.source), edits)
