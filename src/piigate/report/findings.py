"""The spans that the browser lists on one set, each with what happened to it.

Every count in a table is the number of findings of one kind and one label. So a lost or missed
span is listed under the gold's label, and a prediction under its own.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from piigate.gating.harms import LESS_COVERED, MASKS_MORE
from piigate.labels import LabelScheme
from piigate.report.pairs import SetPair
from piigate.scoring import Finding
from piigate.scoring.changes import GAINED, LOST, MENDED, MOVED, NEW, RELABELLED
from piigate.spans import Span

MISSED, FALSE, READABLE, WAIVED = "missed", "false positive", "readable", "waived"
WORSE = "not so in the baseline"
# The worst first. Some only occur in a gate's own list, or in a waiver.
KINDS = (
    *(LOST, READABLE, MISSED, LESS_COVERED, "not covered"),
    *(NEW, FALSE, MASKS_MORE, "masks too much"),
    *(RELABELLED, MOVED, GAINED, MENDED, WAIVED, WORSE),
)
BITS = {kind: 1 << number for number, kind in enumerate(KINDS)}

Place = tuple[str, Span]  # a document's id, and a span in it


class Findings:
    """Each span's kinds as bits: first with typed matching, then within each group of labels."""

    def __init__(self, scheme: LabelScheme) -> None:
        self.groups = list(scheme.named.values())
        # The third part of a key tells apart the copies of a span that was predicted twice.
        self.kinds: dict[tuple[str, Span, int], list[int]] = {}
        self._columns = {
            label: [0, *(n for n, group in enumerate(self.groups, 1) if label in group)]
            for label in scheme.all
        }

    def add(self, kind: str, places: Iterable[Place], column: int | None = None) -> None:
        """To one column, or else to all those that hold the span's label."""
        bit = BITS[kind]
        for (document, span), copies in Counter(places).items():
            columns = self._columns.get(span.label, ()) if column is None else [column]
            for copy in range(copies if columns else 0):
                kinds = self.kinds.setdefault((document, span, copy), [0] * (1 + len(self.groups)))
                for number in columns:
                    kinds[number] |= bit

    def add_each(self, found: Iterable[tuple[str, Place]]) -> None:
        by_kind: dict[str, list[Place]] = {}
        for kind, place in found:
            by_kind.setdefault(kind, []).append(place)
        for kind, places in by_kind.items():
            self.add(kind, places)


def findings_on(pair: SetPair) -> Findings:
    scores = pair.own
    findings = Findings(scores.labels)
    selections = [(0, [label]) for label in scores.labels.all]
    selections += [(column, list(group)) for column, group in enumerate(findings.groups, 1)]
    for column, labels in selections:
        findings.add(MISSED, _places(scores.misses(labels)), column)
        findings.add(FALSE, _places(scores.false_positives(labels)), column)
    findings.add(READABLE, _places(scores.readable()))
    findings.add_each(_changed(pair))
    waived = [(w.kind, (w.document, Span(w.start, w.end, w.label))) for w in pair.waived]
    findings.add(WAIVED, (place for _, place in waived))
    findings.add_each((kind, place) for kind, place in waived if kind not in (LOST, NEW))
    return findings


def _changed(pair: SetPair) -> Iterator[tuple[str, Place]]:
    """As many of each kind as `piigate diff` counts."""
    for change in pair.changes:
        document, span = change.document.id, change.after or change.before
        assert span is not None
        yield from ((LOST, (document, gold)) for gold in change.lost)
        yield from ((kind, (document, span)) for kind in change.kinds if kind != LOST)


def _places(found: list[Finding]) -> Iterator[Place]:
    return ((document.id, span) for document, span in found)
