"""JSON's tokens and escapes."""

import json
import re
from json.encoder import encode_basestring, encode_basestring_ascii

from piigate.documents.passages import Escaping

STRING = r'"(?:[^"\\]++|\\.)*+"'
NUMBER = r"-?[0-9][-+.0-9eE]*+"
COMMENT = r"//[^\r\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
DECODER = json.JSONDecoder(parse_int=str, strict=False)  # an ID may have any number of digits

_ESCAPE = re.compile(r"\\u(?i:d[89ab]..\\ud[c-f]..)|\\u....|\\.")
_EXTENSIONS = re.compile(rf"({STRING}|\"(?s:.*))|{COMMENT}|,(?=(?:\s|{COMMENT})*+[\]}}])|\ufeff")
_SPACE = re.compile(r"\s*")
_CONTAINER = re.compile(r'\s*(?:\{\s*"|\[\s*["\[{])')


def _decoded(written: str) -> str:
    return str(DECODER.decode(f'"{written}"')) if "\\" in written else written


IN_STRING = Escaping(_ESCAPE, _decoded, lambda text: encode_basestring(text)[1:-1])
IN_ASCII_STRING = Escaping(_ESCAPE, _decoded, lambda text: encode_basestring_ascii(text)[1:-1])


def escaping_of(source: str) -> Escaping:
    """A text that escapes all but ASCII goes on doing so."""
    return IN_ASCII_STRING if source.isascii() and "\\u" in source else IN_STRING


def is_json(text: str) -> bool:
    try:
        DECODER.decode(text.lstrip("\ufeff"))  # files joined with `cat` keep their BOMs
    except (ValueError, RecursionError):
        return False
    return True


def is_container(text: str) -> bool:
    """Whether a text is an object, or an array of more than numbers."""
    return bool(_CONTAINER.match(text)) and is_json(text)


def validate(text: str) -> None:
    """Raise `JSONDecodeError` or `RecursionError`, unless the text is a run of JSON values.

    Comments and trailing commas pass, since files of settings have them.
    """
    if is_json(text):
        return
    text = _EXTENSIONS.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)
    at = 0
    while (space := _SPACE.match(text, at)) and space.end() < len(text):
        _, at = DECODER.raw_decode(text, space.end())
