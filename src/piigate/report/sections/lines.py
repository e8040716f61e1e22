"""How each line has advanced: its versions charted, and what the ledger says of them."""

from collections.abc import Iterator

from piigate.project.events import Promotion, Refusal, Rollback, Waiver
from piigate.report.blocks import Block, Cell, Chart, Charts, Group, TableBlock, Text
from piigate.report.evidence import Evidence
from piigate.report.findings import WAIVED
from piigate.report.sections import changes
from piigate.report.sections.comparison import BOTH, EXPOSURE, no_figure, panel
from piigate.report.sections.verdict import stage_name
from piigate.report.wording import Wording, both, keyed


def section(evidence: Evidence, say: Wording) -> Group:
    blocks: list[Block] = []
    for line in evidence.project.criteria.lines:
        own = [*_progress(evidence, line, say), *_ledger(evidence, line, say)]
        own += _span_changes(evidence, line, say)
        if own:
            blocks.append(Group("card", say("Line {line}", line=line), own, "muted"))
    return Group("section", say("Lines"), blocks, anchor="lines")


def _progress(evidence: Evidence, line: str, say: Wording) -> Iterator[Block]:
    frame = evidence.frames["lines"]
    found = keyed(
        frame[frame["line"] == line] if len(frame) else frame, "set", "detector", "figure"
    )
    sets = list(dict.fromkeys(gold for gold, _, _ in found))
    measured = {name for _, name, _ in found}
    versions = [version for version in evidence.lineup.steps[line] if version.name in measured]
    if len(versions) < 2:
        return
    names = [version.name for version in versions]
    points = {gold: [(gold, name) for name in names] for gold in sets}
    criteria, title = evidence.project.criteria.of_line(line), " → ".join(names)
    charts = [
        Chart(
            name, title, "steps", names, [panel(f, found, points, criteria, say) for f in figures]
        )
        for name, figures in ((f"line-{line}", BOTH), (f"exposed-{line}", EXPOSURE))
    ]
    yield Text(
        say(
            "Direct identifiers, in the ledger's order, with any candidate last. Bars are 95% "
            "intervals, and dashed lines the criteria. A former champion is measured on the "
            "documents that it predicted."
        ),
        is_note=True,
    )
    yield Charts(charts)
    for heading, figures in (
        ("Exposed documents / leak rate", EXPOSURE),
        ("Recall / precision", BOTH),
    ):
        rows = []
        for version in versions:
            cells = [Cell(version.name)]
            for gold in sets:
                pair = [found.get((gold, version.name, figure)) for figure in figures]
                missing = no_figure(evidence, gold, version.predictor.version, say)
                cells.append(both(*pair, intervals=True) if all(pair) else missing)
            rows.append(cells)
        yield TableBlock(say(heading), [say("Version"), *sets], rows)


def _ledger(evidence: Evidence, line: str, say: Wording) -> Iterator[Block]:
    rows, refusals = [], []
    for event in evidence.project.ledger.events:
        day = Cell(event.time[:10])
        match event:
            case Promotion() if event.line == line:
                rows.append([day, *_promotion(evidence, event, say)])
            case Waiver() if event.line == line:
                rows.append([day, *_waiver(evidence, event, say)])
            case Rollback() if event.line == line:
                rows.append([day, *_rollback(evidence, event, say)])
            case Refusal() if event.line == line:
                first = Cell(say.message(event.reasons[0]) if event.reasons else "", is_prose=True)
                refusals.append(
                    [day, Cell(event.detector), Cell(stage_name(event.stage, say)), first]
                )
    if rows:
        headers = [say("Date"), say("Event"), say("Spans"), say("Reason")]
        yield TableBlock(say("Promotions, waivers and rollbacks"), headers, rows, left=4)
    if refusals:
        headers = [say("Date"), say("Detector"), say("Stage"), say("First reason")]
        table = TableBlock("", headers, refusals, left=4)
        yield Group(
            "fold", say("Refusals: {number}", number=len(refusals)), [table], page_only=True
        )


def _promotion(evidence: Evidence, record: Promotion, say: Wording) -> list[Cell]:
    name, replaced = evidence.history.name_of(record), evidence.history.replaced_name(record)
    if replaced is None:
        return [Cell(say("{name} became the champion", name=name)), Cell(""), Cell("")]
    pair = evidence.lineup.promotion_pair(record)
    link = pair.link() if pair and pair.baseline and record.span_changes else ""
    return [
        Cell(say("{name} replaced {baseline}", name=name, baseline=replaced)),
        Cell(say.tally(record.span_changes), link=link),
        Cell(""),
    ]


def _waiver(evidence: Evidence, waiver: Waiver, say: Wording) -> list[Cell]:
    promotions = evidence.project.ledger.promotions
    record = next((record for record in promotions if waiver.id in record.waivers), None)
    name = evidence.history.name_of(record) if record else waiver.detector
    pair = next((pair for pair in evidence.lineup.pairs if waiver in pair.waivers), None)
    errors = say(
        "direct identifiers missed {misses}; false positives {false}",
        misses="{:,} → {:,}".format(*waiver.misses),
        false="{:,} → {:,}".format(*waiver.false_positives),
    )
    return [
        Cell(say("Waiver for {name}", name=name), errors, "warn"),
        Cell(changes.waived_spans(waiver, say), link=pair.link(kind=WAIVED) if pair else ""),
        Cell(waiver.reason),
    ]


def _rollback(evidence: Evidence, rollback: Rollback, say: Wording) -> list[Cell]:
    event = say("Rolled back to no champion")
    if record := evidence.history.restored(rollback):
        event = say("Rolled back to {name}", name=evidence.history.name_of(record))
    return [Cell(event, tone="warn"), Cell(""), Cell(rollback.reason)]


def _span_changes(evidence: Evidence, line: str, say: Wording) -> Iterator[TableBlock]:
    """The earliest step first."""
    for pair in dict.fromkeys([*evidence.lineup.past, *evidence.lineup.entrants.values()]):
        if pair.line == line:
            yield from changes.span_changes(pair, say)
