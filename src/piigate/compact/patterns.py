"""Identifiers that a rule can prove, and how they correct the tagger. Text is folded."""

import re
from collections.abc import Collection, Iterator
from operator import attrgetter

import phonenumbers
from stdnum import ean, luhn
from stdnum.jp import in_ as my_number

from piigate.compact import credentials, keys, names, online, places
from piigate.compact.completion import completed
from piigate.compact.tagger import Tagged
from piigate.spans import Span, overlapping
from piigate.text.captions import announced_label

_PROVEN = 0.99  # the confidence of a span that a rule found
_LOOK_ALIKES = {
    "PERSON": re.compile("OP|CU"),  # a call's speakers
    "EMAIL": re.compile(r"[@\w./-]+@[v^~]?[0-9][\w.-]*|git@.*", re.ASCII),
    "URL": re.compile(r"255(?:\.[0-9]{1,3}){3}"),  # a netmask
    "ID": re.compile("(?:CVE|CWE|JVNDB)-[-0-9]+|KB[0-9]{7}"),
}
_BARCODE = re.compile("(?:4[59][0-9]|97[89])[0-9]{10}")  # of Japanese goods, and of books
_CAPTIONED = re.compile(
    r"""(?:法人番号|下[4四]桁|last_?4)[はが:= "']{0,4}(T?[0-9]{13}|[0-9]{4})(?![0-9])"""
)
_FIELD = re.compile(r"""(?:[:=] ?["']?| \[)(?P<number>[0-9]{6,}+)(?![\w./:-])""", re.ASCII)
_KEY = re.compile(r"""[A-Za-z][\w-]*(?=["']?$)""", re.ASCII)
_LONGEST_KEY = 32
_RANGE_END = re.compile(
    r" ?[~〜-] ?(?P<end>(?:[01]?[0-9][/.])?[0-3]?[0-9])"
    r"(?![0-9A-Za-z:/.%時分秒年月人名回件個円度錠単-]| (?:[mμk]?g|m[Ll]|[mc]m)\b)"
)
_HINT = re.compile("[0-9A-Za-z:]")  # every pattern needs one of these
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
_REMAINDER = re.compile(r"\w.*\w", re.DOTALL)
_MORE = re.compile(r"[ ,.!#+\w-]+", re.ASCII)
_START, _END = attrgetter("start"), attrgetter("end")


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


def _captioned_numbers(text: str) -> Iterator[Span]:
    """Numbers that only the word before them gives away, as in `pension_no: 5414505003`."""
    if "法人番号" in text or "桁" in text or "last" in text:
        yield from (Span(*match.span(1), "ID") for match in _CAPTIONED.finditer(text))
    for field in _FIELD.finditer(text) if ":" in text or "=" in text or "[" in text else ():
        key = _KEY.search(text, max(field.start() - _LONGEST_KEY, 0), field.start())
        if key and (label := announced_label(key[0])) in ("ID", "PHONE"):
            yield Span(*field.span("number"), str(label))


def _range_ends(tagged: Tagged) -> Iterator[Span]:
    """The shortened end of a range of dates, as in 2024/4/12~30."""
    text = tagged.text
    for span in tagged.spans:
        if span.label == "DATE" and text[span.end - 1].isdigit():
            match = _RANGE_END.match(text, span.end)
            # After 2024-04, -12 is the same date's day.
            if not match or ("-" in match[0] and "-" in text[span.start : span.end]):
                continue
            if not overlapping(tagged.spans, *match.span()):
                yield Span(*match.span("end"), "DATE")


def _numbers(tagged: Tagged) -> Iterator[Span]:
    for run in _NUMBER.finditer(tagged.text):
        bounds = tagged.text, run.start(), run.end() + 1
        for match in _PHONE.finditer(*bounds):
            # An ID may have a phone number's shape; only its caption tells.
            is_id = any(
                s.label == "ID" and s.start <= match.start() and match.end() <= s.end
                for s in overlapping(tagged.spans, *match.span())
            )
            if not is_id and _is_phone(match[0]):
                yield Span(*match.span(), "PHONE")
        for match in _CHECKED.finditer(*bounds):
            # One number in ten passes by chance, so a bare one also needs the tagger's suspicion.
            is_likely = match["gap"] or tagged.doubtful[match.start() : match.end()].any()
            if is_likely and _has_check_digit(match[0]):
                yield Span(*match.span(), "ID")


def _outside(span: Span, proven: list[Span], text: str) -> Iterator[Span]:
    """What is left of a tagged span around the proven ones, where that still says something."""
    inner = overlapping(proven, span.start, span.end)
    if not inner:
        yield span
        return
    for start, end in zip(
        [span.start, *map(_END, inner)], [*map(_START, inner), span.end], strict=True
    ):
        rest = _REMAINDER.search(text, start, max(start, end))
        if rest and (span.label != inner[0].label or re.search("[0-9]{3}|@", rest[0])):
            yield span._replace(start=rest.start(), end=rest.end())


def _with_tagged_rest(span: Span, tagged: list[Span], proven: list[Span], text: str) -> Span:
    """A pattern stops at a space or a misread sign, where the tagger may see the value go on."""
    if span.label not in ("SECRET", "EMAIL"):
        return span
    for other in overlapping(tagged, span.start, span.end):
        if other.label != span.label or len(overlapping(proven, other.start, other.end)) > 1:
            continue
        if span.end < other.end and _MORE.fullmatch(text, span.end, other.end):
            span = span._replace(end=other.end)
        # What the tagger adds before a secret is its caption.
        if span.label == "EMAIL" and _MORE.fullmatch(text, other.start, span.start):
            span = span._replace(start=other.start)
    return span


def _is_look_alike(span: Span, text: str) -> bool:
    """Whether the tagger took a speaker's tag, a version, an advisory or a barcode for a value."""
    if span.label == "ID" and (barcode := _BARCODE.fullmatch(text, span.start, span.end)):
        is_announced = re.search("番号|会員|カード|ID", text[max(span.start - 8, 0) : span.start])
        return bool(ean.is_valid(barcode[0])) and not is_announced
    shape = _LOOK_ALIKES.get(span.label)
    return bool(shape and shape.fullmatch(text, span.start, span.end))


def _proven(tagged: Tagged, labels: Collection[str]) -> list[Span]:
    """What the patterns find. Those that overlap become one, labelled by the first."""
    text = tagged.text
    if not _HINT.search(text):
        return []
    found = [
        *names.in_other_scripts(tagged),
        *credentials.secrets(text),
        *keys.secrets(text),
        *online.emails(text),
        *online.urls(text),
        *online.handles(tagged),
        *places.locations(tagged),
        *_numbers(tagged),
        *_captioned_numbers(text),
        *_range_ends(tagged),
    ]
    secrets = {span.start for span in found if span.label == "SECRET"}
    proven: list[Span] = []
    for start, end, label, _ in sorted(found, key=lambda span: (span.start, -span.end)):
        # In user:password@host, the password and the host look like an e-mail address.
        if label not in labels or (label == "EMAIL" and start in secrets and "SECRET" in labels):
            continue
        if not proven or proven[-1].end <= start:
            proven.append(Span(start, end, label, _PROVEN))
        elif proven[-1].end < end:
            proven[-1] = proven[-1]._replace(end=end)
    return proven


def with_patterns(tagged: Tagged, labels: Collection[str]) -> list[Span]:
    """The tagger's spans, with proven ones of `labels` in their place. Sorted; none overlap."""
    text = tagged.text
    spans = [span for span in completed(tagged) if not _is_look_alike(span, text)]
    proven = _proven(tagged, labels)
    if not proven:
        return spans
    proven = [_with_tagged_rest(span, spans, proven, text) for span in proven]
    return sorted([*proven, *(part for span in spans for part in _outside(span, proven, text))])
