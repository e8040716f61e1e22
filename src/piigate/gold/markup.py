"""Inline markup: `%%% id | domain | caption`, then text with spans as `{LABEL:text}`."""

import re
from collections.abc import Iterator
from pathlib import Path

from piigate.errors import InputError
from piigate.files import read_text
from piigate.gold.view import View
from piigate.spans import Document, Span

# As a Japanese keyboard may give it, or after the BOM of a file that was joined on.
HEADER = re.compile(r"^\ufeff?[%％]{3}[^\S\n](.*)\n?", re.MULTILINE)
# A mistyped header would merge two documents. A backslash before it makes it plain text.
NEAR_HEADER = re.compile(r"^(?:[^\S\n]+[%％]{3}[^\S\n]|[^\S\n]*[%％]{3}(?=\w))", re.MULTILINE)
ESCAPED_HEADER = re.compile(r"^([^\S\n]*)\\(?=[%％]{3})", re.MULTILINE)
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


def recognises(path: Path, opening: str) -> bool:
    return not opening.strip() or bool(HEADER.search(opening) or NEAR_HEADER.match(opening))


def read(source: Path, view: View) -> Iterator[tuple[int, Document]]:
    """Yield each document with the line number of its header."""
    content = read_text(source, view.encoding)
    if mistyped := NEAR_HEADER.search(content):
        line = 1 + content.count("\n", 0, mistyped.start())
        raise InputError(
            f"{source}, line {line}: a header starts its line with %%% and a space. "
            "If this line is text, put a backslash before the %%%"
        )
    preamble, *parts = HEADER.split(content)
    if preamble.strip():
        raise InputError(f"{source}, line 1: text comes before the first '%%% id' header")
    line = 1 + preamble.count("\n")
    for header, body in zip(parts[::2], parts[1::2], strict=True):
        fields = header.split("|" if "|" in header else "｜", 2)
        name, domain, caption = (field.strip() for field in [*fields, "", ""][:3])
        try:
            text, spans = parse_inline(ESCAPED_HEADER.sub(r"\1", body).rstrip("\n"))
        except ValueError as error:
            raise InputError(f"{source}, document at line {line}: {error}") from None
        yield line, Document(name, text, spans, domain or None, caption)
        line += 1 + body.count("\n")
