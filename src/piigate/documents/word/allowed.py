"""The markup of a Word file that reaches the output. Its text and names are given separately."""

import re

from piigate.documents.packaging import drawing
from piigate.documents.packaging.markup import CONTENT, FONT_NAME, AllowList, Element, Vocabulary

_OPEN_XML = "http://schemas.openxmlformats.org"
_WORD_2010 = "http://schemas.microsoft.com/office/word/2010"
NAMESPACES = {
    "w": f"{_OPEN_XML}/wordprocessingml/2006/main",
    "m": f"{_OPEN_XML}/officeDocument/2006/math",
    "wp": f"{_OPEN_XML}/drawingml/2006/wordprocessingDrawing",
    "a": drawing.NAMESPACE,
    "w14": f"{_WORD_2010}/wordml",
    "wps": f"{_WORD_2010}/wordprocessingShape",
    "wpg": f"{_WORD_2010}/wordprocessingGroup",
    "wpc": f"{_WORD_2010}/wordprocessingCanvas",
    "v": "urn:schemas-microsoft-com:vml",
    "o": "urn:schemas-microsoft-com:office:office",
    "w10": "urn:schemas-microsoft-com:office:word",
    "mc": f"{_OPEN_XML}/markup-compatibility/2006",
}
W, M, WP, WPS, V, MC = (f"{{{NAMESPACES[p]}}}" for p in ("w", "m", "wp", "wps", "v", "mc"))

Written = dict[Element, dict[str, str]]  # the masked text and new names that go with each element

_COLOR = "color themeColor themeTint themeShade"
_TEXT = {
    # Parts and their text
    "document body hdr ftr footnotes endnotes comments p r t txbxContent hyperlink": "",
    "footnote endnote comment commentRangeStart commentRangeEnd commentReference": "id type",
    "footnoteReference endnoteReference": "id customMarkFollows",
    "bookmarkStart bookmarkEnd": "id colFirst colLast",
    "cr noBreakHyphen softHyphen separator continuationSeparator pgNum drawing pict": "",
    "footnoteRef endnoteRef annotationRef ruby rubyPr rt rubyBase instrText": "",
    "br": "type clear",
    "tab": "val leader pos",
    "ptab": "alignment relativeTo leader",
    "sym": "font char",
    "dir bdo rubyAlign hps hpsRaise hpsBaseText lid": "val",
    "background": _COLOR,
    # Characters
    "rPr rStyle": "",
    "b bCs i iCs caps smallCaps strike dstrike outline shadow emboss imprint noProof snapToGrid "
    "vanish webHidden w kern position sz szCs highlight effect vertAlign rtl cs em specVanish "
    "oMath": "val",
    "rFonts": "hint ascii hAnsi eastAsia cs asciiTheme hAnsiTheme eastAsiaTheme cstheme",
    "color u": f"val {_COLOR}",
    "shd": f"val {_COLOR} fill themeFill themeFillTint themeFillShade",
    "lang themeFontLang": "val eastAsia bidi",
    "fitText": "val id",
    "eastAsianLayout": "id combine combineBrackets vert vertCompress",
    # Paragraphs
    "pPr pStyle numPr pBdr tabs": "",
    "keepNext keepLines pageBreakBefore widowControl suppressLineNumbers suppressAutoHyphens "
    "kinsoku wordWrap overflowPunct topLinePunct autoSpaceDE autoSpaceDN bidi adjustRightInd "
    "contextualSpacing mirrorIndents suppressOverlap jc textDirection textAlignment "
    "textboxTightWrap outlineLvl ilvl numId cnfStyle": "val",
    "spacing": "val before beforeLines beforeAutospacing after afterLines afterAutospacing line "
    "lineRule",
    "ind": "left leftChars right rightChars start startChars end endChars hanging hangingChars "
    "firstLine firstLineChars",
    "framePr": "dropCap lines w h vSpace hSpace wrap hAnchor vAnchor x xAlign y yAlign hRule "
    "anchorLock",
    # These name both a border and a margin.
    "top left bottom right start end between bar insideH insideV tl2br tr2bl bdr": f"val {_COLOR} "
    "sz space shadow frame w type",
    # Tables
    "tbl tblPr tblPrEx tblGrid tr trPr tc tcPr tblBorders tcBorders tblCellMar tcMar tblStyle "
    "tblCaption tblDescription": "",
    "tblOverlap bidiVisual tblStyleRowBandSize tblStyleColBandSize gridBefore gridAfter cantSplit "
    "tblHeader hidden gridSpan hMerge vMerge noWrap tcFitText vAlign hideMark": "val",
    "tblW tblCellSpacing tblInd tblLayout gridCol wBefore wAfter tcW": "w type",
    "trHeight": "val hRule",
    "tblLook": "val firstRow lastRow firstColumn lastColumn noHBand noVBand",
    "tblpPr": "leftFromText rightFromText topFromText bottomFromText vertAnchor horzAnchor "
    "tblpXSpec tblpX tblpYSpec tblpY",
    # Sections
    "sectPr footnotePr endnotePr": "",
    "headerReference footerReference": "type",
    "type titlePg formProt noEndnote rtlGutter pos numFmt numStart numRestart": "val",
    "pgSz": "w h orient code",
    "pgMar": "top right bottom left header footer gutter",
    "pgBorders": "zOrder display offsetFrom",
    "lnNumType pgNumType": "countBy start distance restart fmt chapStyle chapSep",
    "cols col": "equalWidth space num sep w",
    "docGrid": "type linePitch charSpace",
    # Fields and content controls
    "fldChar": "fldCharType fldLock",
    "ffData name checkBox ddList textInput listEntry listItem alias tag": "",
    "enabled calcOnExit size sizeAuto checked result maxLength": "val",
    "sdt sdtPr sdtEndPr sdtContent richText comboBox dropDownList date dateFormat group": "",
    "id lock temporary showingPlcHdr calendar storeMappedDataAs": "val",
    "text": "multiLine",
    # Styles
    "styles docDefaults rPrDefault pPrDefault basedOn next link default": "",
    "style": "type default customStyle",
    "tblStylePr": "type",
    "autoRedefine uiPriority semiHidden unhideWhenUsed qFormat locked": "val",
    # Numbering
    "numbering lvlText styleLink numStyleLink": "",
    "abstractNum num": "abstractNumId numId",
    "lvl lvlOverride": "ilvl tentative",
    "nsid multiLevelType abstractNumId startOverride lvlRestart isLgl suff lvlJc": "val",
    "legacy": "legacy legacySpace legacyIndent",
    # Fonts
    "fonts": "",
    "font": "name",
    "panose1 charset family pitch": "val",
    # Settings
    "settings compat": "",
    "zoom": "val percent",
    "view displayBackgroundShape mirrorMargins bordersDoNotSurroundHeader gutterAtTop "
    "bordersDoNotSurroundFooter defaultTabStop autoHyphenation evenAndOddHeaders bookFoldPrinting "
    "drawingGridHorizontalSpacing drawingGridVerticalSpacing noPunctuationKerning printTwoOnOne "
    "characterSpacingControl strictFirstAndLastChars decimalSymbol listSeparator": "val",
    "useSingleBorderforContiguousCells noTabHangInd noLeading spaceForUL noColumnBalance "
    "balanceSingleByteDoubleByteWidth noExtraLineSpacing doNotLeaveBackslashAlone ulTrailSpace "
    "doNotExpandShiftReturn usePrinterMetrics footnoteLayoutLikeWW8 shapeLayoutLikeWW8 "
    "alignTablesRowByRow forgetLastTabAlignment adjustLineHeightInTable layoutRawTableWidth "
    "doNotUseHTMLParagraphAutoSpacing layoutTableRowsApart useWord97LineBreakRules "
    "doNotBreakWrappedTables doNotSnapToGridInCell applyBreakingRules doNotWrapTextWithPunct "
    "doNotUseEastAsianBreakRules useWord2002TableStyleRules growAutofit useFELayout "
    "useNormalStyleForList doNotUseIndentAsNumberingTabStop doNotAutofitConstrainedTables "
    "autofitToFirstFixedWidthCell splitPgBreakAndParaMark doNotVertAlignCellWithSp "
    "doNotBreakConstrainedForcedTable doNotVertAlignInTxbx cachedColBalance": "val",
    "compatSetting": "name uri val",
    "clrSchemeMapping": "bg1 t1 bg2 t2 accent1 accent2 accent3 accent4 accent5 accent6 hyperlink "
    "followedHyperlink",
}
_TEXT_PATTERNS = dict.fromkeys(("rFonts", "font", "sym"), FONT_NAME)
_TEXT_PATTERNS["compatSetting"] = re.compile(
    r"[A-Za-z0-9]*|http://schemas\.microsoft\.com/office/word"
)
_CHECK_BOXES = {"checkbox": "", "checked checkedState uncheckedState": "val font"}

_MATHS = {
    "oMathPara oMathParaPr oMath r rPr t ctrlPr argPr e num den deg sub sup lim fName mr mcs mc "
    "mcPr acc accPr bar barPr box boxPr borderBox borderBoxPr d dPr eqArr eqArrPr f fPr func "
    "funcPr groupChr groupChrPr limLow limLowPr limUpp limUppPr m mPr nary naryPr phant phantPr "
    "rad radPr sPre sPrePr sSub sSubPr sSubSup sSubSupPr sSup sSupPr mathPr": "",
    "jc lit nor scr sty aln argSz chr pos opEmu noBreak diff begChr sepChr endChr grow shp baseJc "
    "type vertJc count mcJc plcHide limLoc subHide supHide degHide alnScr show zeroWid zeroAsc "
    "zeroDesc transp hideTop hideBot hideLeft hideRight strikeH strikeV strikeBLTR strikeTLBR "
    "maxDist objDist rSpRule rSp cGpRule cGp cSp mathFont brkBin brkBinSub smallFrac dispDef "
    "lMargin rMargin defJc wrapIndent intLim naryLim": "val",
    "brk": "alnAt",
}

_DISTANCES = "distT distB distL distR"
_PLACEMENT = {
    "inline anchor": f"{_DISTANCES} simplePos relativeHeight behindDoc locked layoutInCell hidden "
    "allowOverlap",
    "simplePos start lineTo extent": "x y cx cy",
    "effectExtent": "l t r b",
    "positionH positionV": "relativeFrom",
    "posOffset align": "#text",
    "wrapNone wrapSquare wrapTight wrapThrough wrapTopAndBottom": f"wrapText {_DISTANCES}",
    "wrapPolygon": "edited",
    "docPr": "id hidden",
}
_SHAPES = {
    "wsp cNvCnPr spPr style": "",
    "cNvPr": "id hidden",
    "cNvSpPr": "txBox",
    "txbx linkedTxbx": "id seq",
    "bodyPr": "rot spcFirstLastPara vertOverflow horzOverflow vert wrap lIns tIns rIns bIns numCol "
    "spcCol rtlCol fromWordArt anchor anchorCtr forceAA upright compatLnSpc",
}
_GROUPS = {"wgp grpSp cNvGrpSpPr grpSpPr": "", "cNvPr": "id hidden"}

# VML, in which Word 2007 and earlier drew shapes, and later versions still draw watermarks.
_VML = {
    "shape shapetype group rect roundrect oval line polyline arc curve": "coordsize coordorigin "
    "adj path filled fillcolor stroked strokecolor strokeweight arcsize from to points startangle "
    "endangle control1 control2 wrapcoords o:spt o:connectortype o:allowincell o:allowoverlap "
    "o:oned o:hr o:hrstd o:hralign o:hrpct o:hrnoshade",
    "formulas": "",
    "f": "eqn",
    "path": "arrowok fillok gradientshapeok textpathok textboxrect o:connecttype",
    "fill": "on type color color2 colors opacity angle focus focusposition focussize method",
    "stroke": "on color weight dashstyle linestyle joinstyle endcap startarrow endarrow",
    "shadow": "on color opacity offset",
    "textbox": "inset",
    "textpath": "on fitshape fitpath trim",
}
VML_VALUE = re.compile(r"[\w\s.,:;%#@()\[\]+-]*", re.ASCII)


def preserved(text: str) -> dict[str, str]:
    """An element's text to write, with the spaces at its ends."""
    return {CONTENT: text, "xml:space": "preserve"}


def _vocabulary(prefix: str, elements: dict[str, str]) -> Vocabulary:
    return Vocabulary(prefix, NAMESPACES[prefix], elements)


ALLOWED = AllowList(
    [
        Vocabulary("w", NAMESPACES["w"], _TEXT, qualifies_attributes=True, patterns=_TEXT_PATTERNS),
        Vocabulary("w14", NAMESPACES["w14"], _CHECK_BOXES, qualifies_attributes=True),
        Vocabulary("m", NAMESPACES["m"], _MATHS, qualifies_attributes=True),
        drawing.VOCABULARY,
        _vocabulary("wp", _PLACEMENT),
        _vocabulary("wps", _SHAPES),
        _vocabulary("wpg", _GROUPS),
        _vocabulary("wpc", {"wpc bg whole": ""}),
        Vocabulary("v", NAMESPACES["v"], _VML, plain=VML_VALUE),
        _vocabulary("o", {}),
        _vocabulary("w10", {"wrap": "type side anchorx anchory", "anchorlock": ""}),
    ]
)
