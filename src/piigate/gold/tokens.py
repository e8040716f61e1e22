"""From tokens with a tag each (IO, IOB, BIOES or BILUO) to a text with spans."""

import re
from collections.abc import Iterator, Sequence

from piigate.spans import Span

OUTSIDE = ("O", "_", "")
TAG = re.compile(r"(?P<part>[BIESLUM])[-_](?P<label>.+)|(?P<first>.+)[-_](?P<last>[BI])")
JAPANESE = re.compile("[\u3001-\u30ff\u3400-\u9fff\uff01-\uff9f\U00020000-\U0003ffff]")
SAME_WORD_KIND = re.compile("[A-Za-zÀ-ɏ]{2}|[0-9]{2}")


def tagged_text(
    tokens: Sequence[str],
    tags: Sequence[str],
    *,
    text: str | None = None,
    spaces: Sequence[object] | None = None,
) -> tuple[str, tuple[Span, ...]]:
    """The tokens are placed in `text` if it is known, else joined, with `spaces` after each."""
    if len(tags) != len(tokens) or (spaces is not None and len(spaces) != len(tokens)):
        raise ValueError(f"there are {len(tokens)} tokens, but not as many tags or spaces")
    if text is None:
        spaces = _likely_spaces(tokens) if spaces is None else spaces
        spaced = (f"{t} " if space else t for t, space in zip(tokens[:-1], spaces, strict=False))
        text = "".join([*spaced, *tokens[-1:]])
    return text, tuple(_spans(_offsets(tokens, text), tags))


def _likely_spaces(tokens: Sequence[str]) -> list[bool]:
    """Japanese has none, except where two Latin words or two numbers would run together."""
    if all(len(token) <= 1 for token in tokens):  # tagged by character
        return [False] * len(tokens)
    if not any(map(JAPANESE.search, tokens)):
        return [True] * len(tokens)
    following = [*tokens[1:], ""]
    joints = (one[-1:] + other[:1] for one, other in zip(tokens, following, strict=True))
    return [bool(SAME_WORD_KIND.match(joint)) for joint in joints]


def _offsets(tokens: Sequence[str], text: str) -> Iterator[tuple[int, int]]:
    """Only white space may lie between tokens. A blank token takes no room."""
    end = 0
    for number, token in enumerate(map(str.strip, tokens), 1):
        start = text.find(token, end)
        if start < 0 or text[end:start].strip():
            raise ValueError(f"token {number} is not what follows in the text")
        end = start + len(token)
        yield start, end


def _spans(offsets: Iterator[tuple[int, int]], tags: Sequence[str]) -> list[Span]:
    """An I after an O or another label opens a span, as in IOB1."""
    spans: list[Span] = []
    open_label = None
    for (start, end), tag in zip(offsets, map(str.strip, tags), strict=True):
        if tag in OUTSIDE:
            open_label = None
            continue
        part, label = _split(tag)
        if label == open_label and part not in "BSU":
            if start < end:
                spans[-1] = spans[-1]._replace(end=end)
        elif start < end:
            spans.append(Span(start, end, label))
        else:
            open_label = None
            continue
        open_label = None if part in "ELSU" else label
    return spans


def _split(tag: str) -> tuple[str, str]:
    """`B-PER` and `PER_B` give B and PER. A bare label continues a span like an I."""
    if not (match := TAG.fullmatch(tag)):
        return "I", tag
    return match["part"] or match["last"], match["label"] or match["first"]
