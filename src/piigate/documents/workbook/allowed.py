"""The markup that reaches the output: listed elements and attributes that hold only formatting."""

import re

from piigate.documents.packaging.markup import FONT_NAME, AllowList, Vocabulary, escaped

NAMESPACE = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
MAIN = f"{{{NAMESPACE}}}"
WORKBOOK = "xl/workbook.xml"

_COLOR = "auto indexed rgb theme tint"
_FONT = "b i strike condense extend outline shadow u vertAlign sz family charset scheme name rFont"
_LISTED = {
    "workbook worksheet": "",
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
    "f": "t ref aca ca dt2D dtr r1 r2",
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
_CODE = re.compile("_x([0-9A-Fa-f]{4})_")
_NEEDS_CODE = re.compile("_(?=x[0-9A-Fa-f]{4}_)|[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def decoded(text: str | None) -> str:
    """Excel writes some characters as `_x000D_`."""
    if not text or "_x" not in text:
        return text or ""
    units = _CODE.sub(lambda code: chr(int(code[1], 16)), text)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def encoded(text: str) -> str:
    return escaped(_NEEDS_CODE.sub(lambda char: f"_x{ord(char[0]):04X}_", text))


ALLOWED = AllowList(
    [Vocabulary("", NAMESPACE, _LISTED, patterns={"name": FONT_NAME, "rFont": FONT_NAME})],
    escape=encoded,
    never_empty=("conditionalFormatting", "dataValidations", "definedNames", "hyperlinks"),
)
tag, copied = ALLOWED.tag, ALLOWED.copied


def opening(name: str) -> str:
    """The start tag of a part that is written piece by piece."""
    return tag(name, **ALLOWED.declarations).removesuffix("/>") + ">"


def document(name: str, content: str) -> list[bytes]:
    return [tag(name, content, **ALLOWED.declarations).encode()]
