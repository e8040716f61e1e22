"""Each candidate against its floors and its baseline."""

from collections.abc import Iterator
from typing import Any

from piigate.analysis.figures import LOWER_IS_BETTER
from piigate.report.blocks import Block, Cell, Group, TableBlock, Tone
from piigate.report.evidence import Evidence
from piigate.report.pairs import Pair
from piigate.report.sections.comparison import BOTH
from piigate.report.verdicts import Entrant
from piigate.report.wording import Wording, count, estimate, keyed, number, signed
from piigate.scoring.bootstrap import CONFIDENCE, RESAMPLES
from piigate.scoring.counts import UNDEFINED

ABOUT_CHANGE = "A paired test on the same documents. Better or worse means p < 0.05."


def section(evidence: Evidence, say: Wording) -> Group:
    blocks: list[Block] = []
    for entrant in evidence.entrants:
        blocks += _headline(evidence, entrant, say)
        if pair := evidence.lineup.entrants.get(entrant):
            blocks += _floors(evidence, entrant, pair, say)
    return Group("section", say("Candidates"), blocks, anchor="candidates")


def summary(evidence: Evidence, say: Wording) -> Group:
    tables = [table for e in evidence.entrants for table in _headline(evidence, e, say)]
    return Group("section", say("Candidates"), tables)


def _headline(evidence: Evidence, entrant: Entrant, say: Wording) -> Iterator[TableBlock]:
    overall = keyed(evidence.frames["overall"], "detector", "set", "figure")
    paired = keyed(evidence.frames["paired"], "detector", "set", "figure")
    name, main = entrant.name, [gold.name for gold in evidence.main_sets]
    figures = dict.fromkeys(figure for _, _, figure in overall)
    if sets := [gold for gold in main if (name, gold, "recall") in overall]:
        rows = [[Cell(say(f)), *(estimate(overall[name, s, f]) for s in sets)] for f in figures]
        note = say("Direct identifiers, with 95% intervals. Over-redaction is of all labels.")
        yield TableBlock(name, ["", *sets], rows, note)
    pair = evidence.lineup.entrants.get(entrant)
    if (
        pair
        and pair.baseline
        and (sets := [gold for gold in main if (name, gold, "recall") in paired])
    ):
        rows = [[Cell(say(f)), *(change(paired[name, s, f], say) for s in sets)] for f in figures]
        yield TableBlock(
            say("{name}: change from {baseline}", name=pair.names[1], baseline=pair.names[0]),
            ["", *sets],
            rows,
            say(ABOUT_CHANGE),
        )


def change(row: Any, say: Wording) -> Cell:
    if signed(row.value) == UNDEFINED:
        return Cell(UNDEFINED)
    tone: Tone = ""
    text = signed(row.value)
    if row.p < 1 - CONFIDENCE:
        is_better = (row.value < 0) == (row.figure in LOWER_IS_BETTER)
        tone = "good" if is_better else "bad"
        text = f"{text} {say('better') if is_better else say('worse')}"
    p = "p < 0.001" if row.p < 2 / (RESAMPLES + 1) else f"p = {number(row.p)}"
    return Cell(text, f"{signed(row.low)} … {signed(row.high)}, {p}", tone)


def _floors(evidence: Evidence, entrant: Entrant, pair: Pair, say: Wording) -> Iterator[TableBlock]:
    found = keyed(evidence.frames["floors"], "detector", "set", "scope", "domain", "figure")
    own = [key for key in found if key[0] == entrant.name]
    sets = list(dict.fromkeys(key[1] for key in own))
    scheme = evidence.project.scheme
    order = ["direct", *scheme.all, *scheme.named]
    rows = []
    for scope, domain in sorted({k[2:4] for k in own}, key=lambda k: (order.index(k[0]), k[1])):
        cells = [Cell(say.scope(scope, domain))]
        for gold in sets:
            figures = [found.get((entrant.name, gold, scope, domain, figure)) for figure in BOTH]
            link = pair.link(set=gold, domain=domain, label=scope)
            cells.append(_floor(figures, link) if all(figures) else Cell(""))
        rows.append(cells)
    if rows:
        yield TableBlock(
            say("{name}: recall / precision against the floors", name=entrant.name),
            ["", *sets],
            rows,
            say("✗ fails a floor. † has too few spans to say: the floor is inside the interval."),
        )


def _floor(figures: list[Any], link: str) -> Cell:
    texts = (
        number(row.value) + ("" if row.passed else "✗") + ("†" if row.unsettled else "")
        for row in figures
    )
    tone: Tone = "warn" if any(row.unsettled for row in figures) else ""
    if not all(row.passed for row in figures):
        tone = "bad"
    return Cell(" / ".join(texts), f"n = {count(figures[0].whole)}", tone, link)
