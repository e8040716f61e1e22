"""What changed, span by span, between two detectors' predictions."""

from collections import Counter, defaultdict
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
    lost: tuple[Span, ...] = ()  # the gold spans that it loses, as `Scores.lost_since` has them

    def distance(self, span: Span) -> int:
        """The characters between the changed prediction and `span`; negative if they overlap."""
        sides = filter(None, (self.before, self.after))
        return min(max(side.start - span.end, span.start - side.end) for side in sides)


def span_changes(baseline: Scores, candidate: Scores) -> list[Change]:
    """Changes by document and position. Both must score the same documents."""
    went, came = baseline.beyond(candidate), candidate.beyond(baseline)
    changes = list(_walk(candidate.documents, went, came))
    in_document: dict[int, list[int]] = defaultdict(list)
    for number, change in enumerate(changes):
        in_document[id(change.document)].append(number)
    for document, gold in candidate.lost_since(baseline, "all"):
        cause = min(in_document[id(document)], key=lambda n: _blame(changes[n], gold))
        changes[cause] = _losing(changes[cause], gold)
    return changes


def count_kinds(changes: list[Change]) -> dict[str, int]:
    """Each lost gold span counts, although one change may lose several."""
    counts = Counter(kind for change in changes for kind in change.kinds)
    counts[LOST] = sum(len(change.lost) for change in changes)
    return {kind: counts[kind] for kind in KINDS if counts[kind]}


def _walk(documents: Sequence[Document], went: list[Own], came: list[Own]) -> Iterator[Change]:
    """Walk two sorted lists, pairing a span that went with an overlapping one that came."""
    went, came = went[::-1], came[::-1]
    while went or came:
        if not came or (went and _precedes(went[-1], came[-1])):
            row, before, _ = went.pop()
            yield Change(documents[row], (MENDED,), before, None)
        elif not went or _precedes(came[-1], went[-1]):
            row, after, gained = came.pop()
            yield Change(documents[row], (GAINED if gained else NEW,), None, after)
        else:
            (row, before, _), (_, after, gained) = went.pop(), came.pop()
            moved, relabelled = before[:2] != after[:2], before.label != after.label
            kinds = compress((GAINED, MOVED, RELABELLED), (gained, moved, relabelled))
            yield Change(documents[row], tuple(kinds), before, after)


def _precedes(one: Own, other: Own) -> bool:
    return (one[0], one[1].end) <= (other[0], other[1].start)


def _blame(change: Change, gold: Span) -> tuple[bool, int, bool, int]:
    """Lowest for the likeliest cause of a loss: a span that lay on the gold one, with its label."""
    if change.before is None:
        return True, change.distance(gold), True, 0
    distance = change._replace(after=None).distance(gold)
    return False, max(distance, -1), change.before.label != gold.label, distance


def _losing(change: Change, gold: Span) -> Change:
    """A prediction whose going loses a span is no mended false positive, whatever its label."""
    others = (kind for kind in change.kinds if kind not in (LOST, MENDED))
    return change._replace(kinds=(LOST, *others), lost=(*change.lost, gold))
