"""From a head's class names (BIO, BIOES, BILOU or plain labels) to spans."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from piigate import opf
from piigate.labels import DROP, OTHERS
from piigate.spans import Span
from piigate.text.words import name_end

# The names of CoNLL, OntoNotes and Stockmark's Japanese set, on which most public models train.
_THEIRS = {
    "PERSON": ("PER", "人名"),
    "REGION": ("LOC", "GPE", "地名"),
    "ORGANIZATION": (
        *("ORG", "ORG-P", "ORG-O", "INS", "FAC"),
        *("法人名", "政治的組織名", "その他の組織名", "施設名"),
    ),
    DROP: ("MISC", "PRD", "EVT", "製品名", "イベント名"),
}
LABEL_MAP = {name: ours for ours, names in _THEIRS.items() for name in names} | opf.LABEL_MAP

PREFIXED = re.compile(r"(?:([BIESLU])[-_])?(.+)", re.DOTALL)
WITHIN_WORD = re.compile(r"[A-Za-zÀ-ÖØ-öø-ɏ]{2}")


class Tag(NamedTuple):
    kind: str  # the model's own label
    label: str
    opens: bool
    closes: bool


def read_tags(
    classes: Iterable[str], label_map: Mapping[str, str] | None = None
) -> list[Tag | None]:
    """One for each class; None for O and for what is dropped."""
    names = {**LABEL_MAP, **(label_map or {})}
    tags: list[Tag | None] = []
    for name in classes:
        prefix, kind = PREFIXED.findall(name)[0] if name else ("", "O")
        label = DROP if kind == "O" else names.get(kind, names.get(OTHERS, kind))
        tag = Tag(kind, label, prefix in ("B", "S", "U"), prefix in ("E", "L", "S", "U"))
        tags.append(None if label == DROP else tag)
    return tags


def emitted(tags: Iterable[Tag | None]) -> list[str]:
    return list(dict.fromkeys(tag.label for tag in tags if tag))


def decode(text: str, tokens: Iterable[tuple[Sequence[int], Tag | None, float]]) -> Iterator[Span]:
    """Spans from each token's offsets, tag and probability.

    An I with no B opens a span. None ends inside a character, a Latin word or a Japanese name,
    since many models are trained on a word's first piece alone.
    """
    groups: list[tuple[Span, list[float]]] = []
    last: Tag | None = None
    for (start, end), tag, probability in tokens:
        if last:
            span, probabilities = groups[-1]
            follows = tag and tag.kind == last.kind and not (tag.opens or last.closes)
            splits = start < span.end or (start == span.end and _within_word(text, start))
            if not (tag or splits) and start == span.end < end:
                splits = end <= name_end(text, span.start, span.end)
            if follows or splits:
                groups[-1] = span._replace(end=max(end, span.end)), probabilities
                if tag and tag.kind == last.kind:
                    probabilities.append(probability)
                    last = tag
                continue
        if last := tag:
            groups.append((Span(start, end, last.label), [probability]))
    for span, probabilities in groups:
        surface = text[span.start : span.end]
        if size := len(surface.strip()):
            start = span.end - len(surface.lstrip())
            yield Span(start, start + size, span.label, sum(probabilities) / len(probabilities))


def _within_word(text: str, at: int) -> bool:
    return at > 0 and bool(WITHIN_WORD.match(text, at - 1))
