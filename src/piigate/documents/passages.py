"""Text as a reader sees it, with the way back to the pieces in which it was written."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from piigate.documents.rows import Cell
from piigate.text.edits import Edit

_USUAL_SPEECH, _LONGEST_SPEECH = 1_000, 20_000  # characters in one passage
_STATEMENT = re.compile(r"(?!.*(?:番号|名前|住所|電話|願い))\D*(?:[。.]|ました|ます)\s*", re.DOTALL)


class Escaping(NamedTuple):
    """How a format writes the characters that would otherwise be its syntax."""

    escape: re.Pattern[str]  # matches one escape
    decode: Callable[[str], str]  # takes any text, as well as one escape
    encode: Callable[[str], str]


LITERAL = Escaping(re.compile("(?!)"), str, str)


class _Piece(NamedTuple):
    offset: int  # in the passage
    text: str
    start: int  # in the source
    end: int
    escaping: Escaping


class Passage:
    """Pieces of `source` that read as one text. It is the `place` of the cell that holds the text.

    `outer` is the passage whose text `source` is, where one format stands inside another.
    """

    __slots__ = ("_outer", "_pieces", "_ranges", "_texts", "size", "source")

    def __init__(self, source: str, outer: "Passage | None" = None) -> None:
        self.source, self._outer = source, outer
        self.size = 0
        self._texts: list[str] = []
        self._pieces: list[_Piece] = []
        self._ranges: dict[int, list[tuple[int, int]]] = {}  # of the escaped pieces' characters

    @property
    def text(self) -> str:
        return "".join(self._texts)

    @property
    def last_character(self) -> str:
        return self._texts[-1][-1] if self._texts else ""

    @property
    def start(self) -> int:
        """About where it begins in the file's own text."""
        start = self._pieces[0].start if self._pieces else 0
        return self._outer.start + start if self._outer else start

    def add(self, start: int, end: int, escaping: Escaping = LITERAL) -> "Passage":
        if text := escaping.decode(self.source[start:end]):
            self._pieces.append(_Piece(self.size, text, start, end, escaping))
            self._texts.append(text)
            self.size += len(text)
        return self

    def add_gap(self, text: str) -> None:
        """Add what is read but was not written, such as the line break of a <br>."""
        if self.size and text and self.last_character != text:
            self._texts.append(text)
            self.size += len(text)

    def stripped(self) -> "Passage":
        """Without the white space at its ends, which in markup is only indentation."""
        text = self.text
        start, end = len(text) - len(text.lstrip()), len(text.rstrip())
        if end - start == len(text):
            return self
        return Passage(text, self).add(start, end)

    def widened(self, margin: int) -> "Passage":
        """Its one piece as it was written, with that many more characters on each side."""
        [piece] = self._pieces
        return Passage(self.source, self._outer).add(piece.start - margin, piece.end + margin)

    def pieces(self) -> list[str]:
        return [piece.text for piece in self._pieces]

    def edits_for(self, cell: Cell) -> Iterable[Edit]:
        return self.written(cell.edits)

    def written(self, edits: Iterable[Edit]) -> Iterable[Edit]:
        """Edits of the text as edits of the file. A value's first piece takes its replacement."""
        moved = [piece for edit in edits for piece in self._moved(edit)]
        return self._outer.written(moved) if self._outer else moved

    def _moved(self, edit: Edit) -> Iterator[Edit]:
        replacement = edit.text
        first = bisect_right(self._pieces, edit.start, key=lambda piece: piece.offset) - 1
        for index in range(first, len(self._pieces)):
            piece = self._pieces[index]
            if piece.offset >= edit.end:
                return
            start = max(edit.start - piece.offset, 0)
            end = min(edit.end - piece.offset, len(piece.text))
            if start < end:
                yield Edit(*self._in_source(piece, start, end), piece.escaping.encode(replacement))
                replacement = ""

    def _in_source(self, piece: _Piece, start: int, end: int) -> tuple[int, int]:
        if len(piece.text) == piece.end - piece.start:
            return piece.start + start, piece.start + end
        if start == 0 and end == len(piece.text):
            return piece.start, piece.end
        if piece.offset not in self._ranges:
            written = self.source[piece.start : piece.end]
            self._ranges[piece.offset] = character_ranges(written, piece.escaping)
        ranges = self._ranges[piece.offset]
        return piece.start + ranges[start][0], piece.start + ranges[end - 1][1]


def character_ranges(written: str, escaping: Escaping) -> list[tuple[int, int]]:
    """Where each character of the decoded text was written."""
    ranges: list[tuple[int, int]] = []
    done = 0
    for escape in escaping.escape.finditer(written):
        decoded = escaping.decode(escape[0])
        if decoded != escape[0]:
            ranges += ((at, at + 1) for at in range(done, escape.start()))
            ranges += [escape.span()] * len(decoded)
            done = escape.end()
    ranges += ((at, at + 1) for at in range(done, len(written)))
    return ranges


def is_long_enough(speech: Passage, last_words: str) -> bool:
    """Whether a transcript may be cut here. It waits for words that no value or answer follows."""
    if speech.size < _USUAL_SPEECH:
        return False
    return speech.size > _LONGEST_SPEECH or bool(_STATEMENT.fullmatch(last_words))
