"""`reports/ledger.jsonl`: every change of terms, every promotion and every refusal."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec

from piigate.errors import InputError, check_version
from piigate.files import read_lines, write_text
from piigate.gold import read_records
from piigate.project.schema import Name

VERSION = 1

Changes = dict[str, tuple[Any, Any]]  # term: (before, after), where None means absent


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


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


class Ledger:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.events: list[Amendment | Refusal | Promotion] = []
        for line, record in read_records(path) if path.exists() else ():
            check_version(record.get("version"), VERSION, f"{path}, line {line}")
            try:
                self.events.append(msgspec.convert(record, Amendment | Refusal | Promotion))
            except msgspec.ValidationError as error:
                raise InputError(
                    f"{path}, line {line}: {error}; restore it from version control"
                ) from None

    def append(self, event: Amendment | Refusal | Promotion) -> None:
        """Call this while holding the project's lock."""
        before = list(read_lines(self.path)) if self.events else []
        write_text(self.path, "\n".join([*before, msgspec.json.encode(event).decode(), ""]))
        self.events.append(event)

    @property
    def terms(self) -> dict[str, Any]:
        """The terms as last recorded."""
        amendments = (event for event in self.events if isinstance(event, Amendment))
        terms = {key: after for a in amendments for key, (_, after) in a.changes.items()}
        return {key: value for key, value in terms.items() if value is not None}

    @property
    def champions(self) -> dict[str, Promotion]:
        """Each line's latest promotion."""
        return {event.line: event for event in self.events if isinstance(event, Promotion)}

    def uses(self, name: str) -> int:
        """How many candidates a set has judged in the funnel."""
        attempts = (event for event in self.events if isinstance(event, Attempt))
        return len({(a.detector, a.fingerprint) for a in attempts if name in a.sets})
