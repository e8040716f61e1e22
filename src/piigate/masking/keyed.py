"""Pseudonyms and date offsets, derived from a secret key and a value.

Users join files that were masked years apart, so every result here is a stored format. The
normalisation is therefore this module's own, and frozen: it shares nothing with `text.folding`,
which changes whenever the detectors gain by it.
"""

import hmac
import re
import string
import unicodedata
from functools import lru_cache

_PSEUDONYM_BYTES = 8
_MOST_WEEKS = 52  # whole weeks, so that the weekdays in the text stay true

_MARK = re.compile("[\u0300-\u036f\u3099\u309a゛゜ﾞﾟ]")
_INVISIBLE = re.compile(
    "[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef]"
)
_LIGATURES = "㈱㈲㈳㈶㈻℡№㋿㍻㍼㍽㍾㍿ﬁﬂ"
_DASHES = "‐‑‒–—―−﹣─"
_LONGEST_EXPANSION = 12  # bytes
_OLD_FORMS = dict(zip("𠮷𡈽𠀋𣘺𥔎𦚰𣳾𥙿𠩤𢈘𡧃𤋮", "吉土丈橋碕脇泰裕原鹿宇熙", strict=True))
_HIRAGANA = "".join(map(chr, range(ord("ぁ"), ord("ゖ") + 1)))
_KATAKANA = "".join(map(chr, range(ord("ァ"), ord("ヶ") + 1)))
_SAME = str.maketrans(
    _HIRAGANA + string.ascii_uppercase + "髙﨑", _KATAKANA + string.ascii_lowercase + "高崎"
)
_SPACES = re.compile(r"[\s・]+")
_PHONE = re.compile(r"\(?0(?:[-ー()]?[0-9]){9,10}")


def pseudonym(key: bytes, value: str) -> str:
    """Sixteen hexadecimal digits that stand for a value, however it is spelt."""
    return _digest(key, "pseudonym", value)[:_PSEUDONYM_BYTES].hex()


def date_offset(key: bytes, person: str) -> int:
    """The days by which a person's dates move: up to 52 weeks either way, and never none."""
    weeks = int.from_bytes(_digest(key, "shift", person)) % (2 * _MOST_WEEKS) - _MOST_WEEKS
    return 7 * (weeks if weeks < 0 else weeks + 1)


def identity(value: str) -> str:
    """The same for 山田 太郎 and 山田太郎, or 090-1234-5678 and ０９０１２３４５６７８."""
    chars: list[str] = []
    for char in value.replace("\r\n", "\n"):
        if _MARK.match(char):
            if chars:
                mark = unicodedata.normalize("NFKC", char)[-1]
                chars[-1] = unicodedata.normalize("NFC", chars[-1] + mark)[0]
        elif char in _LIGATURES:
            chars.extend(unicodedata.normalize("NFKC", char))
        elif not _INVISIBLE.match(char):
            chars.append(_plain(char))
    plain = _SPACES.sub("", "".join(chars).translate(_SAME))
    return re.sub("[-ー()]", "", plain) if _PHONE.fullmatch(plain) else plain


@lru_cache(maxsize=8192)
def _plain(char: str) -> str:
    if char in _OLD_FORMS:
        return _OLD_FORMS[char]
    if char in _DASHES:
        return "-"
    category = unicodedata.category(char)
    if category in ("Cc", "Cs"):
        return " "
    plain = unicodedata.normalize("NFKC", char)
    if len(plain.encode()) > _LONGEST_EXPANSION:
        return "〓"
    return plain if len(plain) == 1 and category != "No" else char


def _digest(key: bytes, purpose: str, value: str) -> bytes:
    return hmac.digest(key, f"{purpose}:{identity(value)}".encode(), "sha256")
