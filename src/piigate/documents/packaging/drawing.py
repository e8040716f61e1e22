"""DrawingML: the colours, fonts, outlines and effects of themes and shapes."""

import re

from piigate.documents.packaging.markup import FONT_NAME, AllowList, Element, Vocabulary

NAMESPACE = "http://schemas.openxmlformats.org/drawingml/2006/main"
DRAWING = f"{{{NAMESPACE}}}"
_SHADOW = "blurRad dist dir sx sy kx ky algn rotWithShape"
_ELEMENTS = {
    # Themes
    "theme themeElements clrScheme fontScheme fmtScheme majorFont minorFont": "",
    "dk1 lt1 dk2 lt2 accent1 accent2 accent3 accent4 accent5 accent6 hlink folHlink": "",
    "fillStyleLst lnStyleLst effectStyleLst bgFillStyleLst effectStyle": "",
    "latin ea cs font": "script typeface panose pitchFamily charset",
    # Colours, fills and lines
    "srgbClr schemeClr prstClr sysClr": "val lastClr",
    "scrgbClr hslClr": "r g b hue sat lum",
    "tint shade alpha alphaMod alphaOff hueMod hueOff sat satMod satOff lum lumMod lumOff": "val",
    "comp inv gray gamma invGamma noFill solidFill grpFill gsLst fgClr bgClr round bevel": "",
    "gradFill": "flip rotWithShape",
    "gs": "pos",
    "lin": "ang scaled",
    "fillToRect tileRect rect": "l t r b",
    "ln": "w cap cmpd algn",
    "prstDash": "val",
    "miter": "lim",
    "headEnd tailEnd": "type w len",
    "lnRef fillRef effectRef fontRef": "idx",
    # Effects
    "effectLst scene3d": "",
    "outerShdw innerShdw prstShdw": f"prst {_SHADOW}",
    "reflection": f"stA stPos endA endPos fadeDir {_SHADOW}",
    "glow softEdge blur": "rad grow",
    "camera lightRig": "prst fov zoom rig dir",
    "rot": "lat lon rev",
    "sp3d": "z extrusionH contourW prstMaterial",
    "bevelT bevelB": "w h prst",
    "extrusionClr contourClr": "",
    # Shapes
    "graphic custGeom avLst gdLst pathLst moveTo lnTo cubicBezTo quadBezTo close": "",
    "graphicData": "uri",
    "xfrm": "rot flipH flipV",
    "off ext chOff chExt pt": "x y cx cy",
    "prstGeom prstTxWarp pattFill": "prst",
    "gd": "name fmla",
    "path": "path w h fill stroke extrusionOk",
    "arcTo": "wR hR stAng swAng",
    "noAutofit spAutoFit normAutofit": "fontScale lnSpcReduction",
}
_PATTERNS = dict.fromkeys(("latin", "ea", "cs", "font"), FONT_NAME)
_PATTERNS["gd"] = re.compile(r"[\w */+?:-]*", re.ASCII)
_PATTERNS["graphicData"] = re.compile(
    r"http://schemas\.microsoft\.com/office/word/2010/wordprocessing(?:Shape|Group|Canvas)"
)
VOCABULARY = Vocabulary("a", NAMESPACE, _ELEMENTS, patterns=_PATTERNS)
_THEME = AllowList([VOCABULARY])


def theme_part(root: Element) -> list[bytes]:
    """The theme's colours, fonts and effects, without its names, pictures or extensions."""
    for picture in list(root.iter(f"{DRAWING}blipFill")):  # a list of fills must keep its length
        picture.clear()
        picture.tag = f"{DRAWING}noFill"
    named = (DRAWING + name for name in ("theme", "clrScheme", "fontScheme", "fmtScheme"))
    return _THEME.part(root, {element: {"name": "Theme"} for element in root.iter(*named)})
