"""The parts of a report, in no particular markup. All text is plain, except `code` in prose."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from piigate.hashing import hash_value

Tone = Literal["", "good", "bad", "warn", "muted"]


class Cell(NamedTuple):
    text: str
    note: str = ""
    tone: Tone = ""
    link: str = ""  # to a view of the span browser, which only the page has
    is_prose: bool = False  # its text may hold `code`


@dataclass(frozen=True)
class Text:
    text: str
    is_note: bool = False


@dataclass(frozen=True)
class TableBlock:
    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[Cell | str]]
    note: str = ""
    left: int = 1  # columns of words, before those of numbers

    @property
    def cells(self) -> list[list[Cell]]:
        return [[c if isinstance(c, Cell) else Cell(c) for c in row] for row in self.rows]


class Series(NamedTuple):
    name: str
    values: Sequence[float]
    low: Sequence[float] = ()
    high: Sequence[float] = ()


class Panel(NamedTuple):
    title: str
    series: Sequence[Series]
    target: float | None = None


@dataclass(frozen=True)
class Chart:
    """Curves over numbers, steps through names, or a row of dots for each name."""

    name: str  # of its file
    title: str
    kind: Literal["curves", "steps", "dots"]
    places: Sequence[float] | Sequence[str]
    panels: Sequence[Panel]
    axis: str = ""

    @property
    def digest(self) -> str:
        """Of what it shows. The drawing itself differs between versions of Matplotlib."""
        return hash_value(repr(self))[:16]


@dataclass(frozen=True)
class Charts:
    charts: Sequence[Chart]


@dataclass(frozen=True)
class Funnel:
    headers: Sequence[str]
    stages: Sequence[tuple[str, Cell]]


@dataclass(frozen=True)
class Group:
    """A section of the page, a verdict's card, or a part that opens on a click."""

    kind: Literal["section", "card", "fold"]
    title: str
    blocks: Sequence["Block"]
    tone: Tone = ""
    page_only: bool = False  # too long for Markdown
    anchor: str = ""  # of a section, the same in every language


Block = Text | TableBlock | Charts | Funnel | Group


def pieces(text: str) -> list[str]:
    """Prose and code in turn."""
    return re.split(r"`([^`\r\n]+)`", text)


def charts_in(blocks: Iterable[Block]) -> Iterator[Chart]:
    """Those that Markdown shows."""
    for block in blocks:
        if isinstance(block, Charts):
            yield from block.charts
        elif isinstance(block, Group) and not block.page_only:
            yield from charts_in(block.blocks)
