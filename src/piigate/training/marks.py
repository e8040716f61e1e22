"""Our labels on some sentences of a public corpus, kept apart from its text."""

import re
from collections.abc import Iterable
from pathlib import Path

from piigate.errors import InputError, check_version, located
from piigate.files import read_lines
from piigate.hashing import short_hash
from piigate.spans import Document, as_span

VERSION = 1
_HEADER = re.compile(r"# piigate marks, version ([0-9]{1,9})\s*")
_SENTENCE = re.compile(r"[^。\n]+。?")
_STOCK = 15  # characters; a sentence this short recurs by chance
_SPAN = re.compile(r"([0-9]+)-([0-9]+):(.+)")


def marked_sentences(corpus: Iterable[Document], path: Path) -> list[Document]:
    """The sentences that the file lists, in its order, each with its hash as its id."""
    lines = read_lines(path)
    if not (header := _HEADER.fullmatch(next(lines, ""))):
        raise InputError(f"{path} does not begin with '# piigate marks, version {VERSION}'")
    check_version(int(header[1]), VERSION, path)
    texts = {short_hash(text): text for d in corpus for text in _SENTENCE.findall(d.text)}
    marked = []
    for number, line in enumerate(lines, 2):
        if fields := line.split():
            with located(f"{path}, line {number}"):
                marked.append(_sentence(texts, *fields))
    return marked


def _sentence(texts: dict[str, str], key: str, *fields: str) -> Document:
    if key not in texts:
        raise ValueError("the corpus lacks this sentence. It may be incomplete, or another release")
    spans = []
    for field in fields:
        if not (span := _SPAN.fullmatch(field)):
            raise ValueError("a span must look like 3-4:PERSON")
        spans.append(as_span((int(span[1]), int(span[2]), span[3]), len(texts[key])))
    return Document(key, texts[key], tuple(spans))


def without_marked(corpus: Iterable[Document], path: Path) -> list[Document]:
    """The documents that hold none of the file's sentences, stock phrases apart."""
    listed = {line.split()[0] for line in read_lines(path) if line.strip()}
    return [
        document
        for document in corpus
        if listed.isdisjoint(
            short_hash(text) for text in _SENTENCE.findall(document.text) if len(text) > _STOCK
        )
    ]
