"""HTML and XML tags, and the tags that masking itself writes. Text is folded."""

import re
from collections.abc import Iterator

from piigate.labels import KNOWN_LABELS
from piigate.text.captions import is_heading
from piigate.text.reading.layers import Change, Role

# A sheet's name has round brackets, and Excel's limit on its length may cut the tag short.
_OWN_TAG = re.compile(
    rf"[\[(](?P<label>{'|'.join(KNOWN_LABELS)})"
    r"(?:(?:_[0-9a-f]{16}|_[0-9]{1,6})?[\])]|_[0-9a-f]{1,16}\Z)"
)
_TAG = re.compile(
    r"<(?P<closes>/)?(?P<name>[^\W\d][\w:.-]{0,40}+)"
    r"(?P<attributes>(?:\s{1,40}+[\w:.-]{1,40}+=(?:\"[^\"<]*+\"|'[^'<]*+'|[^\s<>\"']++))*+)"
    r"\s{0,40}+/?>"
)
_CLOSING = re.compile(r"</([\w:.-]{1,41}+)>")
_ATTRIBUTE = re.compile(r"\s+(?P<name>[\w:.-]+)=(?P<value>\"[^\"]*\"|'[^']*'|\S+)")
_LAYOUT = re.compile(
    "align|valign|width|height|border|color|bgcolor|size|face|colspan|rowspan|cellpadding"
    "|cellspacing|scope|lang|dir|rel|target|type|class|style"
)
_READ_AS = {
    **dict.fromkeys(["b", "i", "u", "em", "strong", "mark", "font", "small", "wbr"], ""),
    **dict.fromkeys(["a", "span", "td", "th", "dt", "dd", "label", "code", "ruby", "rt"], " "),
    **dict.fromkeys(["p", "br", "hr", "div", "li", "ul", "ol", "dl", "pre", "blockquote"], "\n"),
    **dict.fromkeys(["table", "thead", "tbody", "tr", "html", "head", "body"], "\n"),
    **dict.fromkeys(["h1", "h2", "h3", "h4", "h5", "h6", "img", "input", "meta"], "\n"),
}


def own_tags(text: str) -> Iterator[Change]:
    """[PERSON_1] and its kin stay as context, but are never hidden again."""
    if "[" in text or "(" in text:
        for tag in _OWN_TAG.finditer(text):
            plain = f"[{tag['label']}]" if "_" in tag[0] else tag[0]
            yield Change(*tag.span(), plain, Role.MARKUP)


def elements(text: str) -> Iterator[Change]:
    """An HTML tag as the gap that it makes, and an XML element's name as a caption.

    Attributes that may hold data are still read. <yamada> without a closing tag is no element,
    nor is <山田>, which may be a speaker.
    """
    if "<" not in text:
        return
    closed = set(_CLOSING.findall(text))
    gap_end = 0  # where the last tag ended, if it left a gap
    for tag in _TAG.finditer(text):
        name = tag["name"]
        gap = _READ_AS.get(name.lower())
        if gap is None and not (name in closed and (name.isascii() or is_heading(name))):
            continue
        if gap is None:
            gap = "\n" if tag["closes"] else f"{name}:"
        elif tag.start() == gap_end:
            gap = ""
        start = tag.start()
        for attribute in _ATTRIBUTE.finditer(text, *tag.span("attributes")):
            if not _LAYOUT.fullmatch(attribute["name"].lower()) or _has_data(attribute["value"]):
                yield Change(start, attribute.start("value"), f" {attribute['name']}=", Role.MARKUP)
                start, gap = attribute.end(), gap or " "
        yield Change(start, tag.end(), gap, Role.MARKUP)
        if gap.isspace() or tag.start() == gap_end:
            gap_end = tag.end()


def _has_data(value: str) -> bool:
    return not value.isascii() or bool(re.search("[/@]|[0-9]{7}", value))
