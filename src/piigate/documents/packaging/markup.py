"""Allow-lists: the elements and attributes that reach the output, and hold only formatting."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from lxml import etree

RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
RELATION_ID = f"{{{RELATIONS}}}id"
CONTENT = ""  # stands for an element's own text where an attribute's name is expected
FONT_NAME = re.compile(".{0,100}")
_PLAIN = re.compile(r"[A-Za-z0-9.:$%# +-]*|.")  # numbers, ranges, keywords, or one symbol
_NEEDS_ESCAPE = re.compile('[&<>"\0-\x1f\ud800-\udfff\ufffe\uffff]')
_ESCAPES = {char: f"&#{ord(char)};" for char in "\n\r\t"}
_ESCAPES |= {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}

Element = etree._Element
# Masked text to write with an element, by the attribute's written name or `CONTENT`. None drops
# the element.
MaskedTexts = Mapping[Element, Mapping[str, str] | None]
_NOTHING: Mapping[str, str] = {}


def escaped(text: str) -> str:
    """Text as XML holds it, without the characters that XML forbids."""
    return _NEEDS_ESCAPE.sub(lambda char: _ESCAPES.get(char[0], ""), text)


def local_name(name: object) -> str:
    """A tag or an attribute's name without its namespace."""
    return str(name).rpartition("}")[2]


@dataclass(frozen=True)
class Vocabulary:
    """What is allowed of one namespace.

    Attributes:
        prefix: The one that the output uses, or empty for its default namespace.
        elements: From names of elements to the attributes that they keep, both divided by spaces.
            `#text` keeps an element's own text, where that is a number or a keyword.
        qualifies_attributes: Attributes without a prefix in `elements` are in this namespace too.
        plain: What a value must look like, or it is left out.
        patterns: In place of `plain`, for the elements named.
    """

    prefix: str
    namespace: str
    elements: Mapping[str, str]
    qualifies_attributes: bool = False
    plain: re.Pattern[str] = _PLAIN
    patterns: Mapping[str, re.Pattern[str]] = field(default_factory=dict)


class _Rule(NamedTuple):
    name: str  # as written
    attributes: dict[str, str]  # from the name as read to the name as written
    is_plain: Callable[[str], object]
    keeps_text: bool


class AllowList:
    """Writes the allowed markup of a tree.

    Args:
        escape: Makes XML of a text.
        never_empty: Written names of elements that are left out once they have no content.

    Attributes:
        declarations: The attributes that declare the namespaces, for a root element.
    """

    def __init__(
        self,
        vocabularies: Iterable[Vocabulary],
        *,
        escape: Callable[[str], str] = escaped,
        never_empty: Iterable[str] = (),
    ) -> None:
        vocabularies = list(vocabularies)
        self._escape, self._never_empty = escape, frozenset(never_empty)
        self._namespaces = {v.prefix: v.namespace for v in vocabularies} | {"r": RELATIONS}
        self._rules = {tag: rule for v in vocabularies for tag, rule in self._rules_of(v)}
        self._cached_start = lru_cache(maxsize=4096)(self._start_of_copy)  # formatting repeats
        self.declarations = {
            f"xmlns:{prefix}" if prefix else "xmlns": namespace
            for prefix, namespace in self._namespaces.items()
        }

    def _rules_of(self, vocabulary: Vocabulary) -> Iterator[tuple[str, _Rule]]:
        prefix = f"{vocabulary.prefix}:" if vocabulary.prefix else ""
        is_plain = lru_cache(maxsize=4096)(vocabulary.plain.fullmatch)
        for names, listed in vocabulary.elements.items():
            written = [name for name in listed.split() if name != "#text"]
            if vocabulary.qualifies_attributes:
                written = [name if ":" in name else prefix + name for name in written]
            attributes = {self.as_read(name): name for name in written}
            for name in names.split():
                pattern = vocabulary.patterns.get(name)
                check = pattern.fullmatch if pattern else is_plain
                rule = _Rule(prefix + name, attributes, check, "#text" in listed)
                yield f"{{{vocabulary.namespace}}}{name}", rule

    def as_read(self, attribute: str) -> str:
        """An attribute's written name, such as `w:val`, as lxml spells it."""
        prefix, _, name = attribute.rpartition(":")
        return f"{{{self._namespaces[prefix]}}}{name}" if prefix else name

    def allows(self, element: Element) -> bool:
        return element.tag in self._rules

    def unknown(self, root: Element) -> list[Element]:
        """The outermost elements under `root` that are not allowed."""
        found = dict.fromkeys(e for e in root.iterdescendants() if e.tag not in self._rules)
        return [e for e in found if not any(outer in found for outer in e.iterancestors())]

    def attributes(self, element: Element) -> dict[str, str]:
        """The allowed ones, by their written names."""
        return self._allowed(str(element.tag), element.items())

    def _allowed(self, tag: str, items: Iterable[tuple[str, str]]) -> dict[str, str]:
        _, names, is_plain, _ = self._rules[tag]
        return {names[key]: value for key, value in items if key in names and is_plain(value)}

    def left_out(self, element: Element) -> dict[str, str]:
        """The attributes of an allowed element that are not copied, by their names as read."""
        _, names, is_plain, _ = self._rules[str(element.tag)]
        return {key: v for key, v in element.items() if key not in names or not is_plain(v)}

    def tag(self, name: str, content: str = "", /, **attributes: object) -> str:
        """An element around `content`, which is markup already."""
        start = self._start(name, attributes)
        return f"{start}>{content}</{name}>" if content else f"{start}/>"

    def _start(self, name: str, attributes: Mapping[str, object]) -> str:
        written = [f' {key}="{self._escape(str(value))}"' for key, value in attributes.items()]
        return f"<{name}{''.join(written)}"

    def _start_of_copy(self, tag: str, *items: tuple[str, str]) -> str:
        return self._start(self._rules[tag].name, self._allowed(tag, items))

    def copied(self, elements: Iterable[Element], texts: MaskedTexts) -> str:
        """The allowed markup of the elements. The only text in it comes from `texts`."""
        parts = []
        for element in elements:
            tag = str(element.tag)
            rule = self._rules.get(tag)
            if rule is None or (given := texts.get(element, _NOTHING)) is None:
                continue
            content = ""
            if given:
                attributes = {**self.attributes(element), **given}
                content = self._escape(attributes.pop(CONTENT, ""))
                start = self._start(rule.name, attributes)
            else:
                start = self._cached_start(tag, *element.items())
                if rule.keeps_text and element.text and rule.is_plain(element.text.strip()):
                    content = self._escape(element.text.strip())
            if len(element):
                content += self.copied(element, texts)
            if content:
                parts.append(f"{start}>{content}</{rule.name}>")
            elif rule.name not in self._never_empty:
                parts.append(f"{start}/>")
        return "".join(parts)

    def part(self, root: Element, texts: MaskedTexts) -> list[bytes]:
        """The allowed markup of a whole part."""
        name = self._rules[str(root.tag)].name
        attributes = self.declarations | self.attributes(root) | dict(texts.get(root) or {})
        return [self.tag(name, self.copied(root, texts), **attributes).encode()]
