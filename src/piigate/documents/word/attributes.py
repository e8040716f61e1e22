"""Text that is stored in attributes: alternative text, choices, numbering and watermarks."""

import re
from typing import NamedTuple

from piigate.documents.packaging.markup import Element
from piigate.documents.rows import Cell
from piigate.documents.word.allowed import ALLOWED, NAMESPACES, WP, WPS, V, W, Written

_ATTRIBUTES = {
    f"{WP}docPr": ("descr", "title"),
    f"{WPS}cNvPr": ("descr", "title"),
    f"{{{NAMESPACES['wpg']}}}cNvPr": ("descr", "title"),
    f"{V}textpath": ("string",),
    f"{W}hyperlink": ("w:tooltip",),
    f"{W}listItem": ("w:displayText",),
    **{
        W + name: ("w:val",)
        for name in (
            *("lvlText", "tblCaption", "tblDescription"),
            *("alias", "tag", "dateFormat", "default", "listEntry"),
        )
    },
}
_NUMBERING_CODES = re.compile(r"(?:%[0-9]|\W)*+|[ -~]")
_DATE_CODES = re.compile(r"[yYMdDgehHmsa年月日曜時分秒\W]*")
_LONGEST = {f"{W}alias": 64, f"{W}tag": 64, f"{W}default": 255, f"{W}listEntry": 255}


class AttributeText(NamedTuple):
    element: Element
    attribute: str  # its written name
    cell: Cell

    @property
    def has_words(self) -> bool:
        """Whether it is more than codes and symbols, such as `%1.` or `yyyy年M月d日`."""
        codes = _DATE_CODES if self.element.tag == f"{W}dateFormat" else _NUMBERING_CODES
        return not codes.fullmatch(self.cell.text)

    def settle(self, texts: Written) -> None:
        longest = _LONGEST.get(str(self.element.tag))
        texts.setdefault(self.element, {})[self.attribute] = self.cell.masked[:longest]


def attribute_texts(root: Element) -> list[AttributeText]:
    return [
        AttributeText(element, attribute, Cell(text))
        for element in root.iter(*_ATTRIBUTES)
        for attribute in _ATTRIBUTES[str(element.tag)]
        if (text := element.get(ALLOWED.as_read(attribute))) is not None
    ]
