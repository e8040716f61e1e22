"""Finding known values again: a row's names and IDs, and the user's lists."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import ahocorasick

from piigate.spans import Span
from piigate.text.eponyms import DISEASE
from piigate.text.folding import Folded, fold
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
    folded = fold(value.strip())
    whole = spelling(folded)
    if label != "PERSON":
        spellings = {whole, re.sub("[- ]", "", whole)}
        return tuple(form for form in spellings if listed or len(form) >= _SHORTEST_NUMBER)
    parts = _PART.findall(whole)
    if len(parts) == 1 and len(whole) > 1:
        parts = [part for cut in _cuts(folded.text, listed) for part in (whole[:cut], whole[cut:])]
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


class Terms:
    """Finds one or more spellings in one pass, whatever their width, case or kana."""

    def __init__(self, labelled: Iterable[tuple[str, str]]) -> None:
        self._automaton = ahocorasick.Automaton()
        for form, label in labelled:
            self._automaton.add_word(form, (form, label))
        self._automaton.make_automaton()

    def occurrences(self, text: str) -> Iterator[Span]:
        folded, spelt = _read(text)
        for last, (form, label) in self._automaton.iter(spelt):
            yield Span(*folded.original(last + 1 - len(form), last + 1), label)

    def mentions(self, text: str, spans: Sequence[Span]) -> Iterator[Span]:
        """The occurrences that are not part of another word, nor inside one of `spans`."""
        if spans and spans[0].end - spans[0].start == len(text):
            return
        folded, spelt = _read(text)
        hidden: bytearray | None = None
        for last, (form, label) in self._automaton.iter(spelt):
            if hidden is None:
                hidden = bytearray(len(text))
                for span in spans:
                    hidden[span.start : span.end] = b"\1" * (span.end - span.start)
            first = last + 1 - len(form)
            start, end = folded.original(first, last + 1)
            if 0 in hidden[start:end] and _stands_alone(form, folded.text, first):
                yield Span(start, end, label)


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
