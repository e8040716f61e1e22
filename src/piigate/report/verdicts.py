"""Who is on trial, and what the gate files say of them. Nothing here judges a figure."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from piigate.errors import InputError
from piigate.gating.comparison import Comparison
from piigate.gating.outcomes import GateOutcome
from piigate.gating.runner import not_run, run_gates
from piigate.gating.suite import Suite
from piigate.project import Project, champions
from piigate.project.criteria import NO_BASELINE
from piigate.project.events import Amendment, Attempt, Promotion, Refusal, Waiver
from piigate.project.manifest import Stage

Status = Literal["champion", "ready", "incomplete", "awaiting review", "refused"]


@dataclass(frozen=True, eq=False)
class Entrant:
    name: str
    suite: Suite  # without a candidate, if this is a champion as it now stands

    @property
    def comparison(self) -> Comparison | None:
        """None if it cannot be judged."""
        try:
            return next((t for t in self.suite.trials if t.candidate.name == self.name), None)
        except InputError:
            return None

    @cached_property
    def attempt(self) -> Promotion | Refusal | None:
        """The last run of `promote` on the detector as it now stands."""
        for event in reversed(self.suite.project.ledger.events):
            if isinstance(event, Attempt) and event.detector == self.name:
                try:
                    if (
                        self.comparison
                        and self.comparison.candidate.fingerprint == event.fingerprint
                    ):
                        return event
                except InputError:
                    break
        return None

    @property
    def bypassed(self) -> str | None:
        """The line's own baseline, if the report was asked to compare with another."""
        project, line = self.suite.project, self.comparison and self.comparison.line
        if not (self.suite.baseline and line):
            return None
        champion = project.ledger.champions.get(line)
        own = champion.detector if champion else project.criteria.lines[line].baseline
        names = [own, project.ledger.version_name(champion)] if champion else [own]
        return None if own == NO_BASELINE or self.suite.baseline in names else own

    @property
    def is_champion(self) -> bool:
        if self.comparison and self.comparison.standing:
            return True
        records = self.suite.project.ledger.champions.values()
        same = self.attempt and (self.name, self.attempt.fingerprint)
        return any((record.detector, record.fingerprint) == same for record in records)


@dataclass(frozen=True, eq=False)
class Verdict:
    entrant: Entrant
    outcomes: list[GateOutcome]

    @cached_property
    def faults(self) -> list[GateOutcome]:
        """In the funnel's order. The contract needs a live run, so the ledger speaks for it."""
        failed = [outcome for outcome in self.outcomes if outcome.status == "failed"]
        attempt = self.entrant.attempt
        if isinstance(attempt, Refusal) and attempt.stage == Stage.CONTRACT:
            failed += [
                GateOutcome(
                    gate="contract", case="", stage=attempt.stage, status="failed", message=m
                )
                for m in attempt.reasons
            ]
        return sorted(failed, key=lambda outcome: outcome.stage)

    @property
    def status(self) -> Status:
        if not all(fault.awaits_review for fault in self.faults):
            return "refused"
        if self.faults:
            return "awaiting review"
        if self.entrant.bypassed or any(outcome.status == "skipped" for outcome in self.outcomes):
            return "incomplete"
        return "champion" if self.entrant.is_champion else "ready"

    def counts(self, stage: Stage) -> Counter[str]:
        others = (outcome for outcome in self.outcomes if outcome.status != "failed")
        return Counter(o.status for o in (*self.faults, *others) if o.stage == stage)

    @property
    def contract_passed(self) -> str | None:
        """The day on which `promote` took this version through the contract."""
        attempt = self.entrant.attempt
        passed = attempt and (isinstance(attempt, Promotion) or attempt.stage > Stage.CONTRACT)
        return attempt.time[:10] if attempt and passed else None


def entrants(
    project: Project, candidates: Sequence[str], baseline: str | None, predicted: Sequence[str]
) -> list[Entrant]:
    """Those named; else each line's champion, and the candidate last refused since.

    Until the ledger has any attempt, every detector with predictions is a candidate. A starting
    baseline is one only if it is named.
    """
    for name in filter(None, (*candidates, baseline)):
        champions.named_baseline(project, name)  # refuses an unknown name
    promoted = Suite(project=project, baseline=baseline)
    standing: list[str] = []
    if not candidates:
        attempts = [event for event in project.ledger.events if isinstance(event, Attempt)]
        names = [champion.name for champion in champions.current(project).values()]
        changed = [name for name in names if _has_changed(Entrant(name, promoted))]
        standing = [name for name in names if name not in changed]
        candidates = [n for n in (_waiting(project) if attempts else predicted) if n in predicted]
        starting = [line.baseline for line in project.criteria.lines.values()]
        candidates = [name for name in candidates if name not in (*standing, *starting, baseline)]
        candidates += changed
    return [
        *(
            Entrant(name, Suite(project=project, candidate=name, baseline=baseline))
            for name in dict.fromkeys(candidates)
        ),
        *(Entrant(name, promoted) for name in standing),
    ]


def _waiting(project: Project) -> list[str]:
    """On each line, the detector last refused or waived, unless the line has since moved on."""
    last = {e.line: e for e in project.ledger.events if not isinstance(e, Amendment)}
    return [event.detector for event in last.values() if isinstance(event, Refusal | Waiver)]


def _has_changed(champion: Entrant) -> bool:
    """Then `promote` would judge it on the sets added since, too."""
    return bool(champion.comparison and not champion.comparison.standing)


def run(suite: Suite) -> list[GateOutcome]:
    """Every gate that needs no live detector."""
    baseline = ["--baseline", suite.baseline] if suite.baseline else []
    options = ["--tb=no", "-m", "not contract", *baseline]
    return run_gates(suite.project.root, suite.candidate, "--outcomes", *options)[0]


def verdict(entrant: Entrant, outcomes: list[GateOutcome]) -> Verdict:
    """`outcomes` may hold those of other champions."""
    own = [outcome for outcome in outcomes if outcome.detector in (None, entrant.name)]
    if all(outcome.status != "failed" or outcome.awaits_review for outcome in own):
        own += not_run(entrant.suite, outcomes, spared=["contract"])
    return Verdict(entrant, own)
