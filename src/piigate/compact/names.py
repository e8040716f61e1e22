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
_ROLE_OR_HEADING = (
    "Bot|Agent|User|Guest|Customer|Operator|System|Doctor|Nurse|Patient|Staff|Speaker|Host"
    "|Plan|Vitals?|Subjective|Objective|Assessment|Problem|Labs?|Notes?|Memo|Comment|Action|Status"
    "|From|Sent|Date|Subject|Title|Name|Mail|Tel|Fax|Info|Warning|Error|Result|Question|Answer"
)
_NAME = re.compile(f"(?!(?:{_ROLE_OR_HEADING})$)[A-Z][a-zà-ỿ]{{2,}}")
_HANGUL_NAME = re.compile("[가-힣]{2,4}")  # which the tagger knows too little to doubt
_MAILBOX = re.compile(r"""["']? ?(?:<|\[mailto:)(?P<mailbox>[\w.+'-]{1,64}+)@""", re.ASCII)
_WORD = "[A-Z][A-Za-zà-ỿ'.-]{0,24}"
_DISPLAY_NAME = re.compile(f"(?<![A-Za-z]){_WORD}(?:,? {_WORD}){{1,3}}$")
_SHARED_MAILBOX = re.compile("(?i)support|info|help|admin|sales|service|news|reply|team|desk|alert")
_LONGEST_NAME = 60


def in_other_scripts(tagged: Tagged) -> Iterator[Span]:
    text = tagged.text
    for match in _HONOURED.finditer(text) if _HONOURED_HINT.search(text) else ():
        if not overlapping(tagged.spans, *match.span()):
            yield Span(*match.span(), "PERSON")
    if ": " in text:
        yield from _speakers(tagged)
    if "@" in text:
        yield from _correspondents(text)


def _correspondents(text: str) -> Iterator[Span]:
    """The name before a mail address that is made from it, as in Kate Lee <klee@example.com>."""
    for address in _MAILBOX.finditer(text):
        name = _DISPLAY_NAME.search(text, max(address.start() - _LONGEST_NAME, 0), address.start())
        if not name or _SHARED_MAILBOX.search(address["mailbox"]):
            continue
        words = re.findall("[a-z]{3,}", name[0].lower())
        if any(word in address["mailbox"].lower() for word in words):
            yield Span(*name.span(), "PERSON")


def _speakers(tagged: Tagged) -> Iterator[Span]:
    """Whoever takes more than one turn in a chat with a named person."""
    turns: dict[str, list[Span]] = {}
    has_person = False
    for match in _SPEAKER.finditer(tagged.text):
        start, end = match.span("tag")
        if found := overlapping(tagged.spans, start, end):
            has_person = has_person or found[0].label == "PERSON"
        elif _HANGUL_NAME.fullmatch(match["tag"]) or (
            _NAME.fullmatch(match["tag"]) and tagged.doubtful[start:end].all()
        ):
            turns.setdefault(match["tag"], []).append(Span(start, end, "PERSON"))
    if has_person:
        yield from (span for spans in turns.values() if len(spans) > 1 for span in spans)
