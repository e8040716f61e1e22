"""Checking a table that has been masked before.

To the model of tables, a row of tags looks like a header, which would make [DATE] the heading of
the harmless values around it. So while the layout is found, each tag stands aside for an ordinary
value of its label.
"""

import re
from collections.abc import Iterable, Iterator

from piigate.detection.finder import Finder
from piigate.documents.rows import Cell, Row, Search
from piigate.tables.values import is_blank

_STAND_INS = {
    "PERSON": "山田 花子",
    "ADDRESS": "東京都新宿区西新宿2-8-1",
    "PHONE": "090-1234-5678",
    "EMAIL": "hanako@example.jp",
    "ID": "A1023456",
    "SECRET": "x7Kq92mP",
    "DATE": "2024/4/12",
    "AGE": "72歳",
    "REGION": "横浜市",
    "OCCUPATION": "会社員",
    "ORGANIZATION": "株式会社青空",
    "URL": "https://example.jp/a",
}
_LABEL = re.compile("|".join(_STAND_INS))
_WEEKDAY_OR_TIME = re.compile(r"[(（][月火水木金土日][)）]|T?\d{1,2}(?::\d\d){1,2}")


def by_column(finder: Finder, rows: Iterable[Row]) -> Iterator[Row]:
    """As `Finder.by_column`. Nothing is left to find in a cell that holds only tags."""
    texts: dict[Cell, str] = {}

    def standing_in(row: Row) -> Row:
        for cell in row.cells if row.grid_rows else ():
            if finder.tags.occur_in(cell.text):
                rest = _WEEKDAY_OR_TIME.sub("", finder.tags.removed(cell.text))
                if is_blank(rest):
                    label = _LABEL.search(cell.text)
                    texts[cell], cell.text = cell.text, _STAND_INS[label[0] if label else "ID"]
        return row

    for row in finder.by_column(map(standing_in, rows)):
        for cell in row.cells:
            if cell in texts:
                cell.text, cell.spans, cell.search = texts.pop(cell), (), Search.NOTHING
        yield row
