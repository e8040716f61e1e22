"""Excel's tables, whose column names must stay distinct and equal to their header cells."""

from piigate.documents.rows import Cell, unique
from piigate.documents.workbook.allowed import attributes, copied, decoded, tag
from piigate.documents.workbook.formulas import Names
from piigate.documents.workbook.grid import position
from piigate.documents.workbook.package import MAIN, Element
from piigate.text.edits import Edit


class Table:
    def __init__(self, root: Element) -> None:
        self._root = root
        self._name = Cell(decoded(root.get("displayName")))
        self._columns = {c: Cell(decoded(c.get("name"))) for c in root.iter(f"{MAIN}tableColumn")}
        self._totals = {c: Cell(decoded(c.get("totalsRowLabel"))) for c in self._columns}
        self.cells = [self._name, *self._columns.values(), *self._totals.values()]

    def settle(self, names: Names) -> dict[tuple[int, int], Cell]:
        """Once its cells are masked: the header and totals cells by row and column."""
        columns = list(self._columns.values())
        taken = {cell.text.casefold() for cell in columns if not cell.edits}
        if not self._name.edits:
            names.tables[self._name.text.casefold()] = set(taken)
        for cell in columns:
            if cell.edits:
                cell.edits = [Edit(0, len(cell.text), unique(cell.masked, taken))]
        corners = self._root.attrib["ref"].split(":")
        (top, first), (bottom, _) = position(corners[0]), position(corners[-1])
        cells = {(bottom, at): cell for at, cell in enumerate(self._totals.values(), first)}
        if self._root.get("headerRowCount") != "0":
            cells |= {(top, at): cell for at, cell in enumerate(columns, first)}
        return cells

    def markup(self) -> str:
        settings = attributes(self._root)
        name = f"Masked_{settings['id']}" if self._name.edits else self._name.text
        texts = {column: {"name": cell.masked} for column, cell in self._columns.items()}
        for column, label in self._totals.items():
            if label.text:
                texts[column]["totalsRowLabel"] = label.masked
            if column.get("totalsRowFunction") == "custom":  # its formula stays in the cell alone
                texts[column]["totalsRowFunction"] = "none"
        for style in self._root.iter(f"{MAIN}tableStyleInfo"):
            if not style.get("name", "").startswith("TableStyle"):  # a custom one is not kept
                texts[style] = {"name": "TableStyleLight1"}
        content = copied(self._root, texts)
        return tag("table", content, xmlns=MAIN[1:-1], name=name, displayName=name, **settings)
