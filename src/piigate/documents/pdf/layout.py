"""From placed characters to lines, paragraphs and the rows of tables.

A PDF says only where each character is drawn. Characters that touch make a line; a line directly
under the one drawn before it continues its block; and blocks side by side make a table's row.
Vertical writing goes the same way, on the page turned by a quarter.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from piigate.documents.pdf.geometry import Box, Glyph, around

# In units of the characters' size.
_WORD_GAP, _CELL_GAP = 0.2, 1.3
_LINE_GAP, _PARAGRAPH_LINE_GAP = 0.5, 1.5
SMALLER = 0.7  # as ruby is
_LONG_LINE, _LONG_VERTICAL_LINE = 15, 10  # characters


@dataclass(repr=False, eq=False)
class Line:
    glyphs: list[Glyph]
    is_vertical: bool
    order: int  # in which it was drawn
    box: Box  # turned if it is vertical, so that its height is the size of its characters

    def upright(self, glyph: Glyph) -> Box:
        return glyph.box.turned() if self.is_vertical else glyph.box


@dataclass(repr=False, eq=False)
class Block:
    lines: list[Line]

    @property
    def box(self) -> Box:
        return around(line.box for line in self.lines)

    def characters(self) -> Iterator[Glyph | str]:
        """Its glyphs, with the spaces and line ends that their places imply."""
        edge = self.box.right
        for number, line in enumerate(self.lines):
            if number:
                yield from _between(self.lines[number - 1], line, edge)
            for at, glyph in enumerate(line.glyphs):
                gap = line.upright(glyph).gap_x(line.upright(line.glyphs[at - 1]))
                if at and (glyph.follows_space or gap > _WORD_GAP * line.box.height):
                    yield " "
                yield glyph


def _between(above: Line, below: Line, edge: float) -> str:
    """A long line that reaches the block's edge was wrapped, perhaps inside a name."""
    is_long = len(above.glyphs) >= (_LONG_VERTICAL_LINE if above.is_vertical else _LONG_LINE)
    if not is_long or above.box.right < edge - 1.5 * above.box.height:
        return "\n"
    return " " if (above.glyphs[-1].text + below.glyphs[0].text).encode().isalpha() else ""


def _adjoins(one: Box, other: Box) -> bool:
    """Whether the two are on one line, with no more than a space between them."""
    smaller, size = sorted((one.height, other.height))
    return one.gap_y(other) < -smaller / 2 and one.gap_x(other) <= _CELL_GAP * size


def _runs(glyphs: Sequence[Glyph]) -> Iterator[Line]:
    """Glyphs that were drawn one after another, in the direction of the first two."""
    start = 0
    while start < len(glyphs):
        first, end = glyphs[start].box, start + 1
        second = glyphs[end].box if end < len(glyphs) else first
        is_vertical = not _adjoins(first, second) and _adjoins(first.turned(), second.turned())
        if is_vertical and end + 1 < len(glyphs) and _adjoins(second, glyphs[end + 1].box):
            is_vertical = False  # a lone character above a level line
        boxes = [first.turned() if is_vertical else first]
        while end < len(glyphs):
            box = glyphs[end].box.turned() if is_vertical else glyphs[end].box
            if not _adjoins(boxes[-1], box):
                break
            boxes.append(box)
            end += 1
        yield Line(list(glyphs[start:end]), is_vertical, start, around(boxes))
        start = end


def _bands(boxes: Sequence[Box]) -> list[list[int]]:
    """The boxes that stand side by side, from the top down and from left to right."""
    bands: list[list[int]] = []
    for index in sorted(range(len(boxes)), key=lambda n: boxes[n].top):
        box = boxes[index]
        first = boxes[bands[-1][0]] if bands else None
        if first and box.gap_y(first) < -min(box.height, first.height) / 2:
            bands[-1].append(index)
        else:
            bands.append([index])
    return [sorted(band, key=lambda n: boxes[n].left) for band in bands]


def _joined(runs: list[Line]) -> Iterator[Line]:
    """Runs that touch are one line, in whatever order they were drawn."""
    for band in _bands([run.box for run in runs]):
        line = runs[band[0]]
        for run in (runs[index] for index in band[1:]):
            is_alike = min(line.box.height, run.box.height) > SMALLER * max(
                line.box.height, run.box.height
            )
            if is_alike and _adjoins(line.box, run.box) and line.box.gap_x(run.box) > -1:
                line.glyphs += run.glyphs
                line.order, line.box = min(line.order, run.order), around([line.box, run.box])
            else:
                yield line
                line = run
        yield line


def _continues(above: Line, below: Line) -> bool:
    if above.is_vertical != below.is_vertical or above.box.gap_x(below.box) >= 0:
        return False
    is_prose = above.is_vertical or len(above.glyphs) >= _LONG_LINE
    most = _PARAGRAPH_LINE_GAP if is_prose else _LINE_GAP
    gap = below.box.top - above.box.bottom
    return -0.5 * above.box.height < gap < most * above.box.height


def blocks_of(glyphs: Sequence[Glyph]) -> list[Block]:
    runs = list(_runs(glyphs))
    level = _joined([run for run in runs if not run.is_vertical])
    vertical = _joined([run for run in runs if run.is_vertical])
    blocks: list[Block] = []
    current: Block | None = None
    for line in sorted([*level, *vertical], key=lambda line: line.order):
        is_ruby = current and line.box.height < SMALLER * current.lines[-1].box.height
        if current and not is_ruby and _continues(current.lines[-1], line):
            current.lines.append(line)
            continue
        was_ruby = is_ruby and blocks[-1] is not current and _continues(blocks[-1].lines[-1], line)
        if was_ruby:  # small print, it turns out, which goes on as a block of its own
            current = blocks[-1]
            current.lines.append(line)
        else:
            blocks.append(Block([line]))
            current = current if is_ruby else blocks[-1]
    return blocks


def rows_of(blocks: Sequence[Block]) -> list[list[Block]]:
    """Level blocks that stand side by side. A vertical one is a row by itself."""
    level = [block for block in blocks if not block.lines[0].is_vertical]
    rows = [[level[index] for index in band] for band in _bands([block.box for block in level])]
    return rows + [[block] for block in blocks if block.lines[0].is_vertical]


def columns_of(rows: Sequence[Sequence[Block]]) -> list[list[int]]:
    """Each block's column: the nearest of those in the table's fullest row."""
    columns = [block.box for block in max(rows, key=len)]
    places = []
    for row in rows:
        own: list[int] = []
        for number, box in enumerate(block.box for block in row):
            free = range(own[-1] + 1 if own else 0, len(columns) - len(row) + number + 1)
            own.append(min((box.gap_x(columns[column]), column) for column in free)[1])
        places.append(own)
    return places
