"""All detectors side by side."""

import math
from collections.abc import Iterator
from typing import Any

from piigate.project.criteria import Criteria
from piigate.project.manifest import Stage
from piigate.report.blocks import Block, Cell, Chart, Charts, Group, Panel, Series, TableBlock, Text
from piigate.report.evidence import NEGATIVE, Evidence
from piigate.report.wording import Wording, both, count, estimate, keyed

BOTH = ("recall", "precision")
EXPOSURE = ("exposed documents", "leak rate")
ABOUT_EXPOSURE = (
    "Of the documents with a direct identifier, with 95% intervals. One is exposed if any letter "
    "or digit of such an identifier stays readable. It leaks if one is missed, so the leak rate "
    "counts a half-readable phone number as hidden."
)


def section(evidence: Evidence, say: Wording) -> Group:
    blocks: list[Block] = []
    overall = keyed(evidence.frames["overall"], "set", "detector", "figure")
    if charts := list(_dots(evidence, overall, say)):
        legend = "Direct identifiers. Bars are 95% intervals, and dashed lines are the floors."
        blocks += [Text(say(legend), is_note=True), Charts(charts)]
    if evidence.detectors:
        blocks += [*_exposure(evidence, overall, say), _table(evidence, overall, say)]
        blocks += [*_label_notes(evidence, say), *_speed_notes(evidence, say)]
    blocks += _negatives(evidence, say)
    return Group("section", say("All detectors"), blocks, anchor="detectors")


def _dots(evidence: Evidence, overall: dict[Any, Any], say: Wording) -> Iterator[Chart]:
    for gold in evidence.main_sets:
        if names := list(evidence.measured(gold)):
            rows = {"": [(gold.name, name) for name in names]}
            panels = [
                panel(figure, overall, rows, evidence.project.criteria, say) for figure in BOTH
            ]
            yield Chart(f"detectors-{gold.name}", gold.name, "dots", names, panels)


def panel(
    figure: str,
    found: dict[Any, Any],
    keys: dict[str, list[tuple[str, str]]],
    criteria: Criteria,
    say: Wording,
) -> Panel:
    """`keys` gives each series' name, and the set and detector of each of its points."""
    floor = criteria.floor.labels.get("direct", criteria.floor.direct)
    bounds = {
        "recall": floor.recall,
        "precision": floor.precision,
        "leak rate": criteria.leak.rate,
        "exposed documents": criteria.leak.exposed_documents,
    }
    series = []
    for name, points in keys.items():
        rows = [found.get((*point, figure)) for point in points]
        ends = ([round(getattr(r, e, math.nan), 4) for r in rows] for e in ("value", "low", "high"))
        series.append(Series(name, *ends))
    return Panel(say(figure), series, bounds[figure])


def no_figure(evidence: Evidence, gold: str, detector: str, say: Wording) -> Cell:
    if evidence.measurer.is_damaged(gold, detector):
        return Cell(say("cannot be read"), tone="bad")
    return say.unmeasured


def _exposure(evidence: Evidence, overall: dict[Any, Any], say: Wording) -> Iterator[TableBlock]:
    sets, rows = [gold.name for gold in evidence.main_sets], []
    for name in evidence.predictors:
        cells = [Cell(name)]
        for gold in sets:
            exposed, leaking = (overall.get((gold, name, figure)) for figure in EXPOSURE)
            missing = no_figure(evidence, gold, name, say)
            cells.append(both(exposed, leaking, intervals=True) if exposed else missing)
        rows.append(cells)
    if rows and sets:
        title = say("Exposed documents / leak rate")
        yield TableBlock(title, [say("Detector"), *sets], rows, say(ABOUT_EXPOSURE))


def _label_notes(evidence: Evidence, say: Wording) -> Iterator[Text]:
    criteria, scheme = evidence.project.criteria, evidence.project.scheme
    for line in criteria.lines:
        if spared := [label for label in scheme.all if label not in criteria.labels_of(line)]:
            note = "The detectors of line {line} are not scored on {labels}."
            yield Text(
                say(note, line=line, labels=say.listed(map(say.scope, spared))), is_note=True
            )


def _table(evidence: Evidence, overall: dict[Any, Any], say: Wording) -> TableBlock:
    sets = dict.fromkeys([*evidence.main_sets, *evidence.sets(Stage.OTHER_DOMAINS)])
    rows = []
    for name in evidence.detectors:
        cells = []
        for gold in sets:
            pair = [overall.get((gold.name, name, figure)) for figure in BOTH]
            missing = no_figure(evidence, gold.name, name, say)
            cells.append(both(*pair, intervals=True) if all(pair) else missing)
        timing = evidence.speed.detectors.get(name) if evidence.speed else None
        costs = (timing.characters_per_second, timing.peak_mb) if timing else (None, None)
        rows.append([Cell(name), *cells, *(Cell(count(c)) if c else say.unmeasured for c in costs)])
    headers = [
        f"{gold.name} ({', '.join(map(say.scope, gold.labels))})"
        if gold.entry.labels
        else gold.name
        for gold in sets
    ]
    return TableBlock(
        say("Direct identifiers: recall / precision, speed and memory"),
        [say("Detector"), *headers, say("Characters a second"), say("Peak MB")],
        rows,
        say("With 95% intervals. `piigate predict NAME` fills in missing or stale predictions."),
    )


def _speed_notes(evidence: Evidence, say: Wording) -> Iterator[Text]:
    if speed := evidence.speed:
        setting = {"machine": say.message(speed.machine), "text": say.message(speed.text)}
        said = say("Speed was measured on {machine}: {text}", **setting)
        yield Text(said, is_note=True)
        for name, why in speed.not_measured.items():
            yield Text(
                say("{name} is not measured: {why}", name=name, why=say.message(why)), is_note=True
            )


def _negatives(evidence: Evidence, say: Wording) -> Iterator[TableBlock]:
    found = keyed(evidence.frames["negatives"], "set", "detector", "scope")
    sets = [gold.name for gold in evidence.sets(*NEGATIVE)]
    rows = []
    for name in evidence.predictors:
        own = {gold: found.get((gold, name, "direct")) for gold in sets}
        cells = [
            estimate(row, 1e4, 1) if row else no_figure(evidence, gold, name, say)
            for gold, row in own.items()
        ]
        if any(cell != say.unmeasured for cell in cells):
            rows.append([Cell(name), *cells])
    if rows:
        title = say("Text without identifiers: false direct identifiers per 10,000 characters")
        yield TableBlock(title, [say("Detector"), *sets], rows)
