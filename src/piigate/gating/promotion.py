"""Promotion: run the whole funnel, then record a new champion or a refusal."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

from piigate.gating.comparison import Comparison
from piigate.gating.listing import changes_on
from piigate.gating.runner import not_run, reason, run_fault, run_gates
from piigate.gating.suite import Suite
from piigate.hashing import hash_file, hash_value
from piigate.progress import silent
from piigate.project import Project, champions, predictors, terms
from piigate.project.cached import Cached
from piigate.project.criteria import NO_BASELINE
from piigate.project.events import Promotion, Refusal, new_id
from piigate.project.manifest import COMPARED
from piigate.scoring.changes import count_kinds

FUNNEL = ("--live", "--require-external")

T = TypeVar("T")


@dataclass(frozen=True)
class Decision:
    record: Promotion | Refusal  # as written to the ledger
    summary: str

    @property
    def promoted(self) -> bool:
        return isinstance(self.record, Promotion)


class Verdict(NamedTuple):
    refusal: Refusal | None
    summary: str


def promote(root: Path, name: str) -> Decision:
    """Make `name` its line's champion if, and only if, every gate passes."""
    return Decision(*_funnel(root, name, _install))


def judge(root: Path, name: str) -> Verdict:
    """Run the funnel and record a refusal, but leave the champion as it is."""
    return Verdict(*_funnel(root, name, lambda *_: None))


def _funnel(
    root: Path, name: str, on_pass: Callable[[Comparison, dict[str, Any], int], T]
) -> tuple[T | Refusal, str]:
    project = Project(root)
    with project.lock():
        project.check_references()
        line = project.criteria.line_of(name)
        judged_on = _state(project, name)
        outcomes, summary = run_gates(project.root, name, "--funnel", *FUNNEL)

        project = Project(root)  # the funnel has written predictions
        suite = Suite(project=project, candidate=name, live=True, require_external=True)
        faults = [outcome for outcome in outcomes if outcome.status != "passed"]
        if not faults or all(fault.awaits_review for fault in faults):
            faults = not_run(suite, outcomes) or faults
        if _state(project, name) != judged_on:
            faults = [run_fault("the detector or the terms changed during the run"), *faults]

        champion = project.ledger.champions.get(line)
        baseline = champion.detector if champion else project.criteria.lines[line].baseline
        attempt: dict[str, Any] = {
            "line": line,
            "detector": name,
            "fingerprint": judged_on[0],
            "baseline": None if baseline == NO_BASELINE else baseline,
            "criteria": hash_value(msgspec.to_builtins(project.criteria))[:16],
            "labels": hash_value(project.scheme.named)[:16],
            "sets": {o.set: project.sets[o.set].entry.sha256[:16] for o in outcomes if o.set},
        }
        if faults:
            refusal = Refusal(
                **attempt,
                stage=faults[0].stage,
                reasons=list(dict.fromkeys(reason(project, fault) for fault in faults)),
                awaiting_review=all(fault.awaits_review for fault in faults),
            )
            project.ledger.append(refusal)
            return refusal, summary
        return on_pass(suite.trials[0], attempt, len(outcomes)), summary


def _state(project: Project, name: str) -> tuple[str, dict[str, Any]]:
    return predictors.load(project, name).fingerprint, terms.current_terms(project)


def _install(comparison: Comparison, attempt: dict[str, Any], gates: int) -> Promotion:
    project, candidate = comparison.project, comparison.candidate
    for result in comparison.results:
        # A set on which no gate applied to it binds its successors.
        if result.gold.name not in attempt["sets"] and isinstance(candidate, Cached):
            candidate.confirm(result.gold, silent, comparison.criteria.contract.tolerance)
    files = champions.frozen_files(candidate, [result.gold for result in comparison.results])
    compared = comparison.at_hand(COMPARED) if comparison.baseline else ()
    record = Promotion(
        **attempt,
        emits=candidate.labels,
        gates=gates,
        live=isinstance(candidate, Cached),
        frozen=champions.frozen_hashes(files),
        span_changes=count_kinds([change for result in compared for change in changes_on(result)]),
        id=new_id(),
        follows=project.ledger.succession(attempt["line"]).tips,
        waivers=tuple(waiver.id for waiver in comparison.waivers),
        file=hash_file(candidate.detector.path)[:16] if isinstance(candidate, Cached) else None,
    )
    champions.Champion(project, record).install(files, record)
    return record
