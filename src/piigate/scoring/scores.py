"""Every metric of one detector on one set of documents."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from piigate.errors import InputError
from piigate.labels import DEFAULT_SCHEME, LabelScheme, Selection
from piigate.scoring.counts import Costs, Counts, Ratio, divide
from piigate.scoring.intervals import UNKNOWN, Flags, Intervals, Ints, match
from piigate.spans import Document, Span

DEFAULT_COSTS = Costs()


class Finding(NamedTuple):
    """A gold or predicted span, with the document that holds it."""

    document: Document
    span: Span


class Matching(NamedTuple):
    """Gold and predicted spans, and the rows of each that were paired one to one."""

    gold: Intervals
    predicted: Intervals
    gold_rows: Ints
    predicted_rows: Ints

    @property
    def found(self) -> Flags:
        return np.bincount(self.gold_rows, minlength=len(self.gold)) > 0

    @property
    def right(self) -> Flags:
        return np.bincount(self.predicted_rows, minlength=len(self.predicted)) > 0


def score(
    documents: Sequence[Document],
    predictions: Sequence[Sequence[Span]],
    *,
    labels: LabelScheme = DEFAULT_SCHEME,
    iou: float = 0.5,
) -> "Scores":
    """Score a detector's spans against the gold.

    Args:
        documents: The gold, as `read_gold` gives it. A document without spans counts too.
        predictions: One list of spans for each document, in the same order. They may overlap.
            One that lies more than half inside an unscored region is dropped.
        labels: The labels and their groups. A prediction with any other label is dropped.
        iou: The least overlap at which a prediction matches a gold span: shared characters
            divided by characters in either. At 0, any shared character matches.

    Raises:
        InputError: If the two lists differ in length, `iou` is not between 0 and 1, a span is
            empty or outside its text, gold spans overlap, or one has an unknown label.
    """
    documents, predictions = list(documents), list(predictions)
    if len(documents) != len(predictions):
        raise InputError(f"{len(predictions)} lists of predictions for {len(documents)} documents")
    if not 0 <= iou <= 1:
        raise InputError(f"the IoU threshold must be between 0 and 1, not {iou}")
    origins = np.cumsum([0, *(len(document.text) for document in documents)], dtype=np.int64)
    numbers = {label: number for number, label in enumerate(labels.all)}
    gold = Intervals.of([document.spans for document in documents], origins, numbers)
    unscored = Intervals.of([document.unscored for document in documents], origins, numbers)
    predicted = Intervals.of(predictions, origins, numbers)

    def refuse(spans: Intervals, bad: Flags, problem: str) -> None:
        if bad.any():
            raise InputError(f"document {documents[spans.document[bad][0]].id!r}: {problem}")

    for spans in (gold, predicted):
        outside = (spans.start < origins[spans.document]) | (
            spans.end > origins[spans.document + 1]
        )
        refuse(spans, outside | (spans.length < 1), "a span's offsets are out of range or empty")
    refuse(gold, gold.label == UNKNOWN, "a gold span has an unknown label; pass labels=")
    refuse(gold, np.r_[gold.start[1:] < gold.end[:-1], False][: len(gold)], "gold spans overlap")
    scored = (predicted.label != UNKNOWN) & (2 * predicted.covered_by(unscored) <= predicted.length)
    return Scores(documents, labels, iou, origins, gold, predicted[scored])


@dataclass(frozen=True, eq=False, repr=False)
class Scores:
    """Made by `score`. A `selection` is a label, a group's name or several labels.

    Within a selection labels are ignored, so one label gives its typed figure and a group its
    untyped one. The groups are "direct", "quasi", "all" and any that `labels` declares. A ratio
    with nothing to divide by is None. A method that lists spans gives `Finding`s, each a document
    and a span in it; one that ends in `per_document` gives an array with a row for each document.

    Attributes:
        documents: The gold documents, in the order given.
        labels: The labels and their groups.
        iou: The least overlap of a match.
    """

    documents: Sequence[Document]
    labels: LabelScheme
    iou: float
    _origins: Ints
    _gold: Intervals
    _predicted: Intervals
    _matchings: dict[tuple[str, ...], Matching] = field(default_factory=dict, init=False)

    def __repr__(self) -> str:
        return f"<Scores of {len(self.documents)} documents, direct {self.untyped('direct')}>"

    def untyped(self, selection: Selection = "all") -> Counts:
        """TP, FP and FN of spans, ignoring labels within the selection."""
        gold, predicted, hits, _ = self._matching(selection)
        return Counts(len(hits), len(predicted) - len(hits), len(gold) - len(hits))

    def typed(self, selection: Selection = "all") -> Counts:
        """TP, FP and FN of spans whose labels must agree, summed over the selection."""
        return sum((self.untyped([label]) for label in self.labels.select(selection)), Counts())

    def characters(self, selection: Selection = "all") -> Counts:
        """TP, FP and FN of the characters that the selection's spans cover."""
        return Counts(*self.characters_per_document(selection).sum(axis=0).tolist())

    def characters_per_document(self, selection: Selection = "all") -> Ints:
        """The same as an array, one row per document."""
        gold = self._select(self._gold, selection)
        predicted = self._select(self._predicted, selection).union()
        both = self._sum(gold, gold.covered_by(predicted))
        sizes = [self._sum(spans, spans.length) for spans in (predicted, gold)]
        return np.stack([both, *(size - both for size in sizes)], 1)

    def per_document(self, selection: Selection = "all") -> Ints:
        """Untyped TP, FP and FN, one row per document."""
        m = self._matching(selection)
        columns = (m.gold[m.found], m.predicted[~m.right], m.gold[~m.found])
        return np.stack(
            [np.bincount(c.document, minlength=len(self.documents)) for c in columns], 1
        )

    @property
    def leak_rate(self) -> Ratio:
        """Of the documents with a direct identifier, those in which one is missed."""
        counts = self._with_direct_identifiers
        return Ratio(int((counts[:, 2] > 0).sum()), len(counts))

    @property
    def exposed_documents(self) -> Ratio:
        """Of the documents with a direct identifier, those in which one is not wholly hidden."""
        return Ratio(*self.exposed_documents_per_document().sum(axis=0).tolist())

    def exposed_documents_per_document(self) -> Ints:
        """Whether a letter or digit of a direct identifier is readable, and whether it has one."""
        gold = self._select(self._gold, "direct")
        exposed = self._sum(gold, self._readable(gold).astype(np.int64))
        return (np.stack([exposed, self._sum(gold, gold.length)], 1) > 0).astype(np.int64)

    @property
    def exposed_characters(self) -> int:
        """Characters of direct identifiers that no prediction covers."""
        return int(self.exposed_per_document("direct")[:, 0].sum())

    def exposed_per_document(self, selection: Selection = "direct") -> Ints:
        """Gold characters that no prediction covers, and all gold characters."""
        return self._outside(self._select(self._gold, selection), self._predicted)

    def over_redaction(self, selection: Selection = "all") -> Ratio:
        """Of the characters predicted with these labels, those outside every gold span."""
        return Ratio(*self.over_redaction_per_document(selection).sum(axis=0).tolist())

    def over_redaction_per_document(self, selection: Selection = "all") -> Ints:
        """Predicted characters outside every gold span, and all predicted characters."""
        return self._outside(self._select(self._predicted, selection).union(), self._gold)

    def work_saved(self, rho: float, costs: Costs = DEFAULT_COSTS) -> float | None:
        """The share of review time saved when reading takes `rho` of its unassisted time.

        `costs` gives the seconds that each step of the review takes.
        """
        count = len(self._with_direct_identifiers)
        counts = astuple(self.untyped("direct"))  # a false alarm costs time in any document
        return divide(*costs.saving(rho, count, *counts))

    def residual_miss_rate(self, q: float) -> float | None:
        """The share of direct identifiers left when a final check catches `q` of the misses."""
        counts = self.untyped("direct")
        return divide(counts.fn * (1 - q), counts.tp + counts.fn)

    def confusion(self) -> Ints:
        """Untyped matches by gold label (rows) and predicted label. The last of each is none."""
        m, none = self._matching("all"), len(self.labels.all)
        counts = np.zeros((none + 1, none + 1), np.int64)
        np.add.at(counts, (m.gold.label[m.gold_rows], m.predicted.label[m.predicted_rows]), 1)
        np.add.at(counts[:, none], m.gold.label[~m.found], 1)
        np.add.at(counts[none], m.predicted.label[~m.right], 1)
        return counts

    @cached_property
    def domains(self) -> dict[str, "Scores"]:
        """The scores of each domain's documents."""
        members: dict[str, list[int]] = {}
        for index, document in enumerate(self.documents):
            if document.domain:
                members.setdefault(document.domain, []).append(index)
        return {name: self.subset(members[name]) for name in sorted(members)}

    def subset(self, indices: list[int]) -> "Scores":
        """The scores of some documents, given by their positions in ascending order."""
        gold, predicted = self._gold.in_documents(indices), self._predicted.in_documents(indices)
        documents = [self.documents[index] for index in indices]
        return Scores(documents, self.labels, self.iou, self._origins[indices], gold, predicted)

    def predictions(self) -> list[list[Span]]:
        """Each document's predictions, less those that are not scored."""
        spans = self._spans(self._predicted)
        ends = np.bincount(self._predicted.document, minlength=len(self.documents)).cumsum()
        return [spans[start:end] for start, end in pairwise([0, *ends.tolist()])]

    def hits(self, selection: Selection = "all") -> list[tuple[Finding, Span]]:
        """Each gold span that was found, with the prediction that found it."""
        m = self._matching(selection)
        predicted = (finding.span for finding in self._findings(m.predicted[m.predicted_rows]))
        return list(zip(self._findings(m.gold[m.gold_rows]), predicted, strict=True))

    def misses(self, selection: Selection = "all") -> list[Finding]:
        """The gold spans that `untyped(selection)` counts as FN."""
        m = self._matching(selection)
        return self._findings(m.gold[~m.found])

    def false_positives(self, selection: Selection = "all") -> list[Finding]:
        """The predictions that `untyped(selection)` counts as FP."""
        m = self._matching(selection)
        return self._findings(m.predicted[~m.right])

    def exposed(self, selection: Selection = "direct", *, by: Selection = "all") -> list[Finding]:
        """Gold spans that predictions with the labels `by` leave partly or wholly readable."""
        gold = self._select(self._gold, selection)
        return self._findings(
            gold[gold.covered_by(self._select(self._predicted, by)) < gold.length]
        )

    def readable(self) -> list[Finding]:
        """Direct identifiers with a letter or digit that no prediction covers."""
        gold = self._select(self._gold, "direct")
        return self._findings(gold[self._readable(gold)])

    def over_redacted(self, selection: Selection = "all") -> list[Finding]:
        """Predictions that reach outside the gold spans."""
        predicted = self._select(self._predicted, selection)
        return self._findings(predicted[predicted.covered_by(self._gold) < predicted.length])

    def lost_since(self, baseline: "Scores", selection: Selection = "direct") -> list[Finding]:
        """The gold spans lost since `baseline`. Gates, waivers and listings all count these.

        A span is lost if the baseline found it under its label and these predictions do not. A
        direct identifier is also lost if it is no longer found under any direct label, or if a
        letter or digit of it that the baseline hid, under whatever label, is now readable.
        """
        lost = baseline._found("direct") & ~self._found("direct")
        for label in self.labels.select(selection):
            lost |= baseline._found([label]) & ~self._found([label])
        direct = self._selected(self._gold, "direct")
        lost[direct] |= self._readable(self._gold[direct], hidden_by=baseline)
        return self._findings(self._gold[lost & self._selected(self._gold, selection)])

    def less_covered_since(self, baseline: "Scores", by: Selection = "all") -> list[Finding]:
        """Gold spans of which the labels `by` cover fewer characters than in `baseline`."""
        now = self._gold.covered_by(self._select(self._predicted, by))
        before = self._gold.covered_by(self._select(baseline._predicted, by))
        return self._findings(self._gold[now < before])

    def beyond(self, other: "Scores") -> list[tuple[int, Span, bool]]:
        """The predictions that `other` lacks on the same documents, in order.

        Each comes with its document's position, and whether it finds a gold span (typed) that
        `other` misses.
        """
        finds = np.zeros(len(self._predicted), bool)
        for number, label in enumerate(self.labels.all):
            m, rows = self._matching([label]), np.flatnonzero(self._predicted.label == number)
            finds[rows[m.predicted_rows]] = ~other._matching([label]).found[m.gold_rows]
        own = self._predicted.absent_from(other._predicted)
        spans = self._predicted[own]
        columns = spans.document.tolist(), self._spans(spans), finds[own].tolist()
        return list(zip(*columns, strict=True))

    def as_dict(self) -> dict[str, Any]:
        """The figures as JSON values. An undefined ratio is None."""

        def counts(c: Counts) -> dict[str, Any]:
            return {
                "tp": c.tp,
                "fp": c.fp,
                "fn": c.fn,
                "recall": c.recall,
                "precision": c.precision,
            }

        def ratio(r: Ratio) -> dict[str, Any]:
            return {"part": r.part, "whole": r.whole, "value": r.value}

        views = {"untyped": self.untyped, "typed": self.typed, "characters": self.characters}
        return {
            "documents": len(self.documents),
            "iou": self.iou,
            "labels": {label: counts(self.typed(label)) for label in self.labels.all},
            "groups": {
                group: {name: counts(view(group)) for name, view in views.items()}
                for group in self.labels.named
            },
            "leak_rate": ratio(self.leak_rate),
            "exposed_documents": ratio(self.exposed_documents),
            "exposed_characters": self.exposed_characters,
            "over_redaction": ratio(self.over_redaction()),
        }

    @cached_property
    def _with_direct_identifiers(self) -> Ints:
        counts = self.per_document("direct")
        rows: Ints = counts[counts[:, 0] + counts[:, 2] > 0]
        return rows

    def _found(self, selection: Selection) -> Flags:
        """Which of all the gold spans are matched within a selection."""
        found = np.zeros(len(self._gold), bool)
        found[self._selected(self._gold, selection)] = self._matching(selection).found
        return found

    def _readable(self, gold: Intervals, hidden_by: "Scores | None" = None) -> Flags:
        """Which spans have an uncovered letter or digit. With `hidden_by`, one that it covers."""
        uncovered = gold.length - gold.covered_by(self._predicted)
        if hidden_by is not None:
            uncovered *= gold.covered_by(hidden_by._predicted) > 0
        rows = np.flatnonzero(uncovered)  # only these spans' text is read
        text = "".join(d.text[span.start : span.end] for d, span in self._findings(gold[rows]))
        characters = gold[rows].characters()
        readable = np.fromiter(map(str.isalnum, text), bool, len(text))
        readable &= characters.covered_by(self._predicted) == 0
        if hidden_by is not None:
            readable &= characters.covered_by(hidden_by._predicted) > 0
        return np.bincount(np.repeat(rows, gold.length[rows])[readable], minlength=len(gold)) > 0

    def _sum(self, spans: Intervals, amounts: Ints) -> Ints:
        """The total of each document's spans' amounts."""
        return np.bincount(spans.document, amounts, len(self.documents)).astype(np.int64)

    def _outside(self, spans: Intervals, cover: Intervals) -> Ints:
        amounts = (spans.length - spans.covered_by(cover), spans.length)
        return np.stack([self._sum(spans, amount) for amount in amounts], 1)

    def _select(self, spans: Intervals, selection: Selection) -> Intervals:
        return spans[self._selected(spans, selection)]

    def _selected(self, spans: Intervals, selection: Selection) -> Flags:
        wanted = self.labels.select(selection)
        return np.array([label in wanted for label in self.labels.all], bool)[spans.label]

    def _matching(self, selection: Selection) -> Matching:
        labels = self.labels.select(selection)
        if labels not in self._matchings:
            gold, predicted = (
                self._select(self._gold, labels),
                self._select(self._predicted, labels),
            )
            self._matchings[labels] = Matching(gold, predicted, *match(gold, predicted, self.iou))
        return self._matchings[labels]

    def _findings(self, spans: Intervals) -> list[Finding]:
        documents = (self.documents[index] for index in spans.document.tolist())
        return list(map(Finding, documents, self._spans(spans)))

    def _spans(self, spans: Intervals) -> list[Span]:
        """With offsets into their own documents."""
        origin, names = self._origins[spans.document], self.labels.all
        labels = (names[number] for number in spans.label.tolist())
        return list(
            map(Span, (spans.start - origin).tolist(), (spans.end - origin).tolist(), labels)
        )
