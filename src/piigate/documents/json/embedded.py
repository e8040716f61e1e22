"""Keeping JSON valid where it is only a part of a text, such as a table's cell or a log's line."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from piigate.documents.json.syntax import IN_STRING, NUMBER, STRING, is_json
from piigate.documents.passages import character_ranges
from piigate.text.edits import Edit

_STRING_IN_LINE = r'"(?:[^"\\\n]++|\\.)*+"'
# Tokens in a row, from a bracket or a key on. It need not be whole, since logs cut their lines.
JSON_RUN = re.compile(
    rf"(?:[\[{{]|(?<!\\){_STRING_IN_LINE}\s*+:)"
    rf"(?:\s*+(?:{_STRING_IN_LINE}|{NUMBER}(?=\s*+(?:[,\]}}]|\Z)|[\r\n])|true|false|null|[\[\]{{}}:,]))++"
)
_SCALAR = re.compile(f"{STRING}|{NUMBER}")
_QUOTED_JSON = re.compile(r'"\s*[\[{][\s\[{]*\\"(?:[^"\\\n]++|\\.)*+"')


def keeping_json_valid(text: str, edits: Sequence[Edit]) -> list[Edit]:
    """As many edits, fitted to any JSON in the text. A hidden number becomes a string."""
    fitted = list(edits)
    if not fitted or ('"' not in text and not (text.startswith("[") and is_json(text))):
        return fitted
    starts, ends = [edit.start for edit in edits], [edit.end for edit in edits]
    for start, end in _scalars(text):
        # Those wholly inside it. One that covers more, such as a whole cell, is left as it is.
        first, last = bisect_left(starts, start), bisect_right(ends, end)
        if first < last:
            fit = _in_string if text[start] == '"' else _in_number
            inner = [_shifted(edit, -start) for edit in edits[first:last]]
            fitted[first:last] = [_shifted(edit, start) for edit in fit(text[start:end], inner)]
    return fitted


def _scalars(text: str) -> list[tuple[int, int]]:
    found = {quoted.span() for quoted in _QUOTED_JSON.finditer(text)}
    for run in JSON_RUN.finditer(text):
        if '"' in run[0] or run[0] == text.strip():  # [12345] in a sentence is no array
            found.update(scalar.span() for scalar in _SCALAR.finditer(text, *run.span()))
    return sorted(found)


def _shifted(edit: Edit, by: int) -> Edit:
    return Edit(edit.start + by, edit.end + by, edit.text)


def _in_number(number: str, edits: list[Edit]) -> list[Edit]:
    edits = [edit._replace(text=IN_STRING.encode(edit.text)) for edit in edits]
    first = edits[0]
    edits[0] = Edit(0, first.end, f'"{number[: first.start]}{first.text}')
    last = edits[-1]
    edits[-1] = Edit(last.start, len(number), f'{last.text}{number[last.end :]}"')
    return edits


def _in_string(quoted: str, edits: list[Edit]) -> list[Edit]:
    """The edits leave its quotation marks and escapes whole, and any JSON inside it valid."""
    written = quoted[1:-1]
    if not written or not is_json(quoted):
        return edits
    ranges = character_ranges(written, IN_STRING)
    starts = [start + 1 for start, _ in ranges] + [len(quoted) - 1]
    inner: list[Edit] = []
    for edit in edits:
        start = max(bisect_right(starts, edit.start) - 1, inner[-1].end if inner else 0)
        end = min(bisect_left(starts, edit.end), len(ranges))
        inner.append(Edit(start, max(start, end), edit.text))
    return [
        Edit(starts[edit.start], starts[edit.end], IN_STRING.encode(edit.text))
        for edit in keeping_json_valid(IN_STRING.decode(written), inner)
    ]
