"""The markup that reaches the output: listed elements and attributes that hold only formatting."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from xml.sax.saxutils import escape

from piigate.documents.workbook.package import MAIN, Element

_COLOR = "auto indexed rgb theme tint"
_FONT = "b i strike condense extend outline shadow u vertAlign sz family charset scheme name rFont"
_LISTED = {
    # Styles
    "styleSheet numFmts fonts font fills fill borders cellStyleXfs cellXfs cellStyles dxfs dxf": "",
    "colors indexedColors mruColors rPr": "",
    _FONT: "val",
    "color fgColor bgColor tabColor rgbColor": _COLOR,
    "numFmt": "numFmtId",
    "patternFill": "patternType",
    "gradientFill": "type degree left right top bottom",
    "stop": "position",
    "border": "diagonalUp diagonalDown outline",
    "left right top bottom start end diagonal vertical horizontal": "style",
    "xf": "numFmtId fontId fillId borderId xfId quotePrefix applyNumberFormat applyFont applyFill "
    "applyBorder applyAlignment applyProtection",
    "alignment": "horizontal vertical textRotation wrapText indent relativeIndent justifyLastLine "
    "shrinkToFit readingOrder",
    "protection": "locked hidden",
    "cellStyle": "xfId builtinId iLevel hidden customBuiltin",
    # The workbook
    "workbookPr": "date1904",
    "bookViews definedNames": "",
    "workbookView": "xWindow yWindow windowWidth windowHeight tabRatio activeTab",
    "definedName": "localSheetId hidden",
    "calcPr": "calcId calcMode fullCalcOnLoad refMode iterate iterateCount iterateDelta "
    "fullPrecision",
    # Sheets
    "sheetPr sheetViews cols mergeCells dataValidations hyperlinks colorScale": "",
    "outlinePr": "summaryBelow summaryRight",
    "pageSetUpPr": "autoPageBreaks fitToPage",
    "dimension mergeCell autoFilter hyperlink": "ref",
    "sheetView": "showFormulas showGridLines showRowColHeaders showZeros rightToLeft tabSelected "
    "view topLeftCell zoomScale zoomScaleNormal zoomScaleSheetLayoutView workbookViewId",
    "pane": "xSplit ySplit topLeftCell activePane state",
    "selection": "pane activeCell activeCellId sqref",
    "sheetFormatPr": "baseColWidth defaultColWidth defaultRowHeight customHeight zeroHeight "
    "outlineLevelRow outlineLevelCol",
    "col": "min max width style hidden bestFit customWidth outlineLevel collapsed",
    "row": "s customFormat ht hidden customHeight outlineLevel collapsed thickTop thickBot",
    "f": "t ref si aca ca dt2D dtr r1 r2",
    "sheetProtection": "sheet objects scenarios formatCells formatColumns formatRows insertColumns "
    "insertRows deleteColumns deleteRows selectLockedCells selectUnlockedCells sort autoFilter",
    "conditionalFormatting": "sqref",
    "cfRule": "type dxfId priority stopIfTrue aboveAverage percent bottom operator timePeriod rank "
    "stdDev equalAverage",
    "cfvo": "type val gte",
    "dataBar": "minLength maxLength showValue",
    "iconSet": "iconSet showValue percent reverse",
    "dataValidation": "type errorStyle imeMode operator allowBlank showDropDown showInputMessage "
    "showErrorMessage sqref",
    "formula formula1 formula2": "",
    "printOptions": "horizontalCentered verticalCentered headings gridLines gridLinesSet",
    "pageMargins": "left right top bottom header footer",
    "pageSetup": "paperSize scale firstPageNumber fitToWidth fitToHeight pageOrder orientation "
    "blackAndWhite draft useFirstPageNumber",
    "headerFooter": "differentOddEven differentFirst scaleWithDoc alignWithMargins",
    "oddHeader oddFooter evenHeader evenFooter firstHeader firstFooter": "",
    "rowBreaks colBreaks": "count manualBreakCount",
    "brk": "id min max man",
    # Tables
    "table": "id ref headerRowCount totalsRowCount totalsRowShown headerRowDxfId dataDxfId",
    "tableColumns": "count",
    "tableColumn": "id totalsRowFunction dataDxfId",
    "tableStyleInfo": "name showFirstColumn showLastColumn showRowStripes showColumnStripes",
}
ALLOWED = {
    MAIN + tag: frozenset(names.split()) for tags, names in _LISTED.items() for tag in tags.split()
}
_PLAIN = re.compile(r"[A-Za-z0-9.:$ +-]*")  # numbers, cell ranges and keywords
_FONT_NAMES = (f"{MAIN}name", f"{MAIN}rFont")
_CODE = re.compile("_x([0-9A-Fa-f]{4})_")
_NEEDS_CODE = re.compile("_(?=x[0-9A-Fa-f]{4}_)|[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_IN_ATTRIBUTES = {'"': "&quot;", "\n": "&#10;", "\t": "&#9;"}

# Masked text to write with an element: by attribute, and under "" its content. None drops it.
Texts = Mapping[Element, Mapping[str, str] | None]


def decoded(text: str | None) -> str:
    """Excel writes some characters as `_x000D_`."""
    if not text or "_x" not in text:
        return text or ""
    units = _CODE.sub(lambda code: chr(int(code[1], 16)), text)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def encoded(text: str) -> str:
    return escape(_NEEDS_CODE.sub(lambda char: f"_x{ord(char[0]):04X}_", text), _IN_ATTRIBUTES)


def tag(name: str, content: str = "", /, **attributes: object) -> str:
    """An element around `content`, which is markup already."""
    written = "".join(f' {key}="{encoded(str(value))}"' for key, value in attributes.items())
    return f"<{name}{written}>{content}</{name}>" if content else f"<{name}{written}/>"


@lru_cache(maxsize=1024)
def _is_plain(value: str) -> bool:
    return bool(_PLAIN.fullmatch(value))


def attributes(element: Element) -> dict[str, str]:
    allowed = ALLOWED[str(element.tag)]
    return {
        name: value
        for name, value in element.items()
        if name in allowed and (_is_plain(value) or element.tag in _FONT_NAMES)
    }


def copied(elements: Iterable[Element], texts: Texts) -> str:
    """The allowed markup of the elements. The only text in it comes from `texts`."""
    parts = []
    for element in elements:
        if element.tag not in ALLOWED or (given := texts.get(element, {})) is None:
            continue
        name, own = str(element.tag).removeprefix(MAIN), dict(given)
        content = encoded(own.pop("", "")) + copied(element, texts)
        if content or name not in _NEVER_EMPTY:
            parts.append(tag(name, content, **attributes(element) | own))
    return "".join(parts)


_NEVER_EMPTY = ("conditionalFormatting", "dataValidations", "definedNames", "hyperlinks")
