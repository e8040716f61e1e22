"""Identifiers that a rule can prove, and how they correct the tagger. Text is folded."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from operator import attrgetter

import phonenumbers
from stdnum import luhn
from stdnum.jp import in_ as my_number

from piigate.compact.tagger import Tagged
from piigate.spans import Span

_PROVEN = 0.99  # the confidence of a span that a rule found
_EMAIL = re.compile(
    r"(?<![\w.%+'-])[.%+'-]*+(?P<address>(?P<user>[\w.%+'-]++)"
    r"@(?:[a-z0-9-]++\.)+(?P<top>[a-z]{2,}+))",
    re.ASCII | re.IGNORECASE,
)
_FILE_TYPES = frozenset(
    ["png", "jpg", "jpeg", "gif", "svg", "webp", "service", "socket", "tgz"]
)  # logo@2x.png
_VERSIONED = re.compile(r"[@\w./-]+@[v^~]?[0-9][\w.-]*|git@.*", re.ASCII)
_NUMBER = re.compile(r"[0-9(+](?:[0-9]|[-ー.()・ ]{1,2}(?=[0-9])){9,}+")
_PHONE = re.compile(
    r"(?:(?<![0-9A-Za-z_])(?<![0-9A-Za-z][-.])|(?<=(?i:tel|fax))|(?<=(?i:tel|fax)[-.]))"
    r"(?:\+[1-9][0-9]{0,2}(?:[-. ()]{0,2}[0-9]){8,11}"
    r"|(?:\(0[0-9]{1,4}\) ?|0[0-9]{1,4}(?:[-ー.・ ]| ?\())[0-9]{1,4}(?:[-ー.・ ]|\) ?)[0-9]{3,4}"
    r"|0[6789]0[0-9]{8})"
    r"(?![0-9A-Za-z_]|[-.][0-9])"
)
_CHECKED = re.compile(
    r"(?<![0-9A-Za-z_])(?<![0-9A-Za-z][-./])(?<![0-9]{4} )"
    r"[0-9]{4}(?P<gap>[-ー ]?)(?:[0-9]{6}(?P=gap)[0-9]{4,5}"
    r"|[0-9]{4}(?P=gap)[0-9]{4}(?:(?P=gap)[0-9]{4})?)"
    r"(?![0-9A-Za-z_]|[-.][0-9]| [0-9]{4})"
)
_CARD_ISSUER = re.compile("4|5[1-5]|2[2-7]|3[04-8]|6[025]")
_UNCUT = re.compile("[0-9]{2}|[A-Za-z][a-z]|[a-z][A-Z](?=[a-z])")
_REMAINDER = re.compile(r"\w.*\w", re.DOTALL)
_START, _END = attrgetter("start"), attrgetter("end")


def _emails(text: str) -> Iterator[Span]:
    for match in _EMAIL.finditer(text) if "@" in text else ():
        if match["user"] != "git" and match["top"].lower() not in _FILE_TYPES:
            yield Span(*match.span("address"), "EMAIL", _PROVEN)


def _is_phone(written: str) -> bool:
    try:
        number = phonenumbers.parse(re.sub("[^+0-9]", "", written), "JP")
    except phonenumbers.NumberParseException:
        return False
    return phonenumbers.is_valid_number(number)


def _has_check_digit(written: str) -> bool:
    digits = re.sub("[^0-9]", "", written)
    if len(digits) == 12:
        return bool(my_number.is_valid(digits))
    return bool(_CARD_ISSUER.match(digits) and luhn.is_valid(digits))


def _numbers(tagged: Tagged) -> Iterator[Span]:
    for run in _NUMBER.finditer(tagged.text):
        bounds = tagged.text, run.start(), run.end() + 1
        for match in _PHONE.finditer(*bounds):
            # An ID may have a phone number's shape; only its caption tells.
            is_id = any(
                s.label == "ID" and s.start <= match.start() and match.end() <= s.end
                for s in _overlapping(tagged.spans, *match.span())
            )
            if not is_id and _is_phone(match[0]):
                yield Span(*match.span(), "PHONE", _PROVEN)
        for match in _CHECKED.finditer(*bounds):
            # One number in ten passes by chance, so a bare one also needs the tagger's suspicion.
            is_likely = match["gap"] or tagged.doubtful[match.start() : match.end()].any()
            if is_likely and _has_check_digit(match[0]):
                yield Span(*match.span(), "ID", _PROVEN)


def _overlapping(spans: list[Span], start: int, end: int) -> list[Span]:
    return spans[bisect_right(spans, start, key=_END) : bisect_left(spans, end, key=_START)]


def _outside(span: Span, proven: list[Span], text: str) -> Iterator[Span]:
    """What is left of a tagged span around the proven ones, where that still says something."""
    inner = _overlapping(proven, span.start, span.end)
    if not inner:
        yield span
        return
    for start, end in zip(
        [span.start, *map(_END, inner)], [*map(_START, inner), span.end], strict=True
    ):
        rest = _REMAINDER.search(text, start, max(start, end))
        if rest and (span.label != inner[0].label or re.search("[0-9]{3}|@", rest[0])):
            yield span._replace(start=rest.start(), end=rest.end())


def _completed(spans: list[Span], text: str) -> list[Span]:
    """Trim white space, and extend spans that would leave part of a number or word readable."""
    done: list[Span] = []
    for span in spans:
        value = text[span.start : span.end]
        start, end = span.end - len(value.lstrip()), span.start + len(value.rstrip())
        if start >= end:
            continue
        floor = done[-1].end if done else 0
        while start > floor and _UNCUT.match(text, start - 1):
            start -= 1
        end = max(end, floor)
        while _UNCUT.match(text, end - 1):
            end += 1
        if start < floor and done[-1].label == span.label:
            done[-1] = done[-1]._replace(end=end)
        elif max(start, floor) < end:
            done.append(Span(max(start, floor), end, *span[2:]))
    return done


def with_patterns(tagged: Tagged) -> list[Span]:
    """The tagger's spans, with proven ones in their place. Sorted, and none overlap."""
    text = tagged.text
    spans = [
        s
        for s in _completed(tagged.spans, text)
        if s.label != "EMAIL" or not _VERSIONED.fullmatch(text, s.start, s.end)
    ]
    proven: list[Span] = []
    for span in sorted([*_emails(text), *_numbers(tagged)], key=lambda s: (s.start, -s.end)):
        if not proven or proven[-1].end <= span.start:
            proven.append(span)
    if not proven:
        return spans
    return sorted([*proven, *(part for span in spans for part in _outside(span, proven, text))])
