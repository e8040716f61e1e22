"""Characters written as codes: %E5%B1%B1, =E5=B1=B1, &#23665;, \\u5c71 and MIME words."""

import html
import re
from collections.abc import Iterator
from email.errors import HeaderParseError
from email.header import decode_header
from html.entities import html5

from piigate.text.escapes import UNICODE_ESCAPE, unescaped
from piigate.text.reading.layers import Change, Role

_MIME_WORD = r"=\?[\w*-]{1,40}\?[BbQq]\?[!->@-~]{0,2000}+\?="
# No character of UTF-8 starts so. A second byte that is a letter is written as that letter.
_SHIFT_JIS = "(?=%[89])(?:%[89E][0-9A-F](?:%[0-9A-F]{2}|[A-Za-z_])){2,}+(?:%[0-9A-F]{2})*+"
_ENCODED = re.compile(
    r"(?=[%=&\\])(?:"
    rf"(?P<mime>{_MIME_WORD})(?P<fold>\s{{1,20}}(?={_MIME_WORD}))?"
    rf"|(?P<percent>{_SHIFT_JIS}|(?:%[0-9A-Fa-f]{{2}})++)(?P<plus>\+(?=%))?"
    r"|(?P<bytes>(?:=[89A-F][0-9A-F](?:=\r?\n)?){3,}+|(?:\\x[89a-fA-F][0-9a-fA-F]){3,}+)"
    r"|(?P<reference>&(?:#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});)"
    rf"|(?P<escape>{UNICODE_ESCAPE.pattern})"
    r"|(?P<soft_break>=\r?\n)"
    r"|(?P<underscore>\\_(?=[\w.\\-]{0,64}@))"  # of an e-mail address in Markdown
    r'|(?P<quote>(?<!\\)\\{1,7}")'  # of JSON inside a JSON string
    r"|(?P<newline>(?:\\r)?\\n(?=[^\x00-\x7f]|\\u))"  # not the \n of C:\nakamura
    r")"
)
_ENCODED_OR_URL = re.compile(rf"(?P<url>https?://[!#-&(-;=?-~]++)|{_ENCODED.pattern}")
_BYTE = re.compile(r"(?:[%=]|\\x)([0-9A-Fa-f]{2})(?:=\r?\n(?==))?|[A-Za-z_]")
_QUOTED_PRINTABLE = re.compile("=E[3-9]=[89AB][0-9A-F]|=3D|: quoted-printable")
_LONGEST_CHARACTER = 4  # bytes
_PERCENTAGE = re.compile(r"(?<=[0-9])%[0-9]{2}(?![A-Za-z0-9])")  # 80%20名
# Mail that claims a Japanese character set often uses its extensions, such as 髙 and ①.
_SUPERSETS = {"shift_jis": "cp932", "iso-2022-jp": "iso2022_jp_ext"}


def decodings(text: str, *, in_urls: bool) -> Iterator[Change]:
    """Each code as its character. Codes in a web address are left unless `in_urls`."""
    if not ("%" in text or "&" in text or "\\" in text or "=" in text):
        return
    has_soft_breaks = ("=\n" in text or "=\r" in text) and _QUOTED_PRINTABLE.search(text)
    for match in (_ENCODED if in_urls else _ENCODED_OR_URL).finditer(text):
        if match["mime"]:
            if decoded := _mime_word(match["mime"]):
                yield Change(*match.span("mime"), decoded)
                if match["fold"]:
                    yield Change(*match.span("fold"), "", Role.BREAK)
        elif match["percent"]:
            if not _PERCENTAGE.match(text, match.start()):
                yield from _characters(text, *match.span("percent"))
            if match["plus"]:
                yield Change(*match.span("plus"), " ")
        elif match["bytes"]:
            yield from _characters(text, *match.span())
        elif match["reference"]:
            if match[0][1] == "#" or match[0][1:] in html5:
                yield Change(*match.span(), html.unescape(match[0]))
        elif match["escape"]:
            yield Change(*match.span(), unescaped(match[0]))
        elif match["soft_break"] and has_soft_breaks:
            yield Change(*match.span(), "", Role.BREAK)
        elif match["underscore"]:
            yield Change(*match.span(), "_")
        elif match["quote"]:
            yield Change(*match.span(), '"')
        elif match["newline"]:
            yield Change(*match.span(), "\n", Role.MARKUP)


def _mime_word(word: str) -> str | None:
    try:
        data, charset = decode_header(word)[0]
        name = str(charset).partition("*")[0]  # without its language
        return str(data.decode(_SUPERSETS.get(name, name), "replace"))
    except (HeaderParseError, LookupError, ValueError, AttributeError):
        return None


def _characters(text: str, start: int, end: int) -> Iterator[Change]:
    """A run of encoded bytes, a character at a time. Older Japanese sites use Shift_JIS."""
    codes = list(_BYTE.finditer(text, start, end))
    data = bytes.fromhex("".join(code[1] or code[0].encode().hex() for code in codes))
    encoding = "cp932" if _is_only_shift_jis(data) else "utf-8"
    used = 0
    for char in data.decode(encoding, "surrogateescape"):
        size = len(char.encode(encoding, "surrogateescape"))
        if char.isprintable() or char.isspace():
            yield Change(codes[used].start(), codes[used + size - 1].end(), char)
        elif len(data) > _LONGEST_CHARACTER:  # what is left of a character that was cut
            yield Change(*codes[used].span(), " ")
        used += size


def _is_only_shift_jis(data: bytes) -> bool:
    # A log line may be cut inside the last character, which is no sign of another encoding.
    is_utf8 = "\ufffd" not in data.decode("utf-8", "replace")[:-1]
    return not is_utf8 and "\ufffd" not in data.decode("cp932", "replace")
