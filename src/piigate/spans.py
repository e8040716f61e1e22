"""Spans and documents. Offsets count code points; `end` is exclusive."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from numbers import Integral
from operator import itemgetter
from typing import Any, NamedTuple

from piigate.labels import KNOWN_QUASI

POSITION = itemgetter(0, 1, 2)  # the key that sorts spans, whatever their confidence


class Span(NamedTuple):
    """A labelled range of a text: its value is `text[start:end]`.

    Attributes:
        start: The offset of its first character, in code points.
        end: The offset after its last character.
        label: Such as `PERSON`.
        confidence: From 0 to 1, if the detector gives one.
    """

    start: int
    end: int
    label: str
    confidence: float | None = None


@dataclass(frozen=True, slots=True)
class Document:
    """A text with its gold spans. Its `repr` shows no text.

    Attributes:
        id: Its name, unique in its set.
        text: What a detector reads.
        spans: The true spans, which may not overlap.
        domain: A group of documents that is also scored by itself, such as `medical`.
        caption: A column heading: context for the detector, never scored.
        meta: The record's other fields.
        unscored: Regions in which a prediction is neither right nor wrong.
    """

    id: str
    text: str = field(repr=False)
    spans: tuple[Span, ...] = ()
    domain: str | None = None
    caption: str = field(default="", repr=False)
    meta: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)
    unscored: tuple[Span, ...] = ()


def overlapping(spans: Sequence[Span], start: int, end: int) -> Sequence[Span]:
    """Those that meet a range, of spans that are in order and apart."""
    first = bisect_right(spans, start, key=itemgetter(1))
    return spans[first : bisect_left(spans, end, key=itemgetter(0))]


def as_span(item: Any, length: int) -> Span:
    """Check a span, tuple or dict against a text's length. A `ValueError` gives the cause."""
    try:
        if isinstance(item, (tuple, list)):
            span = item if type(item) is Span else Span(*item)
        else:
            span = Span(item["start"], item["end"], item["label"], item.get("confidence"))
        start, end, label, confidence = span
        if type(start) is not int or type(end) is not int:
            span = span._replace(start=_offset(start), end=_offset(end))
        if confidence is not None and type(confidence) is not float:
            span = span._replace(confidence=float(confidence))
    except (TypeError, KeyError, IndexError, ValueError, AttributeError):
        raise ValueError("a span needs a whole-number start and end, and a label") from None
    if not isinstance(label, str) or not label:
        raise ValueError(f"the span at {span.start}-{span.end} has no label")
    if not 0 <= span.start < span.end <= length:
        raise ValueError(
            f"offsets {span.start}-{span.end} are out of range or empty in a text of {length} "
            "characters (offsets count code points, and the end is exclusive)"
        )
    return span


def _offset(value: object) -> int:
    whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if not whole or isinstance(value, bool):
        raise ValueError
    return int(value)  # type: ignore[call-overload, no-any-return]


def union(spans: Sequence[Span]) -> list[Span]:
    """Overlapping spans as one, labelled by the longest that is not a quasi-identifier."""
    if all(one.end <= other.start for one, other in pairwise(spans)):
        return list(spans)
    groups: list[list[Span]] = []
    ends: list[int] = []
    for span in sorted(spans, key=POSITION):
        if ends and span.start < ends[-1]:
            groups[-1].append(span)
            ends[-1] = max(ends[-1], span.end)
        else:
            groups.append([span])
            ends.append(span.end)
    return [
        group[0]
        if len(group) == 1
        else max(group, key=lambda s: (s.label not in KNOWN_QUASI, s.end - s.start))._replace(
            start=group[0].start, end=end
        )
        for group, end in zip(groups, ends, strict=True)
    ]
