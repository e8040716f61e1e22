"""Which versions the report sets side by side."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from piigate.errors import InputError
from piigate.gating.comparison import Comparison
from piigate.project.champions import Champion
from piigate.project.events import Promotion
from piigate.report.history import History
from piigate.report.inputs import Descriptions
from piigate.report.measuring import Measurer, Version
from piigate.report.pairs import Pair
from piigate.report.verdicts import Entrant

STEPS = 8  # the latest versions of a line that are charted
BROWSED = 2  # the latest steps of a line whose spans the page holds


@dataclass(eq=False)
class Lineup:
    history: History
    measurer: Measurer
    judged: Sequence[Entrant]
    descriptions: Descriptions
    _pairs: dict[str, Pair] = field(default_factory=dict)

    def line_of(self, detector: str) -> str | None:
        with suppress(InputError):
            return self.history.project.criteria.line_of(detector)
        return None

    @cached_property
    def pairs(self) -> list[Pair]:
        """Every pair once, those that are judged first."""
        pairs = [*self.entrants.values(), *reversed(self.past), *self.ablations.values()]
        return list(dict.fromkeys(pairs))

    @cached_property
    def entrants(self) -> dict[Entrant, Pair]:
        comparisons = {entrant: entrant.comparison for entrant in self.judged}
        return {entrant: self._judged(c) for entrant, c in comparisons.items() if c}

    @cached_property
    def steps(self) -> dict[str, list[Version]]:
        """Each line's versions in the ledger's order, and then its candidates."""
        found = {}
        for line in self.history.project.criteria.lines:
            versions = self._shipped(line)
            for entrant, pair in self.entrants.items():
                is_new = not entrant.is_champion and pair.candidate.name not in [
                    version.name for version in versions[-1:]
                ]
                if pair.line == line and is_new and entrant.name not in self._ablated:
                    versions.append(pair.candidate)
            found[line] = versions[-STEPS:]
        return found

    @cached_property
    def ablations(self) -> dict[str, Pair]:
        """By the ablation's name. It is the baseline, so a change is what the missing part adds."""
        predictors, version_of = self.history.predictors, self.history.version_of
        return {
            name: self._once(
                self.line_of(whole), version_of(predictors[name]), version_of(predictors[whole])
            )
            for name, whole in self._ablated.items()
            if name in predictors and whole in predictors and name != whole
        }

    def promotion_pair(self, record: Promotion) -> Pair | None:
        """If the page holds its spans."""
        return next((p for p in self.pairs if p.promotion and p.promotion.id == record.id), None)

    @cached_property
    def _ablated(self) -> dict[str, str]:
        described = self.descriptions.detectors.items()
        return {name: entry.ablation_of for name, entry in described if entry.ablation_of}

    @cached_property
    def past(self) -> list[Pair]:
        """Each line's latest steps."""
        project, found = self.history.project, []
        for line in project.criteria.lines:
            steps: list[tuple[Version | None, Version | None, Promotion | None]] = [
                (before, after, None) for before, after in pairwise(self._origins(line))
            ]
            steps += [
                (self.history.replaced(record), self.history.promoted(record), record)
                for record in project.ledger.promotions
                if record.line == line
            ]
            for before, after, record in steps[-BROWSED:]:
                if before and after:
                    found.append(self._once(line, before, after, record))
        return found

    def _origins(self, line: str) -> list[Version]:
        return [v for v in self.history.origins(line) if v.name not in self._ablated]

    def _shipped(self, line: str) -> list[Version]:
        return [*self._origins(line), *self.history.champions(line)]

    def _judged(self, comparison: Comparison) -> Pair:
        """A candidate against its baseline; but a champion against the version that it replaced."""
        history, line = self.history, comparison.line
        baseline, candidate = comparison.baseline, comparison.candidate
        if isinstance(baseline, Champion) and comparison.is_unchanged:
            record = baseline.record
            version = Version(history.name_of(record), candidate, baseline)
            return self._once(line, history.replaced(record), version, record)
        before = history.version_of(baseline) if baseline else None
        after = history.version_of(candidate)
        pair = self._once(line, None if before and before.name == after.name else before, after)
        with suppress(InputError):
            pair.waivers = comparison.waivers
        return pair

    def _once(
        self,
        line: str | None,
        baseline: Version | None,
        candidate: Version,
        promotion: Promotion | None = None,
    ) -> Pair:
        """The one pair of these names."""
        waivers = self.history.waivers_of(promotion) if promotion else []
        pair = Pair(self.measurer, line, baseline, candidate, waivers, promotion)
        pair = self._pairs.setdefault(pair.key, pair)
        pair.promotion = pair.promotion or promotion
        return pair
