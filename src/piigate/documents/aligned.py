"""Tables inside plain text: lines aligned with spaces, or divided by bars, tabs or commas."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from piigate.documents.grids import column_at
from piigate.documents.rows import Cell, GridRow
from piigate.text.captions import DATA, is_heading

_RULE = re.compile(r"[\s|│┃｜]*[-=+:─-╿]{3}[-=+:|\s─-╿]*")
_LONGEST_LINE = 1_000
_USUAL_CELL = 20  # characters; where most cells are longer, the lines are prose

_Pieces = list[re.Match[str]]


class _Style(NamedTuple):
    divides: re.Pattern[str]  # found in every line of such a table
    cell: re.Pattern[str]  # its group 1 is the text
    is_padded: bool = False  # an empty cell leaves no trace but the position of the next
    needs_header: bool = False  # prose is written this way too


def _between(marks: str) -> re.Pattern[str]:
    return re.compile(rf"(?:^|(?<=[{marks}]))[ 　]*+((?:[^{marks}\r\n]*[^\s{marks}])?)")


# Ever finer ways to cut a line at its spaces: at two, at one of full width too, and at any.
_WIDE_GAPS = re.compile(r"(\S+(?:[ 　]\S+)*)")
_GAPS = re.compile(r"(\S+(?: \S+)*)")
_WORDS = re.compile(r"(\S+)")
_STYLES = (
    _Style(re.compile("[|│┃｜]"), _between("|│┃｜")),
    _Style(re.compile(r"\S *+\t"), _between(r"\t")),
    _Style(re.compile(r",(?! )"), _between(","), needs_header=True),
    _Style(re.compile(r"\S(?:　|  )\s*+\S"), _GAPS, is_padded=True, needs_header=True),
    _Style(re.compile(r"\S[ 　]{2,}+\S"), _WIDE_GAPS, is_padded=True),
    _Style(re.compile(r"\S \S"), _WORDS, is_padded=True, needs_header=True),
)
_MAY_HOLD_SPACES = re.compile("名|者|担当|住所|カナ|かな|ガナ|がな|name|address", re.IGNORECASE)
_SPACED_OUT = re.compile(r"(?<!\S)([^\s!-~])[ 　]{1,3}(?=[名所齢考別話](?!\S))")  # 氏　名


@dataclass(eq=False)
class _AlignedTable:
    style: _Style
    extents: list[tuple[int, int]]  # of the columns, on the screen
    headings: list[str]


class AlignedTables:
    """Finds the tables of one text, a paragraph at a time. A long one runs on into the next."""

    def __init__(self) -> None:
        self._open: _AlignedTable | None = None

    def find(self, lines: Sequence[str]) -> dict[int, GridRow]:
        """The rows by the index of their line. Each cell's `place` is its offset in the line."""
        rows: dict[int, GridRow] = {}
        at = 0
        while at < len(lines):
            table = self._open or _table_from(lines, at)
            run = list(_run(lines, at, table.style)) if table else []
            if table and run:
                for number, pieces in enumerate(run, at):
                    rows[number] = GridRow(table, _cells(pieces, table), follows_gap=False)
                at, self._open = at + len(run), table
            elif self._open:
                self._open = None  # another table may start on this line
            else:
                at += 1
        return rows


def is_aligned(sample: Sequence[str], separator: str) -> bool:
    """Whether spaces or padded bars divide more of these lines than the separator does."""
    divided = sum(separator in line and not re.search(r"\| | \|", line) for line in sample)
    rows = AlignedTables().find(sample).values() if 2 * divided <= len(sample) else ()
    return len(rows) > divided


def _run(lines: Sequence[str], start: int, style: _Style) -> Iterator[_Pieces]:
    """The cells of each line from `start` on, while it is in this style. A rule has none."""
    for at in range(start, len(lines)):
        line = lines[at]
        if len(line) > _LONGEST_LINE:
            return
        if _RULE.fullmatch(line):
            yield []
        elif style.divides.search(line):
            yield list(style.cell.finditer(line))
        else:
            return


def _table_from(lines: Sequence[str], start: int) -> _AlignedTable | None:
    """The table whose first row is this line, if there is one."""
    if len(lines) - start < 2 or len(lines[start]) > _LONGEST_LINE:
        return None
    for style in _STYLES:
        if not style.divides.search(lines[start]):
            continue
        # The first line has its spaced-out words closed up, at the same offsets.
        closed = _SPACED_OUT.sub(lambda m: m[1] * len(m[0]), lines[start])
        first = list(style.cell.finditer(closed))
        texts = [re.sub(r"\s", "", lines[start][slice(*piece.span(1))]) for piece in first]
        headings = sum(map(is_heading, texts))
        if style.needs_header and (headings < 2 or 2 * headings < len(first)):
            continue
        if style.needs_header and any(map(DATA.search, texts)):
            continue
        rows = [pieces for pieces in _run(lines[start : start + 30], 0, style) if pieces]
        if len(rows) > 1 and _is_table([first, *rows[1:]], style, has_header=headings > 0):
            ruling = first if style.needs_header else max(rows, key=len)
            return _AlignedTable(style, [_extent(piece) for piece in ruling], texts)
    return None


def _is_table(rows: list[_Pieces], style: _Style, *, has_header: bool) -> bool:
    if median(len(piece[1]) for pieces in rows for piece in pieces) > _USUAL_CELL:
        return False
    ((width, count),) = Counter(map(len, rows)).most_common(1)
    if style.needs_header:
        slack = len(rows[0]) // 3 + 1 if style.is_padded else 0
        return sum(abs(len(row) - len(rows[0])) <= slack for row in rows) >= 0.8 * len(rows)
    if has_header:
        return 2 * len(rows[0]) > width
    is_regular = count >= 0.6 * len(rows) and len(rows[0]) >= width - 1
    return is_regular and width >= 3 and len(rows) >= 3


def _cells(pieces: _Pieces, table: _AlignedTable) -> dict[int, Cell]:
    if not pieces:
        return {}
    line, count = pieces[0].string, len(table.extents)
    if table.style.is_padded:
        coarse = list(_WIDE_GAPS.finditer(line))
        pieces = coarse if len(coarse) == count else _parted(pieces, table.extents)
    bounds = [piece.span(1) for piece in pieces]
    columns: Sequence[int] = range(len(pieces))
    if table.style.is_padded and len(pieces) < count:
        columns = _nearest_columns(pieces, table.extents)
    while table.style.is_padded and len(bounds) > count:
        at = min(range(len(bounds) - 1), key=lambda at: _cost_of_joining(line, bounds, at, table))
        bounds[at : at + 2] = [(bounds[at][0], bounds[at + 1][1])]
    return {
        column: Cell(line[start:end], column=column_at(column), place=start)
        for column, (start, end) in zip(columns, bounds, strict=False)
        if start < end
    }


def _parted(pieces: _Pieces, extents: list[tuple[int, int]]) -> _Pieces:
    """A long value may leave only one space before the next column. Such cells are cut there."""
    starts = {start for start, _ in extents}
    parted: _Pieces = []
    for piece in pieces:
        words = list(_WORDS.finditer(piece.string, *piece.span(1)))
        cuts = [word.start() for word in words[1:] if _extent(word)[0] in starts]
        bounds = pairwise([piece.start(1), *cuts, piece.end(1)])
        parted += filter(None, (_WIDE_GAPS.match(piece.string, *pair) for pair in bounds))
    return parted if len(parted) <= len(extents) else pieces


def _cost_of_joining(
    line: str, bounds: list[tuple[int, int]], at: int, table: _AlignedTable
) -> tuple[bool, bool, int]:
    """Too many pieces are most likely the halves of a name: close together, and without digits."""
    (start, before), (after, end) = bounds[at : at + 2]
    heading = table.headings[at] if at < len(table.headings) else ""
    has_digits = any(map(str.isdigit, line[start:end]))
    return has_digits, not _MAY_HOLD_SPACES.search(heading), after - before


def _nearest_columns(pieces: _Pieces, extents: list[tuple[int, int]]) -> list[int]:
    """For each cell, the column whose left or right edge is nearest to its own, in order."""
    columns: list[int] = []
    for number, piece in enumerate(pieces):
        left, right = _extent(piece)
        distances = [min(abs(start - left), abs(end - right)) for start, end in extents]
        free = range(columns[-1] + 1 if columns else 0, len(extents) - len(pieces) + number + 1)
        columns.append(min(free, key=distances.__getitem__))
    return columns


def _extent(piece: re.Match[str]) -> tuple[int, int]:
    left = _width(piece.string[: piece.start(1)])
    return left, left + _width(piece[1])


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(char) in ("W", "F", "A") else 1 for char in text)
