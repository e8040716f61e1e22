"""Who is a line's champion.

Each promotion and rollback names the steps that it follows, as a git commit names its parents. So
the order of the ledger's lines, which a merge does not keep, decides nothing. The steps that none
follows are the tips, and a line whose tips give different champions has forked.
"""

from collections.abc import Iterable, Iterator

from msgspec import structs

from piigate.errors import InputError
from piigate.project.events import Promotion, Rollback


class Succession:
    def __init__(self, steps: Iterable[Promotion | Rollback]) -> None:
        self.steps = {step.id: step for step in steps}
        followed = {parent for step in self.steps.values() for parent in step.follows}
        restored = {s.restores for s in self.steps.values() if isinstance(s, Rollback)}
        if (followed | restored) - {None, *self.steps}:
            raise InputError("a promotion or rollback is missing; restore it from version control")
        self.tips = tuple(sorted(self.steps.keys() - followed))

    @property
    def rivals(self) -> list[Promotion | None]:
        """The tips' champions, each once. There are several if the line has forked."""
        champions = map(self._champion_after, self.tips)
        return list({record and record.id: record for record in champions}.values())

    @property
    def champion(self) -> Promotion | None:
        """Of a fork, any one: the gates judge none of them."""
        return next(filter(None, self.rivals), None)

    def predecessor(self, record: Promotion) -> Promotion | None:
        """The champion that a promotion replaced."""
        return self._champion_after(record.follows[0]) if record.follows else None

    @property
    def fallback(self) -> Promotion | None:
        """Where a rollback leads: the previous champion, or the last that a fork's sides share."""
        first, *others = (list(self.ancestry(record)) for record in self.rivals or [None])
        if not others:
            return first[1] if first[1:] else None
        shared = set.intersection(*({record.id for record in side} for side in others))
        return next((record for record in first if record.id in shared), None)

    @property
    def withdrawn(self) -> list[Promotion]:
        """The champions that the last step rolled back, if it is a rollback."""
        rollbacks = (step for tip in self.tips if isinstance(step := self.steps[tip], Rollback))
        left = [self._champion_after(parent) for step in rollbacks for parent in step.follows]
        kept = self.champion and self.champion.id
        return [record for record in left if record and record.id != kept]

    def ancestry(self, record: Promotion | None) -> Iterator[Promotion]:
        """A promotion and the champions before it, latest first."""
        while record:
            yield record
            record = self.predecessor(record)

    def _champion_after(self, step_id: str) -> Promotion | None:
        step = self.steps[step_id]
        if isinstance(step, Promotion):
            return step
        record = self._champion_after(step.restores) if step.restores else None
        return structs.replace(record, frozen=step.frozen) if record and step.frozen else record
