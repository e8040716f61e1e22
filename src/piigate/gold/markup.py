"""Inline markup: `%%% id | domain | caption`, then text with spans as `{LABEL:text}`."""

import re
from collections.abc import Iterator

from piigate.errors import InputError
from piigate.spans import Document, Span

HEADER = re.compile(r"^%%% (.*)\n?", re.MULTILINE)
MARK = re.compile(  # a Japanese keyboard may give the colon or the braces in full width
    r"(?P<literal>[{｛][A-Z][A-Z_]*)\\(?=[:：])"
    r"|\{(?P<label>[A-Z][A-Z_]*)[:：](?:(?P<value>[^{}]+)\})?"
    r"|｛[A-Z][A-Z_]*[:：]"
)


def parse_inline(marked: str) -> tuple[str, tuple[Span, ...]]:
    """Split marked-up text into plain text and spans. `{NAME\\:` is plain `{NAME:`."""
    spans: list[Span] = []
    removed = 0

    def unmark(match: re.Match[str]) -> str:
        nonlocal removed
        kept = match["literal"] or match["value"]
        if kept is None:
            raise ValueError("a span is empty, nested, in full-width braces or not closed with }")
        if match["label"]:
            start = match.start() - removed
            spans.append(Span(start, start + len(kept), match["label"]))
        removed += len(match[0]) - len(kept)
        return kept

    return MARK.sub(unmark, marked), tuple(spans)


def parse_markup(content: str, source: str) -> Iterator[tuple[int, Document]]:
    """Yield each document with the line number of its header."""
    preamble, *parts = HEADER.split(content)
    if preamble.strip():
        raise InputError(f"{source}, line 1: text comes before the first '%%% id' header")
    line = 1 + preamble.count("\n")
    for header, body in zip(parts[::2], parts[1::2], strict=True):
        name, domain, caption = (part.strip() for part in [*header.split("|", 2), "", ""][:3])
        try:
            text, spans = parse_inline(body.rstrip("\n"))
        except ValueError as error:
            raise InputError(f"{source}, document at line {line}: {error}") from None
        yield line, Document(name, text, spans, domain or None, caption)
        line += 1 + body.count("\n")
