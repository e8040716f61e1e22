"""Splitting short Japanese texts into words, and comparing spellings."""

import re
import threading
from typing import NamedTuple

from piigate.text.folding import Folded
from piigate.text.variants import common_form

_LONGEST = 200  # characters; names and addresses are shorter
_KATAKANA = "".join(map(chr, range(ord("ァ"), ord("ヶ") + 1)))
_HIRAGANA = "".join(map(chr, range(ord("ぁ"), ord("ゖ") + 1)))
_TO_KATAKANA = str.maketrans(_HIRAGANA, _KATAKANA)
_LETTERS = "々ぁ-ゖァ-ヺー一-鿿"
_JAPANESE, _NOT_JAPANESE = re.compile(f"[{_LETTERS}]{{2}}"), re.compile(f"[^{_LETTERS}]")
_LONGEST_NAME = 12
_RUN = re.compile("[0-9]{2}|[A-Za-z]{2}")
_local = threading.local()


class _Spellings(dict[int, str]):
    """Each character's plainest spelling, filled as characters are met."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        self[code] = char.lower() if char.isascii() else common_form(katakana(char))
        return self[code]


_SPELLINGS = _Spellings()


class Word(NamedTuple):
    start: int
    end: int
    kind: str  # Sudachi's third part-of-speech level, such as 人名 or 地名


def words(folded: str) -> list[Word]:
    if not hasattr(_local, "tokenizer"):
        from piigate.text.dictionary import dictionary

        _local.tokenizer = dictionary().create("A", fields={"pos"})
    return [
        Word(word.begin(), word.end(), word.part_of_speech()[2])
        for word in _local.tokenizer.tokenize(folded[:_LONGEST])
    ]


def name_end(text: str, start: int, end: int) -> int:
    """Where a range ends once a name that it cuts is whole: 楠 in 楠本さん reaches 本."""
    if not _JAPANESE.fullmatch(text, max(end - 1, 0), end + 1):
        return end
    left = max(start, end - _LONGEST_NAME)
    around = _NOT_JAPANESE.sub(" ", text[left : end + _LONGEST_NAME])
    cut = next(word for word in words(around) if left + word.end >= end)
    return left + cut.end if cut.kind in ("人名", "地名") else end


def cuts_a_run(folded: str, start: int, end: int) -> bool:
    """Whether a range begins or ends inside a number or a Latin word, as 12 does in 120."""
    return any(at and _RUN.match(folded, at - 1) for at in (start, end))


def katakana(text: str) -> str:
    return text.translate(_TO_KATAKANA)


def spelling(folded: Folded) -> str:
    """The folded text without differences of case, kana or kanji variant, at the same offsets."""
    return folded.text.translate(_SPELLINGS)
