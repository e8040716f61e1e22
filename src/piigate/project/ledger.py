"""`reports/ledger.jsonl`: every change of terms, refusal, waiver, promotion and rollback."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import msgspec

from piigate.errors import InputError, check_version, located
from piigate.files import read_lines, write_text
from piigate.gold import read_records
from piigate.hashing import hash_value
from piigate.project.events import (
    VERSION,
    Amendment,
    AnyEvent,
    Attempt,
    Promotion,
    Rollback,
    Waiver,
)
from piigate.project.succession import Succession

DISPUTED = "(changed on two branches)"  # equals no term, so that it asks for an amendment


class Ledger:
    def __init__(self, path: Path) -> None:
        self.path = path
        events: dict[str, AnyEvent] = {}  # a merge can repeat a line
        for line, record in read_records(path) if path.exists() else ():
            check_version(record.get("version"), VERSION, f"{path}, line {line}")
            try:
                events.setdefault(hash_value(record), msgspec.convert(record, AnyEvent))
            except msgspec.ValidationError as error:
                raise InputError(
                    f"{path}, line {line}: {error}; restore it from version control"
                ) from None
        self.events = _linked(list(events.values()))

    def append(self, event: AnyEvent) -> None:
        """Call this while holding the project's lock."""
        before = list(read_lines(self.path)) if self.events else []
        write_text(self.path, "\n".join([*before, msgspec.json.encode(event).decode(), ""]))
        self.events.append(event)

    @property
    def terms(self) -> dict[str, Any]:
        """The terms as last recorded."""
        terms: dict[str, Any] = {}
        for event in self.events:
            changes = event.changes if isinstance(event, Amendment) else {}
            for key, (before, after) in changes.items():
                follows_on = terms.get(key) in (before, after) or before == DISPUTED
                terms[key] = after if follows_on or event.version == 1 else DISPUTED
        return {key: value for key, value in terms.items() if value is not None}

    @property
    def promotions(self) -> list[Promotion]:
        return [event for event in self.events if isinstance(event, Promotion)]

    @property
    def waivers(self) -> list[Waiver]:
        return [event for event in self.events if isinstance(event, Waiver)]

    def succession(self, line: str) -> Succession:
        steps = (event for event in self.events if isinstance(event, Promotion | Rollback))
        with located(f"{self.path}, line of detectors {line}"):
            return Succession(step for step in steps if step.line == line)

    @property
    def champions(self) -> dict[str, Promotion]:
        """The promotion of each line's champion."""
        lines = dict.fromkeys(record.line for record in self.promotions)
        return {line: record for line in lines if (record := self.succession(line).champion)}

    def version_name(self, record: Promotion) -> str:
        """Such as `ner@2`, for the second promotion of the detector `ner`."""
        ids = [other.id for other in self.promotions if other.detector == record.detector]
        return f"{record.detector}@{[*ids, record.id].index(record.id) + 1}"

    def replaced_name(self, record: Promotion) -> str | None:
        """The version that a promotion replaced, else its line's starting baseline."""
        predecessor = self.succession(record.line).predecessor(record)
        return self.version_name(predecessor) if predecessor else record.baseline

    def check_unforked(self, line: str) -> None:
        rivals = self.succession(line).rivals
        if len(rivals) > 1:
            names = " and ".join(sorted(self.version_name(r) if r else "none" for r in rivals))
            raise InputError(
                f"line {line} has forked: branches made {names} its champion, and these were "
                f"never compared. Run: piigate rollback {line} --reason TEXT, and then promote "
                "them one after the other"
            )

    def uses(self, name: str) -> int:
        """How many candidates a set has judged in the funnel."""
        attempts = (event for event in self.events if isinstance(event, Attempt))
        return len({(a.detector, a.fingerprint) for a in attempts if name in a.sets})


def _linked(events: list[AnyEvent]) -> list[AnyEvent]:
    """Give version 1's promotions their ids and links. They name only their baseline's detector."""
    earlier: dict[str, list[Promotion]] = defaultdict(list)
    for number, event in enumerate(events):
        if not isinstance(event, Promotion) or event.id:
            continue
        line = earlier[event.line]
        if line and line[-1].detector == event.baseline:  # this also ends an older fork
            follows = [line[-1].id, *Succession(line).tips]
        else:
            follows = [other.id for other in line if other.detector == event.baseline][-1:]
        name = hash_value([event.line, event.detector, event.time, len(line)])[:12]
        line.append(msgspec.structs.replace(event, id=name, follows=tuple(dict.fromkeys(follows))))
        events[number] = line[-1]
    return events
