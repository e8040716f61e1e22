"""Reading a tree of HTML or XML into cells.

Text flows through inline elements, as a browser shows it, so a name split over them is whole. In
XML, an element that holds only text is a value, in the column that its path names.
"""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from piigate.documents.boxes import BoxedNumbers
from piigate.documents.collecting import ROW_SIZE, Collector
from piigate.documents.grids import column_at
from piigate.documents.keyed import NAMING_KEYS, may_hold_data
from piigate.documents.markup import attributes, tables
from piigate.documents.markup.code import add_code
from piigate.documents.markup.ruby import Ruby
from piigate.documents.markup.syntax import IN_ATTRIBUTE, IN_CDATA, IN_COMMENT, IN_TEXT
from piigate.documents.markup.tree import BLOCKS, CODE, Element, Leaf
from piigate.documents.markup.values import add_text, add_value
from piigate.documents.passages import LITERAL, Passage
from piigate.documents.rows import Cell, GridRow
from piigate.text.captions import announced_label, is_heading

_GAPS = {"br": "\n", "hr": "\n", "img": " ", "input": " ", "lb": "\n", "tab": " "}
# Elements of XML that only style their text, or split it into runs.
_INLINE = re.compile("[abiusrt]|em|r[bpt]|su[bp]|hi|t?span|font|ruby|strong|bold|italic|emphasis")
_IN_SCRIPT = LITERAL._replace(encode=lambda text: text.replace("<", "\\u003c"))
_IN_DECLARATION = re.compile(
    r"""<!--(?P<comment>.*?)-->"""
    r"""|(?P<entity><!ENTITY\s+\S+\s+)?(?:"(?P<double>[^"]*+)"|'(?P<single>[^']*+)')"""
    r"|(?P<word>[^\s<>\"']++)",
    re.DOTALL,
)
_JUNCTION = re.compile("[0-9A-Za-z]{2}")
_FORM_SIZE = 2  # a table with no more rows or columns than this shares its names with its page


class TreeWalk:
    def __init__(self, collector: Collector, *, is_html: bool) -> None:
        self._collector, self._text, self._is_html = collector, collector.text, is_html
        self.ruby = Ruby(collector)
        self._flow = Passage(self._text)
        self._is_one_text = False  # blocks only break the line, as they do in a table's cell
        self._beside = ""  # the last text, if it was a caption
        self._base = 0  # where the text under the next ruby starts
        self._reading_of: int | None = None  # the same, while that ruby is being read
        self._table_rows: dict[Element, tuple[object, dict[Element, int], bool]] = {}
        self._boxes: defaultdict[object, BoxedNumbers] = defaultdict(BoxedNumbers)  # by table

    def read(self, root: Element) -> None:
        if self._is_html:
            self._add_flow(root)
            self._end_flow()
        else:
            self._add_children(root, ())
        self._collector.end_row()

    def _add_xml(self, element: Element, keys: tuple[str, ...]) -> None:
        if element.name in tables.TABLES and self._find_table(element):
            self._add_inline(element)
            self._end_flow()
            return
        attributes.add_xml_attributes(self._collector, element, keys)
        if not self._is_text(element):
            self._add_children(element, keys)
            return
        passage = self._one_text(element)
        label = attributes.given_name(self._collector, element) or self._beside
        is_naming = element.name.lower() in NAMING_KEYS and is_heading(passage.text)
        self._beside = passage.text if is_naming else ""
        if is_naming:
            self._collector.add(passage)
        else:
            add_value(self._collector, passage, (*keys, label) if label else keys)

    def _is_text(self, element: Element) -> bool:
        names = set()
        for child in element.children:
            if isinstance(child, Element):
                names.add(child.name)
            elif child.kind in ("text", "cdata") and self._text[child.start : child.end].strip():
                return True
        return bool(names) and (
            all(map(_INLINE.fullmatch, names)) or (element.name == "p" and "r" in names)
        )

    def _add_children(self, parent: Element, keys: tuple[str, ...]) -> None:
        """Each of the outermost elements that repeat and have parts of their own is a row."""
        collector = self._collector
        counts = Counter(child.name for child in parent.children if isinstance(child, Element))
        for child in parent.children:
            if isinstance(child, Leaf):
                if child.kind not in ("text", "cdata"):
                    self._add_aside(child)
                continue
            has_parts = len(child.children) > 1 or len(child.attributes) > 2
            is_record = has_parts and counts[child.name] > 1 and not collector.in_record
            if is_record or (collector.row_size > ROW_SIZE and not collector.in_record):
                collector.end_row()
            collector.in_record |= is_record
            self._add_xml(child, (*keys, child.name))
            if is_record:
                collector.end_row()
                collector.in_record = False
        self._beside = ""

    def _add_flow(self, parent: Element) -> None:
        for child in parent.children:
            if isinstance(child, Element):
                self._add_inline(child)
            elif child.kind in ("text", "cdata"):
                self._add_words(child)
            else:
                self._add_aside(child)

    def _add_words(self, leaf: Leaf) -> None:
        self._flow.add(leaf.start, leaf.end, IN_TEXT if leaf.kind == "text" else IN_CDATA)
        if self._reading_of is not None:
            self.ruby.add(self._reading_of, leaf.start, leaf.end)

    def _add_inline(self, element: Element) -> None:
        """Add an element that stands in flowing text."""
        name = element.name
        if element.attributes:
            attributes.add_html_attributes(self._collector, element, self._caption())
        if name in _GAPS:
            self._flow.add_gap(_GAPS[name])
        if name in CODE and self._is_html:
            for leaf in element.children:
                assert isinstance(leaf, Leaf)
                code = Passage(self._text).add(leaf.start, leaf.end, _IN_SCRIPT)
                add_code(self._collector, code, is_style=name == "style")
        elif name in ("rt", "rp"):
            self._add_ruby(element)
        elif element in self._table_rows:
            self._add_table_row(element, *self._table_rows.pop(element))
        elif name in BLOCKS or name in tables.TABLES:
            if name in tables.TABLES and not self._is_one_text:
                self._find_table(element)
            self._end_block()
            self._add_flow(element)
            self._end_block()
        elif name == "ruby":
            self._base = element.start
            self._add_flow(element)
        elif self._is_html or _INLINE.fullmatch(name):
            self._add_flow(element)
        elif element.children:
            self._add_named(element)

    def _add_named(self, element: Element) -> None:
        """In XML, an element within a sentence may say what its words are."""
        self._add_flow(element)
        if announced_label(element.name) not in (
            None,
            "PERSON",
        ):  # a whole value, such as a postcode
            self._flow.add_gap("\n")
        (first, *others) = element.children
        is_caption = element.name.lower().endswith("name") or announced_label(element.name)
        if is_caption and isinstance(first, Leaf) and not others:
            text = IN_TEXT.decode(self._text[first.start : first.end])
            self._collector.row.context.append(Cell(text, element.name))

    def _add_ruby(self, element: Element) -> None:
        self._reading_of = self._base if element.name == "rt" else None
        self._collector.add(self._one_text(element))
        self._reading_of = None
        if element.name == "rt":
            last = element.children[-1] if element.children else None
            self._base = last.end if isinstance(last, Leaf) else element.start

    def _one_text(self, element: Element) -> Passage:
        outer = self._flow, self._is_one_text
        self._flow, self._is_one_text = Passage(self._text), True
        self._add_flow(element)
        passage = self._flow
        self._flow, self._is_one_text = outer
        self._add_pieces(passage)
        return passage.stripped()

    def _caption(self) -> str:
        """What stands just before this point, if it is a caption."""
        if 0 < self._flow.size < 60 and (text := self._flow.text.strip()):
            return text if is_heading(text) else ""
        return self._beside

    def _end_block(self) -> None:
        if self._is_one_text:
            self._flow.add_gap("\n")
        else:
            self._end_flow()

    def _end_flow(self) -> None:
        if not self._flow.size:
            return
        self._add_pieces(self._flow)
        passage, self._flow = self._flow.stripped(), Passage(self._text)
        if passage.size:
            text = passage.text
            add_text(self._collector, passage, "" if is_heading(text) else self._beside)
            self._beside = text if is_heading(text) else ""
            if self._collector.row_size > ROW_SIZE:
                self._collector.end_row()

    def _add_pieces(self, passage: Passage) -> None:
        """A style may set apart what runs together here, so such pieces are read alone too."""
        for before, after in pairwise(passage.pieces()):
            if _JUNCTION.fullmatch(before[-1] + after[0]):
                self._collector.row.context += Cell(before), Cell(after)
            elif len(after) < 60 and is_heading(before):
                self._collector.row.context.append(Cell(after.strip(), before.strip()))

    def _find_table(self, table: Element) -> bool:
        rows = tables.columns_of(self._text, table)
        is_form = min(len(rows), max(map(len, rows.values()), default=0)) <= _FORM_SIZE
        for row, columns in rows.items():
            self._table_rows[row] = table, columns, not (is_form and self._is_html)
        return bool(rows)

    def _add_table_row(
        self, row: Element, table: object, columns: dict[Element, int], is_record: bool
    ) -> None:
        collector = self._collector
        self._end_flow()
        if is_record:
            collector.end_row()
        cells: dict[int, Cell] = {}
        for child in row.children:
            if not (isinstance(child, Element) and child in columns):
                self._add_flow(Element("", children=[child]))
                continue
            attributes.add_html_attributes(collector, child, "")
            passage, column = self._one_text(child), columns[child]
            is_hinted = child.name == "th"
            if cell := collector.add(passage, "", column_at(column), is_heading=is_hinted):
                cells[column] = cell
            self._beside = passage.text if is_heading(passage.text) else ""
        self._beside = ""
        if cells:
            self._boxes[table].mark(cells)
            collector.row.grid_rows = [*collector.row.grid_rows, GridRow(table, cells, False)]
        if is_record or collector.row_size > ROW_SIZE:
            was_in_record, collector.in_record = collector.in_record, True
            collector.end_row()
            collector.in_record = was_in_record

    def _add_aside(self, leaf: Leaf) -> None:
        """Add a comment, an instruction or a declaration."""
        if leaf.kind != "declaration":
            is_xml_declaration = re.match(r"xml\s", self._text[leaf.start : leaf.start + 4])
            if not is_xml_declaration or may_hold_data(self._text[leaf.start : leaf.end]):
                self._collector.add(Passage(self._text).add(leaf.start, leaf.end, IN_COMMENT))
            return
        for part in _IN_DECLARATION.finditer(self._text, leaf.start, leaf.end):
            kind = str(part.lastgroup)
            if kind == "word" and not self._is_html:
                continue  # the name of an element
            if kind == "comment" or part["entity"] or may_hold_data(part[kind]):
                escaping = IN_COMMENT if kind == "comment" else IN_ATTRIBUTE
                self._collector.add(Passage(self._text).add(*part.span(kind), escaping))
