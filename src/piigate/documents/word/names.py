"""Names that tie a document's parts together. No reader sees them, so they are numbered anew."""

import re
from collections import defaultdict

from piigate.documents.packaging.dropped import AUTHORS
from piigate.documents.packaging.markup import Element
from piigate.documents.word.allowed import NAMESPACES, WP, WPS, V, W, Written
from piigate.documents.word.drawings import plain_style
from piigate.documents.word.dropped import Dropped

# Word finds its own styles by name, such as "heading 1" or "Light Grid Accent 2".
_STYLE_WORDS = """
    accent acronym address annotation authorities balloon bibliography block body book bullet
    caption char cite classic closing code colorful columns comment contemporary continue dark date
    default definition document e effects elegant emphasis endnote envelope figures first followed
    font footer footnote grid hashtag header heading html hyperlink indent index intense keyboard
    light line list macro mail map medium mention message no normal note number of page paragraph
    placeholder plain preformatted professional quote reference return revision salutation sample
    shading signature simple spacing strong subject subtitle subtle table text theme title toa toc
    typewriter unresolved variable web 3d
"""
_WORD = "|".join(sorted(_STYLE_WORDS.split(), key=len, reverse=True))
_BUILT_IN_STYLE = rf"(?i:(?:(?:{_WORD})[ ()-]*+(?:[1-9][ -]*+)?)++)"
# By kind, the names that Word makes up itself. These stay.
_AUTOMATIC = {
    "Style ": re.compile(_BUILT_IN_STYLE),
    "Style": re.compile(f"{_BUILT_IN_STYLE}|af{{0,4}}[0-9a-f]?|[0-9]{{1,3}}"),
    "Bookmark": re.compile("_(?:Toc|Ref|Hlk)[0-9]{1,10}|_GoBack|_top|"),
    "Shape": re.compile("_x0000_[ist][0-9]{1,5}|PowerPlusWaterMarkObject[0-9]{0,10}"),
}
# Names that a check need not read: our own, and ones that programs give and that look personal.
_MADE_UP = re.compile(
    r"(?:Style ?|Bookmark|Shape|Item|Author)[0-9]+|__[A-Za-z]+__[0-9_]+|一太郎.{0,3}"
    r"|角丸四角形.* [0-9]+"
)
_STYLE_USES = ("pStyle", "rStyle", "tblStyle", "basedOn", "next", "link", "styleLink")
_STYLE_TAGS = tuple(W + name for name in (*_STYLE_USES, "numStyleLink"))
_SHAPE_TAGS = (f"{WP}docPr", f"{WPS}cNvPr", f"{{{NAMESPACES['wpg']}}}cNvPr")
_VAL = f"{W}val"


class Renamer:
    """Gives each name its replacement, the same in every part."""

    def __init__(self, dropped: Dropped) -> None:
        self._dropped = dropped
        self._numbers: defaultdict[str, dict[str, int]] = defaultdict(dict)

    def bookmark(self, name: str) -> str:
        return self._numbered("Bookmark", name)

    def _numbered(self, kind: str, name: str) -> str:
        """`kind` and a number, the same for the same name."""
        if kind in _AUTOMATIC and _AUTOMATIC[kind].fullmatch(name):
            return name
        numbers = self._numbers[kind]
        key = name.casefold() if kind == "Bookmark" else name
        if key not in numbers:
            numbers[key] = len(numbers) + 1
            is_derived = kind == "Style" and name.isascii()  # from the style's name
            if not is_derived and not _MADE_UP.fullmatch(name):
                self._dropped.text(name)
        return f"{kind}{numbers[key]}"

    def rename(self, root: Element, texts: Written) -> None:
        """Give `texts` the new names of a part's styles, bookmarks, shapes and authors."""
        for element in root.iter(*_STYLE_TAGS):
            texts[element] = {"w:val": self._numbered("Style", element.get(_VAL, ""))}
        for style in root.iterchildren(f"{W}style"):
            texts[style] = {"w:styleId": self._numbered("Style", style.get(f"{W}styleId", ""))}
        for element in root.iter(f"{W}name"):
            is_style = root.tag == f"{W}styles"  # otherwise a form field, named as its bookmark
            kind = "Style " if is_style else "Bookmark"
            texts[element] = {"w:val": self._numbered(kind, element.get(_VAL, ""))}
        for start in root.iter(f"{W}bookmarkStart"):
            texts[start] = {"w:name": self.bookmark(start.get(f"{W}name", ""))}
        for link in root.iter(f"{W}hyperlink"):
            texts[link] = {"w:anchor": self.bookmark(link.get(f"{W}anchor", ""))}
        for item in root.iter(f"{W}listItem"):
            value = item.get(f"{W}value", "")
            item.set(f"{W}displayText", item.get(f"{W}displayText", value))
            texts[item] = {"w:value": self._numbered("Item", value)}
        for comment in root.iter(f"{W}comment"):
            author = comment.get(f"{W}author", "")
            texts[comment] = {"w:author": self._numbered("Author", author)}
            if texts[comment]["w:author"] != author:
                self._dropped.mentions[author] = None
                self._dropped.notices.add(AUTHORS)
        for shape in root.iter(*_SHAPE_TAGS):
            texts[shape] = {"name": self._numbered("Shape", shape.get("name", ""))}
        for shape in root.iter(f"{V}*"):
            texts[shape] = self._vml_attributes(shape)

    def _vml_attributes(self, shape: Element) -> dict[str, str]:
        written = {}
        if name := shape.get("id"):
            written["id"] = self._numbered("Shape", name)
        if (template := shape.get("type", "")).startswith("#"):
            written["type"] = "#" + self._numbered("Shape", template[1:])
        if style := shape.get("style"):
            written["style"] = plain_style(style)
        return written
