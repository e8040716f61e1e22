"""Excel's tables, whose column names must stay distinct and equal to their header cells."""

from piigate.documents.packaging.markup import Element
from piigate.documents.rows import Cell, unique
from piigate.documents.workbook.allowed import ALLOWED, MAIN, NAMESPACE, copied, decoded, tag
from piigate.documents.workbook.areas import Area, area_of
from piigate.documents.workbook.formulas import KeptNames
from piigate.text.edits import Edit


class ExcelTable:
    def __init__(self, root: Element) -> None:
        self.root = root
        self.name = Cell(decoded(root.get("displayName")))
        self._columns = {c: Cell(decoded(c.get("name"))) for c in root.iter(f"{MAIN}tableColumn")}
        self._totals = {c: Cell(decoded(c.get("totalsRowLabel"))) for c in self._columns}
        self.has_header = root.get("headerRowCount") != "0"
        self.cells = [self.name, *self._columns.values(), *self._totals.values()]
        self._taken: set[str] = set()
        self._area = area_of(root.attrib["ref"])
        _, top, bottom, left, _ = self._area
        # Its copies of the totals and header cells, by row and column.
        self.labels = {(bottom, at): cell for at, cell in enumerate(self._totals.values(), left)}
        if self.has_header:
            self.labels |= {(top, at): cell for at, cell in enumerate(self._columns.values(), left)}

    def area(self, columns: list[str]) -> Area:
        """From the first to the last of the columns named, or the whole table."""
        whole = self._area
        named = [
            index
            for index, cell in enumerate(self._columns.values(), whole.left)
            if cell.text.casefold() in columns
        ]
        return whole._replace(left=named[0], right=named[-1]) if named else whole

    def settle(self, names: KeptNames) -> None:
        """Once its cells are masked, make the names of its columns distinct."""
        columns = self._columns.values()
        self._taken = {cell.text.casefold() for cell in columns if not cell.edits}
        if not self.name.edits:
            names.tables[self.name.text.casefold()] = set(self._taken)
        for cell in columns:
            if cell.edits:
                cell.edits = [Edit(0, len(cell.text), unique(cell.masked or "-", self._taken))]

    def match(self, row: int, column: int, cell: Cell, names: KeptNames) -> None:
        """Mask a header or totals cell and the table's copy of it alike, if either is masked."""
        label = self.labels.get((row, column))
        if not label or label.text != cell.text:
            return
        if cell.edits and not label.edits:
            label.spans = cell.spans
            label.edits = [Edit(0, len(cell.text), unique(cell.masked or "-", self._taken))]
            names.tables.get(self.name.text.casefold(), set()).discard(cell.text.casefold())
            names.masked_late.add(cell.text.casefold())
        cell.spans, cell.edits = label.spans, label.edits

    def markup(self) -> str:
        settings = ALLOWED.attributes(self.root)
        name = f"Masked_{settings['id']}" if self.name.edits else self.name.text
        texts = {column: {"name": cell.masked} for column, cell in self._columns.items()}
        for column, label in self._totals.items():
            if label.text:
                texts[column]["totalsRowLabel"] = label.masked
            if column.get("totalsRowFunction") == "custom":  # its formula stays in the cell alone
                texts[column]["totalsRowFunction"] = "none"
        for style in self.root.iter(f"{MAIN}tableStyleInfo"):
            if not style.get("name", "").startswith("TableStyle"):  # a custom one is not kept
                texts[style] = {"name": "TableStyleLight1"}
        content = copied(self.root, texts)
        return tag("table", content, xmlns=NAMESPACE, name=name, displayName=name, **settings)
