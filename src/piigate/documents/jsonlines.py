"""JSON Lines: a row for each line, read and written as it comes."""

from collections.abc import Iterator

from piigate.documents.collecting import Collector
from piigate.documents.formats import Job
from piigate.documents.json.syntax import is_json as is_json
from piigate.documents.json.walking import Walk
from piigate.documents.rows import Row
from piigate.documents.stream import Stream, rewritten
from piigate.errors import InputError


def rewrite(job: Job) -> Iterator[Row]:
    return rewritten(JsonLines(Stream(job)), job)


class JsonLines:
    def __init__(self, stream: Stream) -> None:
        self._stream = stream

    def rows(self) -> Iterator[Row]:
        for number, line in enumerate(self._stream.lines, 1):
            if line.strip() and not is_json(line):
                raise InputError(
                    f"{self._stream.path}, line {number}: broken JSON. Each line must hold one "
                    "whole JSON value."
                )
            collector = Collector(self._stream.job, line, line=number)
            Walk(collector, line, grid=self).add_cells()
            collector.row.source = collector
            yield collector.row

    def write(self, row: Row) -> None:
        collector: Collector = row.source
        row.source = None  # the two refer to each other
        collector.keep_edits(row)
        self._stream.write(collector.text, collector.edits_in_order())
