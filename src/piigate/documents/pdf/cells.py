"""A page's text as rows of cells, and where their edits fall on the page."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from piigate.documents.boxes import mark_boxed_numbers
from piigate.documents.grids import as_grid
from piigate.documents.pdf.geometry import Box, Glyph, Page, around
from piigate.documents.pdf.layout import SMALLER, Block, Line, blocks_of, columns_of, rows_of
from piigate.documents.pdf.rules import Rules
from piigate.documents.rows import Cell, Row
from piigate.text.captions import announced_label, is_heading

_MOST_NAMES = 20
_FEWEST_COLUMNS = 3  # of a table that may go on over pages; a page's header has two


@dataclass(repr=False)
class Redaction:
    kept: list[Glyph] = field(default_factory=list)  # the text layer, replacements included
    boxes: list[Box] = field(default_factory=list)
    replacements: dict[Glyph, bool] = field(default_factory=dict)  # and whether each is vertical


class PageText:
    """One page. It takes over from the page before it, whose rows must not have been read yet."""

    def __init__(self, page: Page, before: "PageText | None" = None) -> None:
        self.page = page
        self._blocks = blocks_of(page.glyphs, Rules(page.rules))
        self._characters: dict[Cell, list[Glyph | str]] = {}
        self._prose: dict[Cell, Block] = {}
        self._tables: list[list[list[Cell]]] = []
        for is_table, group in groupby(rows_of(self._blocks), _is_table_row):
            rows = list(group)
            if is_table:
                placed = zip(rows, columns_of(rows), strict=True)
                self._tables.append([list(map(self._cell, *row)) for row in placed])
            else:
                self._prose |= {self._cell(block, None): block for row in rows for block in row}
        self._grids: dict[int, object] = {}  # by their number of columns
        self._earlier_grids = before._grids if before else {}
        names = [*(before._names if before else ()), *self._captioned_names()]
        self._names: list[tuple[str, str]] = list(dict.fromkeys(names))[:_MOST_NAMES]
        if before:
            self._finish_sentence_of(before)

    def rows(self, person: str) -> Iterator[Row]:
        """Each table's rows, then one row with all the other text."""
        number = self.page.number
        for table in self._tables:
            rows = list(as_grid(Row(cells, number, person=person) for cells in table))
            mark_boxed_numbers(row.grid_rows[0] for row in rows)
            self._continue_table(rows)
            yield from rows
        prose = [cell for cell in self._prose if cell.text]
        context = [Cell(name, caption) for name, caption in self._names]
        yield Row(prose, number, source=self, context=context, person=person)

    def _cell(self, block: Block, column: int | None) -> Cell:
        cell = Cell("", place=column)
        self._fill(cell, list(block.characters()))
        return cell

    def _fill(self, cell: Cell, characters: list[Glyph | str]) -> None:
        cell.text = "".join(part if isinstance(part, str) else part.text for part in characters)
        self._characters[cell] = characters

    def _captioned_names(self) -> Iterator[tuple[str, str]]:
        """The names in a form, which are sought in the text of this page and of later ones."""
        for row in (row for table in self._tables for row in table):
            for caption, value in pairwise(cell.text for cell in row):
                if announced_label(caption) == "PERSON" and not is_heading(value):
                    yield value, caption

    def _continue_table(self, rows: list[Row]) -> None:
        """A table as wide as one on the page before goes on under that one's headings."""
        width = max(len(row.cells) for row in rows)
        if width < _FEWEST_COLUMNS:
            return
        if grid := self._earlier_grids.pop(width, None):
            for row in rows:
                row.grid_rows[0].grid, row.grid_rows[0].follows_gap = grid, False
        self._grids[width] = rows[0].grid_rows[0].grid

    def _finish_sentence_of(self, before: "PageText") -> None:
        """Move a sentence's end to the cell that has its start, since a value may span both."""
        cut_off = [cell for cell, block in before._prose.items() if block.is_cut_off]
        sentences = [
            cell for cell in cut_off if "。" in cell.text
        ] or cut_off  # rather than a footer
        start = sentences[-1] if sentences else None
        rest = next((cell for cell in self._prose if "。" in cell.text), None)
        if start is None or rest is None or not start.text:
            return
        characters, length = self._characters[rest], rest.text.index("。") + 1
        before._fill(start, before._characters[start] + characters[:length])
        self._characters[start] = before._characters[start]
        self._fill(rest, characters[length:])

    def redaction(self) -> Redaction:
        redaction = Redaction(boxes=list(self.page.unreadable))
        written: dict[Glyph, list[Glyph]] = {}  # what stands in place of each hidden glyph
        hidden_lines: list[Line] = []
        lines = [line for block in self._blocks for line in block.lines]
        line_of = {glyph: line for line in lines for glyph in line.glyphs}
        for cell, characters in self._characters.items():
            for start, end, replacement in cell.edits:
                glyphs = [part for part in characters[start:end] if isinstance(part, Glyph)]
                glyphs = [glyph for glyph in glyphs if glyph in line_of]  # those on this page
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
        for line in lines:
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
