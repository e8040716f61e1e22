"""What changed, span by span, between two detectors' predictions."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from piigate.scoring.scores import Scores
from piigate.spans import Document, Span

LOST, GAINED = "lost", "gained"
NEW, MENDED = "new false positive", "mended false positive"
MOVED, RELABELLED = "moved boundary", "changed label"
KINDS = (LOST, GAINED, NEW, MENDED, MOVED, RELABELLED)

Hits = dict[Span, Span]  # a prediction, and the gold span that it found


@dataclass(frozen=True)
class Change:
    """A prediction that went, came or was altered. It can be, say, both gained and moved."""

    document: Document
    kinds: tuple[str, ...]
    before: Span | None
    after: Span | None


def span_changes(baseline: Scores, candidate: Scores) -> list[Change]:
    """Changes by document and position. Both must score the same documents; matches are typed."""
    changed = candidate.differing(baseline)
    baseline, candidate = baseline.subset(changed), candidate.subset(changed)
    (old, old_hits), (new, new_hits) = _by_document(baseline), _by_document(candidate)
    changes = []
    for document in candidate.documents:
        key = id(document)
        found_before, found_now = set(old_hits[key].values()), set(new_hits[key].values())
        lost = {span for span, gold in old_hits[key].items() if gold not in found_now}
        gained = {span for span, gold in new_hits[key].items() if gold not in found_before}
        went, came = Counter(old[key]) - Counter(new[key]), Counter(new[key]) - Counter(old[key])
        for before, after in _pairs(list(went.elements()), list(came.elements())):
            kinds = [LOST] * (before in lost) + [GAINED] * (after in gained)
            if before and after:
                kinds += [MOVED] * (before[:2] != after[:2])
                kinds += [RELABELLED] * (before.label != after.label)
            changes.append(
                Change(document, (*kinds,) or (NEW if after else MENDED,), before, after)
            )
    return changes


def count_kinds(changes: list[Change]) -> dict[str, int]:
    counts = Counter(kind for change in changes for kind in change.kinds)
    return {kind: counts[kind] for kind in KINDS if counts[kind]}


def _by_document(scores: Scores) -> tuple[dict[int, list[Span]], dict[int, Hits]]:
    spans: defaultdict[int, list[Span]] = defaultdict(list)
    hits: defaultdict[int, Hits] = defaultdict(dict)
    for document, span in scores.predicted():
        spans[id(document)].append(span)
    for label in scores.labels.all:
        for (document, gold), span in scores.hits([label]):
            hits[id(document)][span] = gold
    return spans, hits


def _pairs(went: list[Span], came: list[Span]) -> Iterator[tuple[Span | None, Span | None]]:
    """Walk two sorted lists, pairing a span that went with an overlapping one that came."""
    went, came = went[::-1], came[::-1]
    while went or came:
        if not came or (went and went[-1].end <= came[-1].start):
            yield went.pop(), None
        elif not went or came[-1].end <= went[-1].start:
            yield None, came.pop()
        else:
            yield went.pop(), came.pop()
