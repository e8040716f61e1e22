"""Other ways to write a heading: in romaji, in katakana, and with words around it."""

import re
import unicodedata
from functools import cache
from random import Random

from piigate.text.dictionary import dictionary

_HEPBURN = {
    "sy": "sh", "ty": "ch", "zy": "j", "si": "shi", "ti": "chi", "tu": "tsu", "zi": "ji",
    "(?<![sc])hu": "fu",
}  # fmt: skip
_ABBREVIATED = {
    "番号": "NO", "コード": "CD", "名": "NM", "名称": "NM", "区分": "KBN", "年月日": "YMD",
    "日": "YMD", "日付": "DATE", "日時": "DT", "フラグ": "FLG", "電話": "TEL", "カナ": "KN",
    "金額": "KIN", "住所": "ADDR", "年月": "YM", "数": "SU", "メール": "MAIL",
}  # fmt: skip
_BEFORE = "旧 新 現 前回 今回 初回 最終 変更後 第1 第2 主 副 1. ① * ※ Q3_".split()
_AFTER = "1 2 ① _1 _2 .1 : * ※ (必須) (任意) (半角) (全角) 欄 等".split()
_LATIN_BEFORE = "old_ new_ prev_ last_ main_ src_ t_ m_ c_ f_ str col_ x".split()


@cache
def _words(heading: str) -> list[tuple[str, str]]:
    """Each word with its reading."""
    words = _tokenizer().tokenize(re.sub(r"\(.*\)", "", heading))
    return [
        (w.surface(), w.surface() if w.surface().isascii() else w.reading_form() or w.surface())
        for w in words
        if w.surface().isalnum()
    ]


@cache
def _tokenizer():
    return dictionary().create("A")


def _romaji(kana: str, *, hepburn: bool, long_vowels: bool) -> str:
    spelt = ""
    for char in kana.replace("ー", ""):
        name = unicodedata.name(char, "").lower()
        sound = name.split()[-1] if name.startswith("katakana letter") else char
        if char == "ッ":
            spelt += "*"
        elif "small" in name and not char.isascii():
            spelt = spelt[:-1] + sound
        else:
            spelt += sound
    spelt = re.sub(r"\*(.?)", r"\1\1", spelt)
    for written, usual in _HEPBURN.items() if hepburn else ():
        spelt = re.sub(written, usual, spelt)
    return spelt if long_vowels else re.sub("([ou])u", r"\1", spelt)


def in_romaji(heading: str, rng: Random) -> str:
    """As a database of the 1990s would name it."""
    if heading.isascii():
        return heading
    style = {"hepburn": rng.random() < 0.6, "long_vowels": rng.random() < 0.3}
    words: list[str] = []
    for surface, reading in _words(heading):
        if surface in _ABBREVIATED and rng.random() < 0.7:
            words.append(_ABBREVIATED[surface])
        elif len(surface) == 1 and words:
            words[-1] += _romaji(reading, **style)
        else:
            words.append(_romaji(reading, **style))
    if rng.random() < 0.12:
        words = [word[:1] + re.sub("[aeiou]", "", word[1:]) for word in words]
    return rng.choice(["_", "_", "_", ""]).join(words).upper() or heading


def halves(heading: str) -> tuple[str, str]:
    """The upper and lower heading that say the same: 社員 over コード. The upper may be empty."""
    parts = _words(heading)
    if heading.isascii():
        upper, _, lower = heading.rpartition("_")
        return (upper, lower) if lower else ("", heading)
    cut = heading.rfind(parts[-1][0]) if len(parts) > 1 else 0
    return heading[:cut].rstrip("(の"), heading[cut:]


def in_katakana(heading: str) -> str:
    return "".join(reading for _, reading in _words(heading)) or heading


def varied(heading: str, rng: Random) -> str:
    draw = rng.random()
    if heading.isascii():
        words = re.findall("[A-Z]?[a-z0-9]+|[A-Z0-9]+(?![a-z])", heading) or [heading]
        if draw < 0.3:
            case = rng.choice([str.lower, str.upper, str.title])
            return rng.choice(["_", " ", ""]).join(map(case, words))
        if draw < 0.36:
            return rng.choice(_LATIN_BEFORE) + heading
        return heading + rng.choice("123") if draw < 0.4 else heading
    if draw < 0.04:
        return rng.choice(_BEFORE) + heading
    return heading + rng.choice(_AFTER) if draw < 0.1 else heading
