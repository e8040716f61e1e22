"""May it ship, and if not, why not."""

from collections.abc import Iterator
from typing import Any

from piigate.gating.outcomes import GateOutcome
from piigate.gating.runner import reason
from piigate.project.cached import Cached
from piigate.project.manifest import Stage
from piigate.report import failures
from piigate.report.blocks import Block, Cell, Funnel, Group, TableBlock, Text, Tone
from piigate.report.evidence import Evidence
from piigate.report.findings import MISSED, READABLE, WAIVED, WORSE
from piigate.report.pairs import Pair
from piigate.report.sections.changes import waived_spans
from piigate.report.sections.comparison import ABOUT_EXPOSURE, EXPOSURE
from piigate.report.verdicts import Entrant, Status, Verdict
from piigate.report.wording import Wording, count, estimate, keyed, number
from piigate.scoring.counts import UNDEFINED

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
    if damage := evidence.damage:
        messages = [Text(say.message(message)) for message in damage[:FIRST]]
        if len(damage) > FIRST:
            messages.append(Text(say("And {number} more.", number=len(damage) - FIRST)))
        blocks.append(Group("card", say("Some files cannot be read"), messages, "bad"))
    if evidence.absent:
        absent = "Not checked, as their text is not here (set `PIIGATE_EXTERNAL`): {sets}."
        blocks.append(Text(say(absent, sets=say.listed(evidence.absent))))
    return Group("section", say("Verdict"), blocks, anchor="verdict")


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
        *_problems(evidence, verdict, say),
        *_failed_figures(evidence, verdict, floors, say),
        *_waivers(evidence.lineup.entrants.get(entrant), say),
        *_exposure(evidence, entrant, say),
        Funnel([say("Stage"), say("Result")], stages),
        *(Text(note, is_note=True) for note in _notes(evidence, verdict, floors, say)),
    ]
    return Group("card", say(title, **values), blocks, tone)


def _problems(evidence: Evidence, verdict: Verdict, say: Wording) -> Iterator[Text]:
    """The failures that are no figure, in the gates' own words."""
    faults = (f for f in verdict.faults if not f.awaits_review and not failures.is_figure(f))
    reasons = {reason(evidence.project, fault): fault for fault in faults}
    first = list(reasons.items())[:FIRST]
    for problem in dict.fromkeys(_problem(fault) for _, fault in first):
        yield Text(say(problem))
        yield from (Text(say.message(m), is_note=True) for m, f in first if _problem(f) == problem)
    if len(reasons) > FIRST:
        yield Text(say("And {number} more; see `pytest gates`.", number=len(reasons) - FIRST))


def _failed_figures(
    evidence: Evidence, verdict: Verdict, floors: dict[Any, Any], say: Wording
) -> Iterator[Block]:
    pair = evidence.lineup.entrants.get(verdict.entrant)
    faults = failures.worst_first(verdict.faults, evidence.project.scheme)
    rows = [_failed_figure(fault, pair, floors, say) for fault in faults]
    headers = [say("Criterion, the worst first"), say("Figure"), say("Required"), say("Spans")]
    if rows:
        yield TableBlock("", headers, rows[:FIRST])
    if len(rows) > FIRST:
        title = say("{number} more figures that fail", number=len(rows) - FIRST)
        yield Group("fold", title, [TableBlock("", headers, rows[FIRST:])])


def _failed_figure(
    fault: GateOutcome, pair: Pair | None, floors: dict[Any, Any], say: Wording
) -> list[Cell]:
    family, _, figure = fault.gate.partition(" ")
    value, bound = failures.figure_and_bound(fault)
    detail = ""
    if row := floors.get((fault.detector, fault.set, fault.domain or "", fault.scope, figure)):
        unsettled = " †" if row.unsettled else ""
        detail = f"{count(row.part)} / {count(row.whole)}, {estimate(row).note or number(None)}"
        detail += unsettled
    link = pair.link(gate=failures.key(fault)) if pair and fault.counted else ""
    spans = Cell(count(len(fault.counted)), link=link)
    if pair and (new := sum(is_new for *_, is_new in fault.counted)):
        text = say("{new} new of {number}", new=count(new), number=spans.text)
        spans = Cell(text, link=pair.link(gate=failures.key(fault), kind=WORSE))
    place = say("{set}, stage {stage}", set=fault.set, stage=fault.stage)
    is_relative = family == "regression" and figure != "lost"
    return [
        Cell(failures.criterion(fault, say), place),
        Cell(value, detail, "bad", link),
        Cell(bound, say("from the baseline") if is_relative else ""),
        spans,
    ]


def _exposure(evidence: Evidence, entrant: Entrant, say: Wording) -> Iterator[TableBlock]:
    overall = keyed(evidence.frames["overall"], "detector", "set", "figure")
    pair, rows = evidence.lineup.entrants.get(entrant), []
    for gold in evidence.main_sets:
        cells = [Cell(gold.name)]
        for figure, kind in zip(EXPOSURE, (READABLE, MISSED), strict=True):
            if (row := overall.get((entrant.name, gold.name, figure))) and row.whole:
                text, interval, *_ = estimate(row)
                link = pair.link(set=gold.name, label="direct", kind=kind) if pair else ""
                note = f"{count(row.part)} / {count(row.whole)}, {interval}"
                cells.append(Cell(text, note, link=link if row.part else ""))
        if cells[1:]:
            rows.append(cells)
    if rows:
        headers = [say("Set"), *map(say, EXPOSURE)]
        yield TableBlock(say("What stays readable"), headers, rows, say(ABOUT_EXPOSURE))


def _waivers(pair: Pair | None, say: Wording) -> Iterator[TableBlock]:
    if pair and pair.waivers:
        link = pair.link(kind=WAIVED)
        rows = [
            [Cell(waived_spans(waiver, say), waiver.time[:10], link=link), Cell(waiver.reason)]
            for waiver in pair.waivers
        ]
        yield TableBlock("", [say("Waived"), say("Reason")], rows, left=2)


def _problem(fault: GateOutcome) -> str:
    return PROBLEMS.get(fault.gate.partition(" ")[0], UNJUDGED)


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


def _notes(
    evidence: Evidence, verdict: Verdict, floors: dict[Any, Any], say: Wording
) -> Iterator[str]:
    entrant = verdict.entrant
    if comparison := entrant.comparison:
        if comparison.baseline is None:
            yield say(
                "Line {line} has no baseline, so no regression gate applies.", line=comparison.line
            )
        elif comparison.is_unchanged:
            yield say(
                "Judged against its own predictions, as frozen when it was promoted as {version}.",
                version=comparison.baseline.version,
            )
        else:
            baseline = evidence.history.version_of(comparison.baseline)
            yield say("Judged against {baseline}.", baseline=baseline.name)
        succession = evidence.project.ledger.succession(comparison.line or "")
        if withdrawn := [evidence.history.name_of(record) for record in succession.withdrawn]:
            yield say("The line was rolled back from {names}.", names=say.listed(withdrawn))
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
