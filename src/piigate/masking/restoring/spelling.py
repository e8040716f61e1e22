"""Finding numbered tags however a language model or an editor has rewritten them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from piigate.labels import KNOWN_LABELS

LABEL = re.compile("[A-Z][A-Z0-9_]{0,40}")
VARIANTS = "bcdef"  # as in [PERSON_1b], the second way in which person 1 was written
_LONGEST = 128  # characters; no match of `_TAG` is longer

# One character for one, so that offsets hold.
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x3000: 0x20}
_IN_EVERY_TAG = re.compile("[A-Za-zＡ-Ｚａ-ｚ_＿]")

# As a model that answers in Japanese may translate the labels.
_TRANSLATIONS = {
    "PERSON": "人物 人物名 人名 氏名 名前 個人 個人名 人",
    "PHONE": "電話 電話番号",
    "EMAIL": "メール メールアドレス",
    "ADDRESS": "住所",
    "REGION": "地域 地名",
    "ORGANIZATION": "組織 組織名 団体 団体名",
    "DATE": "日付",
    "AGE": "年齢",
    "OCCUPATION": "職業",
    "ID": "番号 識別子",
    "SECRET": "秘密",
}
_IN_ENGLISH = {word: label for label, words in _TRANSLATIONS.items() for word in words.split()}
_TRANSLATED_LETTER = f"[{''.join(sorted({*''.join(_IN_ENGLISH)}))}]"

_OPEN, _CLOSE = r"[\[{<【〔〖〈《⟦]", r"[\]}>】〕〗〉》⟧]"
_OPEN_PROSE, _CLOSE_PROSE = "[(「『｢]", "[)」』｣]"
_LABEL = r"([a-z](?:[a-z0-9_]|\\_){0,40}?)"
_NUMBER = rf"([0-9]{{1,7}})([{VARIANTS}]?)"
_STRICT = rf"{_LABEL}\\?_{_NUMBER}"
_LOOSE = rf"{_LABEL}(?: ?\\?_ ?|[- ])?{_NUMBER}"
# Each form has three groups: the label, the number and the variant.
_FORMS = (
    rf"\\\[ ?{_LOOSE} ?\\\]",  # escaped for Markdown
    rf"\{{\{{ ?{_LOOSE} ?\}}\}}",
    rf"{_OPEN} ?{_LOOSE} ?{_CLOSE}",
    rf"{_OPEN}({'|'.join(_IN_ENGLISH)})\\?_{_NUMBER}{_CLOSE}",
    rf"{_OPEN_PROSE} ?{_STRICT} ?{_CLOSE_PROSE}",  # (age 3) is ordinary prose
    rf"(?<![a-z0-9]){_STRICT}(?!_?[a-z0-9])",
    rf"\[({'|'.join(KNOWN_LABELS)})()()\]",  # it has lost its number
)
_TAG = re.compile("|".join(_FORMS), re.IGNORECASE | re.ASCII)
_UNFINISHED = re.compile(
    rf"(?:\{{\{{ ?[\w\\ -]*\}}?|(?:\\?{_OPEN}|{_OPEN_PROSE})[\w\\ -]*"
    rf"|{_OPEN}{_TRANSLATED_LETTER}+[\w\\]*|[\w\\]*)\Z",
    re.ASCII,
)


class FoundTag(NamedTuple):
    start: int
    end: int
    label: str
    tag: str  # as masking writes it


def tags_in(text: str, start: int = 0) -> Iterator[FoundTag]:
    """All that has the shape of a tag, from `start` on, whether or not it is one of ours."""
    if not _IN_EVERY_TAG.search(text):
        return
    for match in _TAG.finditer(text.translate(_NARROW), start):
        label, number, variant = (group for group in match.groups() if group is not None)
        label = _IN_ENGLISH.get(label, label).upper().replace("\\", "")
        tag = f"[{label}_{int(number)}{variant.lower()}]" if number else f"[{label}]"
        yield FoundTag(match.start(), match.end(), label, tag)


def unfinished_from(text: str) -> int:
    """Where a tag may have begun that more text would complete or change."""
    ending = text[-_LONGEST:]
    match = _UNFINISHED.search(ending.translate(_NARROW))
    assert match  # the empty ending always fits
    return len(text) - len(ending) + match.start()
