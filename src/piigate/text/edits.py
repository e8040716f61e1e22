"""Replacing ranges of a text."""

from collections.abc import Sequence
from typing import NamedTuple


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def edited(text: str, edits: Sequence[Edit]) -> str:
    if not edits:
        return text
    parts: list[str] = []
    done = 0
    for start, end, replacement in edits:
        parts += text[done:start], replacement
        done = end
    return "".join(parts) + text[done:]
