"""BIOES tagging: class 0 is O, then B, I, E, S for each label in turn."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

BEGIN, INSIDE, END, SINGLE = range(4)

Scores = NDArray[np.float32]
Indices = NDArray[np.intp]


def class_names(labels: Sequence[str]) -> list[str]:
    return ["O", *(f"{part}-{label}" for label in labels for part in "BIES")]


def encode(length: int, label: int) -> list[int]:
    """The classes of a span that is `length` positions long."""
    first = 1 + 4 * label
    if length == 1:
        return [first + SINGLE]
    return [first + BEGIN, *[first + INSIDE] * (length - 2), first + END]


def spans_of(path: Indices) -> tuple[Indices, Indices, Indices]:
    """Starts, exclusive ends and label numbers of the spans on a legal path."""
    tagged = np.flatnonzero(path)
    label, part = np.divmod(path[tagged] - 1, 4)
    opens = (part == BEGIN) | (part == SINGLE)
    return tagged[opens], tagged[part >= END] + 1, label[opens]


def viterbi(scores: Scores, lengths: Sequence[int] | Indices) -> Indices:
    """The best legal path through each of several sequences laid end to end.

    `scores` has one row per position. All sequences advance together, longest first.
    """
    path = np.zeros(len(scores), np.intp)
    if not len(scores):
        return path
    sizes = np.asarray(lengths, np.intp)
    order = np.argsort(-sizes, kind="stable")
    starts = (np.cumsum(sizes) - sizes)[order]
    running = np.searchsorted(-sizes[order], -np.arange(sizes.max()))  # sequences per step
    classes = np.arange(scores.shape[1])
    continues = (classes > 0) & np.isin((classes - 1) % 4, (INSIDE, END))
    closed = np.flatnonzero((classes == 0) | ((classes - 1) % 4 >= END))
    begin_of = 1 + (classes - 1) // 4 * 4

    # best[p, c]: the score of the best path that has class c at position p.
    best = scores.astype(np.float64)
    best[starts[: running[0], None], classes[continues]] = -np.inf
    for step, count in enumerate(running[1:], 1):
        here = starts[:count] + step
        before = best[here - 1]
        entry = np.empty_like(before)
        entry[:] = before[:, closed].max(axis=1, keepdims=True)
        entry[:, 2::4] = entry[:, 3::4] = np.maximum(before[:, 1::4], before[:, 2::4])
        best[here] += entry

    last_closed = closed[best[:, closed].argmax(axis=1)]
    following = np.zeros(len(sizes), np.intp)  # past its end a sequence is O
    for step in range(len(running) - 1, -1, -1):
        here = starts[: running[step]] + step
        after = following[: len(here)]
        begin = begin_of[after]
        last_open = np.where(best[here, begin + 1] > best[here, begin], begin + 1, begin)
        after[:] = path[here] = np.where(continues[after], last_open, last_closed[here])
    return path
