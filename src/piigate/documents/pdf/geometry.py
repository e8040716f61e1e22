"""Characters on a page. Distances are in points, from the top left corner as the page is shown."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def gap_x(self, other: "Box") -> float:
        """The space between the two, from side to side; below zero if they overlap."""
        return max(self.left, other.left) - min(self.right, other.right)

    def gap_y(self, other: "Box") -> float:
        return max(self.top, other.top) - min(self.bottom, other.bottom)

    def turned(self) -> "Box":
        """As vertical writing looks when the page is turned to read it from left to right."""
        return Box(self.top, -self.right, self.bottom, -self.left)


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


@dataclass(slots=True, repr=False, eq=False)
class Glyph:
    text: str  # one character, or a whole replacement
    box: Box  # with the font's spacing, so that neighbours touch
    follows_space: bool = False


@dataclass(frozen=True, repr=False)
class Page:
    number: int  # from 1
    width: float
    height: float
    glyphs: list[Glyph]  # in the order in which they are drawn
    unreadable: list[Box] = field(default_factory=list)  # glyphs that stand for no known character
    is_scan: bool = False  # pictures, with no text or only OCR's hidden text
    rules: list[Box] = field(default_factory=list)  # lines that may divide a table's cells

    @property
    def is_unreadable(self) -> bool:
        return self.is_scan or len(self.unreadable) > len(self.glyphs)
