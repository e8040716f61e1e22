"""One worksheet: its rows, comments, tables and rules."""

from collections import deque
from collections.abc import Iterator
from itertools import chain, islice

from piigate.documents.grids import as_grid
from piigate.documents.packaging.dropped import AUTHORS, LINKS, OTHER
from piigate.documents.packaging.markup import RELATION_ID, Element
from piigate.documents.packaging.output import Output
from piigate.documents.packaging.package import Package
from piigate.documents.rows import Cell, Process, Row
from piigate.documents.workbook import dropped, unread
from piigate.documents.workbook.allowed import (
    ALLOWED,
    MAIN,
    WORKBOOK,
    copied,
    decoded,
    document,
    opening,
    tag,
)
from piigate.documents.workbook.areas import Area, area_of
from piigate.documents.workbook.comments import Comments
from piigate.documents.workbook.reading import Book, RowReader, formula_cells
from piigate.documents.workbook.tables import ExcelTable
from piigate.documents.workbook.texts import PAGE_HEADER, Texts
from piigate.documents.workbook.writing import RowWriter

_CONTEXT_ROWS = 10
_DATA, _ROW = f"{MAIN}sheetData", f"{MAIN}row"
_NOTICED_ELSEWHERE = {
    MAIN + name
    for name in (
        "sheetData",
        "drawing",
        "legacyDrawing",
        "tableParts",
        "phoneticPr",
        "ignoredErrors",
    )
}


class Sheet:
    def __init__(self, package: Package, book: Book, entry: Element, part: str) -> None:
        self._package, self._book, self._part = package, book, part
        self.entry = entry
        self.name = Cell(decoded(entry.attrib["name"]))
        self.tables = [ExcelTable(package.tree(name)) for name in package.take(part, "table")]
        self.relation = ""
        self._comments = Comments([package.tree(name) for name in package.take(part, "comments")])
        self._texts = Texts()
        self._date_areas = self._conditional_dates() if book.conditional_dates else []
        self._root: Element | None = None

    def _conditional_dates(self) -> list[tuple[Area, str]]:
        """Rules follow the rows in the file, so this takes a pass of its own."""
        (root,) = deque(self._package.stream(self._part, _ROW), maxlen=1)
        areas = {
            area_of(reference): code
            for rules in root.iter(f"{MAIN}conditionalFormatting")
            for rule in rules
            if (code := self._book.conditional_dates.get(rule.get("dxfId", "")))
            for reference in rules.get("sqref", "").split()
        }
        return list(areas.items())

    def name_row(self) -> Row:
        """With its tables' names. A sheet is often named after the person in its first rows."""
        head = list(islice(as_grid(self._stored_rows()), _CONTEXT_ROWS))
        return Row(
            [self.name, *(cell for table in self.tables for cell in table.cells)],
            context=[cell for row in head for cell in row.cells],
            grid_rows=[grid_row for row in head for grid_row in row.grid_rows],
        )

    def process(self, process: Process, writer: RowWriter | None, index: int) -> Iterator[Row]:
        table_rows = {number for table in self.tables for number, _ in table.labels}
        for row in process(self._rows()):
            if writer and row.source:
                if row.number in table_rows:
                    self._match_tables(row)
                writer.add(row, index)
            yield row

    def dropped_texts(self) -> Iterator[str]:
        """Once it has been processed, what masking would leave out of its parts."""
        assert self._root is not None
        yield from self._comments.all_authors
        for root in (self._root, *(table.root for table in self.tables)):
            yield from unread.in_part(root)

    def _stored_rows(self) -> Iterator[Row]:
        reader, number = RowReader(self._book, self._date_areas), 0
        for element in self._package.stream(self._part, _ROW):
            if element.tag == _ROW:
                number = int(element.get("r", number + 1))
                yield reader.read(element, number, self.name.text)
            else:
                self._root = element

    def _rows(self) -> Iterator[Row]:
        comments, texts = self._comments, self._texts
        for row in as_grid(self._stored_rows()):
            row.cells = [*row.cells, *formula_cells(row), *comments.by_row.pop(row.number, ())]
            row.context = comments.authors.get(row.number, [])
            yield row
        for number, cells in comments.by_row.items():
            yield Row(cells, number, self.name.text, context=comments.authors[number])
        self._gather(texts)
        yield Row(texts.cells, sheet=self.name.text)

    def _gather(self, texts: Texts) -> None:
        root = self._root
        assert root is not None
        for rule in root.iter(f"{MAIN}cfRule", f"{MAIN}dataValidation"):
            texts.plain(rule, "text", "prompt", "promptTitle", "error", "errorTitle")
            for formula in rule.iter(*(f"{MAIN}formula{n}" for n in ("", 1, 2))):
                texts.formula(formula, "", rule)
            for limit in rule.iterfind(f".//{MAIN}cfvo[@val]"):
                texts.formula(limit, "val", rule)
        for link in list(root.iter(f"{MAIN}hyperlink")):
            if link.get(RELATION_ID) or not link.get("location"):
                self._book.notices.add(LINKS)
                link.tag = "dropped"
            else:
                texts.formula(link, "location", link)
                texts.plain(link, "tooltip")
        for header in root.iterfind(f"{MAIN}headerFooter/*"):
            texts.coded(header, "", PAGE_HEADER)
        if root.find(f"{MAIN}autoFilter/*") is not None:
            self._book.notices.add(dropped.FILTERS)
        if not all(ALLOWED.allows(child) or child.tag in _NOTICED_ELSEWHERE for child in root):
            self._book.notices.add(OTHER)

    def _match_tables(self, row: Row) -> None:
        for stored in row.source[1]:
            for table in self.tables if stored.cell else ():
                table.match(row.number, stored.column, stored.cell, self._book.names)

    def write(self, output: Output, number: int, rows: Iterator[bytes]) -> None:
        assert self._root is not None
        name = f"xl/worksheets/sheet{number}.xml"
        comments, masked = self._comments, self._texts.masked(self._book.names)
        if None in masked.values():
            self._book.notices.add(dropped.RULES)
        children = list(self._root)
        at = [child.tag for child in children].index(_DATA)
        head = f"{opening('worksheet')}{copied(children[:at], masked)}<sheetData>"
        tail = f"</sheetData>{copied(children[at:], masked)}"
        if comments:
            self._book.notices.add(AUTHORS)
            notes = document("comments", comments.markup())
            output.add(name, "comments", f"xl/comments{number}.xml", notes)
            boxes = [comments.boxes().encode()]
            relation = output.add(name, "vmlDrawing", f"xl/drawings/vmlDrawing{number}.vml", boxes)
            tail += tag("legacyDrawing", **{"r:id": relation})
        tables = [
            output.add(name, "table", f"xl/tables/table{number}_{n}.xml", [table.markup().encode()])
            for n, table in enumerate(self.tables, 1)
        ]
        if tables:
            tail += tag("tableParts", "".join(tag("tablePart", **{"r:id": r}) for r in tables))
        content = chain([head.encode()], rows, [f"{tail}</worksheet>".encode()])
        self.relation = output.add(WORKBOOK, "worksheet", name, content)
