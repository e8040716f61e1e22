"""Files and texts that stand inside another text as base64. They never reach the output."""

import binascii
import re
from collections.abc import Iterator
from typing import NamedTuple

NOTICE = "files and text embedded as base64"
SHORTEST = 12  # characters

_DIGITS = r"[A-Za-z0-9+/]"
_WRAPPED = r"(?:[A-Za-z0-9+/=_-]++|%[0-9A-Fa-f]{2}|(?<=[!-~]{40})\s++(?=[A-Za-z0-9+/=]{4}))++"
# How PNG, JPEG and GIF files begin, and then PDF, ZIP and old Office files.
_PICTURES, _DOCUMENTS = "iVBORw0KGg|/9j/|R0lGOD", "JVBERi0|UEsDB|0M8R4KGx"
_BLOB = re.compile(
    rf"(?i:data:(?P<type>[\w.+/-]{{0,100}})[\w;=. -]{{0,100}};\s?base64,)\s*+(?P<data>{_WRAPPED})"
    rf"|(?<!{_DIGITS})(?=(?P<picture>{_PICTURES})|{_DOCUMENTS})(?={_DIGITS}{{60}})(?P<file>{_WRAPPED})"
)
_SIGNS = re.compile(rf"(?i:base64,)|{_PICTURES}|{_DOCUMENTS}")
_ALL_BASE64 = re.compile(rf"\s*+{_DIGITS}{{12}}[A-Za-z0-9+/\s]*+={{0,2}}\s*")
_JAPANESE = re.compile("[ぁ-ヿ一-鿿]{2}")
_DECORATION = re.compile("image/(?!svg)|font/|.*font", re.IGNORECASE)


class Blob(NamedTuple):
    start: int
    end: int
    text: str | None  # for a check: empty for a picture or a font, None if it cannot be read


def blobs_in(text: str) -> Iterator[Blob]:
    if _SIGNS.search(text):
        for blob in _BLOB.finditer(text):
            part = "data" if blob["data"] else "file"
            is_decoration = blob["picture"] or _DECORATION.match(blob["type"] or "")
            yield Blob(*blob.span(part), "" if is_decoration else _decoded(blob[part]))
    elif _ALL_BASE64.fullmatch(text) and _JAPANESE.search(decoded := _decoded(text) or ""):
        yield Blob(0, len(text), decoded)


def _decoded(data: str) -> str | None:
    try:
        return binascii.a2b_base64(data + "==").decode()
    except ValueError:
        return None
