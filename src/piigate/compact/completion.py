"""No span stops halfway through a number, a word, a name or a handle. Text is folded."""

import re

from piigate.compact import spoken
from piigate.compact.tagger import Tagged
from piigate.spans import Span
from piigate.text.words import name_end

_LETTER = "A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ"
_SMALL = "a-zß-öø-ÿĀ-ɏḀ-ỿ"
# Each matches at an offset that no span may have as its start or end.
_IN_WORD = (
    f"(?<=[0-9])[0-9]|(?<=[{_LETTER}])[{_SMALL}]|(?<=[a-z])[A-Z][a-z]"
    "|(?<=[ァ-ヺ])[ァィゥェォャュョッー]"
)
_ALNUM = f"[0-9{_LETTER}]"
_IN_TOKEN = f"(?<={_ALNUM})[-_.#]?{_ALNUM}|(?<={_ALNUM}[-_.#]){_ALNUM}"
_CAPTION = "".join(
    f"(?<!{word})" for word in ("No", "NO", "ID", r"No\.", r"NO\.", "ID-", "ID_", "ID#")
)
_FILE_TYPE = r"(?!\.(?:pdf|csv|txt|xlsx?|docx?|pptx?|jpe?g|png|zip|json|log|dcm)\b)"
_IN_CODE = re.compile(f"{_CAPTION}{_FILE_TYPE}(?:{_IN_TOKEN})|{_IN_WORD}")
_UNCUT = {"ID": _IN_CODE, "EMAIL": _IN_CODE, "SECRET": _IN_CODE, "URL": _IN_CODE}
_UNCUT_ELSEWHERE = re.compile(_IN_WORD)
_REST_OF_HANDLE = re.compile(
    r"(?<=[A-Za-z])#[0-9]{4}(?![0-9])|(?<=[a-z])(?:[._][a-z]{1,12}+){0,3}[._]?[0-9]{2,8}(?![-/:0-9])"
)
_DICTATED = ("ID", "PHONE", "SECRET", "EMAIL", "ADDRESS")
_NUMERAL = "[0-9〇一二三四五六七八九十]"
# What belongs to a value although a tagger tends to stop before it.
_REST = {
    "ADDRESS": re.compile(
        rf"(?:[の ]?[A-Z]?{_NUMERAL}{{1,4}}(?:号[室棟地]?(?![機車線])|棟|階|F(?![A-Za-z]))"
        rf"|の{_NUMERAL}{{3,4}}+(?![年円人名件回台万])"
        rf"|[の-]{_NUMERAL}{{1,4}}+(?![一-鿿つかヶァ-ヺA-Za-z%/:.,]))+"
    ),
    "SECRET": re.compile(r"(?:[!#$%*+@^~]++[A-Za-z0-9]*+)+"),
}


def completed(tagged: Tagged) -> list[Span]:
    """The tagger's spans without white space at their ends, and extended to whole words."""
    text = tagged.text
    done: list[Span] = []
    for span in tagged.spans:
        value = text[span.start : span.end]
        start, end = span.end - len(value.lstrip()), span.start + len(value.rstrip())
        floor = done[-1].end if done else 0
        if start >= end or end <= floor:
            continue
        uncut = _UNCUT.get(span.label, _UNCUT_ELSEWHERE)
        while start > floor and uncut.match(text, start):
            start -= 1
        while uncut.match(text, end):
            end += 1
        if span.label == "PERSON":
            end = _end_of_name(tagged, start, end)
        elif span.label in _DICTATED:
            start, end = spoken.whole_run(text, start, end)
            end = _end_of_value(text, span.label, start, end)
        if start < floor and done[-1].label == span.label:
            done[-1] = done[-1]._replace(end=end)
        elif (start, end) == (span.start, span.end) and start >= floor:
            done.append(span)
        else:
            done.append(span._replace(start=max(start, floor), end=end))
    return done


def _end_of_value(text: str, label: str, start: int, end: int) -> int:
    if label in _REST and (rest := _REST[label].match(text, end)):
        return rest.end()
    if label == "ID" and "第" in text[start:end] and text.startswith("号", end):
        return end + 1  # 大分県第088412号
    return end


def _end_of_name(tagged: Tagged, start: int, end: int) -> int:
    if rest := _REST_OF_HANDLE.match(tagged.text, end):
        return rest.end()
    if end < len(tagged.text) and not tagged.word_starts[end]:
        return name_end(tagged.text, start, end)
    return end
