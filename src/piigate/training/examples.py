"""Training examples: text in pieces, each with the labels that it may have.

A corpus that marks only some labels leaves the others open. So every character has a set of
allowed classes, and the loss asks only that their probabilities add up to one.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from piigate import bioes
from piigate.compact.tagger import with_caption
from piigate.spans import Document, Span
from piigate.text.folding import fold

OUTSIDE = "O"
SURE = 0.9  # a teacher's span with this confidence is taken as true
_USUAL_LENGTH, _LONGEST = 300, 900
_SENTENCE = re.compile(r"[^。\n]{0,200}[。\n]|[^。\n]{1,200}")


class Piece(NamedTuple):
    text: str
    labels: tuple[str, ...]  # one span with one of these labels or, if O is among them, any mix
    role: str = "text"  # "span" if the corpus marks it; "noun" if another noun may replace it
    confidence: float = 1.0  # a teacher's, that this is a span at all

    @property
    def is_entity(self) -> bool:
        return OUTSIDE not in self.labels


Example = list[Piece]


@dataclass(frozen=True)
class Corpus:
    """Documents, what their labels mean, and how training uses them."""

    documents: Sequence[Document] = field(repr=False)
    share: float = 1.0  # its weight in the mix, by characters
    unannotated: tuple[str, ...] = ()  # labels that its unmarked text may hold
    label_map: Mapping[str, Sequence[str]] = field(default_factory=dict)
    swap: float = 0.7  # the chance that an entity gets a fresh value
    mine: bool = False  # repeat the examples in which the model finds false direct identifiers


def meets(span: Span, others: Sequence[Span]) -> bool:
    return any(span.start < other.end and other.start < span.end for other in others)


def folded(text: str) -> str:
    return fold(text).text


def examples_of(
    source: Corpus, labels: Sequence[str], read: Callable[[str], str] = folded
) -> Iterator[Example]:
    """The documents as `read` shows them to the model, long ones cut between sentences."""
    for document in source.documents:
        example: Example = []
        if document.caption:
            example.append(Piece(read(with_caption("", document.caption)), (OUTSIDE, *labels)))
        length = 0
        for piece in _pieces(document, source, labels, read):
            example.append(piece)
            length += len(piece.text)
            if length > (_USUAL_LENGTH if piece.text[-1] in "。\n" else _LONGEST):
                yield example
                example, length = [], 0
        if length:
            yield example


def _pieces(
    document: Document, source: Corpus, labels: Sequence[str], read: Callable[[str], str]
) -> Iterator[Piece]:
    def unmarked(start: int, end: int) -> Iterator[Piece]:
        for sentence in _SENTENCE.findall(read(document.text[start:end])):
            yield Piece(sentence, (OUTSIDE, *source.unannotated))

    done = 0
    for span in sorted([*document.spans, *document.unscored], key=lambda span: span[:2]):
        if span.start < done:
            continue
        yield from unmarked(done, span.start)
        if text := read(document.text[span.start : span.end])[:_LONGEST]:
            choices = tuple(source.label_map.get(span.label, [span.label]))
            yield Piece(
                text,
                (OUTSIDE, *labels) if span in document.unscored else choices,
                "span",
                span.confidence or 1.0,
            )
        done = span.end
    yield from unmarked(done, len(document.text))


def text_of(example: Example) -> str:
    return "".join(piece.text for piece in example)


@cache
def allowed_in(length: int, choices: tuple[str, ...], labels: tuple[str, ...]) -> NDArray[np.bool_]:
    allowed = np.zeros((length, 1 + 4 * len(labels)), np.bool_)
    allowed[:, 0] = OUTSIDE in choices
    for number in (labels.index(label) for label in choices if label != OUTSIDE):
        if OUTSIDE in choices:
            allowed[:, 1 + 4 * number : 5 + 4 * number] = True
        else:
            allowed[np.arange(length), bioes.encode(length, number)] = True
    return allowed


def class_bias(bias: Mapping[str, float], labels: Sequence[str]) -> list[float]:
    """From a bias for some labels to one for each class."""
    return [0.0, *(bias.get(label, 0.0) for label in labels for _ in "BIES")]


def allowed_classes(examples: Sequence[Example], labels: tuple[str, ...]) -> NDArray[np.bool_]:
    """One row for each character of the examples, laid end to end."""
    return np.concatenate([allowed_in(len(p.text), p.labels, labels) for e in examples for p in e])
