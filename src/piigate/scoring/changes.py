"""What changed, span by span, between two detectors' predictions."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

from piigate.scoring.scores import Scores
from piigate.spans import Document, Span

LOST, GAINED = "lost", "gained"
NEW, MENDED = "new false positive", "mended false positive"
MOVED, RELABELLED = "moved boundary", "changed label"
KINDS = (LOST, GAINED, NEW, MENDED, MOVED, RELABELLED)

Own = tuple[int, Span, bool]  # a row of `Scores.beyond`


class Change(NamedTuple):
    """A prediction that went, came or was altered. It can be, say, both gained and moved."""

    document: Document
    kinds: tuple[str, ...]
    before: Span | None
    after: Span | None


def span_changes(baseline: Scores, candidate: Scores) -> list[Change]:
    """Changes by document and position. Both must score the same documents; matches are typed."""
    return list(_walk(candidate.documents, baseline.beyond(candidate), candidate.beyond(baseline)))


def count_kinds(changes: list[Change]) -> dict[str, int]:
    counts = Counter(kind for change in changes for kind in change.kinds)
    return {kind: counts[kind] for kind in KINDS if counts[kind]}


def _walk(documents: Sequence[Document], went: list[Own], came: list[Own]) -> Iterator[Change]:
    """Walk two sorted lists, pairing a span that went with an overlapping one that came."""
    went, came = went[::-1], came[::-1]
    while went or came:
        if not came or (went and _precedes(went[-1], came[-1])):
            row, before, lost = went.pop()
            yield Change(documents[row], (LOST if lost else MENDED,), before, None)
        elif not went or _precedes(came[-1], went[-1]):
            row, after, gained = came.pop()
            yield Change(documents[row], (GAINED if gained else NEW,), None, after)
        else:
            (row, before, lost), (_, after, gained) = went.pop(), came.pop()
            moved, relabelled = before[:2] != after[:2], before.label != after.label
            kinds = compress((LOST, GAINED, MOVED, RELABELLED), (lost, gained, moved, relabelled))
            yield Change(documents[row], tuple(kinds), before, after)


def _precedes(one: Own, other: Own) -> bool:
    return (one[0], one[1].end) <= (other[0], other[1].start)
