"""Character references, and the escaping of each place where HTML and XML hold text."""

import html
import re

from piigate.documents.passages import LITERAL, Escaping

_REFERENCE = re.compile(r"&(?:#[0-9]{1,20}|#[xX][0-9A-Fa-f]{1,20}|[A-Za-z][A-Za-z0-9]{1,31});?")


def _decoded(text: str) -> str:
    return _REFERENCE.sub(lambda match: html.unescape(match[0]), text) if "&" in text else text


def _unquoted(text: str) -> str:
    return html.escape(text).replace(" ", "&#32;")


IN_TEXT = Escaping(_REFERENCE, _decoded, lambda text: html.escape(text, quote=False))
IN_ATTRIBUTE = IN_TEXT._replace(encode=html.escape)
IN_BARE_ATTRIBUTE = IN_TEXT._replace(encode=_unquoted)
# A comment has no escapes, and must hold neither "--" nor what would end an instruction.
IN_COMMENT = LITERAL._replace(encode=lambda text: text.replace("--", "‐‐").replace(">", "＞"))
IN_CDATA = LITERAL._replace(encode=lambda text: text.replace("]]>", "]]]]><![CDATA[>"))
