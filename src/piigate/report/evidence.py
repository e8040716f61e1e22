"""Everything that a report shows, gathered from the caches. No detector is run."""

import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property, partial

import pandas as pd

from piigate import analysis
from piigate.analysis.figures import stack
from piigate.errors import InputError
from piigate.gating import scored
from piigate.gating.comparison import Comparison, SetComparison
from piigate.project import GoldSet, Project
from piigate.project.champions import Champion
from piigate.project.manifest import SCORED, Stage
from piigate.project.predictors import Predictor, load
from piigate.report import inputs, verdicts
from piigate.report.verdicts import Entrant, Verdict
from piigate.scoring import Scores

NEGATIVE = (Stage.TARGETS, Stage.NEGATIVES)


class Evidence:
    def __init__(
        self, project: Project, candidates: Sequence[str] = (), baseline: str | None = None
    ) -> None:
        self.project = project
        self.options = {"candidates": list(candidates), "baseline": baseline}
        self.speed = inputs.read_speed(project)
        self.published = inputs.read_published(project)
        self.entrants = verdicts.entrants(project, candidates, baseline, list(self.predictors))

    @cached_property
    def detectors(self) -> list[str]:
        files = (f for f in self.project.detectors.glob("[!_.]*") if f.suffix in (".py", ".jsonl"))
        return sorted({file.stem for file in files}, key=_natural)

    @cached_property
    def predictors(self) -> dict[str, Predictor]:
        """The detectors that have predictions. Hashing the others' weights could take long."""
        project, found = self.project, {}
        for name in self.detectors:
            places = (project.predictions / name, project.detectors / f"{name}.jsonl")
            if any(place.exists() for place in places):
                with suppress(InputError):
                    found[name] = load(project, name)
        return found

    def sets(self, *stages: Stage) -> list[GoldSet]:
        return [gold for gold in self.project.judging() if gold.entry.stage in stages]

    @property
    def absent(self) -> list[str]:
        return [name for name, gold in self.project.sets.items() if gold.absent]

    def scores(self, gold: GoldSet, detector: str) -> Scores | None:
        """None if it is not measured: the set is absent, or the predictions missing or stale."""
        if (key := (gold.name, detector)) not in self._scores:
            self._scores[key] = None
            if source := self.predictors.get(detector):
                with suppress(InputError):
                    result = SetComparison(Comparison(self.project, None, source, None), gold)
                    self._scores[key] = result.scores(source)
        return self._scores[key]

    @cached_property
    def _scores(self) -> dict[tuple[str, str], Scores | None]:
        """By set and detector, starting with what the trials score anyway."""
        return {
            (result.gold.name, source.name): scores
            for entrant in self.entrants
            for result, rival, own in self.pairs(entrant)
            for source, scores in ((entrant.rival, rival), (result.comparison.candidate, own))
            if source
            and not isinstance(source, Champion)
            and len(result.rows) == result.gold.entry.documents
        }

    def measured(self, gold: GoldSet) -> dict[str, Scores]:
        return {name: scores for name in self.predictors if (scores := self.scores(gold, name))}

    def pairs(self, entrant: Entrant) -> Iterator[tuple[SetComparison, Scores | None, Scores]]:
        """On each set, its rival's scores if there are any, and its own."""
        for result in entrant.comparison.at_hand() if entrant.comparison else ():
            with suppress(InputError):
                own, rival = result.scores(result.comparison.candidate), None
                with suppress(InputError):
                    rival = result.scores(entrant.rival) if entrant.rival else None
                yield result, rival, own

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
        frames["paired"] = stack("detector", ((e.name, self._paired(e)) for e in self.entrants))
        return frames

    def _over(self, analyse: Callable[[Scores], pd.DataFrame], sets: list[GoldSet]) -> pd.DataFrame:
        def on(gold: GoldSet) -> pd.DataFrame:
            return stack("detector", ((n, analyse(s)) for n, s in self.measured(gold).items()))

        return stack("set", ((gold.name, on(gold)) for gold in sets))

    def _paired(self, entrant: Entrant) -> pd.DataFrame:
        workflow = self.project.criteria.workflow
        frames = (
            (result.gold.name, analysis.paired(rival, own, workflow=workflow))
            for result, rival, own in self.pairs(entrant)
            if rival and result.gold.entry.stage in SCORED
        )
        return stack("set", frames)

    def _floors(self, verdict: Verdict) -> pd.DataFrame:
        """Each floor gate with its interval. It is `unsettled` if that holds the floor."""
        status = {(outcome.gate, outcome.case): outcome.status for outcome in verdict.outcomes}
        frames = {}
        for result, _, scores in self.pairs(verdict.entrant):
            if result.gold.entry.stage not in SCORED:
                continue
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


def _natural(name: str) -> list[str]:
    """b2 comes before b10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]
