"""Promotion: run the whole funnel, then record a new champion or a refusal."""

import hashlib
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from piigate.gating.listing import changes_on
from piigate.gating.outcomes import Outcome
from piigate.gating.suite import Suite
from piigate.gating.trial import Trial
from piigate.hashing import hash_value
from piigate.project import Project, sources, terms
from piigate.project.cache import cache_text
from piigate.project.criteria import NO_BASELINE
from piigate.project.ledger import Promotion, Refusal
from piigate.project.manifest import COMPARED, Stage
from piigate.scoring.changes import count_kinds

# No configuration file and no third-party plugin takes part in the funnel.
PYTEST = [
    *("-c", os.devnull, "-q", "--capture=no"),
    *("-p", "no:cacheprovider", "-p", "syrupy", "-p", "piigate.gating.plugin"),
    *("-o", "truncation_limit_lines=0", "-o", "truncation_limit_chars=0"),
    *("--live", "--require-external"),
]


@dataclass(frozen=True)
class Decision:
    record: Promotion | Refusal  # as written to the ledger
    summary: str

    @property
    def promoted(self) -> bool:
        return isinstance(self.record, Promotion)


def promote(root: Path, name: str) -> Decision:
    """Make `name` its line's champion if, and only if, every gate passes."""
    project = Project(root)
    with project.lock():
        project.check_references()
        line = project.criteria.line_of(name)
        judged_on = _state(project, name)
        outcomes, summary = _run_funnel(project.root, name)

        project = Project(root)  # the funnel has written predictions
        suite = Suite(project=project, candidate=name, live=True, require_external=True)
        faults = [outcome for outcome in outcomes if outcome.status != "passed"]
        if not faults or all(fault.awaits_review for fault in faults):
            faults = _not_run(suite, outcomes) or faults
        if _state(project, name) != judged_on:
            faults = [_fault("the detector or the terms changed during the run"), *faults]

        champion = project.ledger.champions.get(line)
        starting = project.criteria.lines[line].baseline
        attempt: dict[str, Any] = {
            "line": line,
            "detector": name,
            "fingerprint": judged_on[0],
            "baseline": champion.detector
            if champion
            else None
            if starting == NO_BASELINE
            else starting,
            "criteria": hash_value(msgspec.to_builtins(project.criteria))[:16],
            "labels": hash_value(project.scheme.named)[:16],
            "sets": {o.set: project.sets[o.set].entry.sha256[:16] for o in outcomes if o.set},
        }
        if faults:
            refusal = Refusal(
                **attempt,
                stage=faults[0].stage,
                reasons=list(dict.fromkeys(_reason(project, fault) for fault in faults)),
                awaiting_review=all(fault.awaits_review for fault in faults),
            )
            project.ledger.append(refusal)
            return Decision(refusal, summary)
        return Decision(_crown(suite.trials[0], attempt, len(outcomes)), summary)


def _state(project: Project, name: str) -> tuple[str, dict[str, Any]]:
    return sources.source(project, name).fingerprint, terms.current_terms(project)


def _run_funnel(root: Path, name: str) -> tuple[list[Outcome], str]:
    """Run pytest in a process that the caller's environment cannot configure."""
    unwanted = ("PYTEST_", "PYTHONOPTIMIZE")
    environment = {key: value for key, value in os.environ.items() if not key.startswith(unwanted)}
    with tempfile.TemporaryDirectory(prefix="piigate-") as folder:
        path = Path(folder) / "funnel.json"
        options = [f"--rootdir={root}", f"--confcutdir={root}", f"--funnel={path}"]
        run = subprocess.run(
            [sys.executable, "-P", "-m", "pytest", "gates", *PYTEST, *options, "--candidate", name],
            cwd=root,
            env=environment | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
            stdout=subprocess.DEVNULL,
            check=False,
        )
        results = json.loads(path.read_bytes()) if path.exists() else {}
    outcomes = [Outcome(**outcome) for outcome in results.get("outcomes", ())]
    if run.returncode and all(outcome.status == "passed" for outcome in outcomes):
        advice = f"see: pytest gates --candidate {name} --live"
        outcomes.append(_fault(f"pytest ended with status {run.returncode}; {advice}"))
    return outcomes, results.get("summary", "")


def _not_run(suite: Suite, outcomes: list[Outcome]) -> list[Outcome]:
    """The engine, not the gate files, says which gates there are."""
    ran = {(outcome.gate, outcome.case) for outcome in outcomes}
    return [
        _fault(f"the gate {gate[0]}({gate[1]!r}) did not run in full; restore it in gates/")
        for gate in suite.gates
        if any((" ".join(gate), case.id) not in ran for case in suite.cases(gate))
    ]


def _fault(message: str) -> Outcome:
    return Outcome(gate="", case="", stage=int(Stage.DATA), status="failed", message=message)


def _reason(project: Project, fault: Outcome) -> str:
    """For the ledger: no document text, and no path of this machine."""
    if fault.status == "skipped":
        return f"the gate {fault.gate} [{fault.case}] was skipped or expected to fail"
    reason = f"the gate {fault.case} failed" if fault.gate == "own" else fault.headline
    for folder in (*project.external_folders, project.root):
        reason = reason.replace(f"{folder}{os.sep}", "")
    return reason


def _crown(trial: Trial, attempt: dict[str, Any], gates: int) -> Promotion:
    project, candidate = trial.project, trial.candidate
    files = {}
    for result in trial.results:
        candidate.fill(result.gold)  # a set on which no gate applied to it binds its successors
        found = candidate.predictions(result.gold, result.rows)
        predictions = dict(zip(result.gold.keys, found, strict=True))
        files[result.gold.name] = cache_text(candidate.fingerprint, predictions)
    compared = trial.at_hand(COMPARED) if trial.baseline else ()
    record = Promotion(
        **attempt,
        emits=candidate.labels,
        gates=gates,
        live=isinstance(candidate, sources.Cached),
        frozen={name: hashlib.sha256(t.encode()).hexdigest()[:16] for name, t in files.items()},
        span_changes=count_kinds([change for result in compared for change in changes_on(result)]),
    )
    sources.Champion(project, record).install(files)
    return record
