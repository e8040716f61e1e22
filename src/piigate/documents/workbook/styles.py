"""A workbook's formatting."""

from piigate.documents.packaging.markup import Element
from piigate.documents.workbook.allowed import MAIN, copied, decoded
from piigate.documents.workbook.formulas import KeptNames
from piigate.documents.workbook.numbers import BUILT_IN, shows_dates
from piigate.documents.workbook.texts import NUMBER_FORMAT, Texts


class Styles:
    def __init__(self, root: Element) -> None:
        self.root = root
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
        self.conditional_dates = {  # by the style of a conditional format
            str(index): code
            for index, style in enumerate(root.iterfind(f"{MAIN}dxfs/{MAIN}dxf"))
            for element in style.iterfind(f"{MAIN}numFmt")
            if shows_dates(code := decoded(element.get("formatCode")))
        }

    def markup(self) -> str:
        texts = self.texts.masked(KeptNames())
        # Excel names a copied style after the file that it came from.
        for number, style in enumerate(self.root.iter(f"{MAIN}cellStyle")):
            texts[style] = {
                "name": "Normal" if style.get("builtinId") == "0" else f"Style {number}"
            }
        return copied(self.root, texts)
