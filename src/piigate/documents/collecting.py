"""Gathering a text's passages into rows, and writing the text again with their edits.

Formats with a syntax of their own are read this way. What is not hidden stays as it was written.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from piigate.documents import blobs
from piigate.documents.formats import Job
from piigate.documents.passages import Passage
from piigate.documents.rows import NO_COLUMN, Cell, Column, Row
from piigate.documents.stream import Stream
from piigate.errors import InputError
from piigate.spans import Span
from piigate.text.captions import announced_label
from piigate.text.edits import Edit

DEEPEST = 200  # levels of nesting
ROW_SIZE = 20_000  # characters, after which a row ends where it can
_MOST_NAMES = 20
_TELEPHONE_LINK = re.compile(r"(?i:tel|fax|sms):([0-9+(][0-9()-]{7,})")


class Collector:
    """Adds cells to `row`, until `end_row` moves it to `finished`.

    Args:
        person: Set for a document of one person. Its cells then know their lines, like paragraphs.
        line: The number of the text's first line.

    Attributes:
        edits: Of `text`, in any order.
        in_record: Whether the row is one of many records, which keep their names to themselves.
    """

    def __init__(self, job: Job, text: str, *, person: str = "", line: int = 1) -> None:
        self.job, self.text = job, text
        self.row, self.row_size = Row([], line, person=person), 0
        self.finished: list[Row] = []
        self.edits: list[Edit] = []
        self.in_record = False
        self._names: list[Cell] = []  # to be sought in later rows too
        self._line, self._counted = line, 0
        self._line_end = "\n" if "\n" in text else "\r"

    def add(
        self,
        passage: Passage,
        caption: str = "",
        column: Column = NO_COLUMN,
        *,
        side_caption: str = "",
        is_heading: bool = False,
    ) -> Cell | None:
        """Add a passage as a cell, unless it is blank."""
        text = passage.text
        if len(text) >= blobs.SHORTEST and (found := list(blobs.blobs_in(text))):
            passage = self._without(found, passage)
            text = passage.text
        if not text or text.isspace():
            return None
        cell = Cell(text, caption, column, passage, side_caption, is_heading)
        if number := _TELEPHONE_LINK.fullmatch(text):
            cell.known = [Span(*number.span(1), "PHONE")]
        if self.row.person:
            cell.line = self._line_at(passage.start)
        if not self.row.cells:
            self.row.number = cell.line or self._line_at(passage.start)
        self.row.cells.append(cell)
        self.row_size += len(text)
        return cell

    def end_row(self) -> None:
        row = self.row
        if not row.cells:
            return
        row.context += [Cell(cell.text, cell.side_caption or cell.caption) for cell in self._names]
        if not self.in_record or len(self.text) < ROW_SIZE:
            self._names = [*self._names, *filter(_is_name, row.cells)][:_MOST_NAMES]
        self.finished.append(row)
        self.row, self.row_size = Row([], row.number, person=row.person), 0

    def take_rows(self) -> list[Row]:
        rows, self.finished = self.finished, []
        return rows

    def keep_edits(self, row: Row) -> None:
        for cell in row.cells:
            if cell.edits and cell.place:
                self.edits += cell.place.edits_for(cell)

    def edits_in_order(self) -> list[Edit]:
        """Where two overlap, the one that starts first or is longer stands."""
        ordered: list[Edit] = []
        done = 0
        for edit in sorted(self.edits, key=lambda edit: (edit.start, -edit.end)):
            if edit.end > done:
                ordered.append(edit if edit.start >= done else edit._replace(start=done))
                done = edit.end
        return ordered

    def by_line(self, row: Row) -> Row:
        """For a check: a processed row in which each find is a cell that knows its own line."""
        cells = []
        for cell in row.cells:
            if not (cell.spans and isinstance(cell.place, Passage)):
                cells.append(cell)
                continue
            for span in cell.spans:
                written = cell.place.written([Edit(span.start, span.end, "")])
                start = next((edit.start for edit in written), cell.place.start)
                value = cell.text[span.start : span.end]
                spans = [span._replace(start=0, end=len(value))]
                cells.append(
                    Cell(value, column=cell.column, line=self._line_at(start), spans=spans)
                )
        return replace(row, cells=cells)

    def check_depth(self, depth: int) -> None:
        if depth > DEEPEST:
            raise InputError(f"{self.job.path} is nested more than {DEEPEST} levels deep.")

    def _line_at(self, offset: int) -> int:
        if offset >= self._counted:
            self._line += self.text.count(self._line_end, self._counted, offset)
        else:
            self._line -= self.text.count(self._line_end, offset, self._counted)
        self._counted = offset
        return self._line

    def _without(self, found: list[blobs.Blob], passage: Passage) -> Passage:
        """The rest of a passage, whose blobs are dropped."""
        self.job.notices.add(blobs.NOTICE)
        self.edits += passage.written(Edit(blob.start, blob.end, "") for blob in found)
        rest, done = Passage(passage.text, passage), 0
        for blob in found:
            rest.add(done, blob.start)
            done = blob.end
            if self.job.is_check and blob.text is None:
                raise InputError(
                    f"{self.job.path} holds a file embedded as base64, which cannot be checked."
                )
            if self.job.is_check and blob.text:
                self.row.cells.append(Cell(blob.text, line=self._line_at(passage.start)))
        return rest.add(done, len(rest.source))


def _is_name(cell: Cell) -> bool:
    caption = cell.side_caption or cell.caption
    return caption == "name" or (bool(caption) and announced_label(caption) == "PERSON")


def rewritten_whole(
    stream: Stream,
    collector: Collector,
    rows: Iterable[Row],
    finish: Callable[[], None] = lambda: None,
) -> Iterator[Row]:
    """Process the rows of a whole file. `finish` may add edits that follow from the others."""
    job = collector.job
    for row in job.process(rows):
        if job.output:
            collector.keep_edits(row)
        yield collector.by_line(row) if job.is_check else row
    if job.output:
        finish()
        stream.write(collector.text, collector.edits_in_order())
