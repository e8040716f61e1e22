"""Everything that a report shows, gathered from the caches."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property, partial

import pandas as pd

from piigate import analysis
from piigate.analysis.figures import stack
from piigate.errors import InputError
from piigate.gating import scored
from piigate.gating.comparison import SetComparison
from piigate.gating.runner import reason, run_fault
from piigate.project import GoldSet, Project
from piigate.project.manifest import SCORED, Stage
from piigate.project.predictors import Predictor, load, names
from piigate.report import inputs, verdicts
from piigate.report.history import History, natural_order
from piigate.report.lineup import Lineup
from piigate.report.measuring import Measurer, Version
from piigate.report.pairs import Pair
from piigate.report.verdicts import Entrant, Verdict
from piigate.scoring import Scores

NEGATIVE = (Stage.TARGETS, Stage.NEGATIVES)
LINE_FIGURES = ("exposed documents", "leak rate", "recall", "precision")


class Evidence:
    def __init__(
        self, project: Project, candidates: Sequence[str] = (), baseline: str | None = None
    ) -> None:
        self.project = project
        self.options = {"candidates": list(candidates), "baseline": baseline}
        self.speed = inputs.read_speed(project)
        self.published = inputs.read_published(project)
        self.descriptions = inputs.read_descriptions(project)
        self.measurer = Measurer(project)
        self.history = History(project, self.predictors)
        self.entrants = verdicts.entrants(project, candidates, baseline, list(self.predictors))

    @cached_property
    def lineup(self) -> Lineup:
        return Lineup(self.history, self.measurer, self.entrants, self.descriptions)

    @cached_property
    def detectors(self) -> list[str]:
        return sorted(names(self.project), key=natural_order)

    @cached_property
    def predictors(self) -> dict[str, Predictor]:
        """The detectors that have predictions. Hashing the others' weights could take long."""
        project, found = self.project, {}
        for name in self.detectors:
            places = (project.predictions / name, project.detectors / f"{name}.jsonl")
            if any(place.exists() for place in places):
                with self.measurer.noting_damage(None, name):
                    found[name] = load(project, name)
        return found

    def sets(self, *stages: Stage) -> list[GoldSet]:
        return [gold for gold in self.project.judging() if gold.entry.stage in stages]

    @property
    def main_sets(self) -> list[GoldSet]:
        """Those of the headlines and charts."""
        return self.sets(Stage.REGRESSION) or self.sets(*SCORED)

    @property
    def absent(self) -> list[str]:
        return [name for name, gold in self.project.sets.items() if gold.absent]

    @property
    def damage(self) -> list[str]:
        """A message for each file that is there but cannot be used."""
        _ = self.frames  # reads them all
        messages = self.measurer.damage.values()
        return sorted({reason(self.project, run_fault(message)) for message in messages})

    def scores(self, gold: GoldSet, detector: str) -> Scores | None:
        """As the gates of its line score it. None if it is not measured, or cannot be."""
        if predictor := self.predictors.get(detector):
            return self.measurer.scores(gold, predictor, self.lineup.line_of(detector))
        return None

    def measured(self, gold: GoldSet) -> dict[str, Scores]:
        return {name: scores for name in self.predictors if (scores := self.scores(gold, name))}

    def _judged(self, entrant: Entrant) -> Iterator[tuple[SetComparison, Scores]]:
        """Its scores on the documents of each set that bind it."""
        for result in entrant.comparison.at_hand(SCORED) if entrant.comparison else ():
            with suppress(InputError):
                yield result, result.scores(result.comparison.candidate)

    @property
    def verdicts(self) -> list[Verdict]:
        return self._gathered[0]

    @property
    def frames(self) -> dict[str, pd.DataFrame]:
        """The analyses by name. Their first columns are the set and the detector."""
        return self._gathered[1]

    @cached_property
    def _gathered(self) -> tuple[list[Verdict], dict[str, pd.DataFrame]]:
        """The gates run in other processes while this one analyses."""
        suites = {entrant.suite.candidate: entrant.suite for entrant in self.entrants}
        with ThreadPoolExecutor(2) as pool:
            runs = {name: pool.submit(verdicts.run, suite) for name, suite in suites.items()}
            frames = self._analyses()
        judged = [verdicts.verdict(e, runs[e.suite.candidate].result()) for e in self.entrants]
        frames["floors"] = stack("detector", ((v.entrant.name, self._floors(v)) for v in judged))
        return judged, frames

    def _analyses(self) -> dict[str, pd.DataFrame]:
        for entrant in self.entrants:
            for result, scores in self._judged(entrant):
                self.measurer.adopt(result, scores)
        workflow, positive = self.project.criteria.workflow, self.sets(*SCORED)
        plan: dict[str, tuple[Callable[[Scores], pd.DataFrame], list[GoldSet]]] = {
            "overall": (partial(analysis.overall, workflow=workflow), positive),
            "by_label": (analysis.by_label, positive),
            "by_domain": (analysis.by_domain, positive),
            "model_card": (analysis.model_card, positive),
            "misses_per_document": (analysis.misses_per_document, positive),
            "exposed": (analysis.exposed, positive),
            "iou_sweep": (analysis.iou_sweep, positive),
            "quasi_coverage": (analysis.quasi_coverage, positive),
            "over_redaction": (analysis.over_redaction, positive),
            "confusion": (analysis.confusion, positive),
            "workflow_sweep": (partial(analysis.workflow_sweep, workflow=workflow), positive),
            "break_even": (partial(analysis.break_even, workflow=workflow), positive),
            "negatives": (analysis.negatives, self.sets(*NEGATIVE)),
            "clue_ablation": (analysis.clue_ablation, self.project.analysis),
            "seed_spread": (analysis.seed_spread, self.project.analysis),
        }
        frames = {name: self._over(*steps) for name, steps in plan.items()}
        lineup = self.lineup
        frames["paired"] = self._paired((e.name, pair) for e, pair in lineup.entrants.items())
        frames["ablations"] = self._paired(lineup.ablations.items())
        frames["lines"] = stack("line", ((x, self._steps(x, v)) for x, v in lineup.steps.items()))
        frames["span_changes"] = stack("pair", ((p.key, p.counts) for p in lineup.pairs))
        return frames

    def _over(self, analyse: Callable[[Scores], pd.DataFrame], sets: list[GoldSet]) -> pd.DataFrame:
        def on(gold: GoldSet) -> pd.DataFrame:
            return stack("detector", ((n, analyse(s)) for n, s in self.measured(gold).items()))

        return stack("set", ((gold.name, on(gold)) for gold in sets))

    def _paired(self, pairs: Iterable[tuple[str, Pair]]) -> pd.DataFrame:
        workflow = self.project.criteria.workflow

        def of(pair: Pair) -> pd.DataFrame:
            frames = {}
            for one in pair.sets:
                if one.compared and one.gold.entry.stage in SCORED:
                    before, after = one.compared
                    frames[one.gold.name] = analysis.paired(before, after, workflow=workflow)
            return stack("set", frames.items())

        return stack("detector", ((name, of(pair)) for name, pair in pairs))

    def _steps(self, line: str, versions: list[Version]) -> pd.DataFrame:
        wanted = [(figure, "direct") for figure in LINE_FIGURES]

        def on(gold: GoldSet) -> pd.DataFrame:
            frames = {
                version.name: analysis.measure(scores, wanted)
                for version in versions
                for scores in self.measurer.common(gold, [version], line)
            }
            return stack("detector", frames.items())

        sets = self.main_sets if len(versions) > 1 else []
        return stack(
            "set", ((gold.name, on(gold)) for gold in sets if gold in self.project.judging(line))
        )

    def _floors(self, verdict: Verdict) -> pd.DataFrame:
        """Each floor gate with its interval. It is `unsettled` if that holds the floor."""
        status = {(outcome.gate, outcome.case): outcome.status for outcome in verdict.outcomes}
        frames = {}
        for result, scores in self._judged(verdict.entrant):
            cases = [("recall", case) for case in scored.recall(result)]
            cases += [("precision", case) for case in scored.precision(result)]
            parts = {}
            for domain in dict.fromkeys(case.domain for _, case in cases):
                own = [(figure, case) for figure, case in cases if case.domain == domain]
                part = scores.domains[domain] if domain else scores
                parts[domain or ""] = analysis.measure(part, [(f, c.scope) for f, c in own]).assign(
                    floor=[case.bound for _, case in own],
                    passed=[status.get((f"floor {f}", c.id)) == "passed" for f, c in own],
                    unsettled=lambda rows: (rows.low < rows.floor) & (rows.floor <= rows.high),
                )
            frames[result.gold.name] = stack("domain", parts.items())
        return stack("set", frames.items())
