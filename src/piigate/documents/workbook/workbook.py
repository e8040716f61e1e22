"""A whole workbook. Its names are masked first, since the sheets refer to them."""

import re
from collections.abc import Iterator
from itertools import chain

from piigate.documents.rows import Cell, Process, Row, unique
from piigate.documents.workbook import dropped
from piigate.documents.workbook.allowed import copied, decoded, tag
from piigate.documents.workbook.grid import Book
from piigate.documents.workbook.output import WORKBOOK, Output, document, opening
from piigate.documents.workbook.package import MAIN, RELATION_ID, Element, Package
from piigate.documents.workbook.sheet import Sheet
from piigate.documents.workbook.strings import Rich
from piigate.documents.workbook.styles import Styles, theme_markup
from piigate.documents.workbook.texts import Texts
from piigate.errors import InputError

_IN_SHEET_NAMES = str.maketrans("[]*?:/\\", "()_____")
_LONGEST_NAME = 31 - 4  # leaves room for a number
_BUILT_IN_NAME = re.compile(r"_xlnm\.(?:Print_Area|Print_Titles|_FilterDatabase)")


class Workbook:
    def __init__(self, package: Package, notices: set[str]) -> None:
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
        self._book = Book(strings, formats, is_1904, notices)
        package.take(self._part, "worksheet")
        relations = package.relations(self._part)
        self._sheets = [
            Sheet(package, self._book, entry, relation.target)
            for entry in self._all("sheet")
            if (relation := relations[entry.attrib[RELATION_ID]]).kind == "worksheet"
        ]
        if not self._sheets:
            raise InputError("the workbook has no worksheet")
        self._defined = {item: Cell(decoded(item.get("name"))) for item in self._all("definedName")}
        self._texts = Texts()
        for item in self._defined:
            self._texts.formula(item, "", item)

    def _all(self, name: str) -> list[Element]:
        return list(self._root.iter(MAIN + name))

    def process(self, process: Process, output: Output | None) -> Iterator[Row]:
        others = [
            *(cell for cell in self._defined.values() if not _BUILT_IN_NAME.fullmatch(cell.text)),
            *(cell for sheet in self._sheets for table in sheet.tables for cell in table.cells),
            *self._texts.cells,
            *(self._styles.texts.cells if self._styles else ()),
        ]
        yield from process(chain((sheet.name_row() for sheet in self._sheets), [Row(others)]))
        self._rename()
        defined = self._defined_names()
        for number, sheet in enumerate(self._sheets, 1):
            yield from sheet.process(process, output, number)
        if output:
            self._write(output, defined)
            self._book.notices |= dropped.notices(self._package)

    def _rename(self) -> None:
        names = self._book.names
        taken = {sheet.name.text.casefold() for sheet in self._sheets if not sheet.name.edits}
        for sheet in self._sheets:
            name = sheet.name.masked
            if sheet.name.edits:
                name = unique(name.translate(_IN_SHEET_NAMES)[:_LONGEST_NAME], taken)
            names.sheets[sheet.name.text.casefold()] = name
            for table in sheet.tables:
                sheet.headers |= table.settle(names)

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

    def _write(self, output: Output, defined: str) -> None:
        if self._styles:
            styles = document("styleSheet", self._styles.markup())
            output.add(WORKBOOK, "styles", "xl/styles.xml", styles)
        for name in self._themes[:1]:
            theme = theme_markup(self._package.tree(name))
            output.add(WORKBOOK, "theme", "xl/theme/theme1.xml", [theme.encode()])
        items = (f"<si>{markup}</si>" for markup in self._book.written)
        strings = map(str.encode, chain([opening("sst")], items, ["</sst>"]))
        output.add(WORKBOOK, "sharedStrings", "xl/sharedStrings.xml", strings)
        is_whole = len(self._sheets) == len(self._all("sheet"))
        views = {view: {} if is_whole else {"activeTab": "0"} for view in self._all("workbookView")}
        content = (
            copied(self._all("workbookPr") + self._all("bookViews"), views)
            + tag("sheets", "".join(self._entry(n, s) for n, s in enumerate(self._sheets, 1)))
            + defined
            + copied(self._all("calcPr"), {})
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
