"""Numbers that know which spans are responsible for them, and can say so when a gate fails."""

import json
import operator
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple

from piigate.scoring.counts import show
from piigate.spans import Document, Span

SHOWN = 5  # culprits in a failure message
LONGEST_QUOTE = 40
WORDS = {">=": "at least", "<=": "at most", "==": "exactly", ">": "over", "<": "under"}


class Culprit(NamedTuple):
    """A span that counts against a figure."""

    kind: str  # "missed"
    document: Document
    span: Span
    may_quote: bool

    def __str__(self) -> str:
        place = describe_span(self.document, self.span, text=self.may_quote)
        return f"{self.kind}: {self.document.id} {place}"


class CountedSpan(NamedTuple):
    """A culprit without its text, as plain values."""

    kind: str
    document: str
    start: int
    end: int
    label: str
    is_new: bool  # the figure is compared with the baseline's, which does not count this span


@dataclass(frozen=True, eq=False, repr=False)
class Figure:
    """Compares like a number. An undefined one (None) meets no fixed bound."""

    owner: str  # "b1 on field"
    name: str  # "PERSON recall"
    value: float | None
    culprits: Callable[[], Iterable[Culprit | str]] = tuple
    detail: str = ""
    advice: str = ""
    slack: float = 0  # added to the value wherever it is compared, as a baseline's budget is
    budgeted: int = 0  # how much of a count is allowed, and so is not compared

    def __repr__(self) -> str:
        return f"<{self.owner}: {self.name} {show(self.value)}>"

    def __add__(self, amount: float) -> "Figure":
        return replace(self, slack=self.slack + amount)

    def __sub__(self, amount: float) -> "Figure":
        return self + -amount

    __radd__ = __add__

    def __gt__(self, other: "Figure | float") -> bool:
        return self._holds(operator.gt, other)

    def __lt__(self, other: "Figure | float") -> bool:
        return self._holds(operator.lt, other)

    def __bool__(self) -> bool:
        """As for a number, so that `assert figure` cannot pass by default."""
        return self.value is not None and bool(self.limit)

    def __ge__(self, other: "Figure | float") -> bool:
        return self._holds(operator.ge, other)

    def __le__(self, other: "Figure | float") -> bool:
        return self._holds(operator.le, other)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Figure | int | float) and self._holds(operator.eq, other)

    @property
    def limit(self) -> float:
        """The number that is compared. As a baseline's figure, the bound that it sets."""
        return (self.value or 0) + self.slack - self.budgeted

    def explain(self, op: str, bound: "Figure | float") -> list[str]:
        """The figure, the bound and the first spans responsible. Line one never quotes text."""
        culprits = list(self.culprits())
        limit = str(bound)
        if isinstance(bound, Figure):
            budget = f", with a budget of {abs(bound.slack)}" if bound.slack else ""
            limit = f"{bound._shown()} as for the baseline{budget}"
            culprits = list(compress(culprits, bound._lacks(culprits))) or culprits
        if self.budgeted:
            limit += f" beyond the {self.budgeted:,} that the budgets allow"
        shown = f"{self._shown()} {self.slack:+g}" if self.slack else self._shown()
        head = f"{self.owner}: {self.name} is {shown}, must be {WORDS.get(op, op)} {limit}"
        if len(culprits) > SHOWN:
            culprits[SHOWN:] = [f"and {len(culprits) - SHOWN:,} more"]
        return [head, *map(str, culprits), *filter(None, [self.advice])]

    def counted(self, bound: "Figure | float") -> list[CountedSpan]:
        """Every span that counts against the figure."""
        culprits = [culprit for culprit in self.culprits() if isinstance(culprit, Culprit)]
        are_new = bound._lacks(culprits) if isinstance(bound, Figure) else [False] * len(culprits)
        return [
            CountedSpan(kind, document.id, span.start, span.end, span.label, is_new)
            for (kind, document, span, _), is_new in zip(culprits, are_new, strict=True)
        ]

    def _lacks(self, others: Sequence[Culprit | str]) -> list[bool]:
        """Which of another figure's culprits are not also this one's. Each copy counts."""
        own, lacking = Counter(map(_identity, self.culprits())), []
        for identity in map(_identity, others):
            lacking.append(own[identity] <= 0)
            own[identity] -= 1
        return lacking

    def _shown(self) -> str:
        return f"{show(self.value)} ({self.detail})" if self.detail else show(self.value)

    def _holds(self, compare: Callable[[float, float], bool], other: "Figure | float") -> bool:
        if isinstance(other, Figure):  # a detector that masks nothing over-redacts nothing
            other = other.limit
        elif self.value is None:
            return False
        # Rounded, so that a figure exactly at its bound does not fail by a float's last bit.
        return compare(round(self.limit, 12), round(other, 12))


def _identity(culprit: Culprit | str) -> object:
    return culprit if isinstance(culprit, str) else (culprit.document.id, culprit.span)


def faults(owner: str, name: str, found: Sequence[str], advice: str = "") -> Figure:
    """A count of things that should not be there."""
    return Figure(owner, f"the number of {name}", len(found), lambda: found, advice=advice)


def describe_span(document: Document, span: Span, *, text: bool) -> str:
    """Label and offsets, and the text only if it may be shown."""
    place = f"{span.label} {span.start}-{span.end}"
    if not text:
        return place
    surface = document.text[span.start : span.end]
    surface = surface if len(surface) <= LONGEST_QUOTE else f"{surface[:LONGEST_QUOTE]}…"
    return f"{place} {json.dumps(surface, ensure_ascii=False)}"
