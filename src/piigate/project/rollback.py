"""Returning a line to its previous champion."""

from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from piigate.errors import InputError
from piigate.progress import Progress, silent
from piigate.project import champions, predictors
from piigate.project.champions import Champion
from piigate.project.events import Rollback
from piigate.project.project import Project


class RolledBack(NamedTuple):
    withdrawn: list[str]  # version names
    champion: Champion | None  # None after a fork between a line's first champions


def roll_back(root: Path, line: str, reason: str, progress: Progress = silent) -> RolledBack:
    """A line that has forked returns to the last champion that its branches share."""
    if not reason.strip():
        raise InputError("give a reason for the rollback")
    project = Project(root, progress)
    with project.lock():
        if line not in project.criteria.lines:
            lines = ", ".join(project.criteria.lines)
            raise InputError(f"no line named {line!r}; the lines are {lines}")
        succession = project.ledger.succession(line)
        record = succession.fallback
        if record is None and len(succession.rivals) < 2:
            raise InputError(f"line {line} has no earlier champion to return to")
        restores = record.id if record else None
        event = Rollback(line=line, reason=reason, follows=succession.tips, restores=restores)
        champion = Champion(project, record) if record else None
        if champion and not champion.folder.exists():
            champion = _freeze_again(champion, event, progress)
        else:
            project.ledger.append(event)
        withdrawn = project.ledger.succession(line).withdrawn
    return RolledBack(sorted(map(project.ledger.version_name, withdrawn)), champion)


def _freeze_again(old: Champion, event: Rollback, progress: Progress) -> Champion:
    """Piigate 0.3 deleted a champion's predictions when it was replaced."""
    project = old.project
    now = predictors.load(project, old.name)
    if now.fingerprint != old.fingerprint:
        raise InputError(
            f"the predictions of {old.version} were not kept. From version control, restore "
            f"{old.name} as it was when promoted, and run this again"
        )
    sets = [gold for gold in project.judging(event.line) if gold.name in old.record.frozen]
    for gold in sets:
        now.fill(gold, progress)
    files = champions.frozen_files(now, sets)
    frozen = champions.frozen_hashes(files)
    champion = Champion(project, structs.replace(old.record, frozen=frozen))
    champion.install(files, structs.replace(event, frozen=frozen))
    return champion
