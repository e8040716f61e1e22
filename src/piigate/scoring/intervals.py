"""Spans of many documents as arrays, on one axis along which the documents lie end to end."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from piigate.spans import Span

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
UNKNOWN = -1  # the number of a label outside the scheme


@dataclass(frozen=True)
class Intervals:
    """Sorted by start, end and label, so that the order of the input never matters."""

    start: Ints
    end: Ints
    label: Ints
    document: Ints

    @classmethod
    def of(
        cls, spans: Sequence[Sequence[Span]], origins: Ints, numbers: Mapping[str, int]
    ) -> "Intervals":
        flat = list(chain.from_iterable(spans))
        document = np.repeat(np.arange(len(spans)), np.array([len(s) for s in spans], np.int64))
        start = np.array([span[0] for span in flat], np.int64) + origins[document]
        end = np.array([span[1] for span in flat], np.int64) + origins[document]
        label = np.array([numbers.get(span[2], UNKNOWN) for span in flat], np.int64)
        return cls(start, end, label, document)[np.lexsort((label, end, start))]

    def __getitem__(self, rows: Ints | Flags) -> "Intervals":
        if rows.dtype == np.bool_:  # or each of the four would search the flags again
            rows = np.flatnonzero(rows)
        return Intervals(self.start[rows], self.end[rows], self.label[rows], self.document[rows])

    def __len__(self) -> int:
        return len(self.start)

    @property
    def length(self) -> Ints:
        return self.end - self.start

    def in_documents(self, indices: Sequence[int]) -> "Intervals":
        """Those of some documents, which are numbered anew. The others cost no time."""
        first = np.searchsorted(self.document, indices)
        counts = np.searchsorted(self.document, indices, side="right") - first
        number = np.repeat(np.arange(len(indices)), counts)
        rows = np.arange(len(number)) + (first + counts - np.cumsum(counts))[number]
        return replace(self[rows], document=number)

    def characters(self) -> "Intervals":
        """An interval for each character of each interval."""
        rows = np.repeat(np.arange(len(self)), self.length)
        start = np.arange(len(rows)) + (self.end - np.cumsum(self.length))[rows]
        return Intervals(start, start + 1, self.label[rows], self.document[rows])

    def union(self) -> "Intervals":
        """Disjoint intervals over the same characters, each with its first member's label."""
        if not len(self):
            return self
        reach = np.maximum.accumulate(self.end)
        first = np.flatnonzero(np.r_[True, self.start[1:] >= reach[:-1]])
        end = reach[np.r_[first[1:] - 1, -1]]
        return Intervals(self.start[first], end, self.label[first], self.document[first])

    def absent_from(self, other: "Intervals") -> Flags:
        """Which intervals `other` lacks. Each of its own stands for one equal interval only."""
        rows = np.concatenate([self._numbered(), other._numbered()])
        order = np.lexsort(rows.T)  # stable, so ours comes first in each equal pair
        paired = order[:-1][(rows[order[:-1]] == rows[order[1:]]).all(axis=1)]
        return np.bincount(paired, minlength=len(self)) < 1

    def _numbered(self) -> Ints:
        """Start, end, label, and how many equal intervals come before."""
        rows, position = np.c_[self.start, self.end, self.label], np.arange(len(self))
        is_new = np.diff(rows, axis=0, prepend=-1).any(axis=1)
        first_equal = np.maximum.accumulate(np.where(is_new, position, 0))
        numbered: Ints = np.c_[rows, position - first_equal]
        return numbered

    def covered_by(self, other: "Intervals") -> Ints:
        """How many characters of each interval lie inside some interval of `other`."""
        cover = other.union()
        total, ends = np.r_[0, np.cumsum(cover.length)], np.r_[0, cover.end]

        def before(points: Ints) -> Ints:
            begun = np.searchsorted(cover.start, points)
            result: Ints = total[begun] - np.maximum(ends[begun] - points, 0)
            return result

        return before(self.end) - before(self.start)


def match(gold: Intervals, predicted: Intervals, iou: float) -> tuple[Ints, Ints]:
    """Rows of gold and of predictions paired one to one, highest IoU first, then by position.

    Gold intervals must not overlap each other.
    """
    g, p = _candidates(gold, predicted, iou)
    shared = np.minimum(gold.end[g], predicted.end[p]) - np.maximum(
        gold.start[g], predicted.start[p]
    )
    overlap = shared / (gold.length[g] + predicted.length[p] - shared)
    g, p, overlap = (column[overlap >= iou] for column in (g, p, overlap))
    chosen = (np.bincount(g)[g] == 1) & (np.bincount(p)[p] == 1)

    contested = np.flatnonzero(~chosen)
    contested = contested[np.lexsort((p[contested], g[contested], -overlap[contested]))]
    used_gold, used_predicted = set(), set()
    for row, one, other in np.c_[contested, g[contested], p[contested]].tolist():
        if one not in used_gold and other not in used_predicted:
            used_gold.add(one)
            used_predicted.add(other)
            chosen[row] = True
    return g[chosen], p[chosen]


def _candidates(gold: Intervals, predicted: Intervals, iou: float) -> tuple[Ints, Ints]:
    """Overlapping pairs, among them all that reach `iou`.

    A match shares at least iou × length characters with the prediction, so probing it at that
    spacing finds every one, however many small gold spans a long prediction covers.
    """
    if not len(gold) or not len(predicted):
        return np.empty(0, np.int64), np.empty(0, np.int64)
    step = np.maximum((predicted.length * iou).astype(np.int64), 1)
    probes = -(-predicted.length // step)
    p = np.repeat(np.arange(len(predicted)), probes)
    point = predicted.start[p] + (np.arange(len(p)) - (np.cumsum(probes) - probes)[p]) * step[p]
    g = np.searchsorted(gold.start, point, side="right") - 1
    new = np.r_[True, (g[1:] != g[:-1]) | (p[1:] != p[:-1])]
    inside = (g >= 0) & (point < gold.end[g])
    return g[new & inside], p[new & inside]
