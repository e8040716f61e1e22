"""Telling drawings that may hold personal data from a page's rules and shading."""

import ctypes
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

_PLAIN_SHAPE = 20  # points of a path; a rounded box has 17, and an outlined word has hundreds
_CODE_SIDE = 90  # points; a bar code or QR code is no taller
_SQUARE, _FEWEST_BARS = 30, 7


class _Shape(NamedTuple):
    left: int
    bottom: int
    item: pdfium.PdfObject


def unreadable_items(items: Sequence[pdfium.PdfObject]) -> Iterator[pdfium.PdfObject]:
    """Pictures, drawings, and the bars of codes."""
    squares: defaultdict[complex, list[_Shape]] = defaultdict(list)
    for item in items:
        if item.type == raw.FPDF_PAGEOBJ_IMAGE or is_drawing(item):
            yield item
        elif item.type == raw.FPDF_PAGEOBJ_PATH:
            left, bottom, right, top = item.get_bounds()
            if max(right - left, top - bottom) < _CODE_SIDE:
                square = complex(left // _SQUARE, bottom // _SQUARE)
                squares[square].append(_Shape(round(left), round(bottom), item))
    crowded = [square for square, shapes in squares.items() if _is_crowded(shapes)]
    near = {square + complex(x, y) for square in crowded for x in (-1, 0, 1) for y in (-1, 0, 1)}
    yield from (shape.item for square in near for shape in squares.get(square, ()))


def _is_crowded(shapes: list[_Shape]) -> bool:
    """A code's bars begin at many places in a small square, and a table's rules at a few."""
    lefts, bottoms = {shape.left for shape in shapes}, {shape.bottom for shape in shapes}
    return max(len(lefts), len(bottoms)) >= _FEWEST_BARS


def is_drawing(item: pdfium.PdfObject) -> bool:
    """A path that may be a signature, a seal, a code or outlined text."""
    if item.type != raw.FPDF_PAGEOBJ_PATH:
        return False
    count = raw.FPDFPath_CountSegments(item)
    if count <= _PLAIN_SHAPE:
        return False
    left, bottom, right, top = item.get_bounds()
    if min(right - left, top - bottom) < _CODE_SIDE:
        return True
    x, y = ctypes.c_float(), ctypes.c_float()
    last, strokes, sides = 0j, 0, 0
    for index in range(count):
        segment = raw.FPDFPath_GetPathSegment(item, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        step, last = complex(x.value, y.value) - last, complex(x.value, y.value)
        if raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_MOVETO:
            strokes += 1
        elif min(abs(step.real), abs(step.imag)) > 0.01:  # neither level nor upright
            return True
        else:
            sides += 1
    return sides > 5 * strokes  # rules are single lines and boxes
