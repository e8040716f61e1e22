"""Finding known values again: a text's or a row's names and IDs, and the user's lists."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial

import ahocorasick

from piigate.spans import Span
from piigate.text.eponyms import DISEASE, EPONYM
from piigate.text.folding import Folded, fold
from piigate.text.reading import read
from piigate.text.words import cuts_a_run, spelling, words

_SHORTEST_NUMBER = 3
_AROUND = 20  # characters read on each side to tell where words begin
_PART = re.compile(r"[^\s・=,.()]+")

_HONORIFIC = re.compile("さん|さま|様|氏|君|くん|ちゃん|殿|先生|医師|宅")
_WORD_LIKE = re.compile(".|[ァ-ー]{2,3}")  # may well be part of a longer word
_KANJI = re.compile("[々㐀-鿿豈-﫿\U00020000-\U0003ffff]+")


@lru_cache(maxsize=4096)
def forms(value: str, label: str, *, listed: bool = False) -> tuple[str, ...]:
    """A value's spellings: for a name, its family and given parts too.

    A `listed` value may not be a name at all, so it is split only where that is evident.
    """
    folded = fold(value.strip()).text
    # The parts of an encoded name are those of the name, not of its codes.
    plain = read(value.strip()).text if label == "PERSON" and not listed else folded
    found = _forms(plain, label, lambda: _cuts(plain, listed), listed=listed)
    return found if plain == folded else (*found, spelling(fold(folded)))


def _forms(
    folded: str, label: str, cuts: Callable[[], Iterable[int]], *, listed: bool = False
) -> tuple[str, ...]:
    whole = spelling(Folded(folded, [], []))
    if label != "PERSON":
        spellings = {whole, re.sub("[- ]", "", whole)}
        return tuple(form for form in spellings if listed or len(form) >= _SHORTEST_NUMBER)
    parts = _PART.findall(whole)
    if len(parts) == 1 and len(whole) > 1:
        parts = [part for cut in cuts() for part in (whole[:cut], whole[cut:])]
    else:
        parts += "".join(parts), " ".join(parts)
    return tuple({whole, *(part for part in parts if len(part) > 1 or _KANJI.match(part))} - {""})


def _cuts(name: str, listed: bool) -> set[int]:
    """Where a name written without a space may divide."""
    found = words(name)
    cuts = {word.start for word in found} - {0}
    if all(word.kind == "人名" for word in found):
        return cuts
    if listed:
        return cuts if len(found) == 2 and found[0].kind == "人名" and len(name) < 6 else set()
    if len(name) in (4, 5) and _KANJI.fullmatch(name):
        cuts |= {2, len(name) - 2}
    return cuts


class KnownValues:
    """Finds one or more spellings in one pass, whatever their width, case or kana."""

    def __init__(self, labelled: Iterable[tuple[str, str]]) -> None:
        self._automaton = ahocorasick.Automaton()
        for form, label in labelled:
            self._automaton.add_word(form, (form, label))
        self._automaton.make_automaton()

    def occurrences(self, text: str) -> Iterator[Span]:
        folded, spelt = _read(text)
        for start, end, label in self.matches(spelt):
            yield Span(*folded.original(start, end), label)

    def mentions(self, text: str, spans: Sequence[Span]) -> Iterator[Span]:
        """The occurrences that are not part of another word, nor inside one of `spans`."""
        if spans and spans[0].end - spans[0].start == len(text):
            return
        folded, spelt = _read(text)
        hidden: bytearray | None = None
        for first, last, label in self.matches(spelt):
            if hidden is None:
                hidden = _covered(len(text), spans)
            start, end = folded.original(first, last)
            if 0 in hidden[start:end] and _stands_alone(spelt[first:last], folded.text, first):
                yield Span(start, end, label)

    def matches(self, spelt: str) -> Iterator[tuple[int, int, str]]:
        """Each start, end and label in a text that `spelling` gave."""
        for last, (form, label) in self._automaton.iter(spelt):
            yield last + 1 - len(form), last + 1, label


def other_mentions(
    folded: str, spans: Sequence[Span], sources: Iterable[Span], is_boundary: Callable[[int], bool]
) -> list[Span]:
    """Where the values of `sources` recur as whole words, outside `spans` and one another.

    This is for a tagger, which has split the text into words already: `is_boundary` says whether
    one begins or ends at an offset. Each mention takes its source's label and confidence.
    """
    known: dict[str, Span] = {}
    for source in sources:
        cuts = partial(_single_cut, source, is_boundary)
        known |= dict.fromkeys(
            _forms(folded[source.start : source.end], source.label, cuts), source
        )
    if not known:
        return []
    spelt = spelling(Folded(folded, [], []))
    hidden = _covered(len(folded), spans)
    matches = KnownValues((form, "") for form in known).matches(spelt)
    free = [(start, end) for start, end, _ in matches if 1 not in hidden[start:end]]
    found: list[Span] = []
    for start, end in sorted(free, key=lambda match: (match[0], -match[1])):
        is_word = is_boundary(start) and is_boundary(end) and not cuts_a_run(folded, start, end)
        if is_word and not EPONYM.match(folded, end) and (not found or found[-1].end <= start):
            found.append(known[spelt[start:end]]._replace(start=start, end=end))
    return found


def _single_cut(name: Span, is_boundary: Callable[[int], bool]) -> list[int]:
    """Where a name of two words divides."""
    cuts = [at - name.start for at in range(name.start + 1, name.end) if is_boundary(at)]
    return cuts if len(cuts) == 1 and name.end - name.start > 2 else []


def _covered(length: int, spans: Iterable[Span]) -> bytearray:
    covered = bytearray(length)
    for span in spans:
        covered[span.start : span.end] = b"\1" * (span.end - span.start)
    return covered


@lru_cache(maxsize=64)  # keys and codes recur in every row
def _read(text: str) -> tuple[Folded, str]:
    folded = fold(text)
    return folded, spelling(folded)


def _stands_alone(form: str, text: str, start: int) -> bool:
    end = start + len(form)
    if cuts_a_run(text, start, end):
        return False
    if DISEASE.match(text, end):  # [PERSON]病 would give the name 橋本 away
        return False
    if form.isascii() or not _WORD_LIKE.fullmatch(form):
        return True
    left = max(start - _AROUND, 0)
    around = words(text[left : end + _AROUND])
    return any(word.start == start - left for word in around) and bool(
        _HONORIFIC.match(text, end) or any(word.end == end - left for word in around)
    )
