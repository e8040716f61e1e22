"""What the span browser shows. A private set's text is left out unless it is asked for."""

from collections.abc import Iterator
from typing import Any

from piigate.report.evidence import Evidence
from piigate.report.wording import Wording
from piigate.scoring import Scores
from piigate.scoring.changes import KINDS, LOST, NEW, span_changes
from piigate.spans import Document, Span

MISSED, FALSE = "missed", "false positive"  # the candidate's errors, changed or not
ALL_KINDS = (*KINDS, MISSED, FALSE)
WORST = (LOST, NEW, MISSED, FALSE)
BITS = {kind: 1 << number for number, kind in enumerate(ALL_KINDS)}


def browser_data(evidence: Evidence, say: Wording, *, show_text: bool) -> dict[str, Any]:
    """Arrays in place of objects, and kinds as bits, keep a large page small.

    A document is [set, id, text or null, gold spans]. A finding is [document, start, end, kinds,
    labels]. A span is three numbers in a flat list: start, end and label.
    """
    labels = evidence.project.scheme.all
    numbers = {label: number for number, label in enumerate(labels)}
    sets = list(evidence.project.sets)
    documents: list[Any] = []
    positions: dict[tuple[str, str], int] = {}
    candidates = []

    def flat(spans: Any) -> list[int]:
        return [n for span in spans for n in (span.start, span.end, numbers[span.label])]

    for entrant in evidence.entrants:
        findings: list[Any] = []
        predictions: dict[int, Any] = {}
        for result, rival, own in evidence.pairs(entrant):
            gold = result.gold
            quoted, place = show_text or gold.entry.shareable, sets.index(gold.name)
            sides = [side.predictions() if side else None for side in (rival, own)]
            rows = {document.id: row for row, document in enumerate(own.documents)}
            found = sorted(_findings(rival, own), key=lambda f: (rows[f[0].id], f[2][0].start))
            for document, kinds, spans in found:
                position = positions.setdefault((gold.name, document.id), len(documents))
                if position == len(documents):
                    text = document.text if quoted else None
                    documents.append([place, document.id, text, flat(document.spans)])
                if position not in predictions:
                    row = rows[document.id]
                    predictions[position] = [side and flat(side[row]) for side in sides]
                start, end = min(s.start for s in spans), max(s.end for s in spans)
                named = list(dict.fromkeys(numbers[span.label] for span in spans))
                findings.append([position, start, end, kinds, named])
        findings.sort(key=lambda finding: [not finding[3] & BITS[kind] for kind in WORST])
        baseline = entrant.rival and entrant.rival.name
        candidates.append(
            {"name": entrant.name, "baseline": baseline, "findings": findings, "spans": predictions}
        )
    return {
        "sets": sets,
        "labels": [say.scope(label) for label in labels],
        "kinds": [say(kind) for kind in ALL_KINDS],
        "documents": documents,
        "candidates": candidates,
    }


def _findings(rival: Scores | None, own: Scores) -> Iterator[tuple[Document, int, list[Span]]]:
    """Each change, and each error that is no part of one. Matches are typed, as in the snapshot."""
    errors: dict[tuple[str, Span], tuple[Document, int]] = {}
    for label in own.labels.all:
        for kind, found in ((MISSED, own.misses(label)), (FALSE, own.false_positives(label))):
            errors |= {(document.id, span): (document, BITS[kind]) for document, span in found}
    for document, kinds, before, after, lost in span_changes(rival, own) if rival else ():
        bits = sum(BITS[kind] for kind in kinds)
        spans = [span for span in (before, after) if span]
        concerned = [after] if after else []
        concerned += lost
        for span in concerned:
            bits |= errors.pop((document.id, span), (None, 0))[1]
        yield document, bits, spans
    for (_, span), (document, bits) in errors.items():
        yield document, bits, [span]
