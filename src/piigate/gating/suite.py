"""One run of the gates: who is on trial, and the cases of every gate."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from piigate.errors import InputError
from piigate.gating import scored, standing
from piigate.gating.case import Case, Unjudgeable
from piigate.gating.comparison import Comparison
from piigate.gating.contract import Contract
from piigate.gating.data import DataCases
from piigate.gating.listing import pair_name
from piigate.gating.snapshot import Review
from piigate.progress import Progress
from piigate.project import GoldSet, Project, champions, predictors
from piigate.project.cached import Cached
from piigate.project.champions import Champion
from piigate.project.manifest import SCORED, Stage
from piigate.project.predictors import Predictor

Gate = tuple[str, str]  # a family's marker and its argument, as in floor("recall")

FAMILIES = {
    "data": "sets match their records, and partitions are apart",
    "floor": "recall and precision reach their floors",
    "regression": "nothing is worse than the baseline",
    "leak": "few documents leak, and little else is masked",
    "workflow": "reviewing predictions saves work, and leaves few misses",
    "negatives": "text without identifiers is left alone",
    "contract": "the live detector behaves, and agrees with its cache",
    "snapshot": "the span changes have been reviewed",
}
DATA_GATES = ("manifest", "terms", "labels", "baselines", "texts", "generated")
NO_CHAMPION = (
    "no detector was judged, as no line has a champion. Run: piigate promote NAME, or add "
    "--candidate NAME"
)
CONTRACT_GATES = {
    "offsets": ["offsets"],
    "batches": ["batches"],
    "unusual text": ["empty", "long", "unicode"],
    "cache": ["cache"],
}


@dataclass(kw_only=True, repr=False)
class Suite:
    project: Project
    candidate: str | None = None
    baseline: str | None = None
    live: bool = False
    require_external: bool = False
    show_text: bool = False
    predict: Progress | None = None
    shared: Path | None = None  # a folder that xdist workers share

    @cached_property
    def gates(self) -> dict[Gate, Callable[[], Iterable[Case]]]:
        """Every gate that a promotion must pass."""
        data = DataCases(self.project, self._requires)
        return {
            **{("data", name): getattr(data, name) for name in DATA_GATES},
            **{gate: partial(self._scored, gate) for gate in scored.GATES},
            **{("contract", k): partial(self._contract, v) for k, v in CONTRACT_GATES.items()},
            ("snapshot", "changes"): self._reviews,
        }

    def cases(self, gate: Gate) -> list[Case]:
        try:
            self.project.check_references()
            problems = [] if gate[0] == "data" else self._entrants[1]
            return [*problems, *self.gates[gate]()]
        except InputError as error:
            return [Unjudgeable(id="project", stage=Stage.DATA, problem=str(error))]

    @property
    def trials(self) -> list[Comparison]:
        """The named candidate, or else each line's champion as it now stands."""
        return self._entrants[0]

    @cached_property
    def _entrants(self) -> tuple[list[Comparison], list[Unjudgeable]]:
        """The trials, and the detectors for which there can be none."""
        promoted = [(c.name, c) for c in champions.current(self.project).values()]
        entrants = [(self.candidate, None)] if self.candidate else promoted
        if self.baseline and not entrants:
            raise InputError("there is no champion to compare with --baseline; add --candidate")
        if self.live and not entrants:
            return [], [Unjudgeable(id="champions", stage=Stage.DATA, problem=NO_CHAMPION)]
        trials, problems = [], []
        for name, champion in entrants:
            try:
                trials.append(self.compare(name, champion))
            except InputError as error:
                problems.append(Unjudgeable(id=name, stage=Stage.DATA, problem=str(error)))
        return trials, problems

    def runs_live(self, comparison: Comparison) -> bool:
        predictor = comparison.candidate
        return isinstance(predictor, Cached) and (self.live or not predictor.detector.heavy)

    def compare(self, name: str, champion: Champion | None = None) -> Comparison:
        """A detector against its baseline. With `champion`, it may be that one still."""
        project = self.project
        candidate = predictors.load(project, name)
        line = champion.record.line if champion else project.criteria.line_of(name)
        project.ledger.check_unforked(line)
        if self.baseline:
            baseline: Predictor | None = champions.named_baseline(project, self.baseline)
        else:
            baseline = champion or champions.line_baseline(project, line)
        standing.check_labels(project, line, baseline)
        if isinstance(baseline, Champion) and not self.baseline:
            standing.check_merged_documents(baseline)
        if champion:
            standing.check_absent_sets(champion, candidate)
        comparison = Comparison(
            project,
            line,
            candidate,
            baseline,
            predict=self.predict,
            refresh=self.predict is not None,
            live=self.live,
            show_text=self.show_text,
        )
        if champion and standing.is_still(champion, candidate, may_run=self.runs_live(comparison)):
            comparison.standing = champion
        elif champion:
            standing.check_not_withdrawn(champion, candidate)
            comparison.is_edited_champion = not self.baseline
        if _is_bound(comparison):
            return comparison
        if self.live or not (champion and standing.is_vouched_for(champion, candidate)):
            absent = [r.gold.whereabouts for r in comparison.results if r.gold.absent]
            other = f"run piigate promote {name}" if champion else "run piigate add"
            raise InputError(f"no set can judge {name}: {[*absent, other][0]}")
        return comparison

    def _requires(self, gold: GoldSet) -> bool:
        return self.require_external or (self.live and not gold.entry.optional_in_ci)

    def _scored(self, gate: Gate) -> Iterator[Case]:
        stages, cases_on = scored.GATES[gate]
        for comparison in self.trials:
            for result in comparison.at_hand(stages):
                gold = result.gold
                try:
                    yield from list(cases_on(result)) if result.rows else ()
                except InputError as error:
                    yield Unjudgeable(
                        id=f"{comparison.candidate.name}-{gold.name}",
                        stage=gold.entry.stage or Stage.DATA,
                        comparison=comparison,
                        set=gold.name,
                        problem=str(error),
                    )

    @cached_property
    def contracts(self) -> list[Contract]:
        return [
            Contract(comparison, comparison.candidate, self.shared)
            for comparison in self.trials
            if isinstance(comparison.candidate, Cached) and self.runs_live(comparison)
        ]

    def _contract(self, probes: list[str]) -> Iterator[Case]:
        return (case for contract in self.contracts for case in contract.cases(*probes))

    def _reviews(self) -> Iterator[Case]:
        return (self.review(comparison) for comparison in self.trials if comparison.baseline)

    def review(self, comparison: Comparison) -> Review:
        given = {"candidate": self.candidate, "baseline": self.baseline}
        options = "".join(f" --{option} {name}" for option, name in given.items() if name)
        name = pair_name(comparison)
        return Review(id=name, stage=Stage.SNAPSHOT, comparison=comparison, options=options)


def _is_bound(comparison: Comparison) -> bool:
    """Whether any gold here judges the candidate. An unusable set does, by failing its gates."""
    try:
        return any(result.rows for result in comparison.at_hand(SCORED))
    except InputError:
        return True
