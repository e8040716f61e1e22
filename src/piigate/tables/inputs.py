"""Grids and fields as the arrays that the network reads. Many tables go in one batch."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from piigate.tables.values import is_blank, outline

MOST_VALUES = 10  # distinct values of a field that the model reads
NEIGHBOURS = 4  # left, right, above, below
POSITION_WIDTH = 4 * NEIGHBOURS + 10
SPREAD_WIDTH = 11

Arrays = dict[str, NDArray[Any]]
_outline = lru_cache(maxsize=4096)(outline)


class Line(NamedTuple):
    """A row that is not empty."""

    texts: dict[int, str]  # by column, in order
    follows_gap: bool


class Sample(NamedTuple):
    """What is known of one field."""

    heading: str
    upper: str  # the heading above its own, or the key outside its own
    values: Sequence[str]


class Texts(dict[str, int]):
    """Numbers the distinct texts of a batch as they are asked for."""

    def __missing__(self, text: str) -> int:
        self[text] = len(self)
        return self[text]


def cell_arrays(grids: Sequence[Sequence[Line]], texts: Texts) -> Arrays:
    """One entry for each cell, in reading order."""
    lists: dict[str, list[Any]] = {n: [] for n in ("text", "near", "position", "row", "column")}
    rows, columns = 0, 0
    for grid in grids:
        places = [(r, c) for r, line in enumerate(grid) for c in line.texts]
        numbers = {place: n for n, place in enumerate(places, len(lists["text"]))}
        used = {c: n for n, c in enumerate(sorted({c for _, c in places}))}
        widest = max(len(line.texts) for line in grid)
        for (r, c), near in zip(places, _neighbours(places), strict=True):
            lists["text"].append(texts[grid[r].texts[c]])
            lists["near"].append([numbers[place] if place else -1 for place in near])
            lists["position"].append(_position(grid, r, c, near, widest))
            lists["row"].append(rows + r)
            lists["column"].append(columns + used[c])
        rows, columns = rows + len(grid), columns + len(used)
    arrays = {name: np.array(entries) for name, entries in lists.items()}
    return arrays | {
        "position": arrays["position"].astype(np.float32),
        "near": arrays["near"].clip(min=0),
        "has_near": (arrays["near"] >= 0).astype(np.float32),
    }


_Place = tuple[int, int]


def _neighbours(places: list[_Place]) -> list[list[_Place | None]]:
    """The nearest cell with text on each side."""
    near: dict[_Place, list[_Place | None]] = {place: [None] * NEIGHBOURS for place in places}
    for left, right in pairwise(places):
        if left[0] == right[0]:
            near[right][0], near[left][1] = left, right
    for above, below in pairwise(sorted(places, key=lambda place: place[1])):
        if above[1] == below[1]:
            near[below][2], near[above][3] = above, below
    return list(near.values())


def _position(
    grid: Sequence[Line], row: int, column: int, near: list[_Place | None], widest: int
) -> list[float]:
    line = grid[row]
    text = line.texts[column]
    shape = _outline(text)
    facts: list[float] = []
    for place in near:
        if place:
            other = grid[place[0]].texts[place[1]]
            touches = abs(place[0] - row) + abs(place[1] - column) == 1
            facts += 1, touches, _outline(other) == shape, other == text
        else:
            facts += 0, 0, 0, 0
    is_last = row + 1 == len(grid)
    return [
        *facts,
        row == 0,
        row == 1,
        is_last,
        line.follows_gap and row > 0,
        not is_last and grid[row + 1].follows_gap,
        len(line.texts) / widest,
        len(line.texts) == 1,
        len(line.texts) == 2,
        row > 0 and grid[row - 1].texts.keys() == line.texts.keys(),
        not is_last and grid[row + 1].texts.keys() == line.texts.keys(),
    ]


def field_arrays(tables: Sequence[Sequence[Sample]], texts: Texts) -> Arrays:
    """One entry for each field, apart from `value` and `owner`, which have one for each value."""
    names = ("heading", "upper", "left", "table", "spread", "value", "owner")
    lists: dict[str, list[Any]] = {name: [] for name in names}
    for number, table in enumerate(tables):
        left = ""
        for heading, upper, values in table:
            chosen = representatives(values) or [""]
            lists["value"] += [texts[value] for value in chosen]
            lists["owner"] += [len(lists["heading"])] * len(chosen)
            lists["heading"].append(texts[heading])
            lists["upper"].append(texts[upper])
            lists["left"].append(texts[left])
            lists["table"].append(number)
            lists["spread"].append([len(chosen) > 1, len(chosen) > 3, *_spread(values)])
            left = heading or left
    arrays = {name: np.array(entries) for name, entries in lists.items()}
    # The fields on either side of each; at a table's edge, the field itself.
    own = np.arange(len(arrays["table"]))
    sides = np.stack([own - 1, own + 1]).clip(0, len(own) - 1)
    before, after = np.where(arrays["table"][sides] == arrays["table"], sides, own)
    return arrays | {
        "before": before,
        "after": after,
        "spread": arrays["spread"].astype(np.float32),
        "has_context": np.ones((len(arrays["table"]), 1), np.float32),
    }


def representatives(values: Sequence[str]) -> list[str]:
    """A few distinct values from all over the sample; blanks only if there is nothing else."""
    distinct = list(dict.fromkeys(values))
    chosen = distinct[:: max(len(distinct) // (2 * MOST_VALUES), 1)]
    chosen = [value for value in chosen if not is_blank(value)] or chosen
    return chosen[:MOST_VALUES]


def _spread(values: Sequence[str]) -> list[float]:
    """How the first whole numbers vary, which tells row numbers, codes and amounts apart."""
    digits = [v for v in values[:12] if v.isascii() and v.isdigit() and len(v) < 20]
    if len(digits) < 2:
        return [0] * (SPREAD_WIDTH - 2)
    numbers = [int(value) for value in digits]
    steps = [after - before for before, after in pairwise(numbers)]
    return [
        1,
        len(digits) > 3,
        len(set(digits)) / len(digits),
        len(set(map(len, digits))) == 1,
        steps.count(1) / len(steps),
        min(steps) > 0,
        numbers[0] <= 1,
        max(numbers) < 1.2 * min(numbers),
        max(numbers) <= 31,
    ]
