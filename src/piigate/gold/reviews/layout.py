"""What the writer and the reader of a sheet agree on."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from piigate.gold.reviews.items import Item, Key, Sample, words_hash, words_of

NUMBER, PLACE, TEXT, FOUND = "No.", "元の場所", "本文", "隠される語"
CHECKED, WRONG = "確認", "隠さなくてよい語"
MISSES = tuple((f"見落とし{n}", f"種類{n}") for n in (1, 2, 3))
DONE, PENDING = "確認済み", "保留"
KEY_SHEET, KEY_MARK = "piigate", "piigate review key"

# A row must fit on the screen. Excel cuts one off at 409 points, and a cell at 32,767 units.
LINE, LINES = 34, 14  # full-width characters


class Part(NamedTuple):
    """The piece of an item on one row of the sheet."""

    item: int
    start: int
    end: int
    hash: str


class SheetKey(msgspec.Struct, frozen=True):
    sample: Sample
    items: list[Key]
    parts: list[Part]  # No. 1 first


def parts_of(item: Item, index: int) -> Iterator[Part]:
    text, found, start = item.shown, item.found, 0
    starts = [span.start for span in found]
    while start < len(text):
        end = _cut(text, start)
        at = bisect_right(starts, end - 1) - 1
        if at >= 0 and start < found[at].start < end < found[at].end:
            end = found[at].start
        if words_of(text[start:end]):
            yield Part(index, start, end, words_hash(text[start:end]))
        start = end


def lines_in(text: str) -> int:
    return sum(-(-len(line) // LINE) or 1 for line in text.rstrip().split("\n"))


def _cut(text: str, start: int) -> int:
    """As far as fits, then back to the end of a line, sentence or clause if one is near."""
    end = start
    for _ in range(LINES):
        end = text.find("\n", end, end + LINE + 1) + 1 or end + LINE
    if end >= len(text):
        return len(text)
    cuts = (text.rfind(mark, (start + end) // 2, end) + 1 for mark in "\n。、 ")
    return next(filter(None, cuts), end)
