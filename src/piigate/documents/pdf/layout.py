"""From placed characters to lines, paragraphs and the rows of tables.

A PDF says only where each character is drawn. Characters that touch make a line; a line directly
under the one drawn before it continues its block; and blocks side by side make a table's row.
Vertical writing goes the same way, on the page turned by a quarter.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from piigate.documents.pdf.geometry import Box, Glyph, around
from piigate.documents.pdf.glyphs import CELL_GAP, adjoins, square_kanji, stack_upright_digits
from piigate.documents.pdf.rules import Rules

# In units of the characters' size.
_WORD_GAP = 0.2
_GUTTER = 0.5  # the least between two columns of prose
_SPREAD_GAP = 3.2  # the most between the letters of a word that is spread out
_LINE_GAP, _PARAGRAPH_LINE_GAP = 0.5, 1.5
SMALLER = 0.7  # as ruby is
_LONG_LINE, _LONG_VERTICAL_LINE = 15, 10  # characters
_LONG_NAME = 8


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
    is_ruby: bool = False

    @property
    def box(self) -> Box:
        return around(line.box for line in self.lines)

    def characters(self) -> Iterator[Glyph | str]:
        """Its glyphs, with the spaces and line ends that their places imply."""
        edges = {line: edge for lines, edge in self._columns() for line in lines}
        for number, line in enumerate(self.lines):
            if number:
                above = self.lines[number - 1]
                yield from _between(above, line, edges[above])
            for at, glyph in enumerate(line.glyphs):
                gap = line.upright(glyph).gap_x(line.upright(line.glyphs[at - 1]))
                if at and (glyph.follows_space or gap > _WORD_GAP * line.box.height):
                    yield " "
                yield glyph

    @property
    def is_cut_off(self) -> bool:
        """Whether its last line is full, and ends in the middle of a sentence."""
        *_, (lines, edge) = self._columns()
        return _is_wrapped(lines[-1], edge) and lines[-1].glyphs[-1].text not in "。.」"

    def _columns(self) -> Iterator[tuple[list[Line], float]]:
        """The lines of each column of the page that it runs through, and their right edge."""
        turns = [
            number
            for number, (above, below) in enumerate(pairwise(self.lines), 1)
            if below.box.left > above.box.right
        ]
        for start, end in pairwise([0, *turns, len(self.lines)]):
            yield self.lines[start:end], max(line.box.right for line in self.lines[start:end])


def _is_wrapped(line: Line, edge: float) -> bool:
    """A long line that reaches the block's edge was wrapped, perhaps inside a name."""
    is_long = len(line.glyphs) >= (_LONG_VERTICAL_LINE if line.is_vertical else _LONG_LINE)
    return is_long and line.box.right >= edge - 1.5 * line.box.height


def _between(above: Line, below: Line, edge: float) -> str:
    if not _is_wrapped(above, edge):
        return "\n"
    return " " if (above.glyphs[-1].text + below.glyphs[0].text).encode().isalpha() else ""


def _runs(glyphs: Sequence[Glyph], rules: Rules) -> Iterator[Line]:
    """Glyphs that were drawn one after another, in the direction of the first two."""
    start = 0
    while start < len(glyphs):
        first, end = glyphs[start].box, start + 1
        second = glyphs[end].box if end < len(glyphs) else first
        is_vertical = not adjoins(first, second) and adjoins(first.turned(), second.turned())
        if is_vertical and end + 1 < len(glyphs) and adjoins(second, glyphs[end + 1].box):
            is_vertical = False  # a lone character above a level line
        boxes = [first.turned() if is_vertical else first]
        while end < len(glyphs):
            box = glyphs[end].box.turned() if is_vertical else glyphs[end].box
            if not adjoins(boxes[-1], box) or (not is_vertical and rules.divide(boxes[-1], box)):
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


def _joined(runs: list[Line], rules: Rules) -> Iterator[Line]:
    """Runs that touch are one line, in whatever order they were drawn."""
    in_paragraphs = {
        run
        for above, below in pairwise(runs)
        if len(above.glyphs) >= _LONG_VERTICAL_LINE and _continues(above, below, rules)
        for run in (above, below)
    }
    for band in _bands([run.box for run in runs]):
        line = last = runs[band[0]]
        is_boxed = len(line.glyphs) == 1  # so far, it has one character between each two rules
        for run in (runs[index] for index in band[1:]):
            smaller, size = sorted((line.box.height, run.box.height))
            is_spread = _ends_with_letter(last) and len(run.glyphs) == 1
            is_ruled_off = not run.is_vertical and rules.divide(line.box, run.box)
            if is_ruled_off:
                widest = CELL_GAP if is_boxed and is_spread else -1
            elif last in in_paragraphs and (run in in_paragraphs or len(run.glyphs) > _LONG_NAME):
                widest = _GUTTER
            elif is_spread and _is_word_letter(line.glyphs[-1]) and _is_word_letter(run.glyphs[0]):
                widest = _SPREAD_GAP
            else:
                widest = CELL_GAP
            is_alike = smaller > SMALLER * size and line.box.gap_y(run.box) < -smaller / 2
            if is_alike and -1 < line.box.gap_x(run.box) <= widest * size:
                line.glyphs += run.glyphs
                line.order, line.box = min(line.order, run.order), around([line.box, run.box])
                is_boxed = is_ruled_off
            else:
                yield line
                line, is_boxed = run, len(run.glyphs) == 1
            last = run
        yield line


def _ends_with_letter(run: Line) -> bool:
    """Whether its last character stands alone, as those of 氏　　名 do."""
    if len(run.glyphs) == 1 or run.glyphs[-1].follows_space:
        return True
    return run.upright(run.glyphs[-2]).gap_x(run.upright(run.glyphs[-1])) > _GUTTER * run.box.height


def _is_word_letter(glyph: Glyph) -> bool:
    return glyph.text.isalpha() and not glyph.text.isascii()


def _continues(above: Line, below: Line, rules: Rules) -> bool:
    if above.is_vertical != below.is_vertical or above.box.gap_x(below.box) >= 0:
        return False
    is_prose = above.is_vertical or len(above.glyphs) >= _LONG_LINE
    most = _PARAGRAPH_LINE_GAP if is_prose else _LINE_GAP
    gap = below.box.top - above.box.bottom
    if not -0.5 * above.box.height < gap < most * above.box.height:
        return False
    return above.is_vertical or not rules.divide_lines(above.box, below.box)


def _starts_next_column(block: Block, line: Line, rules: Rules) -> bool:
    """Whether a paragraph that was cut off at the foot of a column goes on with this line."""
    last = block.lines[-1]
    is_beside = line.box.left > last.box.right and line.box.bottom < last.box.top
    if not is_beside or line.is_vertical != last.is_vertical or not block.is_cut_off:
        return False
    return line.is_vertical or not rules.divide(last.box, line.box)


def blocks_of(glyphs: Sequence[Glyph], rules: Rules) -> list[Block]:
    square_kanji(glyphs)
    stack_upright_digits(glyphs)
    runs = list(_runs(glyphs, rules))
    level = _joined([run for run in runs if not run.is_vertical], rules)
    vertical = _joined([run for run in runs if run.is_vertical], rules)
    blocks: list[Block] = []
    current: Block | None = None
    for line in sorted([*level, *vertical], key=lambda line: line.order):
        is_ruby = current and line.box.height < SMALLER * current.lines[-1].box.height
        if (
            current
            and not is_ruby
            and (
                _continues(current.lines[-1], line, rules)
                or _starts_next_column(current, line, rules)
            )
        ):
            current.lines.append(line)
            continue
        # Small print, it turns out, which goes on as a block of its own.
        if is_ruby and blocks[-1] is not current and _continues(blocks[-1].lines[-1], line, rules):
            current = blocks[-1]
            current.lines.append(line)
        else:
            blocks.append(Block([line]))
            current = current if is_ruby else blocks[-1]
    _mark_ruby(blocks)
    return blocks


def _mark_ruby(blocks: Sequence[Block]) -> None:
    """Ruby that stands within a paragraph's bounds must not make a table's row with it."""
    paragraphs = [(b.box, b.lines[0].box.height) for b in blocks if len(b.lines) > 2]
    for block in (block for block in blocks if len(block.lines) == 1):
        box = block.box
        block.is_ruby = any(
            box.height < SMALLER * size and max(box.gap_x(around_it), box.gap_y(around_it)) < 0
            for around_it, size in paragraphs
        )


def rows_of(blocks: Sequence[Block]) -> list[list[Block]]:
    """Level blocks that stand side by side. A vertical one, or ruby, is a row by itself."""
    apart = [block for block in blocks if block.is_ruby or block.lines[0].is_vertical]
    level = [block for block in blocks if not (block.is_ruby or block.lines[0].is_vertical)]
    rows = [[level[index] for index in band] for band in _bands([block.box for block in level])]
    return rows + [[block] for block in apart]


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
