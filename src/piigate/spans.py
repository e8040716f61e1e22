"""Spans and documents. Offsets count code points; `end` is exclusive."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Span(NamedTuple):
    start: int
    end: int
    label: str
    confidence: float | None = None


@dataclass(frozen=True, slots=True)
class Document:
    """A text with its gold spans. Its `repr` shows no text."""

    id: str
    text: str = field(repr=False)
    spans: tuple[Span, ...] = ()
    domain: str | None = None
    caption: str = field(default="", repr=False)  # a column heading: context, never scored
    meta: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)
