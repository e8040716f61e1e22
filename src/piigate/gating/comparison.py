"""A candidate and its baseline, and their scores on each set."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from piigate.errors import InputError
from piigate.gating.harms import harms
from piigate.progress import Progress
from piigate.project import GoldSet, Project
from piigate.project.cached import Cached
from piigate.project.champions import Champion
from piigate.project.criteria import Criteria
from piigate.project.events import WaivedSpan, Waiver
from piigate.project.manifest import COMPARED, Stage
from piigate.project.predictors import Predictor
from piigate.scoring import Scores, score
from piigate.spans import Document, Span


class Errors(NamedTuple):
    """Over all judged sets. The lesser of two is the better: misses decide first."""

    misses: int  # of direct identifiers
    false_positives: int


@dataclass(eq=False, repr=False)
class Comparison:
    project: Project
    line: str | None
    candidate: Predictor
    baseline: Predictor | None
    _: KW_ONLY
    # The champion that the candidate still is. Only the documents that it froze then bind it.
    standing: Champion | None = None
    is_edited_champion: bool = False  # it ships as the champion, but gives other spans
    predict: Progress | None = None  # predict what is missing when it is first needed
    refresh: bool = False  # and what is cached, too
    live: bool = False
    show_text: bool = False

    def __repr__(self) -> str:
        return f"<Comparison of {self.title}>"

    @property
    def title(self) -> str:
        if self.baseline is None:
            return f"{self.candidate.version} (no baseline)"
        return f"{self.candidate.version} against {self.baseline.version}"

    @cached_property
    def criteria(self) -> Criteria:
        return self.project.criteria.of_line(self.line)

    @property
    def is_unchanged(self) -> bool:
        """Whether the candidate is the very champion that it is compared with."""
        new, old = self.candidate, self.baseline
        if not isinstance(old, Champion):
            return False
        return old is self.standing or (new.name, new.fingerprint) == (old.name, old.fingerprint)

    @cached_property
    def results(self) -> list["SetComparison"]:
        """One for each set of the line, whether or not it is at hand."""
        return [SetComparison(self, gold) for gold in self.project.judging(self.line)]

    def at_hand(self, stages: Sequence[Stage] = tuple(Stage)) -> Iterator["SetComparison"]:
        return (r for r in self.results if r.gold.entry.stage in stages and not r.gold.absent)

    @cached_property
    def errors(self) -> tuple[Errors, Errors]:
        """The baseline's and the candidate's. False positives count on the labels of both."""
        assert self.baseline is not None
        totals = []
        for predictor in (self.baseline, self.candidate):
            scored = [(r.scores(predictor), r.shared_labels) for r in self.at_hand()]
            misses = sum(scores.untyped("direct").fn for scores, _ in scored)
            totals.append(Errors(misses, sum(s.typed(labels).fp for s, labels in scored)))
        return totals[0], totals[1]

    @cached_property
    def recorded_waivers(self) -> list[Waiver]:
        """Those given for this very pair of versions, even if they have lapsed."""
        new, old = self.candidate, self.baseline
        return [
            waiver
            for waiver in self.project.ledger.waivers
            if old
            and (waiver.detector, waiver.baseline) == (new.name, old.name)
            and (waiver.fingerprint, waiver.baseline_fingerprint)
            == (new.fingerprint, old.fingerprint)
        ]

    @cached_property
    def waivers(self) -> list[Waiver]:
        """Those in force: the line has not moved on, and the candidate is still the better."""
        if self.line is None or self.standing or not self.recorded_waivers:
            return []
        if not any(result.gold.absent for result in self.results):
            before, after = self.errors
            if after >= before:
                return []
        tips = self.project.ledger.succession(self.line).tips
        return [w for w in self.recorded_waivers if (w.line, w.follows) == (self.line, tips)]


@dataclass(eq=False, repr=False)
class SetComparison:
    """A comparison on one set."""

    comparison: Comparison
    gold: GoldSet
    _scores: dict[Predictor, Scores | InputError] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<{self.comparison.title} on {self.gold.name}>"

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """Those that the set annotates and the line is judged on."""
        judged = self.comparison.criteria.labels_of(self.comparison.line)
        return tuple(label for label in self.gold.labels if label in judged)

    @property
    def shared_labels(self) -> tuple[str, ...]:
        """Those that the baseline can emit. Any other is held to the floors only."""
        baseline = self.comparison.baseline
        return tuple(label for label in self.labels if baseline and label in baseline.labels)

    @cached_property
    def rows(self) -> Sequence[int]:
        """The documents that bind the candidate."""
        if self.comparison.standing is None:
            return range(len(self.gold.documents))
        frozen = self.comparison.standing.frozen(self.gold)
        return [row for row, key in enumerate(self.gold.keys) if key in frozen]

    @property
    def predicted_rows(self) -> Sequence[int]:
        """Those, and the later ones that a standing champion has predicted."""
        standing = self.comparison.standing
        return standing.known_rows(self.gold) if standing else self.rows

    @cached_property
    def documents(self) -> list[Document]:
        found = self.gold.documents
        documents = [found[row] for row in self.rows]
        if self.labels == self.gold.labels:
            return documents
        return [_scored_on(self.labels, document) for document in documents]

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
                self._scores[predictor] = self.score_spans(self.predictions(predictor, self.rows))
            except InputError as error:
                self._scores[predictor] = error
        if isinstance(scores := self._scores[predictor], InputError):
            raise scores.with_traceback(None)
        return scores

    def predictions(self, predictor: Predictor, rows: Sequence[int]) -> list[Sequence[Span]]:
        comparison = self.comparison
        if comparison.predict and comparison.refresh and isinstance(predictor, Cached):
            # A heavy starting baseline is what its cache says: that is what was measured.
            if predictor is comparison.candidate or not predictor.detector.heavy:
                tolerance = comparison.criteria.contract.tolerance
                predictor.confirm(self.gold, comparison.predict, tolerance)
            else:
                predictor.fill(self.gold, comparison.predict)
        elif comparison.predict:
            predictor.fill(self.gold, comparison.predict)
        return predictor.predictions(self.gold, rows)

    @cached_property
    def harms(self) -> list[WaivedSpan]:
        """The spans on which the candidate does worse, if the set has regression gates."""
        candidate, baseline = self.comparison.candidate, self.comparison.baseline
        if baseline is None or self.gold.entry.stage not in COMPARED:
            return []
        return harms(self.scores(baseline), self.scores(candidate), self.shared_labels)

    @cached_property
    def waived(self) -> list[WaivedSpan]:
        """The harms that the gates do not count: those of documents with no other harm."""
        named = {
            s for waiver in self.comparison.waivers for s in waiver.spans.get(self.gold.name, ())
        }
        if not named:
            return []
        unsettled = {span.document for span in self.harms if span not in named}
        return [span for span in self.harms if span.document not in unsettled]

    @cached_property
    def baseline_scores(self) -> Scores:
        """What the regression gates compare with.

        In a waived document the baseline is given the candidate's spans, so that the document
        counts neither for nor against the candidate, in any figure.
        """
        assert self.comparison.baseline is not None
        baseline = self.scores(self.comparison.baseline)
        if not (settled := {span.document for span in self.waived}):
            return baseline
        candidate = self.scores(self.comparison.candidate)
        rows = zip(self.documents, baseline.predictions(), candidate.predictions(), strict=True)
        return self.score_spans([new if d.id in settled else old for d, old, new in rows])

    def score_spans(self, predictions: Sequence[Sequence[Span]]) -> Scores:
        """Score predictions for `rows`, on the labels that are judged here."""
        project, labels = self.comparison.project, self.labels
        if len(labels) < len(project.scheme.all):
            predictions = [[s for s in spans if s.label in labels] for spans in predictions]
        return score(self.documents, predictions, labels=project.scheme, iou=project.criteria.iou)


def _scored_on(labels: Sequence[str], document: Document) -> Document:
    """A prediction on a gold span of another label is neither right nor wrong."""
    if not (others := tuple(span for span in document.spans if span.label not in labels)):
        return document
    kept = tuple(span for span in document.spans if span.label in labels)
    return replace(document, spans=kept, unscored=(*document.unscored, *others))
