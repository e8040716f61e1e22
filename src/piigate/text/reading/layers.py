"""One rewriting of a text, and the way back from it."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from piigate.spans import Span
from piigate.text.folding import Folded

Range = tuple[int, int]


class Role(Enum):
    """What a stretch of the written text is to a span that reaches it."""

    TEXT = "text"  # unchanged, so a span may cover any part of it
    SPELLING = "spelling"  # another way to write the same thing, which a span covers whole
    BREAK = "break"  # interrupts a value, as a line wrap or a filler does; never covered
    MARKUP = "markup"  # stands between values; never covered


class Change(NamedTuple):
    start: int
    end: int
    text: str
    role: Role = Role.SPELLING
    aside: Range | None = None  # a part of the range that is still read, after the whole text


class _Stretch(NamedTuple):
    written_start: int
    written_end: int
    start: int
    end: int
    role: Role


class Layer:
    """A text after some changes, which are in order and apart."""

    def __init__(self, written: str, changes: Iterable[Change]) -> None:
        self._stretches: list[_Stretch] = []
        parts: list[str] = []
        size = 0

        def add(start: int, end: int, text: str, role: Role) -> None:
            nonlocal size
            if start < end or text:
                self._stretches.append(_Stretch(start, end, size, size + len(text), role))
                parts.append(text)
                size += len(text)

        done = 0
        asides = []
        for start, end, text, role, aside in changes:
            add(done, start, written[done:start], Role.TEXT)
            add(start, end, text, role)
            done = end
            if aside:
                asides.append(aside)
        add(done, len(written), written[done:], Role.TEXT)
        self._written_ends = [stretch.written_end for stretch in self._stretches]
        for start, end in asides:
            add(start, start, "\n", Role.MARKUP)
            add(start, end, written[start:end], Role.TEXT)
        self.text = "".join(parts)
        self._ends = [stretch.end for stretch in self._stretches]

    def back(self, start: int, end: int) -> list[Range]:
        """The written ranges behind a range of `text`: one for each piece."""
        pieces: list[Range] = []
        for index in range(bisect_right(self._ends, start), len(self._ends)):
            stretch = self._stretches[index]
            if stretch.start >= end:
                break
            first, last = stretch.written_start, stretch.written_end
            if stretch.role is Role.TEXT:
                first += max(start - stretch.start, 0)
                last -= max(stretch.end - end, 0)
            elif stretch.role is not Role.SPELLING:
                continue
            if pieces and pieces[-1][1] == first:
                first = pieces.pop()[0]
            pieces.append((first, last))
        return pieces

    def forward(self, spans: Sequence[Span]) -> Iterator[Span | None]:
        """Where each written span lies in `text`, or None if nothing of it is read."""
        read = sorted(s for s in self._stretches if s.role in (Role.TEXT, Role.SPELLING))
        written_ends = [stretch.written_end for stretch in read]
        for span in spans:
            start = end = None
            for index in range(bisect_right(written_ends, span.start), len(read)):
                stretch = read[index]
                if stretch.written_start >= span.end:
                    break
                first, last = stretch.start, stretch.end
                if stretch.role is Role.TEXT:
                    first += max(span.start - stretch.written_start, 0)
                    last -= max(stretch.written_end - span.end, 0)
                if first < last:
                    start, end = first if start is None else start, last
            if start is None or end is None or start >= end:
                yield None
            else:
                yield span._replace(start=start, end=end)

    def breaks(self) -> set[Range]:
        """The ranges of `text` at which two pieces were joined."""
        return {(s.start, s.end) for s in self._stretches if s.role is Role.BREAK}

    def is_markup(self, span: Span) -> bool:
        """Whether a written span begins in markup."""
        index = bisect_right(self._written_ends, span.start)
        return self._stretches[index].role is Role.MARKUP


class FoldingLayer:
    """A folded text, as a layer."""

    def __init__(self, folded: Folded) -> None:
        self._folded = folded

    def back(self, start: int, end: int) -> list[Range]:
        return [self._folded.original(start, end)]

    def forward(self, spans: Sequence[Span]) -> Iterator[Span | None]:
        for span in spans:
            start, end = self._folded.position(span.start), self._folded.position(span.end)
            yield span._replace(start=start, end=end) if start < end else None

    def breaks(self) -> set[Range]:
        return set()

    def is_markup(self, span: Span) -> bool:
        return False
