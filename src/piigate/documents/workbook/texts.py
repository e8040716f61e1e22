"""Text outside the cells: in rules, page headers, number formats and defined names."""

import re
from collections.abc import Callable

from piigate.documents.packaging.markup import Element
from piigate.documents.rows import Cell
from piigate.documents.workbook.allowed import decoded
from piigate.documents.workbook.formulas import Formula, KeptNames
from piigate.text.edits import Edit, edited

# In each pattern, group 1 is text that is shown, and the rest is codes.
PAGE_HEADER = re.compile(r'&"[^"]*"|&K[0-9A-F+-]{6}|&[0-9]+|&[^&]|((?:[^&]|&&)+)')
NUMBER_FORMAT = re.compile(r'\[[^]]{0,255}\]|("[^"]*"|(?:\\.)+|[^\x00-\x7f]{2,})')
_LONGEST = 255  # Excel repairs a file with a longer message or page header
_LONGEST_TITLE = 32


class Texts:
    """Gathers cells from attributes and content, and gives them back masked for `copied`."""

    def __init__(self) -> None:
        self.cells: list[Cell] = []
        self._slots: list[tuple[Element, Element, str, Callable[[KeptNames], str | None]]] = []

    def plain(self, element: Element, *attributes: str) -> None:
        for attribute in attributes:
            if text := _value(element, attribute):
                self._plain(element, attribute, Cell(text))

    def _plain(self, element: Element, attribute: str, cell: Cell) -> None:
        self.cells.append(cell)
        longest = _LONGEST_TITLE if attribute.endswith("Title") else _LONGEST
        self._slots.append((element, element, attribute, lambda _: cell.masked[:longest]))

    def formula(self, element: Element, attribute: str, owner: Element) -> Formula:
        """`owner` is dropped if the formula cannot be kept."""
        formula = Formula(_value(element, attribute), is_list=owner.get("type") == "list")
        self.cells += formula.cells
        self._slots.append((owner, element, attribute, formula.written))
        return formula

    def coded(self, element: Element, attribute: str, pattern: re.Pattern[str]) -> None:
        text = _value(element, attribute)
        is_format = pattern is NUMBER_FORMAT
        cells = [
            Cell(re.sub(r'["\\]', "", m[1]) if is_format else m[1], place=m.span())
            for m in pattern.finditer(text)
            if m[1] and m[1] != '""'
        ]
        self.cells += cells
        form = '"{}"' if is_format else "{}"

        def written(_: KeptNames) -> str:
            edits = [Edit(c.place[0], c.place[1], form.format(c.masked)) for c in cells if c.edits]
            masked = edited(text, edits)
            if len(masked) <= max(len(text), _LONGEST):
                return masked
            return "General" if is_format else masked[:_LONGEST].rstrip("&")

        self._slots.append((element, element, attribute, written))

    def masked(self, names: KeptNames) -> dict[Element, dict[str, str] | None]:
        kept: dict[Element, dict[str, str]] = {}
        dropped: dict[Element, None] = {}
        for owner, element, attribute, written in self._slots:
            if (text := written(names)) is None:
                dropped[owner] = None
            else:
                kept.setdefault(element, {})[attribute] = text
        return {**kept, **dropped}


def _value(element: Element, attribute: str) -> str:
    return decoded(element.get(attribute) if attribute else element.text)
