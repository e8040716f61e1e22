"""Recording a change of criteria, gate files or gold."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec import structs

from piigate.errors import InputError
from piigate.gating.comparison import Comparison
from piigate.gating.listing import some
from piigate.progress import Progress, silent
from piigate.project import Project, champions, terms
from piigate.project.events import Amendment, Changes
from piigate.project.manifest import COMPARED, write_manifest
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
        if kept := _keep_labels(project):
            project = Project(root, progress)
        at_hand = [gold for gold in project.sets.values() if not gold.absent]
        if mismatch := next(filter(None, (gold.mismatch for gold in at_hand)), None):
            raise InputError(mismatch)
        if not (changes := terms.unrecorded(project)):
            return None
        described = [*terms.describe(changes), *_corrections(project, changes), *kept]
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


def _keep_labels(project: Project) -> list[str]:
    """A set that was labelled before a label was declared does not annotate it."""
    recorded = project.ledger.terms
    old = [x for kind in ("direct", "quasi") for x in recorded.get(f"criteria.labels.{kind}", ())]
    new = [label for label in project.scheme.all if label not in old]
    labels = tuple(label for label in project.scheme.all if label in old)
    entries = {name: gold.entry for name, gold in project.sets.items()}
    older = [n for n, e in entries.items() if not e.labels and not e.spans.keys() & set(new)]
    if not (new and labels and older):
        return []
    entries |= {name: structs.replace(entries[name], labels=labels) for name in older}
    write_manifest(project.manifest_path, entries)
    return [
        f"Not scored on {', '.join(new)}, as they were labelled earlier: {', '.join(older)}. "
        "For one that does annotate them, run: piigate add FILE --name SET --labels all"
    ]


def _corrections(project: Project, changes: Changes) -> Iterator[str]:
    for gold in project.sets.values():
        if f"sets/{gold.name}/sha256" in changes and not gold.absent:
            before = set(terms.recorded_digests(project, gold.name))
            pairs = zip(gold.documents, gold.digests, strict=True)
            new = [document.id for document, digest in pairs if digest not in before]
            first = f" ({some(new, ', ')})" if new else ""
            gone = counted(len(before - set(gold.digests)), "document")
            yield f"{gold.name}: {gone} replaced or removed, {len(new):,} new{first}"


def _rescore(project: Project, progress: Progress) -> Iterator[tuple[str, Scores | str]]:
    for line in project.criteria.lines:
        if baseline := champions.line_baseline(project, line):
            for result in Comparison(project, line, baseline, None, predict=progress).at_hand(
                COMPARED
            ):
                name = f"{baseline.name} on {result.gold.name}"
                try:
                    yield name, result.scores(baseline)
                except InputError as error:
                    yield name, str(error)
