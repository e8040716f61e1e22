"""The summary of a run: counts, failures, what was not checked, and a verdict for each stage."""

import itertools
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress

from piigate.errors import InputError
from piigate.gating.comparison import Comparison, SetComparison
from piigate.gating.measures import workflow_ceiling
from piigate.gating.notes import comparison_notes, project_notes
from piigate.gating.outcomes import GateOutcome
from piigate.gating.snapshot import AWAITING_REVIEW
from piigate.gating.suite import Suite
from piigate.project.manifest import COMPARED, SCORED, Stage
from piigate.scoring import Counts
from piigate.scoring.counts import UNDEFINED, show
from piigate.scoring.tables import table

SETS_PER_TABLE = 3
DETAILED, LISTED = 4, 12  # failures shown with their spans, and shown at all


def summarise(suite: Suite, outcomes: list[GateOutcome], *, ended: bool, failures: bool) -> str:
    """`ended` is false if the run was interrupted or selected no gate."""
    blocks: list[str] = []
    notes: list[str] = []
    with suppress(InputError):  # what is wrong with the project has failed a gate already
        notes += project_notes(suite)
        for comparison in suite.trials:
            judged = {o.set for o in outcomes if o.detector == comparison.candidate.name}
            blocks += _tables(
                comparison, [r for r in comparison.at_hand() if r.gold.name in judged]
            )
            notes += comparison_notes(suite, comparison, outcomes)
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
    comparison, criteria = result.comparison, result.comparison.criteria
    scheme, scores, before = comparison.project.scheme, result.scores(comparison.candidate), None
    if comparison.baseline and result.gold.entry.stage in COMPARED:
        with suppress(InputError):
            before = result.scores(comparison.baseline)
    column = {
        scope: _cell(scores.untyped(scope), before.untyped(scope) if before else None)
        if set(scheme.select(scope)) & set(result.labels)
        else ""
        for scope in (*scheme.all, "direct")
    }
    direct, saved = scores.untyped("direct"), ""
    if result.gold.entry.stage == Stage.REGRESSION:
        work = scores.work_saved(criteria.workflow.rho, criteria.workflow.seconds)
        saved = f"{show(work)} ({show(workflow_ceiling(scores, criteria))})"
    return column | {
        "direct recall, precision": f"{show(direct.recall)}, {show(direct.precision)}",
        "exposed documents": show(scores.exposed_documents.value),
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
    failed.sort(key=lambda outcome: outcome.gate != "regression lost")  # the gravest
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
