"""A workbook's formatting: its styles and its theme."""

import re

from lxml import etree

from piigate.documents.workbook.allowed import copied, decoded
from piigate.documents.workbook.formulas import Names
from piigate.documents.workbook.numbers import BUILT_IN
from piigate.documents.workbook.package import MAIN, Element
from piigate.documents.workbook.texts import NUMBER_FORMAT, Texts

_DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_NOT_IN_THEME = (f"{_DRAWING}extLst", f"{_DRAWING}blipFill")


class Styles:
    def __init__(self, root: Element) -> None:
        self._root = root
        self.texts = Texts()
        for element in root.iter(f"{MAIN}numFmt"):
            self.texts.coded(element, "formatCode", NUMBER_FORMAT)
        codes = BUILT_IN | {
            int(element.attrib["numFmtId"]): decoded(element.get("formatCode"))
            for element in root.iterfind(f"{MAIN}numFmts/{MAIN}numFmt")
        }
        self.number_formats = {  # by a cell's style
            str(index): codes.get(int(style.get("numFmtId", 0)), "General")
            for index, style in enumerate(root.iterfind(f"{MAIN}cellXfs/{MAIN}xf"))
        }

    def markup(self) -> str:
        texts = self.texts.masked(Names())
        # Excel names a copied style after the file that it came from.
        for number, style in enumerate(self._root.iter(f"{MAIN}cellStyle")):
            texts[style] = {
                "name": "Normal" if style.get("builtinId") == "0" else f"Style {number}"
            }
        return copied(self._root, texts)


def theme_markup(root: Element) -> str:
    """The theme's colours, fonts and effects, without its names, pictures or extensions."""
    theme = etree.Element(f"{_DRAWING}theme", name="Theme", nsmap={"a": _DRAWING[1:-1]})
    for elements in root.iterfind(f"{_DRAWING}themeElements"):
        _copy(elements, theme)
    return etree.tostring(theme, encoding="unicode")


def _copy(element: Element, parent: Element) -> None:
    name = str(element.tag)
    if name == f"{_DRAWING}blipFill":  # a list of fills must keep its length
        etree.SubElement(parent, f"{_DRAWING}noFill")
    if not name.startswith(_DRAWING) or name in _NOT_IN_THEME:
        return
    values = {
        key: "Theme" if key == "name" else value
        for key, value in element.items()
        if key.isalpha() and (key in ("name", "typeface") or re.fullmatch(r"[\w%-]*", value, re.A))
    }
    copy = etree.SubElement(parent, name, values)
    for child in element:
        _copy(child, copy)
