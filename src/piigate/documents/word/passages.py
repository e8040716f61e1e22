"""The text of paragraphs and tables as cells, and its way back into their runs."""

from collections.abc import Iterator

from piigate.documents.boxes import mark_boxed_numbers
from piigate.documents.grids import as_grid
from piigate.documents.packaging.markup import Element
from piigate.documents.packaging.runs import masked_runs
from piigate.documents.rows import Cell, GridRow, Row
from piigate.documents.word.allowed import M, W, Written, preserved
from piigate.documents.word.dropped import READINGS, Dropped, remove

_PASSAGE = 2_000  # characters, after which the next paragraph starts a new cell
_P, _TABLE, _TEXT, _RUBY = f"{W}p", f"{W}tbl", f"{W}t", f"{W}ruby"
_TEXTS = (_TEXT, f"{M}t")
_CHARACTERS = {
    f"{W}tab": "\t",
    f"{W}ptab": "\t",
    f"{W}br": "\n",
    f"{W}cr": "\n",
    f"{W}noBreakHyphen": "-",
}
_PROPERTIES = frozenset((f"{W}pPr", f"{W}rPr", f"{W}sdtPr", f"{W}rubyPr"))
_MATHS_ARGUMENTS = frozenset(M + name for name in ("e", "num", "den", "sub", "sup", "deg"))
_SYMBOL_FONTS = range(0xE000, 0xF900)  # private codes, which stand for no letter


class Passage:
    """Paragraphs that are read as one text, in the pieces that their runs hold."""

    def __init__(self) -> None:
        self.cell = Cell("")
        self.length = 0
        self._elements: list[Element | None] = []  # None for a gap that no element holds
        self._pieces: list[str] = []

    def add(self, element: Element | None, piece: str) -> None:
        self._elements.append(element)
        self._pieces.append(piece)
        self.length += len(piece)

    def close(self) -> Cell:
        self.cell.text = "".join(self._pieces)
        return self.cell

    def settle(self, texts: Written, dropped: Dropped) -> None:
        """Once the cell is masked, give `texts` each piece."""
        edits = self.cell.edits
        masked = masked_runs(self._pieces, edits) if edits else self._pieces
        rubies: dict[Element, None] = {}
        for element, piece, text in zip(self._elements, self._pieces, masked, strict=True):
            if element is None:
                continue
            if text != piece:
                rubies |= dict.fromkeys(_rubies_over(element))
                if element.tag not in _TEXTS:
                    element.tag = _TEXT
            if element.tag in _TEXTS:
                texts[element] = preserved(text)
        for ruby in rubies:
            _keep_only_base(ruby)
            dropped.notices.add(READINGS)


class Passages:
    """Reads parts into passages. Paragraphs are numbered as lines, in the order of reading."""

    def __init__(self) -> None:
        self.all: list[Passage] = []
        self.cells: list[Cell] = []
        self.grid_rows: list[GridRow] = []
        self._line = 1
        self._asides: list[Element] = []  # text boxes and ruby, read after the text around them

    def read(self, story: Element) -> None:
        """Read a part, or anything else that holds paragraphs and tables."""
        self._asides.append(story)
        for aside in self._asides:  # which grows as it is read
            if aside.tag == f"{W}rt":
                reading = self._open()
                self._inline(aside, reading)
                self._close(reading)
            else:
                self._prose(aside)
        self._asides.clear()

    def _open(self) -> Passage:
        passage = Passage()
        passage.cell.line = self._line
        self.all.append(passage)
        return passage

    def _close(self, passage: Passage) -> Cell | None:
        cell = passage.close()
        self._line += cell.text.count("\n") + 1
        if not cell.text.strip():
            return None
        self.cells.append(cell)
        return cell

    def _prose(self, story: Element) -> None:
        """As in plain text, a passage runs to an empty paragraph."""
        passage = None
        for block in _within(story, _P, _TABLE):
            if block.tag == _TABLE:
                if passage:
                    self._close(passage)
                passage = None
                self._table(block)
                continue
            if passage:
                passage.add(None, "\n")
            passage = passage or self._open()
            before = passage.length
            self._inline(block, passage)
            if passage.length == before or passage.length >= _PASSAGE:
                self._close(passage)
                passage = None
        if passage:
            self._close(passage)

    def _table(self, table: Element) -> None:
        rows = [list(_columns(row)) for row in _within(table, f"{W}tr")]
        if sum(map(len, rows)) == 1:  # only a frame around some text
            self._prose(next(cell for row in rows for _, cell in row))
            return
        grid = []
        nested: list[Element] = []
        for number, row in enumerate(rows, 1):
            cells = (self._table_cell(element, column, nested) for column, element in row)
            grid.append(Row([cell for cell in cells if cell], number))
        grid_rows = [grid_row for row in as_grid(grid) for grid_row in row.grid_rows]
        mark_boxed_numbers(grid_rows)
        self.grid_rows += grid_rows
        for inner in nested:
            self._table(inner)

    def _table_cell(self, element: Element, column: int, nested: list[Element]) -> Cell | None:
        passage = self._open()
        passage.cell.place = column
        for block in _within(element, _P, _TABLE):
            if block.tag == _TABLE:
                nested.append(block)
                continue
            if passage.length:
                passage.add(None, "\n")
            self._inline(block, passage)
        return self._close(passage)

    def _inline(self, parent: Element, passage: Passage) -> None:
        for element in parent:
            tag = element.tag
            if tag in _TEXTS:
                passage.add(element, element.text or "")
            elif tag in _PROPERTIES:
                continue
            elif tag in _CHARACTERS:
                passage.add(element, _CHARACTERS[str(tag)])
            elif tag == f"{W}sym":
                code = int(element.get(f"{W}char", "F020"), 16)
                passage.add(element, " " if code in _SYMBOL_FONTS or code < 0x100 else chr(code))
            elif tag in (f"{W}txbxContent", f"{W}rt"):
                self._asides.append(element)
            elif len(element):
                self._inline(element, passage)
                if tag in _MATHS_ARGUMENTS:
                    passage.add(None, " ")


def _within(parent: Element, *tags: str) -> Iterator[Element]:
    """The outermost elements with the tags, whatever notes or content controls wrap them."""
    for child in parent:
        if child.tag in tags:
            yield child
        else:
            yield from _within(child, *tags)


def _columns(row: Element) -> Iterator[tuple[int, Element]]:
    """Each cell with the column where it starts. A merged cell spans several."""
    column = _count(row, f"{W}trPr/{W}gridBefore", 0)
    for cell in _within(row, f"{W}tc"):
        yield column, cell
        column += max(_count(cell, f"{W}tcPr/{W}gridSpan", 1), 1)


def _count(element: Element, path: str, default: int) -> int:
    setting = element.find(path)
    return default if setting is None else min(max(int(setting.get(f"{W}val", default)), 0), 64)


def _rubies_over(element: Element) -> Iterator[Element]:
    for base in element.iterancestors(f"{W}rubyBase"):
        if (ruby := base.getparent()) is not None and ruby.tag == _RUBY:
            yield ruby


def _keep_only_base(ruby: Element) -> None:
    """The reading of a hidden name would give it away."""
    run = ruby.getparent()
    if run is None:
        return
    for inner in ruby.findall(f"{W}rubyBase//{W}r"):
        for child in list(inner):
            if child.tag != f"{W}rPr":
                ruby.addprevious(child)
            elif run.find(f"{W}rPr") is None:
                run.insert(0, child)
    remove(ruby)
