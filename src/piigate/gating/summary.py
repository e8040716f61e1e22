"""The summary of a run: counts, failures, what was not checked, and a verdict for each stage."""

import itertools
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress

from piigate.errors import InputError
from piigate.gating import scored
from piigate.gating.comparison import Comparison, SetComparison
from piigate.gating.listing import tally
from piigate.gating.measures import workflow_ceiling
from piigate.gating.outcomes import GateOutcome
from piigate.gating.snapshot import AWAITING_REVIEW
from piigate.gating.suite import Suite
from piigate.project.manifest import COMPARED, SCORED, Stage
from piigate.project.predictors import Cached
from piigate.scoring import Counts
from piigate.scoring.counts import UNDEFINED, show
from piigate.scoring.tables import table
from piigate.wording import counted

SETS_PER_TABLE = 3
DETAILED, LISTED = 4, 12  # failures shown with their spans, and shown at all


def summarise(suite: Suite, outcomes: list[GateOutcome], *, ended: bool, failures: bool) -> str:
    """`ended` is false if the run was interrupted or selected no gate."""
    blocks: list[str] = []
    notes: list[str] = []
    with suppress(InputError):  # what is wrong with the project has failed a gate already
        notes += _project_notes(suite)
        for comparison in suite.trials:
            judged = {o.set for o in outcomes if o.detector == comparison.candidate.name}
            blocks += _tables(
                comparison, [r for r in comparison.at_hand() if r.gold.name in judged]
            )
            notes += _comparison_notes(suite, comparison)
    if failures:
        blocks.append("\n".join(_failures(outcomes)))
    verdict = _verdict(outcomes) if ended else "No verdict: no gate ran, or the run was cut short."
    blocks += ["\n".join(f"* {note}" for note in notes), _stages(outcomes), verdict]
    return "\n\n".join(filter(None, blocks))


def _tables(comparison: Comparison, results: list[SetComparison]) -> Iterator[str]:
    columns, negatives = {}, []
    for result in results:
        with suppress(InputError):
            if result.gold.entry.stage in SCORED:
                columns[result.gold.name] = _column(result)
            else:
                counts = [
                    result.scores(comparison.candidate).untyped(g).fp for g in ("direct", "all")
                ]
                size = sum(len(document.text) for document in result.documents)
                negatives.append([result.gold.name, *map(show, [size, *counts])])
    if columns:
        change = " (change from the baseline)" if comparison.baseline else ""
        yield f"{comparison.title}: TP/FP/FN{change}"
    names = list(columns)
    for start in range(0, len(names), SETS_PER_TABLE):
        shown = names[start : start + SETS_PER_TABLE]
        rows = [[row, *(columns[name][row] for name in shown)] for row in columns[shown[0]]]
        yield table(["", *shown], [row for row in rows if any(row[1:])], left=1 + len(shown))
    if negatives:
        yield table(
            [f"{comparison.candidate.name} on", "characters", "direct FP", "all FP"], negatives
        )


def _column(result: SetComparison) -> dict[str, str]:
    comparison, criteria = result.comparison, result.comparison.project.criteria
    scheme, scores, before = comparison.project.scheme, result.scores(comparison.candidate), None
    if comparison.baseline and result.gold.entry.stage in COMPARED:
        with suppress(InputError):
            before = result.scores(comparison.baseline)
    column = {
        scope: _cell(scores.untyped(scope), before.untyped(scope) if before else None)
        if set(scheme.select(scope)) & set(result.gold.labels)
        else ""
        for scope in (*scheme.all, "direct")
    }
    direct, saved = scores.untyped("direct"), ""
    if result.gold.entry.stage == Stage.REGRESSION:
        work = scores.work_saved(criteria.workflow.rho, criteria.workflow.seconds)
        saved = f"{show(work)} ({show(workflow_ceiling(scores, criteria))})"
    return column | {
        "direct recall, precision": f"{show(direct.recall)}, {show(direct.precision)}",
        "leak rate": show(scores.leak_rate.value),
        "exposed characters": show(scores.exposed_characters),
        "over-redaction": show(scores.over_redaction().value),
        "work saved (ceiling)": saved,
    }


def _cell(now: Counts, before: Counts | None) -> str:
    cell = f"{now.tp}/{now.fp}/{now.fn}"
    if before is None or before == now:
        return cell
    return f"{cell} ({now.tp - before.tp:+}/{now.fp - before.fp:+}/{now.fn - before.fn:+})"


def _failures(outcomes: list[GateOutcome]) -> Iterator[str]:
    """Each gate's first failure comes before any gate's second. Equal messages are merged."""
    failed = [outcome for outcome in outcomes if outcome.status == "failed"]
    turns: dict[str, Iterator[int]] = defaultdict(itertools.count)
    failed.sort(key=lambda outcome: next(turns[outcome.gate]))
    messages = Counter(f"{o.case}: {o.message}" if o.gate == "own" else o.message for o in failed)
    for number, (message, count) in enumerate(list(messages.items())[:LISTED]):
        headline, _, details = message.partition("\n")
        yield f"FAILED {headline}" + (f" [{count} gates]" if count > 1 else "")
        if details and number < DETAILED:
            yield textwrap.indent(textwrap.dedent(details), "    ")
    if len(messages) > LISTED:
        yield f"and {len(messages) - LISTED} more; add --tb=short to see every failure in full"


def _project_notes(suite: Suite) -> Iterator[str]:
    project = suite.project
    if absent := [name for name, gold in project.sets.items() if gold.absent]:
        yield f"Not checked (external; set PIIGATE_EXTERNAL): {', '.join(absent)}."
    for line in project.criteria.lines if not suite.candidate else ():
        if line not in project.ledger.champions:
            yield (
                f"There is no champion on line {line}. Judge a detector with "
                "`pytest gates --candidate NAME`, or run `piigate promote NAME`."
            )


def _comparison_notes(suite: Suite, comparison: Comparison) -> Iterator[str]:
    name, record = (
        comparison.candidate.name,
        comparison.standing.record if comparison.standing else None,
    )
    if record and record.span_changes:
        yield (
            f"{name} replaced {record.baseline} on {record.time[:10]}: "
            f"{tally(record.span_changes)} (gates/__snapshots__/{record.baseline}--{name}.txt)."
        )
    if record and record.fingerprint != comparison.candidate.fingerprint:
        yield f"{name} or the labels changed since promotion; `piigate promote {name}` records it."
    if not isinstance(comparison.candidate, Cached):
        yield f"{name} is a predictions file, so it has no contract."
    elif not suite.runs_live(comparison):
        promoted = comparison.project.ledger.champions.get(comparison.line or "")
        passed = "the ledger has no live run of this version"
        if promoted and comparison.candidate.is_as_promoted(promoted):
            passed = f"it passed the contract when promoted, on {promoted.time[:10]}"
        yield f"{name} is heavy and was not rerun (use --live); {passed}."
    baseline = comparison.baseline
    if baseline and (new := [x for x in comparison.project.scheme.all if x not in baseline.labels]):
        yield f"Floors only, as {baseline.name} cannot emit them: {', '.join(new)}."
    for result in comparison.at_hand():
        gold = result.gold
        if added := len(gold.documents) - len(result.rows):
            documents = counted(added, "document")
            yield f"Added since {name}, to bind its successor: {documents} of {gold.name}."
        if result.rows and gold.entry.stage in SCORED:
            select = comparison.project.scheme.select
            if unheld := [s for s in scored.floors(result) if not result.holds(select(s))]:
                yield f"No floor on {gold.name}, which holds none, for: {', '.join(unheld)}."


def _stages(outcomes: list[GateOutcome]) -> str:
    rows = []
    detectors = sorted({o.detector for o in outcomes if o.detector}) or [""]
    for stage in Stage:
        reached = [o for o in outcomes if o.stage == stage]
        cells = [_stage([o for o in reached if o.detector in (None, d)]) for d in detectors]
        rows.append([str(stage), *cells])
    return table(["stage", *(d or "verdict" for d in detectors)], rows, left=1 + len(detectors))


def _stage(outcomes: list[GateOutcome]) -> str:
    counts = Counter(outcome.status for outcome in outcomes)
    skipped = f", {counts['skipped']} not checked" if counts["skipped"] else ""
    if any(outcome.awaits_review for outcome in outcomes):
        return AWAITING_REVIEW
    if counts["failed"]:
        return f"FAILED {counts['failed']} of {len(outcomes)}{skipped}"
    return f"{counts['passed']} passed{skipped}" if outcomes else UNDEFINED


def _verdict(outcomes: list[GateOutcome]) -> str:
    failed = [outcome for outcome in outcomes if outcome.status == "failed"]
    if not failed:
        judged = "" if any(o.detector for o in outcomes) else "; no detector was judged"
        return f"Verdict: {_stage(outcomes)}{judged}."
    if all(outcome.awaits_review for outcome in failed):
        return f"Verdict: {AWAITING_REVIEW}."
    return f"Verdict: FAILED, first at stage {Stage(failed[0].stage)}."
