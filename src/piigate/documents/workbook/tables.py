"""Excel's tables, whose column names must stay distinct and equal to their header cells."""

from piigate.documents.packaging.markup import Element
from piigate.documents.rows import Cell, unique
from piigate.documents.workbook.allowed import ALLOWED, MAIN, NAMESPACE, copied, decoded, tag
from piigate.documents.workbook.areas import Area, area_of
from piigate.documents.workbook.formulas import Names
from piigate.text.edits import Edit


class Table:
    def __init__(self, root: Element) -> None:
        self.root = root
        self.name = Cell(decoded(root.get("displayName")))
        self._columns = {c: Cell(decoded(c.get("name"))) for c in root.iter(f"{MAIN}tableColumn")}
        self._totals = {c: Cell(decoded(c.get("totalsRowLabel"))) for c in self._columns}
        self.has_header = root.get("headerRowCount") != "0"
        self.cells = [self.name, *self._columns.values(), *self._totals.values()]

    def area(self, columns: list[str]) -> Area:
        """From the first to the last of the columns named, or the whole table."""
        whole = area_of(self.root.attrib["ref"])
        named = [
            index
            for index, cell in enumerate(self._columns.values(), whole.left)
            if cell.text.casefold() in columns
        ]
        return whole._replace(left=named[0], right=named[-1]) if named else whole

    def settle(self, names: Names) -> dict[tuple[int, int], Cell]:
        """Once its cells are masked: the header and totals cells by row and column."""
        columns = list(self._columns.values())
        taken = {cell.text.casefold() for cell in columns if not cell.edits}
        if not self.name.edits:
            names.tables[self.name.text.casefold()] = set(taken)
        for cell in columns:
            if cell.edits:
                cell.edits = [Edit(0, len(cell.text), unique(cell.masked, taken))]
        _, top, bottom, first, _ = self.area([])
        cells = {(bottom, at): cell for at, cell in enumerate(self._totals.values(), first)}
        if self.has_header:
            cells |= {(top, at): cell for at, cell in enumerate(columns, first)}
        return cells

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
