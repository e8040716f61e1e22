"""Reading valid JSON into cells: every key, string, number and comment.

A value's column is the path of its keys, so an array of records is decided like a table. The
elements of the outermost such array are a row each, and a transcript's segments are one text.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from piigate.documents.collecting import ROW_SIZE, Collector
from piigate.documents.grids import column_at, letters
from piigate.documents.json.syntax import (
    COMMENT,
    NUMBER,
    STRING,
    escaping_of,
    is_container,
    is_json,
)
from piigate.documents.keyed import NAMING_KEYS, VALUE_KEYS, column_of
from piigate.documents.passages import Passage, is_long_enough
from piigate.documents.rows import Cell, Column, GridRow, Row, unique
from piigate.text.captions import DATA, is_heading, nested_caption
from piigate.text.edits import Edit

_TOKEN = re.compile(
    rf"(?P<key>{STRING})(?=\s*+(?:(?:{COMMENT})\s*+)*+:)|(?P<string>{STRING})|(?P<number>{NUMBER})"
    rf"|(?P<opening>[\[{{])|(?P<closing>[\]}}])|(?P<word>[A-Za-z]++)|(?P<comment>{COMMENT})"
)
_NUMBERED_TAG = re.compile(r".*\[[A-Z_]+\](_[0-9]{1,5})")  # as `unique` tells hidden keys apart
_HEADER_KEYS = frozenset(("columns", "header", "headers", "fields", "cols"))
_SPEECH_KEYS = frozenset(("text", "transcript", "utterance", "content", "発話", "発言", "内容"))
_WORD_KEYS = frozenset(("word", "punctuated_word", "token"))
_SPEECH_ARRAY = re.compile("(?i)segments|utterances|words|turns|phrases|transcripts?|dialog(ue)?")
# Times within a recording, which are kept.
_TIME_KEY = re.compile(r"(?i)(?:start|begin|end|offset|duration)\w*|seek|confidence")
_TIME = re.compile(r"[0-9]{1,7}(?:\.[0-9]+)?s?|[0-9]+:[0-9]{2}:[0-9]{2}[.,][0-9]+")
# The first keys of a record, up to one that marks it as a turn of a conversation.
_TURN = re.compile(
    rf'\{{(?:[^"{{}}]++|{STRING}){{0,40}}?'
    r'"(?i:(?:speaker\w*|話者|word)"\s*:'
    rf'|start(?:_?time|_ms)?"\s*:\s*"?(?:{_TIME.pattern})["\s,}}]'
    r'|(?P<chat>role"\s*:\s*"(?:user|system)"))'
)
_BARE_VALUES = Column("A")  # those of an array that is under no key


class Number(Passage):
    """A number, which becomes a string if any of it is hidden."""

    def edits_for(self, cell: Cell) -> Iterable[Edit]:
        quoted = f'"{escaping_of(self.source).encode(cell.masked)}"'
        return self.written([Edit(0, len(cell.text), quoted)])


class _String(Passage):
    """A value in quotation marks, which it loses if it is restored to a number."""

    def edits_for(self, cell: Cell) -> Iterable[Edit]:
        if not (cell.is_number and re.fullmatch(NUMBER, cell.masked) and is_json(cell.masked)):
            return super().edits_for(cell)
        quoted = self.widened(1)
        return quoted.written([Edit(0, quoted.size, cell.masked)])


class _Key(Passage):
    """Hidden keys of one object stay distinct."""

    taken: set[str]

    def edits_for(self, cell: Cell) -> Iterable[Edit]:
        return self.written([Edit(0, len(cell.text), unique(cell.masked, self.taken))])


@dataclass(slots=True)
class _Level:
    """An open object or array."""

    is_array: bool
    keys: tuple[str, ...]  # its own path
    member_keys: tuple[str, ...]  # the path of the member that is being read
    index: int = -1  # of that member, in an array
    has_records: bool = False  # each of its elements is a row
    is_dialogue: bool = False  # its elements share their names
    is_speech: bool = False  # it is, or is in, a segment of a transcript
    header: list[str] = field(default_factory=list)  # of the arrays in it
    texts: list[Cell] = field(default_factory=list)  # its values, if it may be a header
    label: str = ""  # a member's value that says what its "value" is
    masked_keys: set[str] = field(default_factory=set)


class Walk:
    """One JSON text.

    Args:
        outer: The passage whose text `source` is, for JSON inside a string or a page.
        keys: The path of that passage.
        grid: Stands for the table of a file's bare arrays, if these are read a line at a time.
    """

    def __init__(
        self,
        collector: Collector,
        source: str,
        outer: Passage | None = None,
        keys: tuple[str, ...] = (),
        grid: object = None,
    ) -> None:
        self._collector, self._source, self._outer = collector, source, outer
        self._escaping = escaping_of(source)
        self._levels = [_Level(False, keys, keys)]
        self._speech: dict[tuple[str, ...], Passage] = {}
        self._grid = grid
        self._grid_level: _Level | None = None
        self._grid_cells: dict[int, Cell] = {}
        self._finds_records = False

    def records(self) -> Iterator[Row]:
        """The rows of a whole file."""
        self._finds_records = True
        for token in _TOKEN.finditer(self._source):
            self._read(token)
            if self._collector.finished:
                yield from self._collector.take_rows()
        self._end_row()
        yield from self._collector.take_rows()

    def add_cells(self) -> None:
        """Add everything to the row that is open."""
        for token in _TOKEN.finditer(self._source):
            self._read(token)
        self._end_speech()

    def _read(self, token: re.Match[str]) -> None:
        kind, level = token.lastgroup, self._levels[-1]
        if kind == "key":
            self._add_key(level, token)
        elif kind == "closing":
            self._close()
        elif kind == "comment":
            self._collector.add(self._passage().add(token.start() + 2, _comment_end(token)))
        else:
            level.index += 1
            if kind == "opening":
                self._open(level, token)
            elif dropped := self._collector.job.dropped_columns.path_over(level.member_keys):
                self._add_dropped(level, token, dropped)
            elif kind == "number":
                self._add_value(level, Number(self._source, self._outer).add(*token.span()))
            elif kind == "string":
                self._add_string(level, token.start() + 1, token.end() - 1)

    def _passage(self) -> Passage:
        return Passage(self._source, self._outer)

    def _open(self, parent: _Level, token: re.Match[str]) -> None:
        self._collector.check_depth(len(self._levels) + len(self._levels[0].keys))
        level = _Level(token[0] == "[", parent.member_keys, parent.member_keys)
        if parent.is_array and parent.index == 0:
            self._classify(parent, token.start())
        if parent.is_array and not level.is_array:
            level.is_speech = parent.is_speech
        if level.is_array and not parent.is_array:
            level.header = parent.header
        is_outermost = len(self._levels) == 1
        if self._finds_records and (parent.has_records or is_outermost):
            self._end_row()
            self._collector.in_record = parent.has_records
        is_row = parent.has_records or (is_outermost and self._grid)
        if is_row and level.is_array and not level.keys:
            self._grid_level, self._grid = level, self._grid or object()
        self._levels.append(level)

    def _classify(self, array: _Level, first_element: int) -> None:
        turn = _TURN.match(self._source, first_element)
        is_named = bool(array.keys and _SPEECH_ARRAY.fullmatch(array.keys[-1]))
        array.is_dialogue = is_named or bool(turn)
        array.is_speech = is_named or bool(turn and not turn["chat"])
        is_outermost = not any(level.has_records for level in self._levels)
        array.has_records = self._finds_records and is_outermost and not array.is_dialogue

    def _close(self) -> None:
        level = self._levels.pop()
        parent = self._levels[-1]
        if level is self._grid_level and self._grid_cells:
            self._collector.row.grid_rows = (GridRow(self._grid, self._grid_cells, False),)
            self._grid_cells = {}
        elif level.texts and _is_header(level, parent):
            parent.header = [cell.text for cell in level.texts]
            for cell in level.texts:
                cell.is_heading, cell.caption = True, ""
        if not self._finds_records:
            return
        collector = self._collector
        if parent.has_records or (collector.row_size > ROW_SIZE and not collector.in_record):
            self._end_row()
            collector.in_record = False

    def _end_row(self) -> None:
        self._end_speech()
        self._collector.end_row()

    def _add_key(self, level: _Level, token: re.Match[str]) -> None:
        start, end = token.start() + 1, token.end() - 1
        text = self._escaping.decode(self._source[start:end])
        # Under a key, {"0": …, "1": …} is how pandas writes a column.
        is_index = text.isdecimal() and level.keys
        level.member_keys = level.keys if is_index else (*level.keys, text)
        if "]_" in text and (numbered := _NUMBERED_TAG.fullmatch(text)):
            end -= len(numbered[1])
        if not (is_index and int(text[:9]) <= level.index + 2):
            key = _Key(self._source, self._outer)
            key.taken = level.masked_keys
            key.add(start, end, self._escaping)
            self._collector.add(key, "", column_of(level.member_keys), is_heading=True)

    def _add_dropped(self, level: _Level, token: re.Match[str], path: tuple[str, ...]) -> None:
        """Whatever stands under a dropped path is a value of that one column."""
        start, end = token.span()
        if token.lastgroup == "string":
            passage = self._passage().add(start + 1, end - 1, self._escaping)
            if _is_label(level, passage.text):  # it still says what its neighbour is
                level.label = passage.text
        elif token[0] != "null":
            passage = Number(self._source, self._outer).add(start, end)
        else:
            return
        column = Column(".".join(path), column_of(level.member_keys).names)
        self._collector.add(passage, path[-1], column)

    def _add_string(self, level: _Level, start: int, end: int) -> None:
        passage = _String(self._source, self._outer).add(start, end, self._escaping)
        text, keys = passage.text, level.member_keys
        key = keys[-1].lower() if keys else ""
        if is_container(text):
            Walk(self._collector, text, passage, keys).add_cells()
        elif key in _WORD_KEYS and level.is_speech:
            self._add_speech(keys, text, start, end, is_word=True)
        elif key in _SPEECH_KEYS and level.is_speech:
            self._add_speech(keys, text, start, end, is_word="words" in level.keys)
        elif level.is_array and level.keys and _SPEECH_ARRAY.fullmatch(key):
            self._add_speech(keys, text, start, end, is_word=key == "words")
        elif _is_label(level, text):
            level.label = text
            self._collector.add(passage, "", _unnamed(keys))
        else:
            self._add_value(level, passage)

    def _add_value(self, level: _Level, passage: Passage) -> None:
        if level is self._grid_level:
            if cell := self._collector.add(passage, "", column_at(level.index)):
                self._grid_cells[level.index] = cell
                cell.is_number = isinstance(passage, Number)
            return
        keys = level.member_keys
        caption = keys[-1] if keys else ""
        if level.is_speech and _TIME_KEY.fullmatch(caption) and _TIME.fullmatch(passage.text):
            return
        parent = self._levels[-2] if level.is_array else level
        if level.is_array and parent.is_array:  # a row of a table: its place names the column
            heading = parent.header[level.index] if level.index < len(parent.header) else ""
            if not heading and level.index == 0 and is_heading(passage.text):
                level.label = passage.text
            elif not heading and level.index == 1:
                heading = level.label  # as in ["氏名", "森"]
            keys, caption = (*keys, heading or letters(level.index)), heading or caption
        elif level.label and caption.lower() in VALUE_KEYS:
            keys, caption = (*keys, level.label), level.label
        wider = nested_caption(keys[-2], caption) if len(keys) > 1 else ""
        column = column_of(keys) if keys else _BARE_VALUES
        cell = self._collector.add(passage, caption, column, side_caption=wider)
        if cell:
            cell.is_number = isinstance(passage, Number)
        if cell and level.is_array and (parent.index <= 0 or caption in _HEADER_KEYS):
            level.texts.append(cell)

    def _add_speech(
        self, keys: tuple[str, ...], text: str, start: int, end: int, *, is_word: bool
    ) -> None:
        if keys not in self._speech:
            self._speech[keys] = self._passage()
        passage = self._speech[keys]
        junction = passage.last_character + text[:1]
        if not is_word:
            passage.add_gap("\n")
        elif junction.isascii() and junction.isalpha():
            passage.add_gap(" ")
        passage.add(start, end, self._escaping)
        if is_long_enough(passage, text):
            self._collector.add(self._speech.pop(keys), "", _unnamed(keys))

    def _end_speech(self) -> None:
        for keys, passage in self._speech.items():
            self._collector.add(passage, "", _unnamed(keys))
        self._speech.clear()


def _is_label(level: _Level, text: str) -> bool:
    """Whether the current member is like the first in {"name": "氏名", "value": "森"}."""
    key = level.member_keys[-1].lower() if level.member_keys else ""
    return not level.is_array and key in NAMING_KEYS and is_heading(text)


def _unnamed(keys: tuple[str, ...]) -> Column:
    """A column that options can name, but that is read as free text rather than decided."""
    return Column("", column_of(keys).names)


def _comment_end(token: re.Match[str]) -> int:
    return token.end() - 2 if token[0].startswith("/*") else token.end()


def _is_header(array: _Level, parent: _Level) -> bool:
    texts = [cell.text for cell in array.texts]
    if len(texts) != array.index + 1 or any(map(DATA.search, texts)):
        return False
    if parent.is_array:
        is_pair = len(texts) == 2 and not is_heading(texts[1])
        return not parent.header and not is_pair and any(map(is_heading, texts))
    return bool(array.keys) and array.keys[-1] in _HEADER_KEYS
