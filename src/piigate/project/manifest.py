"""`fixtures/manifest.toml`: where each gold set is, what it holds and what it is for."""

import json
import re
from enum import IntEnum
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from piigate.files import read_lines, write_text
from piigate.gold import View
from piigate.project.schema import Count, Name, StrictStruct, read_toml

VERSION = 2
HEADER = "# Written by `piigate add`. To drop a set, delete its lines and run `piigate amend`.\n\n"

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
    published: bool = False  # external, but public, so that its hashes need no secret
    secret: Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{12}$")] | None = None  # an id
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
    def is_private(self) -> bool:
        return not (self.shareable or self.published)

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
    """If two branches changed one set, the later line counts, and the gates ask for `add`."""
    if not path.exists():
        return {}
    lines = list(read_lines(path))
    if "[sets]" in lines:  # version 2, in which each line names its set
        latest: dict[str | int, str] = {}
        for number, line in enumerate(lines):
            key = re.match(r"\S+\.\w+ = ", line)
            latest[key[0] if key else number] = line
        lines = list(latest.values())
    return read_toml(path, Manifest, VERSION, text="\n".join(lines)).sets


def write_manifest(path: Path, entries: dict[str, Entry]) -> None:
    """Each line names its set, so that git can merge by keeping both sides' lines.

    A set's first and last lines seldom change, which keeps its changes apart from its neighbours'.
    """
    blocks = [f"version = {VERSION}", "[sets]"]
    for name, entry in sorted(entries.items()):
        fields = {"partition": entry.partition} | msgspec.to_builtins(entry)
        fields.pop("role", None)
        pairs = [*fields.items(), ("role", entry.role)]
        blocks.append("\n".join(f"{_key(name)}.{key} = {_toml(value)}" for key, value in pairs))
    write_text(path, HEADER + "\n\n".join(blocks) + "\n")


def _key(name: str) -> str:
    return name if re.fullmatch("[A-Za-z0-9_-]+", name) else _toml(name)


def _toml(value: object) -> str:
    """On one line. But for tables, TOML writes these values as JSON does."""
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{_key(k)} = {_toml(v)}' for k, v in value.items())} }}"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
