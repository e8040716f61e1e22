"""The spans that changed between two versions, and those that were waived."""

from collections import Counter
from collections.abc import Iterator

from piigate.project.events import Waiver
from piigate.project.manifest import COMPARED
from piigate.report.blocks import Cell, TableBlock, Tone
from piigate.report.findings import WAIVED
from piigate.report.pairs import Pair
from piigate.report.wording import Wording, count, keyed
from piigate.scoring.changes import KINDS, LOST


def span_changes(pair: Pair, say: Wording) -> Iterator[TableBlock]:
    counts, rows = keyed(pair.counts, "set", "kind"), []
    for one in pair.sets:
        if not one.compared or one.gold.entry.stage not in COMPARED:
            continue
        name = one.gold.name
        numbers = {kind: row.spans if (row := counts.get((name, kind))) else 0 for kind in KINDS}
        if pair.waivers:
            numbers[WAIVED] = len(one.waived)
        size, part = len(one.compared[0].documents), ""
        if size < one.gold.entry.documents:
            part = say("on the {size} documents that both have predicted", size=count(size))
        cells = (_linked(pair, name, kind, number) for kind, number in numbers.items())
        rows.append([Cell(name, part), *cells])
    if rows:
        kinds = [*KINDS, WAIVED] if pair.waivers else KINDS
        title = say("{pair}: span changes", pair=pair.title)
        yield TableBlock(title, [say("Set"), *map(say, kinds)], rows, _review_note(pair, say))


def waived_spans(waiver: Waiver, say: Wording) -> str:
    kinds = Counter(span.kind for spans in waiver.spans.values() for span in spans)
    return say.tally(dict(kinds.most_common()))


def _linked(pair: Pair, gold: str, kind: str, number: int) -> Cell:
    if not number:
        return Cell("0", tone="muted")
    tone: Tone = "warn" if kind == LOST else ""
    return Cell(count(number), tone=tone, link=pair.link(set=gold, kind=kind))


def _review_note(pair: Pair, say: Wording) -> str:
    if not pair.promotion:
        return ""
    return say(
        "The snapshot that was reviewed for the promotion of {day} held: {changes}.",
        day=pair.promotion.time[:10],
        changes=say.tally(pair.promotion.span_changes),
    )
