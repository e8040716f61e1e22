"""`fixtures/manifest.toml`: where each gold set is, what it holds and what it is for."""

from enum import IntEnum
from pathlib import Path
from typing import Literal

import msgspec
import tomli_w

from piigate.files import write_text
from piigate.gold import View
from piigate.project.schema import Count, Name, StrictStruct, read_toml

VERSION = 1
HEADER = "# Written by `piigate add`. To drop a set, delete its tables and run `piigate amend`.\n\n"

Partition = Literal["train", "dev", "validation", "regression"]
Role = Literal["gold", "negatives", "other-domain", "targets", "analysis"]


class Stage(IntEnum):
    """The funnel."""

    DATA = 1
    TARGETS = 2
    VALIDATION = 3
    NEGATIVES = 4
    REGRESSION = 5
    OTHER_DOMAINS = 6
    CONTRACT = 7
    SNAPSHOT = 8

    def __str__(self) -> str:
        return f"{self.value} {self.name.lower().replace('_', ' ')}"


COMPARED = (Stage.REGRESSION, Stage.OTHER_DOMAINS)  # stages that compare with a baseline
SCORED = (Stage.VALIDATION, *COMPARED)  # stages whose sets hold positives


class Entry(StrictStruct, frozen=True, omit_defaults=True, kw_only=True):
    path: str  # under the project if shareable, else under the external folder
    partition: Partition
    role: Role = "gold"
    line: str | None = None  # the only line that these targets bind
    labels: tuple[str, ...] | None = None  # those it annotates, if not all
    shareable: bool = False
    optional_in_ci: bool = False
    generated: bool = False
    source: str | None = None
    # How to read the file:
    lines: tuple[Count, Count] | None = None
    skip: tuple[str, ...] = ()
    encoding: str | None = None
    where: dict[str, str] = msgspec.field(default_factory=dict)
    label_map: dict[str, str] = msgspec.field(default_factory=dict)
    # What it held when it was added:
    documents: Count = 0
    characters: Count = 0
    sha256: str = ""
    spans: dict[str, Count] = msgspec.field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.role == "targets" and self.partition != "train":
            raise ValueError("targets may be trained on, so their partition must be train")
        if self.role == "analysis" and self.partition == "train":
            raise ValueError("a set for analysis is measured on, so its partition cannot be train")
        if self.line and self.role != "targets":
            raise ValueError("only targets belong to a line")

    @property
    def stage(self) -> Stage | None:
        """The stage at which the set judges detectors, if it does."""
        if self.role == "targets":
            return Stage.TARGETS
        if self.partition in ("train", "dev") or self.role == "analysis":
            return None
        if self.role == "gold":
            return Stage.VALIDATION if self.partition == "validation" else Stage.REGRESSION
        return Stage.NEGATIVES if self.role == "negatives" else Stage.OTHER_DOMAINS

    @property
    def view(self) -> View:
        return View(
            label_map=self.label_map,
            where=self.where,
            lines=self.lines,
            skip=self.skip,
            encoding=self.encoding,
            unlabelled=self.role in ("negatives", "targets"),
        )


class Manifest(StrictStruct, frozen=True):
    version: int
    sets: dict[Name, Entry] = msgspec.field(default_factory=dict)


def read_manifest(path: Path) -> dict[str, Entry]:
    return read_toml(path, Manifest, VERSION).sets if path.exists() else {}


def write_manifest(path: Path, entries: dict[str, Entry]) -> None:
    manifest = Manifest(version=VERSION, sets=dict(sorted(entries.items())))
    write_text(path, HEADER + tomli_w.dumps(msgspec.to_builtins(manifest)))
