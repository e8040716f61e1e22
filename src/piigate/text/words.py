"""Splitting short Japanese texts into words, and comparing spellings."""

import re
import string
import threading
from typing import NamedTuple

from piigate.text.folding import Folded

_LONGEST = 200  # characters; names and addresses are shorter
_KATAKANA = "".join(map(chr, range(ord("ァ"), ord("ヶ") + 1)))
_HIRAGANA = "".join(map(chr, range(ord("ぁ"), ord("ゖ") + 1)))
_SAME = str.maketrans(
    _HIRAGANA + string.ascii_uppercase + "髙﨑", _KATAKANA + string.ascii_lowercase + "高崎"
)
_RUN = re.compile("[0-9]{2}|[A-Za-z]{2}")
_local = threading.local()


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


def cuts_a_run(folded: str, start: int, end: int) -> bool:
    """Whether a range begins or ends inside a number or a Latin word, as 12 does in 120."""
    return any(at and _RUN.match(folded, at - 1) for at in (start, end))


def spelling(folded: Folded) -> str:
    """The folded text without differences of case or kana, at the same offsets."""
    return folded.text.translate(_SAME)
