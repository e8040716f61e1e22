"""Shapes and text boxes stay. A picture, chart or embedded object leaves an empty frame."""

import re

from lxml import etree

from piigate.documents.packaging.drawing import DRAWING
from piigate.documents.packaging.dropped import PICTURES
from piigate.documents.packaging.markup import Element, local_name
from piigate.documents.word.allowed import MC, NAMESPACES, VML_VALUE, WP, WPS, W
from piigate.documents.word.dropped import Dropped, unwrap

_SHAPE_KINDS = {NAMESPACES[prefix] for prefix in ("wps", "wpg", "wpc")}
_STRICT_KINDS = {"wsp": "wps", "wgp": "wpg", "grpSp": "wpg", "wpc": "wpc"}
_FRAME = (
    f'<wps:wsp xmlns:wps="{NAMESPACES["wps"]}" xmlns="{NAMESPACES["a"]}"><wps:cNvSpPr/><wps:spPr>'
    '<xfrm><off x="0" y="0"/><ext cx="{}" cy="{}"/></xfrm><prstGeom prst="rect"><avLst/></prstGeom>'
    '<noFill/><ln w="6350"><solidFill><srgbClr val="A6A6A6"/></solidFill></ln></wps:spPr>'
    "<wps:bodyPr/></wps:wsp>"
)
_FONT_FAMILY = re.compile(r'\s*font-family:"?[^":]{0,50}"?')


def choose_alternatives(root: Element, dropped: Dropped) -> None:
    """Word stores newer markup twice, once for older programs. Only one copy is kept."""
    for alternatives in reversed(list(root.iter(f"{MC}AlternateContent"))):
        options = list(alternatives.iterchildren(f"{MC}Choice", f"{MC}Fallback"))
        chosen = next((option for option in options if _is_shape(option)), None)
        if chosen is None and options:
            chosen = options[-1]
        for option in options:
            if option is chosen:
                unwrap(option)
            else:
                dropped.element(option)
        unwrap(alternatives)


def _is_shape(option: Element) -> bool:
    return any(
        option.nsmap.get(name) in _SHAPE_KINDS for name in option.get("Requires", "").split()
    )


def empty_pictures(root: Element, dropped: Dropped) -> None:
    for embedded in list(root.iter(f"{W}object")):  # its shape, which holds the space, stays
        embedded.tag = f"{W}pict"
        dropped.notices.add(PICTURES)
    for data in list(root.iter(f"{DRAWING}graphicData")):
        if (shape := data.find(f"{WP}*")) is not None:
            _from_strict(shape, WPS)
            data.set("uri", etree.QName(shape).namespace or "")
        if data.get("uri") not in _SHAPE_KINDS:
            _leave_frame(data, dropped)


def _from_strict(element: Element, namespace: str) -> None:
    """Strict Open XML has shapes and groups in one namespace. `namespace` is the parent's."""
    name = local_name(element.tag)
    if name == "txbxContent":
        element.tag = W + name
    elif str(element.tag).startswith(WP):
        if name in _STRICT_KINDS:
            namespace = f"{{{NAMESPACES[_STRICT_KINDS[name]]}}}"
        element.tag = namespace + name
        for child in element:
            _from_strict(child, namespace)


def _leave_frame(data: Element, dropped: Dropped) -> None:
    for content in list(data):
        dropped.unknown(content)
    placement = next(data.iterancestors(f"{WP}inline", f"{WP}anchor"), None)
    if placement is None:
        return
    for description in placement.iterfind(f"{WP}docPr"):  # often the picture's path
        for name in ("descr", "title"):
            dropped.text(description.attrib.pop(name, ""))
    for extent in placement.findall(f"{WP}extent")[:1]:
        width, height = (int(float(extent.get(side, 0))) for side in ("cx", "cy"))
        data.set("uri", NAMESPACES["wps"])
        data.append(etree.fromstring(_FRAME.format(width, height)))


def plain_style(style: str) -> str:
    """A VML shape's style, without what is more than a measure, a keyword or a font."""
    return ";".join(
        setting
        for setting in style.split(";")
        if _FONT_FAMILY.fullmatch(setting) or (VML_VALUE.fullmatch(setting) and "#" not in setting)
    )
