"""A detector beside the same one without some part."""

from collections.abc import Iterator

from piigate.project.manifest import COMPARED
from piigate.report.blocks import Block, Cell, Group, TableBlock, Text
from piigate.report.evidence import LINE_FIGURES, Evidence
from piigate.report.pairs import Pair
from piigate.report.sections import changes
from piigate.report.sections.candidates import ABOUT_CHANGE, change
from piigate.report.sections.guide import about_detector
from piigate.report.wording import Wording, keyed, number


def section(evidence: Evidence, say: Wording) -> Group:
    blocks: list[Block] = []
    for name, entry in evidence.descriptions.detectors.items():
        if not entry.ablation_of:
            continue
        pair = evidence.lineup.ablations.get(name)
        own: list[Block] = [Text(f"{name}: {about_detector(evidence, name, say)}")]
        if pair and (tables := list(_figures(evidence, name, pair, say))):
            own += [*tables, *changes.span_changes(pair, say)]
        else:
            advice = "Both need predictions: run `piigate predict` on {name} and on {whole}."
            own.append(Text(say(advice, name=name, whole=entry.ablation_of), is_note=True))
        title = say("{whole} beside its ablation {name}", whole=entry.ablation_of, name=name)
        blocks.append(Group("card", title, own, "muted"))
    return Group("section", say("Ablations"), blocks, anchor="ablations")


def _figures(evidence: Evidence, name: str, pair: Pair, say: Wording) -> Iterator[TableBlock]:
    found = keyed(evidence.frames["ablations"], "detector", "set", "figure")
    rows: list[list[Cell | str]] = [
        [gold.name, say(figure), number(row.before), number(row.after), change(row, say)]
        for gold in dict.fromkeys([*evidence.main_sets, *evidence.sets(*COMPARED)])
        for figure in LINE_FIGURES
        if (row := found.get((name, gold.name, figure)))
    ]
    if rows:
        headers = [say("Set"), say("direct identifiers"), *pair.names, say("Change")]
        yield TableBlock("", headers, rows, say(ABOUT_CHANGE), left=2)
