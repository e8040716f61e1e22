"""Finding a table's header among title rows, and giving each cell its caption."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice

from piigate.masking.rows import Cell, Column, Row

HEAD_ROWS = 30  # rows with text, among which the header is sought
_LONGEST_HEADING = 24
_HEADING = re.compile(
    r"(?:氏名|名前|名称|[者人族当師童徒員客主校設社院属科]名|姓|カナ|かな|ガナ|がな|ｶﾅ|ｶﾞﾅ|番号|ナンバー|コード"
    r"|№|ＩＤ|Ｎｏ|住所|所在地|電話|携帯|連絡先|メール|アドレス|年月日|日付|日時|[^\d\s今本昨明毎翌前当曜休平]日"
    r"|年齢|性別|続柄|職業|勤務先|所属|担当者?|主治医|備考|内容|記録|所見|メモ|コメント|本文|件名|事項"
    r"|(?<![a-z])(?:id|no|name|tel|fax|phone|e?mail|address|date|dob|age|notes?|text|comments?))"
    r"[\s.:：#*＊※0-9０-９]{0,3}(?:[(（][^)）]*[)）])?\s*\Z",
    re.IGNORECASE,
)
_DATA = re.compile(r"\d{3}|\d[-/.:月]\d|@|。|\A\s*\d+\s*\Z")


@lru_cache(maxsize=4096)
def _is_heading(text: str) -> bool:
    return bool(_HEADING.search(text)) and not _DATA.search(text)


def is_heading(text: str) -> bool:
    """Whether this is one of the usual words of a header or a form."""
    return len(text) <= _LONGEST_HEADING and _is_heading(text)


def nested_caption(parent: str, key: str) -> str:
    """A key such as `id` or `value` says little without the one above it."""
    if not parent or key.lower() not in ("id", "no", "number", "name", "番号", "value", "値"):
        return ""
    return parent if key.lower() in ("value", "値") else f"{parent}_{key}"


@lru_cache(maxsize=4096)
def letters(index: int) -> str:
    """A column's name in Excel: A for 0."""
    return (letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


@lru_cache(maxsize=4096)
def _column(index: int, heading: str) -> Column:
    return Column(letters(index), tuple(filter(None, (heading, letters(index)))))


def captioned(rows: Iterable[Row]) -> Iterator[Row]:
    """Set the caption and column of the cells whose `place` is their index in the row.

    Title and header rows are cells like any other, with no caption.
    """
    rows = iter(rows)
    head: list[Row] = []
    filled = 0
    for row in islice(rows, 100 * HEAD_ROWS):
        head.append(row)
        if (filled := filled + bool(row.cells)) == HEAD_ROWS:
            break
    header = _header([row for row in head if row.cells])
    captions: dict[int, str] = {}
    above: list[Cell] = []
    in_title = header is not None
    for row in chain(head, rows):
        cells = row.cells
        marks = [is_heading(cell.text) for cell in cells]
        if row is header or (sum(marks) > max(2, len(cells) * 2 / 3) and not _has_data(cells)):
            # The upper row of a two-row header names the columns that the lower leaves blank.
            upper = above if in_title and len(above) > 1 and not _has_data(above) else []
            captions = {cell.place: cell.text.strip() for cell in (*upper, *cells)}
            in_title = in_title and row is not header
            for cell in cells:
                cell.is_heading = True
        for at, cell in enumerate(cells):
            caption = captions.get(cell.place, "")
            if not in_title:
                cell.column = _column(cell.place, caption)
            if not cell.is_heading:
                cell.caption = caption
            if (
                at
                and marks[at - 1]
                and not marks[at]
                and (not cell.is_heading or _has_data([cell]))
            ):
                cell.side_caption = cells[at - 1].text.strip()
        above = cells
        yield row


def _has_data(cells: list[Cell]) -> bool:
    return any(_DATA.search(cell.text) for cell in cells)


def _header(rows: list[Row]) -> Row | None:
    """The wide row with the most heading words, else the first wide row if it holds no data."""
    widest = max((len(row.cells) for row in rows), default=0)
    scores = [_score(row.cells) if 3 * len(row.cells) > widest else 0 for row in rows]
    first = next((row for row in rows if 2 * len(row.cells) > widest), None)
    if max(scores, default=0) > 1 or first is None:
        return rows[scores.index(max(scores))] if rows else None
    if widest == 2 and _is_form(rows[rows.index(first) :]):
        return None
    scored = [row for row, score in zip(rows, scores, strict=True) if score]
    if widest == 1 and scored and rows.index(scored[0]) < 3:
        return scored[0]
    data = sum(bool(_DATA.search(cell.text)) for cell in first.cells)
    return first if first in scored or not data else None


def _is_form(rows: list[Row]) -> bool:
    """Captions down the left, each with its value beside it."""
    marks = [is_heading(row.cells[0].text) for row in rows]
    return marks[0] and sum(marks) > max(1, len(marks) / 2)


def _score(cells: list[Cell]) -> int:
    marks = [is_heading(cell.text) for cell in cells]
    is_form = marks == [True, False] * (len(marks) // 2) and _has_data(cells[1::2])
    return 0 if is_form else sum(marks)
