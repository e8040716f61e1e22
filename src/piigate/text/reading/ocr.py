"""What OCR does to text: spaces between characters, and letters for digits. Text is folded."""

import re
from collections.abc import Iterator

from piigate.text.reading.layers import Change

_JAPANESE = "々ぁ-ゖァ-ヺー一-鿿"
_SINGLES = re.compile(r" \S(?![^\s,.、。)」])(?: \S(?![^\s,.、。)」]))++")
_WORDS = re.compile(rf" (?<=[{_JAPANESE}] )(?:[{_JAPANESE}0-9、。]{{1,5}}+ ){{4,}}+")
_PARTICLE = re.compile(r" (?:[のはがをにとでもへてた]|から|です|ます|さん)(?= )")
_HAS_JAPANESE = re.compile(f"[{_JAPANESE}〒]")
# Spaced figures are usually a row of scores. These are a phone, a card or an address.
_SPACED_VALUE = re.compile(r"(?:[A-Z:.]*\(?0[1-9][-0-9()]{8,11}|[0-9]{12}|[0-9]{16}|.+[-/@].{4,})$")
_NUMBER_CAPTION = re.compile(r"(?:番号|No\.?|ID):? ?$")
_SPACE = re.compile(" ")
_MISREAD_HINT = re.compile("[Ol](?:(?<=[0-9].)|(?=[0-9]))")
# O157 and its kin are germs.
_MISREAD = re.compile(
    r"(?:(?<![A-Za-z0-9])|(?<=TEL)|(?<=FAX))(?!O[0-9]{2,3}(?![-(0-9Ol])|O157)"
    r"[RHS]?[0-9Ol]++(?:[-/.()][0-9Ol]++)*+(?P<word>[A-Za-z])?"
)
_DIGIT_FOR = {"O": "0", "l": "1"}


def spaced_characters(text: str) -> Iterator[Change]:
    """山 田 花 子 as 山田花子: three or more characters that each stand alone."""
    if " " not in text:
        return
    for run in _SINGLES.finditer(text):
        start, end = run.span()
        before = text[max(start - 2, 0) : start]
        is_first_alone = before[-1:].strip() and not before[:-1].isalnum()
        start += -1 if is_first_alone else 1
        closed = text[start:end].replace(" ", "")
        is_value = (
            _HAS_JAPANESE.search(closed)
            or (len(closed) <= 80 and _SPACED_VALUE.match(closed))
            or _NUMBER_CAPTION.search(text, max(start - 6, 0), start)
        )
        if len(closed) >= 3 and is_value:
            yield from _closed(text, start, end)


def spaced_words(text: str) -> Iterator[Change]:
    """Japanese with a space after every word, as some OCR and speech engines write it."""
    if " " not in text:
        return
    for run in _WORDS.finditer(text):
        if len(_PARTICLE.findall(run[0])) >= 2:
            yield from _closed(text, *run.span())


def misread_digits(text: str) -> Iterator[Change]:
    """O9O-2286-5l7O as 090-2286-5170."""
    if not ("O" in text or "l" in text) or not _MISREAD_HINT.search(text):
        return
    for number in _MISREAD.finditer(text):
        if number["word"]:
            continue
        is_in_date = text.startswith(("年", "月", "日"), number.end())
        if sum(map(str.isdigit, number[0])) >= (1 if is_in_date else 3):
            for at, char in enumerate(number[0], number.start()):
                if char in _DIGIT_FOR:
                    yield Change(at, at + 1, _DIGIT_FOR[char])


def _closed(text: str, start: int, end: int) -> Iterator[Change]:
    return (Change(*space.span(), "") for space in _SPACE.finditer(text, start, end))
