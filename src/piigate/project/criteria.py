"""`gates/criteria.toml`: labels, lines and thresholds."""

from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import msgspec
from msgspec import field

from piigate.errors import InputError
from piigate.labels import DIRECT, QUASI, LabelScheme
from piigate.project.schema import Amount, Count, Name, Share, StrictStruct, read_toml, unusable
from piigate.scoring import Costs

VERSION = 1
NO_BASELINE = "none"
LINE_TABLES = ("floor", "regression", "leak", "workflow", "negatives", "contract")

# A key that was added after a project may have been stored defaults to None. That is no term, so
# the project needs no amendment, and it sets no gate, so the project's champions still pass.


class Labels(StrictStruct, frozen=True):
    direct: tuple[Name, ...] = DIRECT
    quasi: tuple[Name, ...] = QUASI
    groups: dict[Name, tuple[str, ...]] = field(default_factory=dict)

    @property
    def scheme(self) -> LabelScheme:
        return LabelScheme(self.direct, self.quasi, self.groups)


class Line(StrictStruct, frozen=True):
    baseline: Name
    detectors: tuple[str, ...] = ()  # name patterns; a line with none takes all other detectors
    sets: tuple[str, ...] | None = None  # name patterns of the sets that bind it, if not all
    skip_sets: tuple[str, ...] | None = None  # and of those that do not
    labels: tuple[str, ...] | None = None  # the labels or groups that it is judged on, if not all
    # Keys that replace those of the project's tables of the same names:
    floor: dict[str, Any] | None = None
    regression: dict[str, Any] | None = None
    leak: dict[str, Any] | None = None
    workflow: dict[str, Any] | None = None
    negatives: dict[str, Any] | None = None
    contract: dict[str, Any] | None = None

    def claims(self, detector: str) -> bool:
        return _matches(detector, self.detectors)

    def is_bound_by(self, name: str) -> bool:
        named = self.sets is None or _matches(name, self.sets)
        return named and not _matches(name, self.skip_sets or ())


class Floor(
    StrictStruct, frozen=True, omit_defaults=True
):  # so that an unused option is not a term
    recall: Share
    precision: Share
    lower_bound: bool = False  # judge the interval's lower end instead of the figure


class Floors(StrictStruct, frozen=True):
    direct: Floor = Floor(recall=0.90, precision=0.85)
    quasi: Floor = Floor(recall=0.75, precision=0.75)
    character_recall: Share = 0.90
    labels: dict[str, Floor] = field(default_factory=dict)  # by label or group
    sets: dict[str, dict[str, Floor]] = field(default_factory=dict)


class Budget(StrictStruct, frozen=True):
    misses: Count = 0
    false_positives: Count = 0


class Regression(StrictStruct, frozen=True):
    budgets: dict[str, Budget] = field(default_factory=dict)
    leak_rate: Share = 0.0
    exposed_documents: Share | None = None
    exposed_characters: Count = 0
    over_redaction: Share = 0.0


class Leak(StrictStruct, frozen=True):
    rate: Share = 0.25
    exposed_documents: Share | None = None
    over_redaction: Share = 0.07


class Workflow(StrictStruct, frozen=True):
    sets: tuple[str, ...] = ()
    work_saved: Share = 0.50
    rho: Share = 0.10
    residual_miss_rate: Share = 0.05
    q: Share = 0.5
    costs: dict[str, Amount] = field(default_factory=dict)

    @property
    def seconds(self) -> Costs:
        return Costs(**self.costs)


class Negatives(StrictStruct, frozen=True):
    per_10k: Amount = 5.0
    sets: dict[str, Amount] = field(default_factory=dict)


class Contract(StrictStruct, frozen=True):
    tolerance: Share = 0.0
    characters: Count = 100_000
    heavy_characters: Count = 15_000


class Criteria(StrictStruct, frozen=True):
    version: int
    lines: dict[Name, Line]
    iou: Share = 0.5
    labels: Labels = field(default_factory=Labels)
    floor: Floors = field(default_factory=Floors)
    regression: Regression = field(default_factory=Regression)
    leak: Leak = field(default_factory=Leak)
    workflow: Workflow = field(default_factory=Workflow)
    negatives: Negatives = field(default_factory=Negatives)
    contract: Contract = field(default_factory=Contract)

    def of_line(self, line: str | None) -> "Criteria":
        """The criteria with a line's own keys in place."""
        own = {key: getattr(self.lines[line], key) for key in LINE_TABLES} if line else {}
        if not any(own.values()):
            return self
        try:
            return msgspec.convert(_overlay(msgspec.to_builtins(self), own), Criteria)
        except msgspec.ValidationError as error:
            raise InputError(f"in [lines.{line}]: {error}") from None

    def labels_of(self, line: str | None) -> tuple[str, ...]:
        """The labels that a line is judged on."""
        scheme = self.labels.scheme
        named = self.lines[line].labels if line else None
        chosen = {label for name in named or ["all"] for label in scheme.select(name)}
        return tuple(label for label in scheme.all if label in chosen)

    def line_of(self, detector: str) -> str:
        """The line that a detector is a candidate for."""
        lines = [name for name, line in self.lines.items() if line.claims(detector)] or [
            name for name, line in self.lines.items() if not line.detectors
        ]
        if len(lines) != 1:
            raise InputError(
                f"{detector} belongs to {len(lines)} lines. Name it under `detectors` in exactly "
                "one line of gates/criteria.toml, then run: piigate amend --reason TEXT"
            )
        return lines[0]


def read_criteria(path: Path) -> Criteria:
    criteria = read_toml(path, Criteria, VERSION)
    try:
        if not criteria.lines or not criteria.labels.scheme.all:
            raise InputError("declare at least one line and one label")
        for line in (None, *criteria.lines):
            criteria.labels_of(line)
            _check_names(criteria.of_line(line))
    except InputError as error:
        raise unusable(path, error) from None
    return criteria


def _check_names(criteria: Criteria) -> None:
    scheme = criteria.labels.scheme
    for floors in (criteria.floor.labels, *criteria.floor.sets.values()):
        for selection in floors:
            scheme.select(selection)
    scheme.select(list(criteria.regression.budgets))
    if unknown := criteria.workflow.costs.keys() - vars(Costs()).keys():
        raise InputError(f"unknown cost {min(unknown)!r} in [workflow.costs]")


def _matches(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def _overlay(base: Any, own: Any) -> Any:
    """Tables are merged key by key; any other value of `own` replaces that of `base`."""
    if isinstance(base, dict) and isinstance(own, dict):
        return {key: _overlay(base.get(key), own.get(key)) for key in base | own}
    return base if own is None else own
