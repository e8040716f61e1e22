"""Drawing from a file in one pass, holding only the sample."""

import hashlib
import heapq
import math
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from importlib.metadata import version
from typing import NamedTuple

from msgspec import structs

from piigate.errors import InputError, located
from piigate.gold.reviews.items import Field, Item, Key, Method, Sample, Settings, blanks_of
from piigate.hashing import hash_value
from piigate.labels import DEFAULT_SCHEME, LabelScheme
from piigate.masking import Cell, Masker, Row, Source
from piigate.masking.masker import Options
from piigate.pieces import encodable
from piigate.progress import Progress, silent

LARGEST_SAMPLE = 10_000


class Unit(NamedTuple):
    number: int  # from 1, among the file's units
    row: Row
    cells: list[Cell]
    sheet: int


class Units:
    """A file's rows that hold text or, in plain text, its paragraphs."""

    def __init__(self, rows: Iterable[Row]) -> None:
        self._rows = rows
        self.count = 0
        self.columns: set[str] = set()

    def __iter__(self) -> Iterator[Unit]:
        sheets = {"": 0}
        for row in self._rows:
            if not (row.number and row.cells):
                continue
            sheet = sheets.setdefault(row.sheet, len(sheets))
            if len(self.columns) < 100_000:  # JSON keys may be data, without end
                self.columns.update(name for cell in row.cells for name in cell.column.names)
            for cells in [[cell] for cell in row.cells] if row.cells[0].line else [row.cells]:
                self.count += 1
                yield Unit(self.count, row, cells, sheet)


def lot(seed: int | str, number: int) -> bytes:
    """The smallest lots are drawn. Unlike `random`, this is the same in any release."""
    return hashlib.sha256(f"{seed}:{number}".encode()).digest()


def draw(
    source: Source,
    options: Options,
    *,
    size: int,
    seed: int = 0,
    method: Method = "random",
    scheme: LabelScheme = DEFAULT_SCHEME,
    progress: Progress = silent,
) -> tuple[Sample, list[Item]]:
    """A sample, with what `mask` would hide in it under the same options."""
    if not 1 <= size <= LARGEST_SAMPLE:
        raise InputError(f"--size must be between 1 and {LARGEST_SAMPLE:,}")
    if not source.path.is_file():
        raise InputError(f"{source.path} is not a file; a sample is drawn from one file")
    masker = Masker(**options)
    with progress("review", None) as masker.finder.advance:
        if method == "random":
            units = Units(masker.finder.by_column(source.rows()))
            drawn = heapq.nsmallest(size, units, lambda unit: lot(seed, unit.number))
        else:
            units = Units(masker.finder(source.rows()))
            drawn = heapq.nsmallest(size, units, lambda u: (_confidence(u), lot(seed, u.number)))
        with located(source.path):
            masker.check_columns(units.columns)
            if not drawn:
                raise InputError("it holds no text")
            if method != "random" and math.isinf(_confidence(drawn[0])):
                raise InputError("the detector found nothing with a confidence; sample at random")
        if method == "random":  # columns are decided, so the other rows need no detector
            list(masker.finder.complete(dict.fromkeys(unit.row for unit in drawn)))
    with source.path.open("rb") as file:
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    quasi = tuple(dict.fromkeys(DEFAULT_SCHEME.quasi + scheme.quasi))
    direct = tuple(dict.fromkeys(DEFAULT_SCHEME.direct + scheme.direct))
    sample = Sample(
        method=method,
        seed=seed,
        size=len(drawn),
        population=units.count,
        unit="paragraph" if drawn[0].cells[0].line else "row",
        sha256=sha256,
        drawn=date.today().isoformat(),
        release=version("piigate"),
        settings=_settings(masker, options),
        direct=direct,
        quasi=tuple(label for label in quasi if label not in direct),
    )
    return sample, [_item(unit, f"{sha256[:8]}-{unit.number}") for unit in drawn]


def unassisted(items: Sequence[Item], share: float, seed: int) -> list[Item]:
    """A random share is to be marked from scratch, which times the manual workflow."""
    if not 0 <= share <= 1:
        raise InputError("--unassisted takes a share between 0 and 1, such as 0.3")
    order = sorted(range(len(items)), key=lambda at: lot(f"unassisted {seed}", at))
    chosen = set(order[: round(share * len(items))])
    return [
        Item(structs.replace(item.key, assisted=at not in chosen), item.text)
        for at, item in enumerate(items)
    ]


def _confidence(unit: Unit) -> float:
    values = (span.confidence for cell in unit.cells for span in cell.spans)
    return min((value for value in values if value is not None), default=math.inf)


def _settings(masker: Masker, options: Options) -> Settings:
    def summary(terms: str | Iterable[str]) -> tuple[int, str]:
        distinct = sorted({terms} if isinstance(terms, str) else set(terms))
        return len(distinct), hash_value(distinct)[:16]

    finder = masker.finder
    return Settings(
        detector=finder.detector.name,
        fingerprint=finder.detector.fingerprint,
        labels=None if finder.labels is None else tuple(sorted(finder.labels)),
        columns=tuple(sorted(finder.columns)),
        skip_columns=tuple(sorted(finder.skip_columns)),
        always=summary(options.get("always", ())),
        never=summary(options.get("never", ())),
    )


def _item(unit: Unit, name: str) -> Item:
    lines, fields, found, at = [], [], [], 0
    for cell, following in zip(unit.cells, [*unit.cells[1:], None], strict=True):
        if cell.is_heading and not cell.spans and following and following.caption == cell.text:
            continue  # a JSON key, shown as its value's caption
        caption = cell.side_caption or cell.caption
        lines.append(f"［{caption}］{cell.text}" if caption else cell.text)
        end = at + len(lines[-1])
        start = end - len(cell.text)
        fields.append(Field(at, start, end))
        found += [(start + span.start, start + span.end, span.label) for span in cell.spans]
        at = end + 1
    text = encodable("\n".join(lines))
    key = Key(
        id=name,
        row=unit.cells[0].line or unit.row.number,
        sheet=unit.sheet,
        fields=tuple(fields),
        found=tuple(found),
        blanks=blanks_of(text),
    )
    return Item(key, text)
