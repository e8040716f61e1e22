"""A candidate and its baseline, and their scores on each set."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from piigate.errors import InputError
from piigate.progress import Progress
from piigate.project import GoldSet, Project
from piigate.project.manifest import Stage
from piigate.project.predictors import Champion, Predictor
from piigate.scoring import Scores, score
from piigate.spans import Document, Span


@dataclass(eq=False, repr=False)
class Comparison:
    project: Project
    line: str | None
    candidate: Predictor
    baseline: Predictor | None
    standing: Champion | None = None  # judge only on the documents that this champion froze
    predict: Progress | None = None  # predict what is missing when it is first needed
    show_text: bool = False

    def __repr__(self) -> str:
        return f"<Comparison of {self.title}>"

    @property
    def title(self) -> str:
        if self.baseline is None:
            return f"{self.candidate.name} (no baseline)"
        frozen = " as promoted" if isinstance(self.baseline, Champion) else ""
        return f"{self.candidate.name} against {self.baseline.name}{frozen}"

    @property
    def is_unchanged(self) -> bool:
        """Whether the candidate is the very champion that it is compared with."""
        new, old = self.candidate, self.baseline
        if not isinstance(old, Champion):
            return False
        return (new.name, new.fingerprint) == (old.name, old.fingerprint)

    @cached_property
    def results(self) -> list["SetComparison"]:
        """One for each set of the line, whether or not it is at hand."""
        return [SetComparison(self, gold) for gold in self.project.judging(self.line)]

    def at_hand(self, stages: Sequence[Stage] = tuple(Stage)) -> Iterator["SetComparison"]:
        return (r for r in self.results if r.gold.entry.stage in stages and not r.gold.absent)


@dataclass(eq=False, repr=False)
class SetComparison:
    """A comparison on one set."""

    comparison: Comparison
    gold: GoldSet
    _scores: dict[Predictor, Scores | str] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<{self.comparison.title} on {self.gold.name}>"

    @cached_property
    def rows(self) -> Sequence[int]:
        """The documents that bind the candidate."""
        if self.comparison.standing is None:
            return range(len(self.gold.documents))
        frozen = self.comparison.standing.frozen(self.gold)
        return [row for row, key in enumerate(self.gold.keys) if key in frozen]

    @cached_property
    def documents(self) -> list[Document]:
        documents = self.gold.documents
        return [documents[row] for row in self.rows]

    @cached_property
    def held(self) -> Counter[tuple[str, str | None]]:
        """Gold spans by label and domain."""
        return Counter((span.label, d.domain) for d in self.documents for span in d.spans)

    def holds(self, labels: Sequence[str], domain: str | None = None) -> bool:
        if domain is not None:
            return any((label, domain) in self.held for label in labels)
        return any(label in labels for label, _ in self.held)

    @property
    def show_text(self) -> bool:
        return self.comparison.show_text or self.gold.entry.shareable

    def scores(self, predictor: Predictor) -> Scores:
        """Scored once. So is a failure, which would otherwise recur in every gate of the set."""
        if predictor not in self._scores:
            try:
                self._scores[predictor] = self._score(predictor)
            except InputError as error:
                self._scores[predictor] = str(error)
        if isinstance(scores := self._scores[predictor], str):
            raise InputError(scores)
        return scores

    def predictions(self, predictor: Predictor, rows: Sequence[int]) -> list[Sequence[Span]]:
        if self.comparison.predict:
            predictor.fill(self.gold, self.comparison.predict)
        return predictor.predictions(self.gold, rows)

    def _score(self, predictor: Predictor) -> Scores:
        predictions = self.predictions(predictor, self.rows)
        if self.gold.entry.labels:
            labels = self.gold.labels
            predictions = [[s for s in spans if s.label in labels] for spans in predictions]
        project = self.comparison.project
        return score(self.documents, predictions, labels=project.scheme, iou=project.criteria.iou)
