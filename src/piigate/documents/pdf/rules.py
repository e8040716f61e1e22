"""The ruled lines of a page, which keep a table's cells apart however close their text is."""

import ctypes
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator

import pypdfium2 as pdfium
from pypdfium2 import raw

from piigate.documents.pdf.geometry import Box

_THICKEST, _SHORTEST = 3, 6  # points
_MOST_SEGMENTS = 2_000  # of a path that may be a grid
_SLACK = 0.15  # of a character's size, by which its box may overlap a rule


class Rules:
    def __init__(self, boxes: Iterable[Box] = ()) -> None:
        boxes = list(boxes)
        self._upright = _upright(boxes)
        self._level = _upright(box.turned() for box in boxes)

    def divide(self, left: Box, right: Box) -> bool:
        """Whether a rule runs down between two things on one line."""
        slack, middle = left.height * _SLACK, (left.top + left.bottom) / 2
        first = bisect_left(self._upright, (left.right - slack,))
        last = bisect_left(self._upright, (right.left + slack,))
        return any(top < middle < bottom for _, top, bottom in self._upright[first:last])

    def divide_lines(self, above: Box, below: Box) -> bool:
        """Whether a rule runs across between two lines, and is longer than an underline."""
        first = bisect_left(self._level, (above.bottom - above.height / 2,))
        last = bisect_left(self._level, (below.top + below.height / 2,))
        wider = above._replace(left=above.left - above.height * _SLACK).turned()
        return any(
            top <= wider.top and wider.bottom <= bottom
            for _, top, bottom in self._level[first:last]
        )


def _upright(boxes: Iterable[Box]) -> list[tuple[float, float, float]]:
    """The place, top and bottom of each upright line, from left to right."""
    return sorted(
        ((box.left + box.right) / 2, box.top, box.bottom)
        for box in boxes
        if box.width <= _THICKEST and box.height >= _SHORTEST
    )


def lines_of(
    page: pdfium.PdfPage, to_box: Callable[[float, float, float, float], Box]
) -> Iterator[Box]:
    """The bounds of each thin shape, and of each stroke in a larger one."""
    x, y, fill, is_stroked = ctypes.c_float(), ctypes.c_float(), ctypes.c_int(), ctypes.c_int()
    for path in page.get_objects([raw.FPDF_PAGEOBJ_PATH], max_depth=1):
        bounds = to_box(*path.get_bounds())
        if min(bounds.width, bounds.height) <= _THICKEST:
            yield bounds
            continue
        raw.FPDFPath_GetDrawMode(path, fill, is_stroked)
        count = raw.FPDFPath_CountSegments(path)
        if not is_stroked.value or count > _MOST_SEGMENTS:
            continue
        matrix, last = path.get_matrix(), (0.0, 0.0)
        for index in range(count):
            segment = raw.FPDFPath_GetPathSegment(path, index)
            raw.FPDFPathSegment_GetPoint(segment, x, y)
            point = matrix.on_point(x.value, y.value)
            if raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_LINETO:
                yield to_box(*last, *point)
            last = point
