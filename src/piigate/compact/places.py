"""Postcodes and coordinates, each of which can point to a home. Text is folded."""

import re
from collections.abc import Iterator

from piigate.compact.tagger import Tagged
from piigate.spans import Span, overlapping

_CODE = "[0-9]{3}[-ー ]?[0-9]{4}(?![0-9]|-[0-9])"
_DEGREES = r"-?[0-9]{1,3}\.[0-9]{3,}"
_POSTCODE = re.compile(f"(?P<marked>〒 ?{_CODE})|郵便番号[はがを:、 ]{{0,3}}(?P<captioned>{_CODE})")
_PRECISE = re.compile(r"\.[0-9]{3}")
_COORDINATES = re.compile(
    rf"(?:[緯経]度|北緯|東経|(?<![a-z])(?:lat|latitude|lng|lon|longitude))[\"'はが:= ]{{0,4}}"
    rf"(?P<captioned>{_DEGREES})"
    r"|(?<![0-9.])(?P<in_japan>[2-4][0-9]\.[0-9]{4,}, ?1[2-5][0-9]\.[0-9]{4,})",
    re.IGNORECASE,
)


def locations(tagged: Tagged) -> Iterator[Span]:
    text = tagged.text
    if "〒" in text or "郵便番号" in text:
        for match in _POSTCODE.finditer(text):
            start, end = match.span(match.lastgroup or 0)
            # An address and the postcode directly before it are one span.
            for span in overlapping(tagged.spans, start, end + 2):
                if span.label == "ADDRESS" and text[end : span.start] in ("", " "):
                    start, end = min(start, span.start), max(end, span.end)
            yield Span(start, end, "ADDRESS")
    if _PRECISE.search(text):
        for match in _COORDINATES.finditer(text):
            yield Span(*match.span(match.lastgroup or 0), "ADDRESS")
