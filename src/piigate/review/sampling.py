"""Drawing from a file or a folder in one pass, holding only the sample."""

import hashlib
import heapq
import math
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from importlib.metadata import version
from itertools import count, groupby
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from piigate.errors import InputError, located
from piigate.gold.reviews.items import (
    FILE_DIGITS,
    Field,
    FindingOptions,
    Item,
    Key,
    Method,
    Sample,
    blanks_of,
)
from piigate.hashing import hash_value
from piigate.labels import DEFAULT_SCHEME, LabelScheme
from piigate.masking import Cell, Masker, Row, Source
from piigate.masking.folders import each_file
from piigate.masking.masker import is_dropped
from piigate.masking.places import SheetNumbers
from piigate.masking.plans import Plan
from piigate.masking.reviewed import file_hash
from piigate.pieces import encodable

LARGEST_SAMPLE = 10_000


class Unit(NamedTuple):
    """A row that holds text or, in plain text, a paragraph."""

    number: int  # from 1, through all the files
    row: Row
    cells: list[Cell]
    sheet: int
    file: int  # from 1, in a folder


class Drawn(NamedTuple):
    sample: Sample
    items: list[Item]
    files: dict[int, Path]  # by number
    failures: list[str]  # of a folder's files, which masking leaves out too


class _Draw:
    """The units with the smallest ranks among those of the files read so far."""

    def __init__(self, masker: Masker, size: int, seed: int, method: Method) -> None:
        self._masker, self._size, self._seed = masker, size, seed
        self._is_random = method == "random"
        self.units: list[Unit] = []
        self.population = 0

    def read(self, source: Source, file: int) -> None:
        """A file that fails leaves no trace."""
        masker = self._masker
        # Columns are decided from all the rows, but only the drawn ones need the detector.
        rows = (masker.finder.by_column if self._is_random else masker.find)(source.rows())
        numbers, sheets = count(self.population + 1), SheetNumbers()
        columns: set[str] = set()

        def units() -> Iterator[Unit]:
            for row in rows:
                sheet = sheets.of(row)
                if masker.finder.columns:
                    columns.update(name for cell in row.cells for name in cell.column.names)
                cells = [cell for cell in row.cells if row.number and not is_dropped(cell)]
                for _, group in groupby(cells, lambda cell: cell.line):
                    yield Unit(next(numbers), row, list(group), sheet, file)

        drawn = heapq.nsmallest(self._size, units(), self._rank)
        with located(source.path):
            masker.check_columns(columns, has_person=True)
        self.population = next(numbers) - 1
        self.units += drawn
        if len(self.units) > 2 * self._size:
            self.units = heapq.nsmallest(self._size, self.units, self._rank)

    def finish(self) -> None:
        self.units = heapq.nsmallest(self._size, self.units, self._rank)
        if not self.units:
            raise InputError("it holds no text")
        if self._is_random:
            list(self._masker.complete(dict.fromkeys(unit.row for unit in self.units)))
        elif math.isinf(_confidence(self.units[0])):
            raise InputError("the detector found nothing with a confidence; sample at random")

    def _rank(self, unit: Unit) -> tuple[float, bytes]:
        return 0 if self._is_random else _confidence(unit), lot(self._seed, unit.number)


def lot(seed: int | str, number: int) -> bytes:
    """The smallest lots are drawn. Unlike `random`, this is the same in any release."""
    return hashlib.sha256(f"{seed}:{number}".encode()).digest()


def draw(
    source: Source,
    masker: Masker,
    *,
    size: int,
    seed: int = 0,
    method: Method = "random",
    scheme: LabelScheme = DEFAULT_SCHEME,
) -> Drawn:
    """A sample of a file or a folder, with what `masker` would hide in it."""
    if not 1 <= size <= LARGEST_SAMPLE:
        raise InputError(f"--size must be between 1 and {LARGEST_SAMPLE:,}")
    is_folder = source.path.is_dir()
    if not is_folder and not source.path.is_file():
        raise InputError(f"{source.path} is not a file or a folder")
    drawing = _Draw(masker, size, seed, method)
    files: dict[int, Path] = {}
    failures: list[str] = []
    for number, file, guard in each_file(source, failures):
        with guard:
            drawing.read(file, number)
            files[number] = file.path
    if not files:
        raise InputError(failures[0])
    with located(source.path):
        drawing.finish()
    hashes = {number: file_hash(path) for number, path in files.items()}
    listing = "".join(f"{digest}\n" for digest in hashes.values())
    units = drawing.units
    direct, quasi = _labels(scheme, masker.plan or Plan())
    sample = Sample(
        method=method,
        seed=seed,
        size=len(units),
        population=drawing.population,
        unit="paragraph" if all(unit.cells[0].line for unit in units) else "row",
        sha256=hashlib.sha256(listing.encode()).hexdigest() if is_folder else hashes[0],
        drawn=date.today().isoformat(),
        release=version("piigate"),
        settings=_finding_options(masker),
        direct=direct,
        quasi=quasi,
        files=len(files) if is_folder else 0,
    )
    items = [_item(unit, f"{hashes[unit.file][:FILE_DIGITS]}-{unit.number}") for unit in units]
    return Drawn(sample, items, files, failures)


def _labels(scheme: LabelScheme, plan: Plan) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The direct and the quasi-identifiers that the reviewer is asked about."""
    groups = dict.fromkeys(DEFAULT_SCHEME.direct + scheme.direct, "direct")
    for label in DEFAULT_SCHEME.quasi + scheme.quasi:
        groups.setdefault(label, "quasi")
    groups |= {label: group for label, group in plan.own_labels.items() if label not in groups}
    direct = tuple(label for label in groups if groups[label] == "direct")
    return direct, tuple(label for label in groups if label not in direct)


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


def _finding_options(masker: Masker) -> FindingOptions:
    def summary(terms: Iterable[str]) -> tuple[int, str]:
        distinct = sorted(set(terms))
        return len(distinct), hash_value(distinct)[:16]

    finder, plan = masker.finder, masker.plan
    return FindingOptions(
        detector=finder.detector.name,
        fingerprint=finder.detector.fingerprint,
        labels=None if finder.labels is None else tuple(sorted(finder.labels)),
        columns=tuple(sorted(finder.columns)),
        skip_columns=tuple(sorted(finder.skip_columns)),
        always=summary(masker.always),
        never=summary(masker.never),
        plan=hash_value([plan.columns, plan.labels, plan.patterns])[:16] if plan else "",
    )


def _item(unit: Unit, name: str) -> Item:
    lines, fields, found = [], [], []
    at = 0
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
        file=unit.file,
        fields=tuple(fields),
        found=tuple(found),
        blanks=blanks_of(text),
    )
    return Item(key, text)
