"""Reading attributes. Those that only lay a page out are read if they look like data."""

import re

from piigate.documents.collecting import Collector
from piigate.documents.keyed import NAMING_KEYS, VALUE_KEYS, may_hold_data
from piigate.documents.markup.code import add_code
from piigate.documents.markup.syntax import IN_ATTRIBUTE, IN_BARE_ATTRIBUTE
from piigate.documents.markup.tree import Attribute, Element
from piigate.documents.markup.values import add_text, add_value
from piigate.documents.passages import Passage
from piigate.text.captions import is_heading

_OF_XML = re.compile(r"xmlns(?::.*)?|xml:(?:lang|space)|xsi:.*|")
_OF_HTML = re.compile(
    "class|v?align|width|height|border|(?:bg)?color|size|face|(?:col|row)span|cell(?:padding|spacing)"
    "|scope|lang|dir|rel|target|type|role|charset|http-equiv|method|media|tabindex|integrity"
    "|viewbox|transform|fill.*|stroke.*|[cr]?[xy][12]?|itemtype|itemprop|property"
)
_GEOMETRY = ("d", "points", "coords")
_FIELDS = ("input", "textarea", "select", "meta", "param")  # whose name says what they hold
_CAPTIONS = {"author": "氏名", "name": "氏名"}
_WORD = re.compile(r"[a-z][a-z:_-]*")


def _passage(collector: Collector, attribute: Attribute) -> Passage:
    escaping = IN_ATTRIBUTE if attribute.is_quoted else IN_BARE_ATTRIBUTE
    return Passage(collector.text).add(attribute.start, attribute.end, escaping)


def given_name(collector: Collector, element: Element) -> str:
    """What an attribute says the element holds, as in <field name="氏名">."""
    for attribute in element.attributes:
        if attribute.name.rpartition(":")[2].lower() in NAMING_KEYS:
            name = _passage(collector, attribute).text
            if is_heading(name) or (element.name in _FIELDS and _WORD.fullmatch(name)):
                return name
    return ""


def add_xml_attributes(collector: Collector, element: Element, keys: tuple[str, ...]) -> None:
    label = given_name(collector, element)
    for attribute in element.attributes:
        passage, name = _passage(collector, attribute), attribute.name.rpartition(":")[2]
        if _OF_XML.fullmatch(attribute.name) or passage.text == label:
            if may_hold_data(passage.text):
                collector.add(passage)
        elif label and name in VALUE_KEYS:
            add_value(collector, passage, (*keys, name, label))
        else:
            add_value(collector, passage, (*keys, name))


def add_html_attributes(collector: Collector, element: Element, beside: str) -> None:
    """`beside` is the caption that stands before the element, if any."""
    for attribute in element.attributes:
        passage, name = _passage(collector, attribute), attribute.name.lower()
        text = passage.text
        if name == "style" or name.startswith("on") or text.startswith("javascript:"):
            add_code(collector, passage, is_style=name == "style")
        elif name in _GEOMETRY and text.isascii():
            pass
        elif _OF_XML.fullmatch(name) or _OF_HTML.fullmatch(name):
            if may_hold_data(text) or (not name and not _WORD.fullmatch(text)):
                collector.add(passage)
        elif name in VALUE_KEYS:
            label = given_name(collector, element)
            add_text(collector, passage, _CAPTIONS.get(label, label), beside)
        elif name.startswith("data-"):
            add_text(collector, passage, name.removeprefix("data-"))
        elif not (name in ("id", "name", "for") and _WORD.fullmatch(text)):
            add_text(collector, passage)
