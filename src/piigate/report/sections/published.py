"""Figures that others published, beside ours on the same terms."""

from dataclasses import astuple

import msgspec

from piigate.analysis.figures import tally
from piigate.report.blocks import Block, Cell, Group, TableBlock, Text
from piigate.report.evidence import Evidence
from piigate.report.inputs import COUNTS, PublishedTable, Row
from piigate.report.sections.comparison import no_figure
from piigate.report.wording import Wording, count, number
from piigate.scoring import Scores
from piigate.scoring.counts import UNDEFINED


def section(evidence: Evidence, say: Wording) -> Group:
    blocks: list[Block] = []
    if published := evidence.published:
        blocks.append(Text(say.chosen(published.credit)))
        blocks += [_table(evidence, table, say) for table in published.tables]
    return Group("section", say("Published figures"), blocks, anchor="published")


def _table(evidence: Evidence, table: PublishedTable, say: Wording) -> TableBlock:
    gold = evidence.project.sets.get(table.set)
    names = list(dict.fromkeys(name for row in table.rows for name in row.published))
    rows = []
    for row in table.rows:
        cells = [Cell(_title(row, say))]
        for name in names:
            scores = _part(evidence.scores(gold, name) if gold else None, row)
            ours = (
                _ours(evidence, scores, row)
                if scores
                else no_figure(evidence, table.set, name, say)
            )
            cells += [Cell(row.published.get(name, UNDEFINED)), ours]
        rows.append(cells)
    headers = (say(h, name=n) for n in names for h in ("{name}, published", "{name}, here"))
    return TableBlock(say.chosen(table.title), ["", *headers], rows, say.chosen(table.note))


def _title(row: Row, say: Wording) -> str:
    if row.title:
        return say.chosen(row.title)
    labels = [row.labels] if isinstance(row.labels, str) else row.labels
    return ", ".join(say.scope(label, row.domain) for label in labels)


def _part(scores: Scores | None, row: Row) -> Scores | None:
    if scores is None or not (row.domain or row.clue):
        return scores
    chosen = [
        position
        for position, document in enumerate(scores.documents)
        if row.domain in (None, document.domain) and row.clue in (None, document.meta.get("clue"))
    ]
    return scores.subset(chosen) if chosen else None


def _ours(evidence: Evidence, scores: Scores, row: Row) -> Cell:
    if COUNTS in row.figures:
        return Cell(", ".join(map(count, astuple(scores.untyped(row.labels)))))
    workflow = evidence.project.criteria.workflow
    if row.rho is not None:
        workflow = msgspec.structs.replace(workflow, rho=row.rho)
    first, *others = (tally(scores, figure, row.labels, workflow) for figure in row.figures)
    text = " / ".join(number(counted.value) for counted in (first, *others))
    if row.figures in (("leak rate",), ("exposed documents",), ("over-redaction",)):
        return Cell(text, f"{count(first.part.sum())} / {count(first.whole.sum())}")
    return Cell(text)
