"""JSON Lines. Every key, string and number is a cell, and only what is hidden is rewritten."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from json.encoder import encode_basestring, encode_basestring_ascii

from piigate.documents.formats import Job
from piigate.documents.rows import Cell, Column, Row, unique
from piigate.documents.stream import Stream, rewritten
from piigate.errors import InputError
from piigate.text.captions import nested_caption
from piigate.text.edits import Edit
from piigate.text.escapes import through_escapes

_TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*:)?|-?[0-9][-+.0-9eE]*|[{}]')
_ESCAPE = re.compile(r"\\u(?i:d[89ab]..\\ud[c-f]..)|\\u....|\\.")
_DECODER = json.JSONDecoder(parse_int=str)  # an ID may have any number of digits


def rewrite(job: Job) -> Iterator[Row]:
    return rewritten(JsonLines(Stream(job)), job)


def is_json(line: str) -> bool:
    try:
        _DECODER.decode(line.lstrip("\ufeff"))  # files joined with `cat` keep their BOMs
    except (ValueError, RecursionError):
        return False
    return True


@lru_cache(maxsize=4096)
def _column(keys: tuple[str, ...]) -> Column:
    path = ".".join(keys)
    return Column(path, (*keys, *(".".join(keys[:n]) for n in range(2, len(keys) + 1))))


class JsonLines:
    def __init__(self, stream: Stream) -> None:
        self._stream = stream

    def rows(self) -> Iterator[Row]:
        for number, line in enumerate(self._stream.lines, 1):
            if line.strip() and not is_json(line):
                raise InputError(
                    f"{self._stream.path}, line {number}: broken JSON. Each line must hold one "
                    "whole JSON value."
                )
            yield Row(list(_cells(line)), number, source=line)

    def write(self, row: Row) -> None:
        line, edits = row.source, []
        keys: defaultdict[int, set[str]] = defaultdict(set)
        for cell in row.cells:
            if not cell.edits:
                continue
            start, end, owner = cell.place
            if cell.is_heading or line[start] != '"':
                value = unique(cell.masked, keys[owner]) if cell.is_heading else cell.masked
                edits.append(Edit(start, end, _written(value, line)))
            else:
                escaped = [Edit(a, b, _written(text, line)[1:-1]) for a, b, text in cell.edits]
                edits += through_escapes(escaped, line[start + 1 : end - 1], _ESCAPE, start + 1)
        self._stream.write(line, edits)


def _written(value: str, line: str) -> str:
    return (encode_basestring_ascii if line.isascii() else encode_basestring)(value)


def _cells(line: str) -> Iterator[Cell]:
    keys: list[str] = []
    owners = [-1]  # where each open object starts
    for token in _TOKEN.finditer(line):
        text = token[0]
        if text == "{":
            keys.append("")
            owners.append(token.start())
        elif text == "}":
            keys.pop()
            owners.pop()
        else:
            if string := token[1]:
                text = json.loads(string) if "\\" in string else string[1:-1]
            if is_key := bool(token[2]):
                keys[-1] = text
            if text.strip():
                place = token.start(), token.end(1 if string else 0), owners[-1]
                caption = keys[-1] if keys and not is_key else ""
                wider = nested_caption(keys[-2], caption) if len(keys) > 1 else ""
                yield Cell(text, caption, _column(tuple(keys)), place, wider, is_key)
