"""Recording a change of criteria, gate files or gold."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from piigate.errors import InputError
from piigate.gating.comparison import Comparison
from piigate.gating.figures import SHOWN
from piigate.progress import Progress, silent
from piigate.project import Project, predictors, terms
from piigate.project.ledger import Amendment, Changes
from piigate.project.manifest import COMPARED
from piigate.scoring import Scores
from piigate.wording import counted


@dataclass(frozen=True)
class Amended:
    changes: list[str]
    rescored: dict[str, Scores | str]  # "b1 on field": its scores, or why there are none


def amend(root: Path, reason: str, progress: Progress = silent) -> Amended | None:
    """Record whatever differs from the ledger, with each baseline's scores under the new terms."""
    if not reason.strip():
        raise InputError("give a reason for the amendment")
    project = Project(root, progress)
    with project.lock():
        project.check_references()
        at_hand = [gold for gold in project.sets.values() if not gold.absent]
        if mismatch := next(filter(None, (gold.mismatch for gold in at_hand)), None):
            raise InputError(mismatch)
        if not (changes := terms.unrecorded(project)):
            return None
        described = [*terms.describe(changes), *_corrections(project, changes)]
        rescored = dict(_rescore(project, progress))
        figures: dict[str, dict[str, Any]] = {
            name: {x: [(c := scores.typed(x)).tp, c.fp, c.fn] for x in project.scheme.all}
            for name, scores in rescored.items()
            if isinstance(scores, Scores)
        }
        project.ledger.append(Amendment(reason=reason, changes=changes, baselines=figures))
        for gold in at_hand:
            terms.record_digests(project, gold)
        terms.prune_digests(project)
        project.prune()
    return Amended(described, rescored)


def _corrections(project: Project, changes: Changes) -> Iterator[str]:
    for gold in project.sets.values():
        if f"sets/{gold.name}/sha256" in changes and not gold.absent:
            before = set(terms.recorded_digests(project, gold.name))
            pairs = zip(gold.documents, gold.digests, strict=True)
            new = [document.id for document, digest in pairs if digest not in before]
            first = f" ({', '.join(new[:SHOWN])}{', ...' * (len(new) > SHOWN)})" if new else ""
            gone = counted(len(before - set(gold.digests)), "document")
            yield f"{gold.name}: {gone} replaced or removed, {len(new):,} new{first}"


def _rescore(project: Project, progress: Progress) -> Iterator[tuple[str, Scores | str]]:
    for line in project.criteria.lines:
        if baseline := predictors.line_baseline(project, line):
            for result in Comparison(project, line, baseline, None, predict=progress).at_hand(
                COMPARED
            ):
                name = f"{baseline.name} on {result.gold.name}"
                try:
                    yield name, result.scores(baseline)
                except InputError as error:
                    yield name, str(error)
