"""Names in Latin letters or hangul that their surroundings give away. Text is folded."""

import re
from collections.abc import Iterator

from piigate.compact.tagger import Tagged
from piigate.spans import Span, overlapping

_HONOURED_HINT = re.compile("-(?:san|sama|kun|chan|sensei|no-)")
_HONOURED = re.compile(
    r"(?<![A-Za-z-])(?!Mina-|Minna-|Fuji-|Okyaku-)[A-Z][a-z]{1,20}"
    r"(?=-(?:san|sama|kun|chan|sensei)(?![A-Za-z-])|-no-(?:iP|Mac|PC))"
)
_SPEAKER = re.compile(r"^(?P<tag>[^\s:]{1,16}): ", re.MULTILINE)
_NAME = re.compile("(?!Bot|Agent|User|Guest|Customer|Operator)[A-Z][a-zà-ỿ]{2,}|[가-힣]{2,4}")


def in_other_scripts(tagged: Tagged) -> Iterator[Span]:
    text = tagged.text
    for match in _HONOURED.finditer(text) if _HONOURED_HINT.search(text) else ():
        if not overlapping(tagged.spans, *match.span()):
            yield Span(*match.span(), "PERSON")
    if ": " in text:
        yield from _speakers(tagged)


def _speakers(tagged: Tagged) -> Iterator[Span]:
    """Whoever takes more than one turn in a chat with a named person."""
    turns: dict[str, list[Span]] = {}
    has_person = False
    for match in _SPEAKER.finditer(tagged.text):
        start, end = match.span("tag")
        if found := overlapping(tagged.spans, start, end):
            has_person = has_person or found[0].label == "PERSON"
        elif _NAME.fullmatch(match["tag"]) and tagged.doubtful[start:end].all():
            turns.setdefault(match["tag"], []).append(Span(start, end, "PERSON"))
    if has_person:
        yield from (span for spans in turns.values() if len(spans) > 1 for span in spans)
