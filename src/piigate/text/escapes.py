"""Text in which one character is written as several."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import TypeVar

from piigate.spans import Span
from piigate.text.edits import Edit

_Range = TypeVar("_Range", Edit, Span)
UNICODE_ESCAPE = re.compile(
    r"\\u(?i:d[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(?!00[01]|d[89a-f])[0-9a-f]{4})"
)


def through_escapes(
    ranges: Iterable[_Range], written: str, escape: re.Pattern[str], offset: int = 0
) -> Iterator[_Range]:
    """Move a value's ranges to its written form at `offset`, where an escape is one character."""
    positions, extras = [], [0]
    for match in escape.finditer(written):
        positions.append(match.start() - extras[-1])
        extras.append(extras[-1] + len(match[0]) - 1)
    for one in ranges:
        yield one._replace(
            start=offset + one.start + extras[bisect_left(positions, one.start)],
            end=offset + one.end + extras[bisect_left(positions, one.end)],
        )


def unescaped(text: str) -> str:
    """JSON inside a cell or a string often has its Japanese as \\u5c71\\u7530."""
    return UNICODE_ESCAPE.sub(lambda code: json.loads(f'"{code[0]}"'), text)
