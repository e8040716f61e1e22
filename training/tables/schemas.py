"""The schemas: `%%% id | trade | title`, then lines of `CLASS | heading ; … | value ; …`."""

from pathlib import Path
from typing import NamedTuple

from piigate.tables.decisions import KEEP, TEXT
from piigate.tables.network import ACTIONS
from piigate.tables.values import plain

FOLDER = Path(__file__).with_name("schemas")


class Column(NamedTuple):
    action: str
    headings: list[str]
    values: list[str]


class Schema(NamedTuple):
    title: str
    columns: list[Column]


def read_schemas(folder: Path = FOLDER) -> list[Schema]:
    schemas: list[Schema] = []
    for path in sorted(folder.glob("*.txt")):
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
