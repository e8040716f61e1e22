"""What an attempt still gets wrong, and what it has harmed. Only train and dev text is read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from piigate.models import Detect
from piigate.project.criteria import Criteria
from piigate.scoring import Scores, score
from piigate.spans import Document, Span
from piigate.training.examples import Corpus, Example, text_of


class Fault(NamedTuple):
    set: str
    document: Document
    span: Span
    is_false: bool  # else missed

    def __str__(self) -> str:
        kind = "false positive" if self.is_false else "missed"
        start, end, label, _ = self.span
        return f"{kind}: {self.set} {self.document.id} {label} {start}-{end}"


class Harm(NamedTuple):
    set: str
    figure: str
    rise: float

    def __str__(self) -> str:
        return f"{self.set}: {self.figure} +{round(self.rise, 5):,}"


@dataclass(frozen=True)
class Judged:
    """A set, on the labels that it annotates and the model can emit."""

    name: str
    source: Corpus
    labels: tuple[str, ...]
    criteria: Criteria = field(repr=False)

    def scores(self, detect: Detect) -> Scores:
        documents = self.source.documents
        found = detect([d.text for d in documents], [d.caption for d in documents])
        kept = [[span for span in spans if span.label in self.labels] for spans in found]
        return score(documents, kept, labels=self.criteria.labels.scheme, iou=self.criteria.iou)

    def faults(self, detect: Detect) -> Iterator[Fault]:
        scores = self.scores(detect)
        for label in self.labels:
            yield from (Fault(self.name, *f, True) for f in scores.false_positives([label]))
            yield from (Fault(self.name, *f, False) for f in scores.misses([label]))

    def harms(self, before: Scores, after: Scores) -> Iterator[Harm]:
        """What the regression gates would refuse, with no budget, if this set were theirs."""
        rises: dict[str, float] = {}
        for label in self.labels:
            old, new = before.typed([label]), after.typed([label])
            rises |= {f"{label} FP": new.fp - old.fp, f"{label} FN": new.fn - old.fn}
        shares = [scores.over_redaction(self.labels).value or 0 for scores in (before, after)]
        rises |= {
            "lost direct identifiers": len(after.lost_since(before)),
            "exposed characters": after.exposed_characters - before.exposed_characters,
            "over-redaction": shares[1] - shares[0],
        }
        return (Harm(self.name, figure, rise) for figure, rise in rises.items() if rise > 0)


class Drift(NamedTuple):
    """Where an attempt leaves the base on some examples."""

    touched: list[Example]  # a span differs, if only in its confidence
    harmed: list[Example]  # an entity is lost, or a span is new and no entity
    examples: int


def drift(examples: Sequence[Example], base: Detect, attempt: Detect) -> Drift:
    texts, captions = [text_of(example) for example in examples], [""] * len(examples)
    touched, harmed = [], []
    pairs = zip(examples, base(texts, captions), attempt(texts, captions), strict=True)
    for example, before, after in pairs:
        if set(before) == set(after):
            continue
        touched.append(example)
        ends = accumulate(len(piece.text) for piece in example)
        entities = {
            (end - len(piece.text), end, label)
            for piece, end in zip(example, ends, strict=True)
            if piece.is_entity
            for label in piece.labels
        }
        old, new = ({span[:3] for span in spans} for spans in (before, after))
        if (old - new) & entities or new - old - entities:
            harmed.append(example)
    return Drift(touched, harmed, len(examples))
