"""A whole workbook. Its names are masked first, since the sheets refer to them."""

import re
from collections.abc import Iterator
from itertools import chain
from tempfile import SpooledTemporaryFile
from typing import IO

from piigate.documents.dropping import DroppedColumns
from piigate.documents.packaging.drawing import theme_part
from piigate.documents.packaging.dropped import part_notices
from piigate.documents.packaging.markup import RELATION_ID, Element
from piigate.documents.packaging.output import Output
from piigate.documents.packaging.package import Package
from piigate.documents.rows import Cell, Process, Row, unique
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
from piigate.documents.workbook.reading import Book
from piigate.documents.workbook.references import NAMES_SHEET, References
from piigate.documents.workbook.sheet import Sheet
from piigate.documents.workbook.strings import Rich
from piigate.documents.workbook.styles import Styles
from piigate.documents.workbook.texts import Texts
from piigate.documents.workbook.writing import RowWriter
from piigate.errors import InputError
from piigate.spans import Span

_IN_SHEET_NAMES = str.maketrans("[]*?:/\\", "()_____")
_LONGEST_NAME = 31 - 4  # leaves room for a number
_IN_MEMORY = 1 << 23  # bytes of masked rows, after which they wait on disk
_BUILT_IN_NAME = re.compile(r"_xlnm\.(?:Print_Area|Print_Titles|_FilterDatabase)")


class Workbook:
    def __init__(
        self, package: Package, notices: set[str], dropped_columns: DroppedColumns
    ) -> None:
        self._package = package
        (self._part,) = package.take("", "officeDocument")
        self._root = package.tree(self._part)
        if self._root.tag != f"{MAIN}workbook":
            raise InputError('not an ordinary workbook; save it as "Excel Workbook (*.xlsx)"')
        styles = package.take(self._part, "styles")
        self._styles = Styles(package.tree(styles[0])) if styles else None
        self._themes = package.take(self._part, "theme")
        strings = [
            Rich.read(item)
            for name in package.take(self._part, "sharedStrings")[:1]
            for item in package.stream(name, f"{MAIN}si")
            if item.tag == f"{MAIN}si"
        ]
        is_1904 = any(p.get("date1904") in ("1", "true") for p in self._all("workbookPr"))
        formats = self._styles.number_formats if self._styles else {}
        dates = self._styles.conditional_dates if self._styles else {}
        self._book = Book(strings, formats, dates, is_1904, notices, dropped_columns)
        package.take(self._part, "worksheet")
        relations = package.relations(self._part)
        self._sheets = [
            Sheet(package, self._book, entry, relation.target)
            for entry in self._all("sheet")
            if entry.get(RELATION_ID)  # an old macro module has none
            and (relation := relations[entry.attrib[RELATION_ID]]).kind == "worksheet"
        ]
        if not self._sheets:
            raise InputError("the workbook has no worksheet")
        self._defined = {item: Cell(decoded(item.get("name"))) for item in self._all("definedName")}
        self._texts = Texts()
        self._formulas = [
            (name.text, self._texts.formula(item, "", item)) for item, name in self._defined.items()
        ]

    def _all(self, name: str) -> list[Element]:
        return list(self._root.iter(MAIN + name))

    def process(self, process: Process, output: Output | None) -> Iterator[Row]:
        others = [
            *(cell for cell in self._defined.values() if not _BUILT_IN_NAME.fullmatch(cell.text)),
            *self._texts.cells,
            *(self._styles.texts.cells if self._styles else ()),
        ]
        people: dict[str, None] = {}  # of the sheets' names and first rows
        for row in process(sheet.name_row() for sheet in self._sheets):
            people |= dict.fromkeys(_people(row))
            yield row
        context = [Cell(name, known=[Span(0, len(name), "PERSON")]) for name in people]
        yield from process([Row(others, context=context)])
        self._rename()
        self._defined_names()  # for the formulas of the sheets to know which stay
        with SpooledTemporaryFile(_IN_MEMORY) as spool:
            writer = self._row_writer(spool) if output else None
            for index, sheet in enumerate(self._sheets):
                yield from sheet.process(process, writer, index)
            if output and writer:
                fates = writer.finish()
                for index, sheet in enumerate(self._sheets):
                    sheet.write(output, index + 1, writer.rows(index, fates))
                self._write(output, recalculates=bool(fates.outdated))
                self._book.notices |= part_notices(self._package, dropped.BY_PART)

    def _row_writer(self, spool: IO[bytes]) -> RowWriter:
        sheets = self._sheets
        tables = [(index, table) for index, sheet in enumerate(sheets) for table in sheet.tables]
        references = References([sheet.name.text for sheet in sheets], tables, self._formulas)
        writer = RowWriter(self._book, references, spool)
        for row, (_, formula) in enumerate(self._formulas, 1):
            reads = references.reads(formula, NAMES_SHEET, row)
            writer.dependencies.add_formula((NAMES_SHEET, row, 0), reads)
        return writer

    def dropped_texts(self) -> Iterator[str]:
        """Once it has been processed, what masking would leave out of the parts that it keeps."""
        book = self._book
        yield from unread.in_part(self._root)
        if self._styles:
            yield from unread.in_part(self._styles.root)
        kept = {sheet.entry for sheet in self._sheets}
        yield from (decoded(e.get("name")) for e in self._all("sheet") if e not in kept)
        for sheet in self._sheets:
            yield from sheet.dropped_texts()
        for index, string in enumerate(book.strings):
            if index not in book.used_strings:
                yield string.text
        yield from unread.foreign_readings([*book.strings, *book.inline_readings])

    def _rename(self) -> None:
        names = self._book.names
        taken = {sheet.name.text.casefold() for sheet in self._sheets if not sheet.name.edits}
        for sheet in self._sheets:
            name = sheet.name.masked
            if sheet.name.edits:
                name = unique(name.translate(_IN_SHEET_NAMES)[:_LONGEST_NAME], taken)
            names.sheets[sheet.name.text.casefold()] = name
            for table in sheet.tables:
                table.settle(names)

    def _defined_names(self) -> str:
        """Drop the masked names, then those that refer to a dropped one, until none is left."""
        names = self._book.names
        entries = {entry: str(index) for index, entry in enumerate(self._all("sheet"))}
        scopes = {entries[sheet.entry]: str(index) for index, sheet in enumerate(self._sheets)}
        kept = [
            item
            for item, name in self._defined.items()
            if not name.edits and item.get("localSheetId") in (None, *scopes)
        ]
        while True:
            names.defined = {self._defined[item].text.casefold() for item in kept}
            texts = self._texts.masked(names)
            if all(texts[item] for item in kept):
                break
            kept = [item for item in kept if texts[item]]
        if len(kept) < len(self._defined):
            self._book.notices.add(dropped.RULES)
        for item in kept:
            scope = {"localSheetId": scopes[s]} if (s := item.get("localSheetId")) else {}
            texts[item] = {**(texts[item] or {}), "name": self._defined[item].text, **scope}
        return tag("definedNames", copied(kept, texts)) if kept else ""

    def _write(self, output: Output, *, recalculates: bool) -> None:
        if self._styles:
            styles = document("styleSheet", self._styles.markup())
            output.add(WORKBOOK, "styles", "xl/styles.xml", styles)
        for name in self._themes[:1]:
            theme = theme_part(self._package.tree(name))
            output.add(WORKBOOK, "theme", "xl/theme/theme1.xml", theme)
        items = (f"<si>{markup}</si>" for markup in self._book.written)
        strings = map(str.encode, chain([opening("sst")], items, ["</sst>"]))
        output.add(WORKBOOK, "sharedStrings", "xl/sharedStrings.xml", strings)
        is_whole = len(self._sheets) == len(self._all("sheet"))
        views = {view: {} if is_whole else {"activeTab": "0"} for view in self._all("workbookView")}
        calculation = {k: v for e in self._all("calcPr") for k, v in ALLOWED.attributes(e).items()}
        if recalculates:
            calculation["fullCalcOnLoad"] = "1"
        content = (
            copied(self._all("workbookPr") + self._all("bookViews"), views)
            + tag("sheets", "".join(self._entry(n, s) for n, s in enumerate(self._sheets, 1)))
            + self._defined_names()
            + tag("calcPr", **calculation)
        )
        output.add("", "officeDocument", WORKBOOK, document("workbook", content))
        output.finish()

    def _entry(self, number: int, sheet: Sheet) -> str:
        state = sheet.entry.get("state")
        return tag(
            "sheet",
            name=self._book.names.sheets[sheet.name.text.casefold()],
            sheetId=number,
            state=state if state in ("hidden", "veryHidden") else "visible",
            **{"r:id": sheet.relation},
        )


def _people(row: Row) -> Iterator[str]:
    for cell in (*row.cells, *row.context):
        yield from (cell.text[s.start : s.end] for s in cell.spans if s.label == "PERSON")
