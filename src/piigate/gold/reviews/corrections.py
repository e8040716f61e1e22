"""Turning the words that a reviewer typed into spans."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from piigate.gold.reviews.items import Item, words_of
from piigate.gold.reviews.layout import Part
from piigate.label_guide import guide_to
from piigate.spans import Span, overlapping
from piigate.text.folding import fold
from piigate.text.words import cuts_a_run, spelling

_NOTHING = re.compile(r"(?:特に)?(?:なし|ナシ|無し?|ない|ありません)。?|[-ー―/×]|")
_PICKED = re.compile(r"(.*)【(.+)】(.*)")
_PREFIX = re.compile(r"([^:：]+)[:：](.+)")
_SEPARATORS = (re.compile("[、､,，;；]"), re.compile(r"[\s/／・]+"))
_QUOTES = "「」『』\"“”'。 \u3000"
_BEYOND = 200  # characters by which a typed word may run into the next row

Range = tuple[int, int]


class Entry(NamedTuple):
    label: str | None
    ranges: list[Range]


def plain(typed: str) -> str:
    """Without differences of width, case or spacing."""
    return words_of(unicodedata.normalize("NFKC", typed)).casefold()


def is_nothing(typed: str) -> bool:
    return bool(_NOTHING.fullmatch(plain(typed)))


def label_names(labels: Iterable[str]) -> dict[str, str]:
    return {plain(name): label for label in labels for name in (label, guide_to(label).name)}


class Corrections:
    """An item's spans as the corrections come in. A `ValueError` says what is wrong with one."""

    def __init__(self, item: Item, names: Mapping[str, str]) -> None:
        self._item, self._names = item, names
        self._found = item.found
        self._wrong: defaultdict[Span, list[Range]] = defaultdict(list)
        self._missed: list[Span] = []

    def wrong(self, part: Part, typed: str) -> None:
        for entry in self._entries(part, typed):
            touching = [r for r in entry.ranges if overlapping(self._found, *r)]
            if not touching:
                raise ValueError("a word is not among those in red")
            whole = [r for r in touching if overlapping(self._found, *r)[0][:2] == r]
            for cut in whole or touching:
                for span in overlapping(self._found, *cut):
                    self._wrong[span].append(cut)

    def missed(self, part: Part, typed: str, kind: str) -> None:
        chosen = self._names.get(plain(kind))
        if not chosen and not is_nothing(kind):
            raise ValueError("its kind is not one of those in the list")
        if chosen and not plain(typed):
            raise ValueError("a kind is chosen, but no word is typed")
        for label, ranges in self._entries(part, typed):
            if not (label := label or chosen):
                raise ValueError("choose its kind in the next column")
            self._missed += [Span(start, end, label) for start, end in ranges]

    def spans(self) -> list[Span]:
        text = self._item.text
        kept = [piece for span in self._found for piece in without(span, self._wrong[span], text)]
        # 太郎, typed for a later mention, says nothing new about a 山田太郎 that was found.
        missed = [miss for miss in self._missed if not _strictly_inside(miss, kept)]
        spans: list[Span] = []
        typed: list[int] = []  # for each span, the length of the miss that gives its label
        for start, end, label, length in sorted(
            [(*s[:3], 0) for s in kept] + [(*m[:3], m.end - m.start) for m in missed]
        ):
            # A miss that touches a hit of its own kind is the rest of it.
            if spans and (
                start < spans[-1].end
                or ((start, label) == spans[-1][1:3] and bool(length) != bool(typed[-1]))
            ):
                label = label if length > typed[-1] else spans[-1].label
                spans[-1] = Span(spans[-1].start, max(end, spans[-1].end), label)
                typed[-1] = max(length, typed[-1])
            else:
                spans.append(Span(start, end, label))
                typed.append(length)
        return spans

    def _entries(self, part: Part, typed: str) -> Iterator[Entry]:
        for line in typed.splitlines():
            if not is_nothing(line):
                yield from self._split(part, line, _SEPARATORS)

    def _split(
        self,
        part: Part,
        typed: str,
        separators: Sequence[re.Pattern[str]],
        label: str | None = None,
    ) -> list[Entry]:
        """A separator divides words only if the text does not hold them with it."""
        if (prefix := _PREFIX.fullmatch(typed)) and plain(prefix[1]) in self._names:
            label, typed = self._names[plain(prefix[1])], prefix[2]
        is_list = _SEPARATORS[0].search(typed)
        try:
            if is_list and separators == _SEPARATORS and not re.search(r"\d", typed):
                return self._pieces(part, typed, separators, label)  # 山田、佐藤 are two names
        except ValueError:
            pass
        if ranges := self._ranges(part, typed) or self._ranges(part, typed.strip(_QUOTES)):
            return [Entry(label, ranges)]
        if not separators:
            raise ValueError("a word is not in this row's text; copy it from there")
        return self._pieces(part, typed, separators, label)

    def _pieces(
        self, part: Part, typed: str, separators: Sequence[re.Pattern[str]], label: str | None
    ) -> list[Entry]:
        entries: list[Entry] = []
        for piece in filter(words_of, separators[0].split(typed)):
            entries += self._split(part, piece, separators[1:], label)
            label = entries[-1].label if entries else label
        return entries

    def _ranges(self, part: Part, typed: str) -> list[Range]:
        readings = [("", typed, "")]
        if picked := _PICKED.fullmatch(typed):
            readings.append((picked[1], picked[2], picked[3]))
        for reading in readings if words_of(typed) else ():
            for loosen in (_as_written, _as_heard):
                if ranges := self._search(part, reading, loosen):
                    return ranges
        return []

    def _search(
        self, part: Part, reading: tuple[str, str, str], loosen: Callable[[str], str]
    ) -> list[Range]:
        left = max(part.start - _BEYOND, 0)
        folded = fold(self._item.text[left : part.end + _BEYOND])
        text = loosen(folded.text)
        before, word, after = (
            r"\s*".join(map(re.escape, words_of(loosen(fold(piece).text)))) for piece in reading
        )
        if not word:
            return []
        ranked: dict[tuple[bool, bool], list[Range]] = {}
        pattern = rf"{before}\s*({word})\s*{after}" if before or after else f"({word})"
        for match in re.finditer(pattern, text):
            first, last = match.span(1)
            start, end = (left + offset for offset in folded.original(first, last))
            if start < part.end and part.start < end:
                in_caption = any(f.opening <= start < f.start for f in self._item.key.fields)
                in_longer = cuts_a_run(text, first, last)
                ranked.setdefault((in_caption, in_longer), []).append((start, end))
        return ranked[min(ranked)] if ranked else []


def _as_written(folded: str) -> str:
    return folded


def _as_heard(folded: str) -> str:
    """Any case or kana, and the ー that a Japanese keyboard gives for a hyphen."""
    return spelling(fold(folded)).replace("ー", "-")


def _strictly_inside(inner: Span, spans: Sequence[Span]) -> bool:
    return any(
        outer.start <= inner.start and inner.end <= outer.end and inner[:2] != outer[:2]
        for outer in overlapping(spans, inner.start, inner.end)
    )


def without(span: Span, cuts: Iterable[Range], text: str) -> Iterator[Span]:
    """What is left of a span around the cuts, less its outer spaces."""
    start = span.start
    for first, last in [*sorted(cuts), (span.end, span.end)]:
        if piece := re.search(r"\S(?:.*\S)?", text[start : min(first, span.end)], re.DOTALL):
            yield Span(start + piece.start(), start + piece.end(), span.label)
        start = max(start, last)
