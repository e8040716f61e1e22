"""Marked tables as schemas, so that the dev tables that have been used up teach the model too.

Only plain records under one header row are taken. They are found by a rule of their own, since
training must not depend on the weights that it replaces.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from piigate.tables.decisions import KEEP, TEXT
from piigate.tables.network import ACTIONS
from piigate.tables.values import is_blank, plain
from training.tables.schemas import Column, Schema

_MARK = re.compile(r"\{([A-Z]+):([^{}]+)\}")
_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_LEAST_COLUMNS, _LEAST_ROWS = 3, 3
_JAPANESE = re.compile("[ぁ-ヺ一-鿿]")
_SENTENCE = re.compile("[。、]|[ぁ-ん].*[ぁ-ん].{6}")


def read_marked(paths: Iterable[Path]) -> Iterator[Schema]:
    for path in paths:
        if path.suffix in _DELIMITERS:
            with path.open(encoding="utf-8-sig", newline="") as file:
                rows = list(csv.reader(file, delimiter=_DELIMITERS[path.suffix]))
            if columns := _columns(rows):
                yield Schema("一覧", columns)


def _columns(rows: Sequence[Sequence[str]]) -> list[Column]:
    """Empty unless the table has a header, and most of its columns are of one kind."""
    width = max(map(len, rows), default=0)
    start = next((at for at, row in enumerate(rows[:4]) if _is_header(row, width)), None)
    if start is None:
        return []
    records = []
    for row in rows[start + 1 :]:
        if not any(row):
            break
        records.append([*row, *[""] * (width - len(row))])
    if width < _LEAST_COLUMNS or len(records) < _LEAST_ROWS or _is_header_too(records):
        return []
    found = [_column(*cells) for cells in zip(rows[start], *records, strict=True)]
    columns = [column for column in found if column]
    return columns if len(columns) > 0.6 * width else []


def _is_header(row: Sequence[str], width: int) -> bool:
    return len(row) == width and all(c and not c.isdigit() and not _MARK.search(c) for c in row)


def _is_header_too(records: Sequence[Sequence[str]]) -> bool:
    """Whether the first has neither marks nor figures, though the second has."""
    first, second = (re.search(r"\{|(?:^|,)\d", ",".join(row)) for row in records[:2])
    return bool(second and not first)


def _column(heading: str, *cells: str) -> Column | None:
    texts = [cell for cell in cells if not is_blank(cell)]
    kinds = [_kind(text) for text in texts]
    if not texts:
        return None
    ((kind, count),) = Counter(kinds).most_common(1)
    if kind in (KEEP, TEXT) and TEXT in kinds:
        kind = TEXT
    elif kind not in ACTIONS or count < (1 if kind == KEEP else 0.7) * len(texts):
        return None
    else:
        texts = [text for text, own in zip(texts, kinds, strict=True) if own == kind]
    return Column(kind, [plain(heading)], [plain(_MARK.sub(r"\2", text)) for text in texts])


def _kind(cell: str) -> str:
    """Its first mark's label, unless there are words enough around the marks for free text."""
    if mark := _MARK.search(cell):
        return TEXT if len(_JAPANESE.findall(_MARK.sub("", cell))) > 3 else mark[1]
    return TEXT if _SENTENCE.search(cell) else KEEP
