"""A name or number found once is found at its other mentions in the same text."""

import re
from collections import defaultdict
from collections.abc import Iterator

from piigate.compact.tagger import Tagged
from piigate.spans import Span
from piigate.text.eponyms import EPONYM

_TRUSTED = 0.7  # a less confident span is not spread
_FEW = 100  # spans; with more, counting each value in the text would be quadratic
_PART = re.compile(r"[^ ・=,.]+")
_KANA_ONLY = re.compile("[ぁ-ゟ]{1,2}|[ァ-ー]|[!-~]{1,2}")


def _forms(span: Span, tagged: Tagged) -> Iterator[str]:
    """The value itself and, for a name, its family and given parts."""
    text = tagged.text
    yield text[span.start : span.end]
    if span.label != "PERSON":
        return
    parts = _PART.findall(text, span.start, span.end)
    if len(parts) == 1 and span.end - span.start > 2:
        cuts = [n for n in range(span.start + 1, span.end) if tagged.word_starts[n]]
        parts = [text[span.start : cuts[0]], text[cuts[0] : span.end]] if len(cuts) == 1 else []
    yield from parts


def _is_mention(value: str, start: int, tagged: Tagged) -> bool:
    end = start + len(value)
    starts = tagged.word_starts
    is_word = starts[start] and (end == len(starts) or starts[end])
    if not is_word or EPONYM.match(tagged.text, end):
        return False
    # A very short name is often a plain word too, so the tagger must at least suspect it.
    return bool(tagged.doubtful[start]) or not (len(value) == 1 or _KANA_ONLY.fullmatch(value))


def with_mentions(tagged: Tagged) -> list[Span]:
    """Add the other mentions of names and IDs, where no span lies yet."""
    text, spans = tagged.text, tagged.spans
    known: dict[str, Span] = {}
    for span in spans:
        is_distinct = span.label == "PERSON" or (
            span.label in ("ID", "PHONE") and span.end - span.start > 4
        )
        if is_distinct and (span.confidence or 0) >= _TRUSTED:
            known.update(dict.fromkeys(_forms(span, tagged), span))
    # Usually every occurrence is one of the spans already.
    if len(spans) < _FEW:
        covered = "\0".join([text[span.start : span.end] for span in spans])
        known = {v: span for v, span in known.items() if text.count(v) > covered.count(v)}
    if not known:
        return spans
    lengths = defaultdict(set)
    for value in known:
        lengths[value[0]].add(len(value))
    found = []
    for start, end in zip(
        [0, *(s.end for s in spans)], [*(s.start for s in spans), len(text)], strict=True
    ):
        if lengths.keys().isdisjoint(text[start:end]):
            continue
        for at in [n for n, char in enumerate(text[start:end], start) if char in lengths]:
            for length in sorted(lengths[text[at]], reverse=True):
                value = text[at : at + length]
                if (
                    start <= at <= end - length
                    and value in known
                    and _is_mention(value, at, tagged)
                ):
                    start = at + length
                    found.append(known[value]._replace(start=at, end=start))
    return sorted(spans + found)
