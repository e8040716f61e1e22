"""All detectors side by side."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from piigate.project import GoldSet
from piigate.project.events import Attempt
from piigate.project.manifest import SCORED, Stage
from piigate.report.blocks import Block, Cell, Chart, Charts, Group, Panel, Series, TableBlock, Text
from piigate.report.evidence import NEGATIVE, Evidence
from piigate.report.wording import Wording, both, count, estimate, keyed

BOTH = ("recall", "precision")


def section(evidence: Evidence, say: Wording) -> Group:
    blocks: list[Block] = []
    overall = keyed(evidence.frames["overall"], "set", "detector", "figure")
    if charts := [*_steps(evidence, overall, say), *_dots(evidence, overall, say)]:
        legend = "Direct identifiers. Bars are 95% intervals, and dashed lines are the floors."
        blocks += [Text(say(legend), is_note=True), Charts(charts)]
    if evidence.detectors:
        blocks += [_table(evidence, overall, say), *_speed_notes(evidence, say)]
    blocks += _negatives(evidence, say)
    return Group("section", say("All detectors"), blocks)


def main_sets(evidence: Evidence) -> list[GoldSet]:
    return evidence.sets(Stage.REGRESSION) or evidence.sets(*SCORED)


def _steps(evidence: Evidence, overall: dict[Any, Any], say: Wording) -> Iterator[Chart]:
    """How each line has advanced."""
    for line in evidence.project.criteria.lines:
        sets = [g.name for g in main_sets(evidence) if evidence.measured(g)]
        names = [
            name
            for name in _members(evidence, line)
            if any((gold, name, "recall") in overall for gold in sets)
        ]
        if len(names) > 1:
            rows = {gold: [(gold, name) for name in names] for gold in sets}
            title = " → ".join(names)
            yield Chart(
                f"line-{line}", title, "steps", names, _panels(evidence, overall, rows, say)
            )


def _members(evidence: Evidence, line: str) -> list[str]:
    """By name, but the champion last. A line that takes any detector shows only those tried."""
    project = evidence.project
    declared, champion = project.criteria.lines[line], project.ledger.champions.get(line)
    tried = {e.detector for e in project.ledger.events if isinstance(e, Attempt) and e.line == line}
    tried |= {e.name for e in evidence.entrants if e.comparison and e.comparison.line == line}
    names = [
        n for n in evidence.predictors if n in {*tried, declared.baseline} or declared.claims(n)
    ]
    return sorted(names, key=lambda name: champion is not None and name == champion.detector)


def _dots(evidence: Evidence, overall: dict[Any, Any], say: Wording) -> Iterator[Chart]:
    for gold in main_sets(evidence):
        if names := list(evidence.measured(gold)):
            panels = _panels(evidence, overall, {"": [(gold.name, name) for name in names]}, say)
            yield Chart(f"detectors-{gold.name}", gold.name, "dots", names, panels)


def _panels(
    evidence: Evidence,
    overall: dict[Any, Any],
    keys: dict[str, list[tuple[str, str]]],
    say: Wording,
) -> list[Panel]:
    floors = evidence.project.criteria.floor
    floor = floors.labels.get("direct", floors.direct)

    def series(name: str, rows: Sequence[Any]) -> Series:
        ends = ("value", "low", "high")
        return Series(name, *([round(getattr(r, e, math.nan), 4) for r in rows] for e in ends))

    return [
        Panel(
            say(figure),
            [series(n, [overall.get((*key, figure)) for key in keys[n]]) for n in keys],
            getattr(floor, figure),
        )
        for figure in BOTH
    ]


def _table(evidence: Evidence, overall: dict[Any, Any], say: Wording) -> TableBlock:
    sets = dict.fromkeys([*main_sets(evidence), *evidence.sets(Stage.OTHER_DOMAINS)])
    rows = []
    for name in evidence.detectors:
        found = ([overall.get((gold.name, name, figure)) for figure in BOTH] for gold in sets)
        cells = [both(*pair, intervals=True) if all(pair) else say.unmeasured for pair in found]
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
        said = say(
            "Speed was measured on {machine}: {text}", machine=speed.machine, text=speed.text
        )
        yield Text(said, is_note=True)
        for name, why in speed.not_measured.items():
            yield Text(say("{name} is not measured: {why}", name=name, why=why), is_note=True)


def _negatives(evidence: Evidence, say: Wording) -> Iterator[TableBlock]:
    found = keyed(evidence.frames["negatives"], "set", "detector", "scope")
    sets = [gold.name for gold in evidence.sets(*NEGATIVE)]
    rows = []
    for name in evidence.predictors:
        own = [found.get((gold, name, "direct")) for gold in sets]
        if any(own):
            rows.append([Cell(name), *(estimate(r, 1e4, 1) if r else say.unmeasured for r in own)])
    if rows:
        title = say("Text without identifiers: false direct identifiers per 10,000 characters")
        yield TableBlock(title, [say("Detector"), *sets], rows)
