"""May it ship, and if not, why not."""

from collections.abc import Iterator
from typing import Any

from piigate.gating.outcomes import GateOutcome
from piigate.gating.runner import reason
from piigate.project.cached import Cached
from piigate.project.champions import Champion
from piigate.project.manifest import Stage
from piigate.report.blocks import Block, Cell, Funnel, Group, TableBlock, Text, Tone
from piigate.report.evidence import Evidence
from piigate.report.verdicts import Status, Verdict
from piigate.report.wording import Wording, count, estimate, keyed, number
from piigate.scoring.counts import UNDEFINED, show

FIRST = 6  # reasons shown without a click
STATUSES: dict[Status, tuple[Tone, str, str]] = {
    "champion": ("good", "{name} may ship", "It is the champion of its line, and still passes."),
    "ready": (
        "good",
        "{name} is ready for promotion",
        "It passes every gate on cached predictions. To finish, run `piigate promote {name}`.",
    ),
    "incomplete": (
        "warn",
        "{name} is not fully checked",
        "It passes the gates that could run here, but some could not.",
    ),
    "awaiting review": (
        "warn",
        "{name} is awaiting review",
        "Only its span changes remain. Read them, then accept them with `{accept}`.",
    ),
    "refused": (
        "bad",
        "{name} may not ship",
        "It fails {failed} of {gates} gates, first at stage {stage}.",
    ),
}
# A gate is named by its marker's argument, except these.
CRITERIA = {
    "negatives targets": "false positives",
    "negatives rate": "false positives per 10,000 characters",
    "regression tp": "spans found",
    "regression fp": "false positives",
    "regression fn": "misses",
    "regression lost": "spans lost since the baseline",
    "leak rate": "leak rate",
}

PROBLEMS = {
    "data": "The sets or the criteria are not in order:",
    "contract": "The live detector broke its contract when `piigate promote` last ran it:",
    "own": "A gate of the project's own fails:",
}
UNJUDGED = "Some gates cannot be judged:"


def section(evidence: Evidence, say: Wording) -> Group:
    blocks: list[Block] = [_card(evidence, verdict, say) for verdict in evidence.verdicts]
    if not blocks:
        advice = "No candidate. Run `piigate predict NAME`, then `piigate report --candidate NAME`."
        blocks.append(Text(say(advice)))
    if evidence.absent:
        absent = "Not checked, as their text is not here (set `PIIGATE_EXTERNAL`): {sets}."
        blocks.append(Text(say(absent, sets=", ".join(evidence.absent))))
    return Group("section", say("Verdict"), blocks)


def stage_name(stage: int, say: Wording) -> str:
    number, _, name = str(Stage(stage)).partition(" ")
    return f"{number} {say(name)}"


def _card(evidence: Evidence, verdict: Verdict, say: Wording) -> Group:
    entrant, faults = verdict.entrant, verdict.faults
    tone, title, lead = STATUSES[verdict.status]
    chosen = {"candidate": entrant.suite.candidate, "baseline": entrant.suite.baseline}
    options = "".join(f" --{option} {name}" for option, name in chosen.items() if name)
    values = {
        "name": entrant.name,
        "failed": count(len(faults)),
        "gates": count(sum(verdict.counts(stage).total() for stage in Stage)),
        "stage": stage_name(faults[0].stage, say) if faults else "",
        "accept": f"pytest gates -m snapshot{options} --snapshot-update",
    }
    floors = keyed(evidence.frames["floors"], "detector", "set", "domain", "scope", "figure")
    stages = [(stage_name(stage, say), _stage(verdict, stage, say)) for stage in Stage]
    blocks = [
        Text(say(lead, **values)),
        *_reasons(evidence, verdict, floors, say),
        Funnel([say("Stage"), say("Result")], stages),
        *(Text(note, is_note=True) for note in _notes(verdict, floors, say)),
    ]
    return Group("card", say(title, **values), blocks, tone)


def _reasons(
    evidence: Evidence, verdict: Verdict, floors: dict[Any, Any], say: Wording
) -> Iterator[Block]:
    faults = [fault for fault in verdict.faults if not fault.awaits_review]
    measured = [fault for fault in faults if fault.scope and fault.compared]
    others = {reason(evidence.project, f): f for f in faults if not (f.scope and f.compared)}
    first = list(others.items())[:FIRST]
    for problem in dict.fromkeys(_problem(fault) for _, fault in first):
        yield Text(say(problem))
        yield from (Text(said, is_note=True) for said, f in first if _problem(f) == problem)
    if len(others) > FIRST:
        yield Text(say("And {number} more; see `pytest gates`.", number=len(others) - FIRST))
    if not measured:
        return
    headers = [say("Criterion"), say("Figure"), say("Required")]
    rows = [_reason(fault, floors, say) for fault in measured]
    # Each gate's first failure is shown before any gate's second.
    firsts = {f.gate: n for n, f in reversed(list(enumerate(measured)))}.values()
    shown = sorted(sorted(range(len(rows)), key=lambda n: n not in firsts)[:FIRST])
    yield TableBlock("", headers, [rows[n] for n in shown])
    if len(rows) > FIRST:
        title = say("All {number} figures that fail", number=len(rows))
        yield Group("fold", title, [TableBlock("", headers, rows)], page_only=True)


def _problem(fault: GateOutcome) -> str:
    return PROBLEMS.get(fault.gate.partition(" ")[0], UNJUDGED)


def _reason(fault: GateOutcome, floors: dict[Any, Any], say: Wording) -> list[Cell]:
    assert fault.compared is not None
    value, operator, bound = fault.compared
    family, _, figure = fault.gate.partition(" ")
    name = say(CRITERIA.get(fault.gate, figure))
    name = say("lower bound of {figure}", figure=name) if fault.lower_bound else name
    digits = next((n for n in range(3, 9) if show(value, n) != show(bound, n)), 3)
    detail = ""
    if row := floors.get((fault.detector, fault.set, fault.domain or "", fault.scope, figure)):
        unsettled = " †" if row.unsettled else ""
        detail = f"{count(row.part)} / {count(row.whole)}, {estimate(row).note or number(None)}"
        detail += unsettled
    sign = {">=": "≥", "<=": "≤", "==": "="}.get(operator, operator)
    return [
        Cell(
            say("{scope}: {figure}", scope=say.scope(fault.scope, fault.domain), figure=name),
            say("{set}, stage {stage}", set=fault.set, stage=fault.stage),
        ),
        Cell(show(value, digits), detail, "bad"),
        Cell(
            f"{sign} {show(bound, digits)}",
            say("from the baseline") if family == "regression" and operator != "==" else "",
        ),
    ]


def _stage(verdict: Verdict, stage: Stage, say: Wording) -> Cell:
    counts, comparison = verdict.counts(stage), verdict.entrant.comparison
    if any(fault.awaits_review for fault in verdict.faults if fault.stage == stage):
        return Cell(say("awaiting review"), tone="warn")
    absent = [r for r in comparison.results if r.gold.absent] if comparison else []
    unchecked = counts["skipped"] or any(r.gold.entry.stage == stage for r in absent)
    note = say("some not checked") if unchecked else ""
    if counts["failed"]:
        values = {"failed": counts["failed"], "gates": counts.total()}
        return Cell(say("{failed} of {gates} failed", **values), note, "bad")
    if stage == Stage.CONTRACT and comparison and isinstance(comparison.candidate, Cached):
        if day := verdict.contract_passed:
            return Cell(say("passed"), say("live, on {day}", day=day), "good")
        return Cell(say("runs in promote"), tone="muted")
    if counts["passed"]:
        return Cell(say("{gates} passed", gates=counts["passed"]), note, "warn" if note else "good")
    return Cell(say("not checked"), tone="warn") if unchecked else Cell(UNDEFINED, tone="muted")


def _notes(verdict: Verdict, floors: dict[Any, Any], say: Wording) -> Iterator[str]:
    entrant = verdict.entrant
    if comparison := entrant.comparison:
        if comparison.baseline is None:
            yield say(
                "Line {line} has no baseline, so no regression gate applies.", line=comparison.line
            )
        elif isinstance(comparison.baseline, Champion) and comparison.baseline.name == entrant.name:
            yield say("Judged against its own predictions, as frozen when it was promoted.")
        else:
            yield say("Judged against {baseline}.", baseline=comparison.baseline.name)
    if bypassed := entrant.bypassed:
        yield say("Not judged against {baseline}, as `piigate promote` would.", baseline=bypassed)
    own = [row for row in floors.values() if row.detector == entrant.name]
    if unsettled := [row for row in own if row.unsettled]:
        yield say(
            "† {unsettled} of {floors} floors lie inside their figure's 95% interval: there are "
            "too few spans to support those verdicts, {passed} of which are passes.",
            unsettled=len(unsettled),
            floors=len(own),
            passed=sum(row.passed for row in unsettled),
        )
