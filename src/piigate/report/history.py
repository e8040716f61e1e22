"""The versions that a line has been through, in the ledger's order."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from piigate.errors import InputError
from piigate.project import Project
from piigate.project.champions import Champion
from piigate.project.events import Attempt, Promotion, Rollback, Waiver
from piigate.project.predictors import Predictor
from piigate.report.measuring import Version


def natural_order(name: str) -> list[str]:
    """A sort key under which b2 comes before b10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]


@dataclass(eq=False)
class History:
    project: Project
    predictors: Mapping[str, Predictor]  # the detectors as they now stand
    _promoted: dict[str, Version | None] = field(default_factory=dict)

    def name_of(self, record: Promotion) -> str:
        """Such as `ner@2`; but `ner` alone where that can mean nothing else."""
        ledger, name = self.project.ledger, record.detector
        with suppress(InputError):
            is_only = sum(other.detector == name for other in ledger.promotions) == 1
            now = self.predictors.get(name)
            if is_only and (now is None or now.fingerprint == record.fingerprint):
                return name
        return ledger.version_name(record)

    def version_of(self, predictor: Predictor) -> Version:
        if isinstance(predictor, Champion):
            return Version(self.name_of(predictor.record), predictor, predictor)
        return Version(predictor.name, predictor)

    def promoted(self, record: Promotion) -> Version | None:
        """None for a former champion whose frozen predictions were not kept."""
        if record.id not in self._promoted:
            current = self.project.ledger.champions.get(record.line)
            is_current = current is not None and current.id == record.id
            champion = Champion(self.project, current if current and is_current else record)
            is_kept = is_current or champion.folder.exists()
            self._promoted[record.id] = self.version_of(champion) if is_kept else None
        return self._promoted[record.id]

    def replaced(self, record: Promotion) -> Version | None:
        """The champion or starting baseline that a promotion replaced."""
        if predecessor := self.project.ledger.succession(record.line).predecessor(record):
            return self.promoted(predecessor)
        return self._unpromoted(record.baseline)

    def replaced_name(self, record: Promotion) -> str | None:
        predecessor = self.project.ledger.succession(record.line).predecessor(record)
        return self.name_of(predecessor) if predecessor else record.baseline

    def restored(self, rollback: Rollback) -> Promotion | None:
        promotions = self.project.ledger.promotions
        return next((record for record in promotions if record.id == rollback.restores), None)

    def waivers_of(self, record: Promotion) -> list[Waiver]:
        return [waiver for waiver in self.project.ledger.waivers if waiver.id in record.waivers]

    def origins(self, line: str) -> list[Version]:
        """The starting baseline, after the line's untried detectors whose names precede its own."""
        declared, events = self.project.criteria.lines[line], self.project.ledger.events
        if not (start := self._unpromoted(declared.baseline)):
            return []
        tried = {event.detector for event in events if isinstance(event, Attempt)}
        earlier = [
            self.version_of(predictor)
            for name, predictor in self.predictors.items()
            if declared.claims(name)
            and name not in tried
            and natural_order(name) < natural_order(start.name)
        ]
        return [*earlier, start]

    def champions(self, line: str) -> Iterator[Version]:
        """One for each promotion, and again for each rollback that restored it."""
        for event in self.project.ledger.events:
            record = self.restored(event) if isinstance(event, Rollback) else event
            if not isinstance(record, Promotion) or record.line != line:
                continue
            if version := self.promoted(record):
                yield version

    def _unpromoted(self, name: str | None) -> Version | None:
        """A detector that has been promoted since may no longer be what it was as a baseline."""
        is_promoted = any(record.detector == name for record in self.project.ledger.promotions)
        if name is None or is_promoted or name not in self.predictors:
            return None
        return self.version_of(self.predictors[name])
