"""Public corpora, read in place as their authors publish them."""

import csv
import gzip
import html
import io
import re
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

import orjson

from piigate.errors import InputError
from piigate.files import read_text
from piigate.spans import Document, Span

_JAPANESE = re.compile("<j>(.*?)</j>")


def _stockmark(path: Path) -> Iterator[Document]:
    for record in orjson.loads(read_text(path)):
        spans = (Span(e["span"][0], e["span"][1], e["type"]) for e in record["entities"])
        yield Document(record["curid"], record["text"], tuple(spans))


def _wikinews(path: Path) -> Iterator[Document]:
    with gzip.open(path, "rt", encoding="utf-8") as rows:
        for number, article, _ in (row.split("\t") for row in list(rows)[1:]):
            yield Document(number, article.replace(" ", ""))  # it comes split into words


def _json_files(folder: Path) -> list[Path]:
    if files := sorted(folder.rglob("*.json")):
        return files
    raise InputError(f"{folder} must be a folder of .json files")


def _jaquad(folder: Path) -> Iterator[Document]:
    for file in _json_files(folder):
        for article in orjson.loads(read_text(file))["data"]:
            yield Document(article["title"], "\n".join(p["context"] for p in article["paragraphs"]))


def _chat(folder: Path) -> Iterator[Document]:
    for file in _json_files(folder):
        turns = orjson.loads(read_text(file))["utterances"]
        yield Document(file.stem, "\n".join(turn["text"] for turn in turns))


def _kyoto_articles(folder: Path) -> Iterator[Document]:
    for file in sorted(folder.glob("*/*.xml")):
        sentences = _JAPANESE.findall(file.read_text("utf-8"))  # some files are not well formed
        lines = [text if text.endswith("。") else f"{text}\n" for text in sentences]
        yield Document(file.stem, html.unescape("".join(lines)))


def _bulletins(folder: Path) -> Iterator[Document]:
    for file in sorted(folder.glob("*.csv")):
        for row in csv.DictReader(io.StringIO(read_text(file))):
            yield Document(file.stem, row["記事本文"] or "")


READERS: dict[str, Callable[[Path], Iterator[Document]]] = {
    "stockmark": _stockmark,
    "wikinews": _wikinews,
    "jaquad": _jaquad,
    "persona-chat": _chat,
    "kyoto-articles": _kyoto_articles,
    "bulletins": _bulletins,
}


def read_published(path: Path, format: str) -> list[Document]:
    try:
        return list(READERS[format](path))
    except (ValueError, LookupError, TypeError, EOFError, gzip.BadGzipFile, zlib.error):
        raise InputError(f"{path} is not in the format {format!r}") from None
