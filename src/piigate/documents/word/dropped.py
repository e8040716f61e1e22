"""What is left out of a Word file, in fixed words that quote nothing from it."""

from collections.abc import Iterator

from piigate.documents.packaging.dropped import LINKS, MACROS, OTHER, PICTURES, texts_in
from piigate.documents.packaging.markup import Element, local_name

CHANGES = "tracked changes and their authors (the changes are accepted)"
FIELDS = "codes of fields such as dates, links and merge fields (their text stays)"
READINGS = "ruby over masked text"
_CHARTS = "charts and SmartArt"
DOCUMENTS = "documents embedded in the text"
_SETTINGS = "document variables, mail merge settings and the template's path"
BY_PART = {
    "word/(?:charts|diagrams|drawings)": _CHARTS,
    "word/(?:media|embeddings|ink)|media/": PICTURES,
    "word/(?:vba|activex|customizations|attachedtoolbars)": MACROS,
    "word/glossary": "building blocks",
    "word/comments": "comment threads (their text stays, as single comments)",
    "word/fonts/": "embedded fonts",
    "word/(?:websettings|styleswitheffects|people)": "",
}
_BY_ELEMENT = {
    "altChunk": DOCUMENTS,
    "subDoc": DOCUMENTS,
    "imagedata": PICTURES,
    "pic": PICTURES,
    "hlinkClick": LINKS,
    "docVars": _SETTINGS,
    "mailMerge": _SETTINGS,
    "attachedTemplate": _SETTINGS,
}
# Editing aids and settings that hold nothing of the user's, though their values are not all plain.
_UNNOTICED = ("latentStyles", "noLineBreaksAfter", "noLineBreaksBefore", "sizeRelH", "sizeRelV")


class Dropped:
    """Takes markup out of the document, and keeps its text for a check.

    Attributes:
        mentions: The texts whose names should also be hidden in what stays.
    """

    def __init__(self) -> None:
        self.notices: set[str] = set()
        self.mentions: dict[str, None] = {}
        self._elements: list[Element] = []
        self._texts: list[str] = []

    def element(self, element: Element, notice: str = "") -> None:
        remove(element)
        self._elements.append(element)
        if notice:
            self.notices.add(notice)

    def unknown(self, element: Element) -> None:
        """Drop what the allow-list lacks. Mere formatting goes without a notice."""
        name = local_name(element.tag)
        if name in _UNNOTICED:
            remove(element)
        elif name in _BY_ELEMENT:
            self.element(element, _BY_ELEMENT[name])
        elif len(element) or element.text or element.attrib:
            self.element(element, OTHER if any(map(str.strip, texts_in(element))) else "")
        else:
            remove(element)

    def text(self, text: str, notice: str = "") -> None:
        self._texts.append(text)
        if notice:
            self.notices.add(notice)

    def texts(self) -> Iterator[str]:
        yield from self.mentions
        yield from self._texts
        for element in self._elements:
            yield from texts_in(element)


def remove(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)


def unwrap(element: Element) -> None:
    """Put an element's children in its place."""
    if element.getparent() is not None:
        for child in list(element):
            element.addprevious(child)
        remove(element)
