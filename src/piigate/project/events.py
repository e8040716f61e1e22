"""The records that the ledger holds, one a line."""

import secrets
from datetime import UTC, datetime
from typing import Any, NamedTuple

import msgspec

from piigate.project.schema import Name

VERSION = 2

Changes = dict[str, tuple[Any, Any]]  # term: (before, after), where None means absent


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def new_id() -> str:
    """Random, so that two branches never give the same one."""
    return secrets.token_hex(6)


class Event(msgspec.Struct, frozen=True, kw_only=True, tag_field="event", tag=str.lower):
    version: int = VERSION
    time: str = msgspec.field(default_factory=_now)


class Amendment(Event, frozen=True, kw_only=True):
    reason: str
    changes: Changes
    baselines: dict[str, dict[str, Any]] = msgspec.field(default_factory=dict)  # as rescored


class Attempt(Event, frozen=True, kw_only=True):
    line: Name
    detector: str
    fingerprint: str
    baseline: str | None
    criteria: str  # hashes
    labels: str
    sets: dict[str, str]  # each set that judged the candidate, with its hash


class Refusal(Attempt, frozen=True, kw_only=True):
    stage: int
    reasons: list[str]
    awaiting_review: bool = False


class Promotion(Attempt, frozen=True, kw_only=True):
    emits: tuple[str, ...]
    gates: int
    live: bool  # whether the contract ran; a predictions file has none
    frozen: dict[str, str]  # the hash of each set's frozen predictions
    span_changes: dict[str, int]
    # Version 1 has none of these:
    id: str = ""
    follows: tuple[str, ...] = ()  # the line's last promotions or rollbacks, by id
    waivers: tuple[str, ...] = ()  # those that it needed, by id
    file: str | None = None  # the hash of the detector's own file


class Rollback(Event, frozen=True, kw_only=True):
    id: str = msgspec.field(default_factory=new_id)
    line: Name
    reason: str
    follows: tuple[str, ...]
    restores: str | None  # a promotion's id, or None if the line is left without a champion
    frozen: dict[str, str] | None = None  # if that champion's predictions had to be frozen again


class WaivedSpan(NamedTuple):
    document: str
    kind: str  # one of those in `gating.harms`
    label: str
    start: int
    end: int

    def __str__(self) -> str:
        return f"{self.kind}: {self.document} {self.label} {self.start}-{self.end}"


class Waiver(Event, frozen=True, kw_only=True):
    id: str = msgspec.field(default_factory=new_id)
    line: Name
    reason: str
    detector: str
    fingerprint: str
    baseline: str
    baseline_fingerprint: str
    follows: tuple[str, ...]  # it lapses with the line's next promotion or rollback
    misses: tuple[int, int]  # of direct identifiers: the baseline's and the candidate's
    false_positives: tuple[int, int]
    spans: dict[str, list[WaivedSpan]]  # by set


AnyEvent = Amendment | Refusal | Promotion | Rollback | Waiver
