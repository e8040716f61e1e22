"""CoNLL's columns and CoNLL-U. Each sentence is a document."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from piigate.errors import InputError, located
from piigate.files import read_lines
from piigate.gold.tokens import OUTSIDE, TAG, tagged_text
from piigate.gold.view import View
from piigate.spans import Document

CONLLU_COLUMNS = 10
CONLLU_LINE = re.compile(r"^1(?:\t[^\t\n]*){9}$", re.MULTILINE)
# Where the last column holds an entity tag. GiNZA's ENE is finer than its NE, and is not read.
MISC_TAG = re.compile(r"(?:^|\|)(?:(?:NE|NER|ner|name)=([^|]+)|([BIESLU]-[^|=]+|O))(?=\||$)")
TAGGED_LINE = re.compile(r"[ \t](?:O|[BIESLU]-\S+)[ \t\r]*$|^(?:O|[BIESLU]-\S+)\t")
TAG_HEADINGS = {"tag", "tags", "label", "labels", "ner", "ner_tag", "ner_tags"}
CHUNK_TAGS = {"B-NP", "I-NP", "B-VP", "I-VP"}  # CoNLL-2003's third column

_Sentence = tuple[int, list[str]]  # the number of its first line, and its lines


def recognises(path: Path, opening: str) -> bool:
    lines = [line for line in opening.splitlines()[:200] if line.strip() and line[0] != "#"]
    return sum(1 for line in lines if TAGGED_LINE.search(line)) * 2 > len(lines)


def is_conllu(path: Path, opening: str) -> bool:
    return bool(CONLLU_LINE.search(opening))


def read(file: Path, view: View) -> Iterator[tuple[int, Document]]:
    sentences: list[tuple[int, list[list[str]]]] = []
    for number, lines in _sentences(read_lines(file, view.encoding)):
        rows = [_cells(line) for line in lines if not _is_comment(line)]
        if rows and not sentences and rows[0][-1].lower() in TAG_HEADINGS:
            del rows[0]
        if rows:
            sentences.append((number, rows))
    widths = Counter(len(row) for _, rows in sentences for row in rows)
    width = max(widths, key=lambda count: (widths[count], count), default=2)
    for number, rows in sentences:
        if width < 2 or any(len(row) != width for row in rows):
            raise InputError(
                f"{file}, sentence at line {number}: every line needs a token and its tag, in "
                f"{max(width, 2)} columns"
            )
    token, tag = _columns([rows for _, rows in sentences], width)
    for number, rows in sentences:
        with located(f"{file}, sentence at line {number}"):
            text, spans = tagged_text([row[token] for row in rows], [row[tag] for row in rows])
        yield number, Document("", text, spans)


def read_conllu(file: Path, view: View) -> Iterator[tuple[int, Document]]:
    has_tags = False
    for number, lines in _sentences(read_lines(file, view.encoding)):
        pairs = (line[1:].partition("=") for line in lines if line.startswith("#"))
        comments = {key.strip(): value.strip() for key, _, value in pairs}
        rows = [line.rstrip(" ").split("\t") for line in lines if not line.startswith("#")]
        if not rows:
            continue
        with located(f"{file}, sentence at line {number}"):
            if any(len(row) < CONLLU_COLUMNS for row in rows):
                raise ValueError(f"every line needs {CONLLU_COLUMNS} columns, with tabs between")
            tokens, tags, spaces = zip(*_surface_tokens(rows), strict=True)
            text, spans = tagged_text(tokens, tags, text=comments.get("text"), spaces=spaces)
        has_tags = has_tags or any(tags)
        yield number, Document(comments.get("sent_id", ""), text, spans)
    if not (has_tags or view.unlabelled):
        raise InputError(f"{file} has no entity tags, such as NE=B-PERSON in the last column")


def _sentences(lines: Iterable[str]) -> Iterator[_Sentence]:
    numbered = enumerate((line.lstrip("\ufeff") for line in lines), 1)
    for is_gap, group in groupby(numbered, key=lambda item: _is_gap(item[1])):
        if not is_gap:
            numbers, texts = zip(*group, strict=True)
            yield numbers[0], list(texts)


def _is_gap(line: str) -> bool:
    return not line.strip() or line.startswith("-DOCSTART-")


def _is_comment(line: str) -> bool:
    """`#` can be a token too."""
    return line.startswith("#") and "\t" not in line and not TAGGED_LINE.search(line)


def _cells(line: str) -> list[str]:
    """A token may be a space, of either width."""
    line = line.rstrip(" \t")
    if "\t" in line:
        return line.split("\t")
    cells = [cell for cell in line.split(" ") if cell]
    return [" ", *cells] if line.startswith(" ") and len(cells) == 1 else cells


def _columns(sentences: list[list[list[str]]], width: int) -> tuple[int, int]:
    """Those of the tokens and of the tags, which corpora put in different places.

    Of several columns of tags, the fullest holds the outer entities. Bare labels stand last.
    """
    columns = [Counter(row[i] for rows in sentences for row in rows) for i in range(width)]
    tagged = [
        index
        for index, values in enumerate(columns)
        if all(value in OUTSIDE or TAG.fullmatch(value) for value in values)
        and values.keys() - {"_", ""}
        and not values.keys() & CHUNK_TAGS
    ]
    tag = min(reversed(tagged), key=lambda index: columns[index]["O"], default=width - 1)
    others = [index for index in range(width) if index != tag]
    first = columns[others[0]]
    numbers = sum(count for value, count in first.items() if value[:1].isdecimal())
    is_numbered = len(others) > 1 and 2 * numbers > first.total()
    return others[1] if is_numbered else others[0], tag


def _surface_tokens(rows: list[list[str]]) -> list[tuple[str, str, bool]]:
    """Each token as it is written, its tag, and whether a space follows.

    A line numbered `3-4` gives the written form of the words 3 and 4; `3.1` is not written.
    """
    tokens: list[tuple[str, str, bool]] = []
    covered_until = 0
    for number, form, *rest in rows:
        misc, extra = rest[7], rest[8:]
        found = MISC_TAG.search("|".join([misc, *extra]))
        tag = (found[1] or found[2]) if found else ""
        if not re.fullmatch(r"[0-9]+(?:[-.][0-9]+)?", number):
            raise ValueError("every line must start with its word's number")
        if "-" in number:
            covered_until = int(number.partition("-")[2])
        elif "." in number:
            continue
        elif int(number) <= covered_until and tokens:
            if tokens[-1][1] in OUTSIDE:
                tokens[-1] = (tokens[-1][0], tag, tokens[-1][2])
            continue
        tokens.append((form, tag, "SpaceAfter=No" not in misc))
    if not tokens:
        raise ValueError("it has no words")
    return tokens
