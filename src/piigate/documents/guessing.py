"""Telling what a text holds. A pipe has no name to go by, and Excel saves tables as .txt."""

from piigate.documents.delimited import Delimited, likely_separator, sample_rows
from piigate.documents.jsonlines import JsonLines, is_json
from piigate.documents.stream import Reader, Stream
from piigate.text.captions import is_heading

_REGULAR = 0.8  # the share of a table's rows that are as wide as its header


def structured_reader(stream: Stream) -> Reader | None:
    """The reader of the format that the first lines are in, unless they are plain text."""
    lines = [line for line in stream.sample if line.strip()]
    if lines and all(line.lstrip().startswith("{") and is_json(line) for line in lines):
        return JsonLines(stream)
    separator = likely_separator(stream.sample, ",")
    if _is_table(sample_rows(stream.sample, separator)):
        return Delimited(stream, separator)
    return None


def _is_table(rows: list[list[str]]) -> bool:
    for at, row in enumerate(rows[:-1]):
        if len(row) > 1 and any(map(is_heading, row)):
            below = rows[at + 1 :]
            return sum(len(other) == len(row) for other in below) >= _REGULAR * len(below)
    return False
