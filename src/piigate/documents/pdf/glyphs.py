"""Which glyphs touch, and mending the boxes of those that would seem not to."""

import string
from collections.abc import Sequence
from itertools import groupby

from piigate.documents.pdf.geometry import Box, Glyph, around

# In units of the characters' size.
CELL_GAP = 1.3
_STACKED_GAP = 0.5
_INK_SLACK = 1.2  # a kanji's square is at most this much larger than its ink


def adjoins(one: Box, other: Box) -> bool:
    """Whether the two are on one line, with no more than a space between them."""
    smaller, size = sorted((one.height, other.height))
    return one.gap_y(other) < -smaller / 2 and one.gap_x(other) <= CELL_GAP * size


def square_kanji(glyphs: Sequence[Glyph]) -> None:
    """Some fonts give only the ink's bounds, so that 一 is a sliver. Neighbours tell its size."""
    sides = [min(glyph.box.width, glyph.box.height) for glyph in glyphs]
    for at, glyph in enumerate(glyphs):
        if not ("一" <= glyph.text <= "鿿" or glyph.text == "ー"):
            continue
        left, top, right, bottom = box = glyph.box
        largest = _INK_SLACK * max(box.width, box.height)
        side = max(side for side in sides[max(at - 2, 0) : at + 3] if side <= largest)
        across, down = max(side - box.width, 0) / 2, max(side - box.height, 0) / 2
        glyph.box = Box(left - across, top - down, right + across, bottom + down)


def _is_below(box: Box, other: Box) -> bool:
    """Whether it comes next in a vertical line."""
    return box.gap_x(other) < 0 and abs(box.top - other.bottom) < _STACKED_GAP * other.height


def stack_upright_digits(glyphs: Sequence[Glyph]) -> None:
    """In vertical writing, 12 may fill one character's square. Each digit gets a slice of it."""
    at = 0
    for is_number, group in groupby(glyphs, lambda glyph: glyph.text in string.digits):
        digits = list(group)
        start, at = at, at + len(digits)
        if not (is_number and 2 <= len(digits) <= 3 and at < len(glyphs)):
            continue
        square, following = around(digit.box for digit in digits), glyphs[at]
        neighbours = [(glyphs[start - 1].box, square)] if start else []
        neighbours += [(following.box, after.box) for after in glyphs[at + 1 : at + 2]]
        is_in_level_line = any(adjoins(*pair) for pair in neighbours)
        is_stacked = _is_below(following.box, square) or (
            start > 0 and _is_below(square, glyphs[start - 1].box)
        )
        if is_stacked and not is_in_level_line and not adjoins(square, following.box):
            step = square.height / len(digits)
            for number, digit in enumerate(digits):
                top = square.top + number * step
                digit.box = square._replace(top=top, bottom=top + step)
