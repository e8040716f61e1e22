"""The spans on which a candidate does worse than its baseline: what a waiver has to name."""

from collections import Counter
from collections.abc import Sequence

from piigate.project.events import WaivedSpan
from piigate.scoring import Finding, Scores
from piigate.scoring.changes import LOST, NEW

LESS_COVERED, MASKS_MORE = "less covered", "masks more"


def harms(baseline: Scores, candidate: Scores, labels: Sequence[str]) -> list[WaivedSpan]:
    """Every span that can worsen a regression gate's figure, under its gravest kind.

    So a document that has none cannot fail such a gate. `labels` are those that both can emit.
    """
    before, after = (s.over_redaction_per_document(labels)[:, 0] for s in (baseline, candidate))
    rises = zip(candidate.documents, (after > before).tolist(), strict=True)
    wider = {document.id for document, rose in rises if rose}
    found = _named(LOST, candidate.lost_since(baseline, "all"))
    for label in labels:
        found += _new(NEW, baseline.false_positives([label]), candidate.false_positives([label]))
    found += _named(LESS_COVERED, candidate.less_covered_since(baseline))
    found += _named(LESS_COVERED, candidate.less_covered_since(baseline, by=labels))
    reaching = _new(MASKS_MORE, baseline.over_redacted(labels), candidate.over_redacted(labels))
    found += [span for span in reaching if span.document in wider]
    gravest = {span._replace(kind=""): span for span in reversed(found)}
    return sorted(gravest.values(), key=lambda span: (span.document, span.start, span.end))


def _named(kind: str, findings: list[Finding]) -> list[WaivedSpan]:
    return [WaivedSpan(d.id, kind, span.label, span.start, span.end) for d, span in findings]


def _new(kind: str, before: list[Finding], after: list[Finding]) -> list[WaivedSpan]:
    return list(Counter(_named(kind, after)) - Counter(_named(kind, before)))
