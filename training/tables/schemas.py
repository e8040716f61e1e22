"""The schemas: `%%% id | trade | title`, then lines of `CLASS | heading ; … | value ; …`."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from piigate.tables.decisions import KEEP, TEXT
from piigate.tables.network import ACTIONS
from piigate.tables.values import plain

HERE = Path(__file__).parent
_SLOT_WEIGHT = 5  # a heading with a slot is drawn this many times as often as one without
_SLOT = re.compile(r"\{(\w+)\}")


class Column(NamedTuple):
    action: str
    headings: list[str]
    values: list[str]


class Schema(NamedTuple):
    title: str
    columns: list[Column]


def read_schemas() -> list[Schema]:
    return _read(sorted((HERE / "schemas").glob("*.txt")))


def read_common() -> list[Column]:
    """The headings of any trade, a column for each. One with a slot is filled in every way."""
    slots = tomllib.loads((HERE / "slots.toml").read_text("utf-8"))
    columns = []
    for column in _read([HERE / "common.txt"])[0].columns:
        for heading in column.headings:
            slot = _SLOT.search(heading)
            words = slots[slot[1]].split() if slot else [""]
            filled = column._replace(headings=[_SLOT.sub(word, heading) for word in words])
            columns += [filled] * (_SLOT_WEIGHT if slot else 1)
    return columns


def _read(paths: Iterable[Path]) -> list[Schema]:
    schemas: list[Schema] = []
    for path in paths:
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            parts = [part.strip() for part in line.split(" | ", 2)]
            action = {"KEEP": KEEP, "TEXT": TEXT}.get(parts[0], parts[0])
            if line.startswith("%%%"):
                schemas.append(Schema(parts[-1], []))
            elif len(parts) == 3 and action in ACTIONS:
                schemas[-1].columns.append(Column(action, _listed(parts[1]), _listed(parts[2])))
            elif line.strip():
                raise ValueError(f"{path}, line {number}: not `CLASS | headings | values`")
    return schemas


def _listed(text: str) -> list[str]:
    return [plain(item) for item in text.split(" ; ") if item.strip()]
