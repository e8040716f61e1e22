"""Text with its entities as elements: `<PERSON>梶</PERSON>` or `<NE type="PERSON">梶</NE>`."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from piigate.errors import InputError
from piigate.files import read_text
from piigate.gold.view import View
from piigate.spans import Document, Span

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

PROLOGUE = re.compile(r"<\?xml.*?\?>|<!DOCTYPE[^[>]*>", re.DOTALL)
TAGGED = re.compile(r"<([^\s<>/]+)[^<>]{0,200}>[^<>]*</\1>")
LAYOUT = {"p", "s", "sentence", "para", "paragraph", "line", "br", "div", "section"}
GENERIC = {"ne", "enamex", "timex", "numex", "entity", "ent", "phi", "pii", "span", "mark"}
LABEL_ATTRIBUTES = ("type", "label", "category", "class")
DOCUMENTS = {"doc", "document", "article", "record"}
MOST_FIELDS = 50  # of a document, beside its text
ID_NAMES = ("id", "docno", "docid")


def recognises(path: Path, opening: str) -> bool:
    return path.suffix.lower() == ".xml" or bool(TAGGED.search(opening))


def read(file: Path, view: View) -> Iterator[tuple[int, Document]]:
    root = _parsed(file, view.encoding)
    if any({"start", "end"} <= set(element.keys()) for element in root.iter("*")):
        raise InputError(f"{file} gives offsets in attributes; only inline elements can be read")
    elements = _document_elements(root)
    if elements == [root]:
        yield from _each_line(file, root)
        return
    for number, element in enumerate(elements, 1):
        yield number, _stripped(_id(element), *_contents(element))


def _parsed(file: Path, encoding: str | None) -> "Element":
    """Under a root of our own, which also leaves a file no place to declare entities."""
    from lxml import etree

    content = PROLOGUE.sub(lambda match: "\n" * match[0].count("\n"), read_text(file, encoding))
    parser = etree.XMLParser(remove_comments=True, remove_pis=True, resolve_entities=False)
    try:
        return etree.fromstring(f"<gold>{content}</gold>", parser)
    except etree.XMLSyntaxError as error:  # whose message may quote the text
        raise InputError(
            f"{file}, line {error.lineno}: not well-formed XML. Close every tag, and write & and < "
            "in the text as &amp; and &lt;"
        ) from None


def _document_elements(root: "Element") -> list["Element"]:
    """Those of the outermost level at which text stands, or the `<text>` elements there."""
    level = [root]
    while level and not any(map(_has_own_text, level)):
        if all(_name(element).lower() in DOCUMENTS for element in level):
            break  # each is wholly an entity, or is laid out in paragraphs or fields
        level = [child for element in level for child in element]
    bodies = [inner for outer in level for inner in outer.iter("*") if _is_body(inner)]
    return bodies or level


def _is_body(element: "Element") -> bool:
    return _name(element).lower() in ("text", "body") and not any(map(_is_body, element))


def _has_own_text(element: "Element") -> bool:
    return any((text or "").strip() for text in [element.text, *(c.tail for c in element)])


def _each_line(file: Path, root: "Element") -> Iterator[tuple[int, Document]]:
    """A file of tagged text, with no element around each document."""
    text, spans = _contents(root)
    waiting = sorted(spans, reverse=True)
    for number, line in enumerate(re.finditer(r"(.*)\n", text), 1):
        own = []
        while waiting and waiting[-1].start < line.end():
            own.append(waiting.pop())
        if any(span.end > line.end(1) for span in own):
            raise InputError(f"{file}, line {number}: an entity runs over the end of the line")
        if line[1].strip():
            yield number, _stripped("", line[1], _moved(own, -line.start()))


def _contents(element: "Element") -> tuple[str, list[Span]]:
    parts = [element.text or ""]
    length = len(parts[0])
    spans = []
    for child in element:
        text, inner = _contents(child)
        if _name(child).lower() == "br":
            text = "\n"
        if text.strip() and _name(child) not in LAYOUT:
            start = length + len(text) - len(text.lstrip())
            spans.append(Span(start, start + len(text.strip()), _label(child)))
        spans += _moved(inner, length)
        parts += [text, child.tail or ""]
        length += len(text) + len(parts[-1])
    return "".join(parts), spans


def _stripped(name: str, text: str, spans: list[Span]) -> Document:
    """Without the line ends and indentation that lay out the XML."""
    kept = text.lstrip(" \t\n")
    return Document(name, kept.rstrip(" \t\n"), tuple(_moved(spans, len(kept) - len(text))))


def _moved(spans: list[Span], shift: int) -> list[Span]:
    return [Span(span.start + shift, span.end + shift, span.label) for span in spans]


def _label(element: "Element") -> str:
    name = _name(element)
    if name.lower() not in GENERIC:
        return name
    attributes = {str(key).lower(): str(value) for key, value in element.items()}
    return next((attributes[key] for key in LABEL_ATTRIBUTES if attributes.get(key)), name)


def _id(element: "Element") -> str:
    """From an attribute or, for a lone `<text>`, from its parent's attribute or a sibling."""
    fields = list(element.items())
    parent = element.getparent()
    if _is_body(element) and parent is not None:
        siblings = list(islice(parent, MOST_FIELDS))
        if sum(map(_is_body, siblings)) == 1:
            fields += [*parent.items(), *((_name(e), e.text or "") for e in siblings)]
    return next((str(value).strip() for key, value in fields if key.lower() in ID_NAMES), "")


def _name(element: "Element") -> str:
    """Without its namespace."""
    return str(element.tag).rpartition("}")[2]
