"""HTML or XML as a tree of offsets into its text.

The libraries' parsers cannot tell where an attribute or a text was written, and write the markup
anew. Here, whatever is not clearly markup counts as text, so nothing goes unread.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

_ATTRIBUTES = r"""(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?)*+"""
_SUBSET = r"""\[(?:<!--.*?-->|<\?.*?\?>|"[^"]*+"|'[^']*+'|[^\]])*+\]"""


def _markup(name: str, doctype: str, instruction: str) -> re.Pattern[str]:
    return re.compile(
        rf"<(?P<closes>/?)(?P<name>{name})(?=[\s/>])(?P<attributes>{_ATTRIBUTES})(?:>|\Z)"
        r"|<!--(?P<comment>.*?)(?:-->|\Z)"
        r"|<!\[CDATA\[(?P<cdata>.*?)(?:\]\]>|\Z)"
        rf"|<!(?P<declaration>{doctype})(?:>|\Z)"
        rf"|<\?(?P<instruction>{instruction})",
        re.DOTALL,
    )


_HTML = _markup(r"[A-Za-z][A-Za-z0-9_:.-]*+", r"[^>]*+", r"[^>]*+>?")
_XML = _markup(r"[^\s/>!?]++", rf"""(?:"[^"]*+"|'[^']*+'|{_SUBSET}|[^>])*+""", r".*?\?>")
_ATTRIBUTE = re.compile(
    r"""(?P<name>[^\s=/]++)(?:\s*+=\s*+(?:"(?P<double>[^"]*+)"|'(?P<single>[^']*+)'|(?P<bare>\S*+)))?"""
    r"|=(?P<stray>\S*+)"
)

_BLOCK_NAMES = """address article aside blockquote body button caption center dd details dialog div
dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header html label legend li
main nav noscript ol optgroup option p pre section select summary svg table tbody td template text
textarea tfoot th thead title tr ul"""
BLOCKS = frozenset(_BLOCK_NAMES.split())
CODE = frozenset(("script", "style"))
# Other elements of HTML are kept without their content, since old pages never close them.
_CONTAINERS = BLOCKS | CODE | {"ruby", "rt", "rp"}
# What an opening tag closes, if that is open inside the nearest of the second set.
_IMPLIED = {
    **dict.fromkeys(("td", "th"), ({"td", "th"}, {"tr", "table"})),
    **dict.fromkeys(("tbody", "tfoot"), ({"tr", "thead", "tbody"}, {"table"})),
    **dict.fromkeys(("dt", "dd"), ({"dt", "dd"}, {"dl"})),
    **dict.fromkeys(("rt", "rp", "rb"), ({"rt", "rp"}, {"ruby"})),
    "tr": ({"tr"}, {"table"}),
    "li": ({"li"}, {"ul", "ol"}),
    "p": ({"p"}, {"td", "th", "div"}),
    "option": ({"option"}, {"select"}),
    "label": ({"label"}, {"div"}),
}


class Leaf(NamedTuple):
    kind: str  # text, cdata, comment, declaration or instruction
    start: int
    end: int


class Attribute(NamedTuple):
    name: str  # empty for a word that has no value, which then counts as one
    start: int  # of its value
    end: int
    is_quoted: bool


@dataclass(slots=True, repr=False, eq=False)
class Element:
    name: str  # in XML without its prefix, and in HTML in lower case
    start: int = 0  # of its content
    attributes: list[Attribute] = field(default_factory=list)
    children: list["Element | Leaf"] = field(default_factory=list)


@dataclass(repr=False)
class Tree:
    root: Element
    names: dict[str, list[int]]  # where each name of an element or attribute is written


def parse(text: str, *, is_html: bool, check_depth: Callable[[int], None]) -> Tree:
    """XML must be well formed. HTML may be anything."""
    tree = Tree(Element(""), {})
    stack, done = [tree.root], 0
    pattern = _HTML if is_html else _XML
    while markup := pattern.search(text, done):
        if markup.start() > done:
            stack[-1].children.append(Leaf("text", done, markup.start()))
        done = markup.end()
        if not markup["name"]:
            kind = str(markup.lastgroup)
            stack[-1].children.append(Leaf(kind, *markup.span(kind)))
            continue
        element = _element(markup, tree, is_html)
        is_empty = markup["attributes"].endswith("/")
        if is_html:
            _place_html(element, stack, closes=bool(markup["closes"]), is_empty=is_empty)
            if stack[-1] is element and element.name in CODE:
                end = re.compile(rf"(?i)</{element.name}[\s/>]|\Z").search(text, done)
                assert end
                element.children.append(Leaf("text", done, done := end.start()))
        elif markup["closes"]:
            stack.pop()
        else:
            stack[-1].children.append(element)
            if not is_empty:
                stack.append(element)
        check_depth(len(stack) - 1)
    stack[-1].children.append(Leaf("text", done, len(text)))
    return tree


def _element(tag: re.Match[str], tree: Tree, is_html: bool) -> Element:
    name = tag["name"]
    tree.names.setdefault(name, []).append(tag.start("name"))
    element = Element(name.lower() if is_html else name.rpartition(":")[2], tag.end())
    for match in _ATTRIBUTE.finditer(tag.string, *tag.span("attributes")):
        part = str(match.lastgroup)
        if part == "name":  # it has no value, or is a stray word
            element.attributes.append(Attribute("", *match.span(), is_quoted=False))
        else:
            name = match["name"] or ""
            tree.names.setdefault(name, []).append(match.start())
            is_quoted = part in ("double", "single")
            element.attributes.append(Attribute(name, *match.span(part), is_quoted))
    return element


def _place_html(element: Element, stack: list[Element], *, closes: bool, is_empty: bool) -> None:
    name = element.name
    if closes:
        if name in _CONTAINERS:
            _close(stack, {name}, set() if name == "table" else {"table"})
        if element.attributes or name not in _CONTAINERS:
            stack[-1].children.append(element)
        return
    if name in _IMPLIED:
        _close(stack, *_IMPLIED[name])
    stack[-1].children.append(element)
    # A browser reads on after <script/>, but XHTML ends <script src="…"/> there.
    has_content = not is_empty or (name in CODE and not element.attributes)
    if name in _CONTAINERS and has_content:
        stack.append(element)


def _close(stack: list[Element], names: set[str], limits: set[str]) -> None:
    for depth in range(len(stack) - 1, 0, -1):
        if stack[depth].name in names:
            del stack[depth:]
            return
        if stack[depth].name in limits:
            return
