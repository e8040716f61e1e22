"""B1: B0 with the study's two rules, name-boundary trimming and date patterns.

The rules follow the study's description and were checked on dev splits only. As there, a name is
cut to its last space-separated part, so B1 is a baseline to beat, not a detector to mask with.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from piigate import Detector, Span, load_detector

B0 = Path(__file__).with_name("b0.py")

LABELS = ["PERSON", "ADDRESS", "PHONE", "EMAIL", "ID", "DATE", "URL", "SECRET"]
HEAVY = True
FILES = [B0.name]

MARKS = "、。，,;；!！?？()（）「」『』【】[]［］"
# A caption with its colon, or any earlier part set off by white space, then opening marks.
BEFORE_NAME = re.compile(rf"(?:.*[:：\s])?[{re.escape(MARKS)}]*", re.DOTALL)
AFTER_NAME = re.compile(
    rf"[{re.escape(MARKS)}]"
    r"|\d+[歳才]"
    r"|(?<=.)(?:様|さま|さん|ちゃん|くん|先生|[氏殿君][はがをにへとのも]?$)"
    r"|(?<=[^ぁ-ん])(?:から|より|[はがをにへとのも])$"  # after kana it may be the name's own
)

MONTH = r"(?:1[0-2]|0?[1-9])"
DAY = r"(?:3[01]|[12][0-9]|0?[1-9])"
ERA = r"(?:令和|平成|昭和|大正|明治)(?:元|[0-9]{1,2})"
YEAR = r"(?<![0-9])(?:19|20)[0-9]{2}"
DATE = re.compile(
    rf"(?:{ERA}|{YEAR})年{MONTH}月(?:{DAY}日)?"
    rf"|(?<![0-9]){MONTH}月{DAY}日"
    rf"|(?:(?<![A-Za-z0-9])[RHSTM][0-9]{{1,2}}|{YEAR})([./-]){MONTH}\1{DAY}(?![0-9])"
)
NARROW = {code: code - 0xFEE0 for code in range(ord("！"), ord("～") + 1)}


def trim_name(text: str, span: Span) -> Span:
    """Drop the context that OPF took in around a name. The result may be empty."""
    surface = text[span.start : span.end].rstrip(":：").rstrip()
    before = BEFORE_NAME.match(surface)
    start = before.end() if before else 0
    after = AFTER_NAME.search(surface[start:])
    end = start + after.start() if after else len(surface)
    return span._replace(start=span.start + start, end=span.start + end)


def apply_rules(text: str, found: Iterable[Span]) -> list[Span]:
    trimmed = (trim_name(text, span) if span.label == "PERSON" else span for span in found)
    spans = {span for span in trimmed if span.start < span.end}
    # Only a date stands in a date's way: OPF often runs an address over the date before it.
    dated = {at for span in spans if span.label == "DATE" for at in range(span.start, span.end)}
    for date in DATE.finditer(text.translate(NARROW)):
        if dated.isdisjoint(range(*date.span())):
            spans.add(Span(*date.span(), "DATE"))
    return sorted(spans)


@cache
def b0() -> Detector:
    return load_detector(B0)


def detect(texts: list[str]) -> Iterator[list[Span]]:
    return map(apply_rules, texts, b0()(texts))
