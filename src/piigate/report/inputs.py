"""Optional files in `reports/` that the report shows beside its own figures."""

from typing import Any

import msgspec

from piigate.analysis.figures import FIGURES
from piigate.errors import InputError, check_version, located
from piigate.files import read_text
from piigate.project import Project
from piigate.project.schema import Amount, Name, Share, StrictStruct, read_toml

VERSION = 1
SPEED, PUBLISHED = "reports/speed.json", "reports/published.toml"
DESCRIPTIONS = "reports/descriptions.toml"
COUNTS = "counts"  # TP, FP and FN

Words = str | dict[str, str]  # or one wording for each language


class Timing(msgspec.Struct):
    characters_per_second: Amount
    peak_mb: Amount | None = None


class Speed(msgspec.Struct):
    machine: str = ""
    text: str = ""
    detectors: dict[str, Timing] = msgspec.field(default_factory=dict)
    not_measured: dict[str, str] = msgspec.field(default_factory=dict)


class Row(StrictStruct, frozen=True, kw_only=True):
    figures: tuple[str, ...]
    published: dict[str, str]  # by detector, as printed
    labels: str | tuple[str, ...] = "direct"
    title: Words | None = None
    domain: str | None = None
    clue: str | None = None
    rho: Share | None = None

    def __post_init__(self) -> None:
        if not self.figures or set(self.figures) - {*FIGURES, COUNTS}:
            raise ValueError(f"figures must be among {', '.join([*FIGURES, COUNTS])}")


class PublishedTable(StrictStruct, frozen=True, kw_only=True):
    title: Words
    set: str
    rows: tuple[Row, ...]
    note: Words = ""


class Published(StrictStruct, frozen=True, kw_only=True):
    version: int
    credit: Words
    tables: tuple[PublishedTable, ...]


class SetDescription(StrictStruct, frozen=True, kw_only=True):
    about: Words = ""


class DetectorDescription(StrictStruct, frozen=True, kw_only=True):
    about: Words = ""
    ablation_of: Name | None = None  # the detector from which this one lacks a part


class Descriptions(StrictStruct, frozen=True, kw_only=True):
    version: int = VERSION
    sets: dict[str, SetDescription] = msgspec.field(default_factory=dict)
    detectors: dict[str, DetectorDescription] = msgspec.field(default_factory=dict)


def read_descriptions(project: Project) -> Descriptions:
    path = project.root / DESCRIPTIONS
    return read_toml(path, Descriptions, VERSION, advice="") if path.exists() else Descriptions()


def read_speed(project: Project) -> Speed | None:
    path = project.root / SPEED
    if not path.exists():
        return None
    try:
        record = msgspec.json.decode(read_text(path), type=dict[str, Any])
        check_version(record.get("version"), VERSION, path)
        return msgspec.convert(record, Speed)
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: {error}") from None


def read_published(project: Project) -> Published | None:
    path = project.root / PUBLISHED
    if not path.exists():
        return None
    published = read_toml(path, Published, VERSION, advice="")
    with located(path):
        for row in (row for table in published.tables for row in table.rows):
            project.scheme.select(row.labels)
    return published
