"""Scripts and style sheets. Their strings, comments and named numbers are read; code stays code."""

import re

from piigate.documents.collecting import Collector
from piigate.documents.json.syntax import is_container
from piigate.documents.json.walking import Number, Walk
from piigate.documents.keyed import may_hold_data
from piigate.documents.passages import Escaping, Passage
from piigate.text.captions import announced_label

_TOKEN = re.compile(
    r"""(?P<quote>["'])(?P<string>(?:(?!(?P=quote))[^\\\n]|\\.)*+)(?P=quote)?"""
    r"|`(?P<template>(?:[^`\\]++|\\.)*+)`?"
    r"|/\*(?P<comment>.*?)(?:\*/|\Z)|(?<![:\\])//(?P<remark>[^\r\n]*+)"
    r"""|url\((?P<url>[^"')\s]++)"""
    r"|(?<![\w.#%-])(?P<number>[0-9]++(?:\.[0-9]++)?)(?=\s*+(?:[,;)\]}\n]|\Z))",
    re.DOTALL,
)
_NAMED = re.compile(r"""(?<![\w$-])([\w$-]++)["']?\s*+[:=]\s*+\Z""")
_NAME_REACH = 60  # characters before a value
_ESCAPE = re.compile(
    r"\\(?:u(?P<pair>(?i:d[89ab][0-9a-f]{2})\\u(?i:d[c-f][0-9a-f]{2}))|u\{(?P<any>[0-9A-Fa-f]{1,5})\}"
    r"|u(?P<unit>(?![dD][89a-fA-F])[0-9A-Fa-f]{4})|x(?P<byte>[0-7][0-9A-Fa-f])"
    r"|0{0,2}(?P<css>[3-9][0-9A-Fa-f]{3}) ?|(?P<other>[\\\"'/`n]))",
    re.ASCII,
)
_CODE_WORDS = re.compile(r"[^A-Za-z0-9\x80-\U0010ffff]*+|[.#]?[a-z][A-Za-z-]*+")  # such as "click"
# A word that may be a Japanese name. English ones that can be read so mostly end in e, as "hide".
_SYLLABLE = r"(?:(?:[kgnhbmr]y|[sc]h|ts|[kgszjtdnhfbmyrw])?[aiueo]|n(?![aiueoy]))"
_ROMAJI = re.compile(
    rf"(?!(?:auto|menu|main|meta|data|media|audio|radio|hidden|open|origin)\Z)(?=.{{4,20}}\Z)"
    rf"{_SYLLABLE}++(?:(?<!e)|(?<=abe)|(?<=oue)|(?<=uke))"
)
_OF_A_PERSON = re.compile(
    r"(?i)name|(?:user|login|author|staff)(?:_?name)?|(?:owner|member|nick)_?name"
)
_UNSAFE = re.compile(r"[\\\"'`<$\r\n]")


def _character(escape: re.Match[str]) -> str:
    kind = str(escape.lastgroup)
    if kind == "other":
        return "\n" if escape[kind] == "n" else escape[kind]
    if kind == "pair":
        return bytes.fromhex(escape[kind].replace("\\u", "")).decode("utf-16-be")
    return chr(int(escape[kind], 16))


_IN_STRING = Escaping(
    _ESCAPE,
    lambda text: _ESCAPE.sub(_character, text),
    lambda text: _UNSAFE.sub(lambda unsafe: f"\\u{ord(unsafe[0]):04x}", text),
)


def add_code(collector: Collector, code: Passage, *, is_style: bool = False) -> None:
    text, done = code.text, 0
    if is_container(text):
        Walk(collector, text, code).add_cells()
        return

    def add_if_data(start: int, end: int) -> None:
        if may_hold_data(text[start:end]):
            collector.add(Passage(text, code).add(start, end, _IN_STRING))

    for token in _TOKEN.finditer(text):
        kind = str(token.lastgroup)
        if kind == "number" and is_style:
            continue
        add_if_data(done, token.start())
        done = token.end()
        named = _NAMED.search(text, max(token.start() - _NAME_REACH, 0), token.start())
        caption = named[1] if named and not is_style else ""
        if kind == "number":
            if _announces(caption) or may_hold_data(token[kind]):
                collector.add(Number(text, code).add(*token.span()), caption)
        else:
            passage = Passage(text, code).add(*token.span(kind), _IN_STRING)
            if is_container(passage.text):
                Walk(collector, passage.text, passage).add_cells()
            elif not _is_code(passage.text) or _announces(caption):
                collector.add(passage, caption)
    add_if_data(done, len(text))


def _is_code(string: str) -> bool:
    return bool(_CODE_WORDS.fullmatch(string)) and not _ROMAJI.fullmatch(string)


def _announces(name: str) -> bool:
    return bool(_OF_A_PERSON.fullmatch(name) or announced_label(name))
