"""One detector's figures on one set, as the gates read them."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from piigate.gating.figures import Culprit, Figure
from piigate.project.criteria import Criteria
from piigate.scoring import Counts, Finding, Ratio, Scores, bootstrap, score
from piigate.scoring.counts import divide, show


@dataclass(frozen=True, repr=False)
class Measures:
    owner: str  # "b1 on field"
    scope: str  # "PERSON", "direct" or "direct (medical)"
    scores: Scores
    labels: tuple[str, ...]
    criteria: Criteria
    show_text: bool
    lower_bound: bool = False  # recall and precision are their intervals' lower ends

    def __repr__(self) -> str:
        return f"<{self.owner}: {self.scope}>"

    @property
    def recall(self) -> Figure:
        return self._share("recall", bootstrap.recall, self._misses)

    @property
    def precision(self) -> Figure:
        return self._share("precision", bootstrap.precision, self._false)

    @property
    def character_recall(self) -> Figure:
        c = self.scores.characters(self.labels)
        return self._ratio(
            f"{self.scope} character recall",
            Ratio(c.tp, c.tp + c.fn),
            lambda: self._list("not covered", self.scores.exposed(self.labels, by=self.labels)),
        )

    @property
    def tp(self) -> Figure:
        return Figure(self.owner, f"{self.scope} TP", self._counts.tp, self._misses)

    @property
    def fp(self) -> Figure:
        return Figure(self.owner, f"{self.scope} FP", self._counts.fp, self._false)

    @property
    def fn(self) -> Figure:
        return Figure(self.owner, f"{self.scope} FN", self._counts.fn, self._misses)

    @property
    def fp_per_10k_characters(self) -> Figure:
        count, size = self._counts.fp, sum(len(d.text) for d in self.scores.documents)
        name = f"{self.scope} FP per 10,000 characters"
        value = divide(10_000 * count, size)
        return Figure(self.owner, name, value, self._false, f"{count:,} in {size:,}")

    @property
    def leak_rate(self) -> Figure:
        return self._ratio("the leak rate", self.scores.leak_rate, self._misses)

    @property
    def exposed_documents(self) -> Figure:
        return self._ratio(
            "the share of exposed documents",
            self.scores.exposed_documents,
            lambda: self._list("readable", self.scores.readable()),
        )

    @property
    def exposed_characters(self) -> Figure:
        return Figure(
            self.owner,
            "the number of exposed characters",
            self.scores.exposed_characters,
            lambda: self._list("readable", self.scores.exposed()),
        )

    @property
    def over_redaction(self) -> Figure:
        return self._ratio(
            "over-redaction",
            self.scores.over_redaction(self.labels),
            lambda: self._list("masks too much", self.scores.over_redacted(self.labels)),
        )

    @property
    def work_saved(self) -> Figure:
        workflow = self.criteria.workflow
        return Figure(
            self.owner,
            f"work saved at rho {workflow.rho}",
            self.scores.work_saved(workflow.rho, workflow.seconds),
            lambda: self._misses() + self._false(),
            f"perfect predictions save {show(workflow_ceiling(self.scores, self.criteria))}",
        )

    @property
    def residual_miss_rate(self) -> Figure:
        q = self.criteria.workflow.q
        name = f"the residual miss rate at q {q}"
        return Figure(self.owner, name, self.scores.residual_miss_rate(q), self._misses)

    def lost_since(self, baseline: "Measures") -> Figure:
        """The gold spans lost since the baseline. Only those beyond the budgets are compared."""
        lost = self.scores.lost_since(baseline.scores, self.labels)
        budgets = Counter({k: v.misses for k, v in self.criteria.regression.budgets.items()})
        over = Counter(finding.span.label for finding in lost) - budgets
        return Figure(
            self.owner,
            f"the number of {self.scope} spans lost since the baseline",
            len(lost),
            lambda: self._list("lost", sorted(lost, key=lambda f: f.span.label not in over)),
            budgeted=len(lost) - over.total(),
        )

    @property
    def _counts(self) -> Counts:
        return self.scores.untyped(self.labels)

    def _share(
        self,
        name: str,
        tally_of: Callable[..., bootstrap.Tally],
        culprits: Callable[[], list[Culprit]],
    ) -> Figure:
        tally = tally_of(self.scores.per_document(self.labels))
        ratio = Ratio(int(tally.part.sum()), int(tally.whole.sum()))
        figure = self._ratio(f"{self.scope} {name}", ratio, culprits)
        if not self.lower_bound:
            return figure
        [estimate] = bootstrap.estimates(self.scores.documents, [tally])
        return replace(figure, name=f"the lower bound of {figure.name}", value=estimate.low)

    def _ratio(self, name: str, ratio: Ratio, culprits: Callable[[], list[Culprit]]) -> Figure:
        return Figure(self.owner, name, ratio.value, culprits, f"{ratio.part:,} / {ratio.whole:,}")

    def _misses(self) -> list[Culprit]:
        return self._list("missed", self.scores.misses(self.labels))

    def _false(self) -> list[Culprit]:
        return self._list("false positive", self.scores.false_positives(self.labels))

    def _list(self, kind: str, findings: Iterable[Finding]) -> list[Culprit]:
        return [Culprit(kind, document, span, self.show_text) for document, span in findings]


def workflow_ceiling(scores: Scores, criteria: Criteria) -> float | None:
    """The work that perfect predictions would save on the same documents."""
    perfect = score(scores.documents, [d.spans for d in scores.documents], labels=scores.labels)
    return perfect.work_saved(criteria.workflow.rho, criteria.workflow.seconds)
