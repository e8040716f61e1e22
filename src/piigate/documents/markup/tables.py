"""Finding the rows of a table, and the column in which each of its cells stands."""

from collections.abc import Iterator

from piigate.documents.markup.tree import Element

TABLES = ("table", "informaltable", "Table")
_ROWS = ("tr", "row", "Row")
_SECTIONS = ("thead", "tbody", "tfoot", "tgroup")
_CELLS = ("td", "th", "entry", "cell", "Cell")
_WIDEST_SPAN = 1_000


def _elements(parent: Element) -> Iterator[Element]:
    return (child for child in parent.children if isinstance(child, Element))


def _rows(parent: Element) -> Iterator[Element]:
    for child in _elements(parent):
        if child.name in _ROWS:
            yield child
        elif child.name in _SECTIONS or child.name == "form":
            yield from _rows(child)


def _holds_table(element: Element) -> bool:
    return any(child.name in TABLES or _holds_table(child) for child in _elements(element))


def _number(text: str, cell: Element, name: str) -> int:
    for attribute in cell.attributes:
        value = text[attribute.start : attribute.end]
        if attribute.name.lower() == name and value.isdecimal() and len(value) < 5:
            return min(max(int(value), 1), _WIDEST_SPAN)
    return 1


def columns_of(text: str, table: Element) -> dict[Element, dict[Element, int]]:
    """For each row, the column of each cell. A table that only lays a page out has none."""
    rows: dict[Element, dict[Element, int]] = {}
    taken_until: dict[int, int] = {}  # for each column, the row after a cell that spans rows
    for number, row in enumerate(_rows(table)):
        rows[row], column = {}, 0
        for cell in (child for child in _elements(row) if child.name in _CELLS):
            while taken_until.get(column, 0) > number:
                column += 1
            column = max(column, _number(text, cell, "ss:index") - 1)
            if not _holds_table(cell):
                rows[row][cell] = column
            width, height = _number(text, cell, "colspan"), _number(text, cell, "rowspan")
            if height > 1:
                taken_until |= dict.fromkeys(range(column, column + width), number + height)
            column += width
    is_list = any(cell.name == "th" for cells in rows.values() for cell in cells)
    return rows if is_list or any(len(cells) > 1 for cells in rows.values()) else {}
