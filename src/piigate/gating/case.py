"""What a gate function receives."""

from collections.abc import Callable
from dataclasses import dataclass

from piigate.errors import InputError
from piigate.gating.comparison import Comparison, SetComparison
from piigate.gating.figures import Figure
from piigate.gating.measures import Measures
from piigate.project.manifest import Stage
from piigate.project.predictors import Predictor
from piigate.scoring import Scores


@dataclass(frozen=True, kw_only=True, repr=False)
class Case:
    """One pytest item. Subclasses add what its gate compares."""

    id: str
    stage: Stage
    comparison: Comparison | None = None
    set: str | None = None
    groups: tuple[str, ...] = ()  # the markers `direct` and `quasi`

    def __repr__(self) -> str:
        return f"<Case {self.id}>"

    def prepare(self) -> None:
        """Raise an `InputError` if the gate cannot be judged."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Unjudgeable(Case):
    """Stands in for the cases that could not be listed, so that no selection passes by default."""

    problem: str
    groups: tuple[str, ...] = ("direct", "quasi")

    def prepare(self) -> None:
        raise InputError(self.problem)


@dataclass(frozen=True, kw_only=True, repr=False)
class Check(Case):
    """A search for faults."""

    search: Callable[[], Figure]

    @property
    def faults(self) -> Figure:
        return self.search()


@dataclass(frozen=True, kw_only=True, repr=False)
class Scored(Case):
    """A label or group on one set, with the bound or budget that the criteria give it."""

    result: SetComparison
    scope: str
    labels: tuple[str, ...]
    domain: str | None = None
    bound: float = 0
    budget: float = 0
    lower_bound: bool = False

    @property
    def candidate(self) -> Measures:
        candidate = self.result.comparison.candidate
        return self._measures(candidate, self.result.scores(candidate))

    @property
    def baseline(self) -> Measures:
        """With the waived documents set aside."""
        assert self.result.comparison.baseline is not None
        return self._measures(self.result.comparison.baseline, self.result.baseline_scores)

    def _measures(self, predictor: Predictor, scores: Scores) -> Measures:
        result = self.result
        return Measures(
            f"{predictor.name} on {result.gold.name}",
            f"{self.scope} ({self.domain})" if self.domain else self.scope,
            scores.domains[self.domain] if self.domain else scores,
            self.labels,
            result.comparison.criteria,
            result.show_text,
            self.lower_bound,
        )
