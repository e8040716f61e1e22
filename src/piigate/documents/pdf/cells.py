"""A page's text as rows of cells, and where their edits fall on the page."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from piigate.documents.grids import as_grid
from piigate.documents.pdf.geometry import Box, Glyph, Page, around
from piigate.documents.pdf.layout import SMALLER, Block, Line, blocks_of, columns_of, rows_of
from piigate.documents.rows import Cell, Row


@dataclass(repr=False)
class Redaction:
    kept: list[Glyph] = field(default_factory=list)  # the text layer, replacements included
    boxes: list[Box] = field(default_factory=list)
    replacements: dict[Glyph, bool] = field(default_factory=dict)  # and whether each is vertical


class PageText:
    def __init__(self, page: Page) -> None:
        self.page = page
        self._cells: dict[Cell, Block] = {}

    def rows(self, person: str) -> Iterator[Row]:
        """Each table's rows, then one row with all the other text."""
        number = self.page.number
        prose = Row([], number, source=self, person=person)
        for is_table, group in groupby(rows_of(blocks_of(self.page.glyphs)), _is_table_row):
            rows = list(group)
            if not is_table:
                prose.cells += [self._cell(block, None) for row in rows for block in row]
                continue
            cells = [
                list(map(self._cell, row, places))
                for row, places in zip(rows, columns_of(rows), strict=True)
            ]
            yield from as_grid(Row(row, number, person=person) for row in cells)
        yield prose

    def _cell(self, block: Block, column: int | None) -> Cell:
        parts = (part if isinstance(part, str) else part.text for part in block.characters())
        cell = Cell("".join(parts), place=column)
        self._cells[cell] = block
        return cell

    def redaction(self) -> Redaction:
        redaction = Redaction(boxes=list(self.page.unreadable))
        written: dict[Glyph, list[Glyph]] = {}  # what stands in place of each hidden glyph
        hidden_lines: list[Line] = []
        for cell, block in self._cells.items():
            characters = list(block.characters()) if cell.edits else []
            line_of = {glyph: line for line in block.lines for glyph in line.glyphs}
            for start, end, replacement in cell.edits:
                glyphs = [part for part in characters[start:end] if isinstance(part, Glyph)]
                written.update({glyph: [] for glyph in glyphs})
                for number, (line, group) in enumerate(groupby(glyphs, line_of.__getitem__)):
                    own = list(group)
                    box = around(glyph.box for glyph in own)
                    redaction.boxes.append(box)
                    hidden_lines.append(
                        Line(own, line.is_vertical, 0, around(map(line.upright, own)))
                    )
                    if not number:
                        written[own[0]] = [Glyph(replacement, box)]
                        redaction.replacements[written[own[0]][0]] = line.is_vertical
        for block in self._cells.values():
            for line in block.lines:
                for glyph in _ruby(line, hidden_lines):
                    written.setdefault(glyph, [])
                    redaction.boxes.append(glyph.box)
                redaction.kept += [new for g in line.glyphs for new in written.get(g, [g])]
        return redaction


def _is_table_row(row: list[Block]) -> bool:
    return len(row) > 1


def _ruby(line: Line, hidden: list[Line]) -> list[Glyph]:
    """The glyphs of a small line that lie just over a hidden value, and may be its reading."""
    bases = [
        other.box
        for other in hidden
        if line.box.height < SMALLER * other.box.height
        and line.is_vertical == other.is_vertical
        and line.box.top < other.box.top
        and line.box.gap_y(other.box) < line.box.height
    ]
    return [
        g for base in bases for g in line.glyphs if line.upright(g).gap_x(base) < base.height / 2
    ]
