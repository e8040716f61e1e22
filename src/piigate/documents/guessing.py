"""Telling what a text holds. A pipe has no name to go by, and Excel saves tables as .txt."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median

from piigate.documents.aligned import is_aligned
from piigate.documents.delimited import Delimited, likely_separator, sample_rows
from piigate.documents.jsonlines import JsonLines, is_json
from piigate.documents.stream import Reader, Stream
from piigate.text.captions import is_heading

_REGULAR = 0.8  # the share of a table's rows that are as wide as its header
_USUAL_CELL = 20  # characters; a table has a column of shorter ones
_TITLE_ROWS = 5
# What follows a separator that is only punctuation, or a comma between thousands.
_IN_PROSE = re.compile(r" |$")
_THOUSANDS = re.compile(r"[0-9]{3}(?![0-9])")


def structured_reader(stream: Stream) -> Reader | None:
    """The reader of the format that the first lines are in, unless they are plain text."""
    lines = [line for line in stream.sample if line.strip()]
    if lines and all(line.lstrip().startswith("{") and is_json(line) for line in lines):
        return JsonLines(stream)
    if len(lines) < 2:
        return None
    separator = likely_separator(stream.sample, ",")
    rows = sample_rows(stream.sample, separator)
    if (_has_header(rows) or _is_regular(rows)) and not is_aligned(stream.sample, separator):
        return Delimited(stream, separator)
    return None


def _has_header(rows: list[list[str]]) -> bool:
    """A header over rows of its width, or captions down the left of a form."""
    for at, row in enumerate(rows[:-1]):
        if len(row) > 1 and any(map(is_heading, row)):
            below = rows[at + 1 :]
            fitting = [len(r) == len(row) or (len(r) > 1 and is_heading(r[0])) for r in below]
            return sum(fitting) >= _REGULAR * len(below)
    return False


def _is_regular(rows: list[list[str]]) -> bool:
    """Rows of one width, after any titles, that are not sentences cut at their commas."""
    first = next((at for at, row in enumerate(rows[:_TITLE_ROWS]) if len(row) > 1), None)
    if first is None:
        return False
    ((width, count),) = Counter(map(len, rows[first:])).most_common(1)
    if width < 2 or count < max(_REGULAR * len(rows[first:]), 2, first + 1):
        return False
    records = [row for row in rows if len(row) == width]
    if min(median(map(len, column)) for column in zip(*records, strict=True)) > _USUAL_CELL:
        return False
    return not all(map(_is_sentence, records))


def _is_sentence(row: list[str]) -> bool:
    if len(row) == 2 and (not row[0].strip() or row[1].endswith("。")):  # indented, or one comma
        return True
    return all(
        _IN_PROSE.match(after) or (before[-1:].isdigit() and _THOUSANDS.match(after))
        for before, after in pairwise(row)
    )
