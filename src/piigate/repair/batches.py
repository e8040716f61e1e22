"""The text that a repair trains on, and its share of each batch."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from enum import IntEnum
from random import Random

from piigate.spans import Document, Span
from piigate.training.augment import Augmenter
from piigate.training.examples import Corpus, Example, examples_of, text_of
from piigate.training.numerals import scramble
from piigate.training.students import Student
from piigate.training.values import Values
from piigate.training.wordlists import load_word_lists


class Purpose(IntEnum):
    FAULT = 0  # a window around something to correct
    POSITIVE = 1  # entities with fresh values, or that the base only just finds
    PRESERVED = 2  # labelled text as it was written


Drawn = tuple[Purpose, Example]


def examples_in(source: Corpus, student: Student) -> list[Example]:
    if not student.reads_captions:
        source = replace(source, documents=[replace(d, caption="") for d in source.documents])
    return list(examples_of(source, student.labels, student.view))


def cropped(document: Document, span: Span, reach: int) -> Document:
    """The text within reach of a span, widened so that it cuts no marked span."""
    start, end = max(span.start - reach, 0), span.end + reach
    for mark in (*document.spans, *document.unscored):
        if mark.start < span.end + reach and span.start - reach < mark.end:
            start, end = min(start, mark.start), max(end, mark.end)

    def moved(marks: Iterable[Span]) -> tuple[Span, ...]:
        inside = (m for m in marks if start <= m.start and m.end <= end)
        return tuple(Span(m.start - start, m.end - start, m.label) for m in inside)

    return replace(
        document,
        text=document.text[start:end],
        caption="" if start else document.caption,
        spans=moved(document.spans),
        unscored=moved(document.unscored),
    )


class Batches:
    """`sources` is the text to protect, and `concerned` the labels that the faults have."""

    def __init__(
        self,
        student: Student,
        sources: Sequence[Corpus],
        concerned: Collection[str],
        held_out: Collection[str],
    ) -> None:
        self.faults: list[Example] = []
        self.residual: list[Example] = []  # around what the latest attempt still gets wrong
        self.weak: list[Example] = []
        self.disturbed: list[Example] = []  # other text on which an attempt left the base
        self._concerned = set(concerned)
        listed = ((source, examples_in(source, student)) for source in sources)
        self._pools = [(source.swap, examples) for source, examples in listed if examples]
        # By the root of its size, so that a user's few documents count beside a large corpus.
        self._odds = [len(examples) ** 0.5 for _, examples in self._pools]
        seen = defaultdict(set)
        for piece in (p for _, examples in self._pools for e in examples for p in e if p.is_entity):
            seen[piece.labels[0]].add(piece.text)
        lists = load_word_lists()
        values = Values(lists, {label: sorted(texts) for label, texts in seen.items()})
        self._augmenter = Augmenter(lists, values, student.labels, held_out)

    def batch(self, characters: int, rng: Random) -> list[Drawn]:
        mix = [
            (0.15, Purpose.FAULT, (_renumbered(e, rng) for e in drawn(self.faults, rng))),
            (0.05, Purpose.FAULT, drawn(self.residual, rng)),
            (0.30, Purpose.POSITIVE, self._synthetic(rng)),
            (0.15, Purpose.POSITIVE, drawn(self.weak, rng)),
            (0.15, Purpose.POSITIVE, drawn(self.disturbed, rng)),
            (0.20, Purpose.PRESERVED, (example for _, example in self._written(rng))),
        ]
        return [
            (purpose, e)
            for share, purpose, stream in mix
            for e in taken(stream, share * characters)
        ]

    def fresh(self, characters: int, rng: Random) -> list[Example]:
        """Text to compare with the base: half with new values, half as it was written."""
        written = (example for _, example in self._written(rng))
        return [*taken(self._synthetic(rng), characters / 2), *taken(written, characters / 2)]

    def _written(self, rng: Random) -> Iterator[tuple[float, Example]]:
        while self._pools:
            [(swap, examples)] = rng.choices(self._pools, self._odds)
            yield swap, rng.choice(examples)

    def _synthetic(self, rng: Random) -> Iterator[Example]:
        """Mostly examples that hold one of the labels concerned."""
        for swap, example in self._written(rng):
            is_near = any(p.is_entity and p.labels[0] in self._concerned for p in example)
            if is_near or rng.random() < 0.2:
                yield self._augmenter.vary(self._augmenter.with_nouns(example), swap, rng)


def drawn(examples: Sequence[Example], rng: Random) -> Iterator[Example]:
    while examples:
        yield rng.choice(examples)


def taken(stream: Iterator[Example], characters: float) -> Iterator[Example]:
    while characters > 0 and (example := next(stream, None)):
        characters -= len(text_of(example))
        yield example


def _renumbered(example: Example, rng: Random) -> Example:
    """Half the time with other digits, so that the model does not learn the values by heart."""
    if rng.random() < 0.5:
        return example
    return [p if p.is_entity else p._replace(text=scramble(p.text, rng)) for p in example]
