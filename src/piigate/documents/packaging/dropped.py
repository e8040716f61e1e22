"""What masking leaves out of a package: notices of it, and its text for a check to read."""

import re
from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import unquote

from piigate.documents.packaging.markup import Element, local_name
from piigate.documents.packaging.package import Package
from piigate.documents.rows import Cell, Row

AUTHORS = "authors of comments"
LINKS = "links to web pages, mail addresses and files"
MACROS = "macros and controls"
OTHER = "other parts and extensions that may hold text"
PICTURES = "pictures and embedded objects"
_ANY_PACKAGE = {
    "docprops/": "document properties and thumbnail",
    "customxml/": "custom XML",
    r"\[content_types]|.*\.rels$|.*printersettings": "",
    "": OTHER,
}

# Attributes that hold what someone typed. Any other is read only if it is no keyword or number.
_TYPED_ATTRIBUTES = frozenset(
    (
        *("author", "userId", "userName", "displayName", "user", "url", "Target"),
        *("alt", "descr", "title", "tooltip", "display", "comment", "string", "refreshedBy"),
    )
)
_TYPED_VALUES = frozenset(("filter", "customFilter", "inputCells", "s", "docVar", "attr"))
_FONT_ATTRIBUTES = frozenset(("typeface", "ascii", "hAnsi", "eastAsia", "cs", "font", "style"))
_FONT_ELEMENTS = frozenset(("rFont", "font", "altName"))
_ANONYMOUS = "Microsoft Office User"
_NO_KEYWORD = re.compile(r"[^\x00-\x7f]|\w@\w+\.")
_TECHNICAL = re.compile(
    r"""[-+0-9.eE]{,9}|[-0-9]+T[0-9:.]+(?:Z|[-+][0-9:]+)?|-?[0-9]+\.[0-9]+(?:[eE][-+]?[0-9]+)?
    |(?:[0-9]+,\s*){7}[0-9]+|Microsoft\ .*|\{?[0-9A-Fa-f-]{36}\}?|Normal\.dotm?""",
    re.VERBOSE,
)


def part_notices(package: Package, by_name: Mapping[str, str]) -> set[str]:
    """For the parts not taken. `by_name` maps patterns of their names to a notice, or to none."""
    table = [*by_name.items(), *_ANY_PACKAGE.items()]
    return {
        next(notice for pattern, notice in table if re.match(pattern, name))
        for name in package.parts.keys() - package.taken
    } - {""}


def attribute_texts(element: Element, attributes: Mapping[str, str]) -> Iterator[str]:
    """Those of the element's `attributes` that may be personal."""
    kind = local_name(element.tag)
    if kind in _FONT_ELEMENTS or (kind == "Relationship" and not element.get("TargetMode")):
        return
    for key, value in attributes.items():
        name, text = local_name(key), unquote(value)
        is_typed = name in _TYPED_ATTRIBUTES or (kind in _TYPED_VALUES and name in ("v", "val"))
        if is_typed or (_NO_KEYWORD.search(text) and name not in _FONT_ATTRIBUTES):
            yield text


def texts_in(element: Element) -> Iterator[str]:
    """All that may be personal in an element. The runs of a paragraph or string are joined."""
    kind = local_name(element.tag)
    if not isinstance(element.tag, str) or kind == "Application":
        return
    yield from attribute_texts(element, dict(element.items()))
    if kind in ("p", "si", "del", "moveFrom"):
        yield "".join(run.text or "" for run in element.iter("{*}t", "{*}delText"))
        for inner in element.iterdescendants("{*}*"):
            yield from attribute_texts(inner, dict(inner.items()))
        yield "".join(run.text or "" for run in element.iter("{*}instrText", "{*}delInstrText"))
        return
    for text in (element.text, *(child.tail for child in element)):
        if text and not _TECHNICAL.fullmatch(text.strip()):
            yield text
    for child in element:
        yield from texts_in(child)


def dropped_rows(package: Package, others: Iterable[str]) -> Iterator[Row]:
    """The text of the XML parts that were not taken, and `others` from those that were."""
    texts = dict.fromkeys(others)
    for name in sorted(package.parts.keys() - package.taken):
        if name.endswith((".xml", ".rels")) and package.parts[name].file_size:
            texts |= dict.fromkeys(texts_in(package.tree(name)))
    return (Row([Cell(text)]) for text in texts if text.strip() and text != _ANONYMOUS)
