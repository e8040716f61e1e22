"""Carry out a repair in a project: from a file of targets to a candidate and its verdict."""

import re
import shutil
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

import msgspec
import torch

from piigate import models
from piigate.detection import Detector
from piigate.detection.loading import BUILT_INS
from piigate.errors import InputError
from piigate.gating.promotion import Verdict, judge
from piigate.progress import Progress, silent
from piigate.project import GoldSet, Project, champions, predictors, registry, terms
from piigate.project.cached import Cached
from piigate.project.schema import check_name
from piigate.repair.judging import Fault
from piigate.repair.loop import Attempt, Loop
from piigate.repair.material import gather
from piigate.training import candidates
from piigate.training.kinds import KINDS
from piigate.training.recipe import read_recipe
from piigate.training.students import Student
from piigate.training.students.settings import RepairSettings


@dataclass(frozen=True, kw_only=True)
class Request:
    name: str  # of the candidate
    targets: Path
    base: str | None = None  # default: the line's champion, else its starting baseline
    set: str | None = None  # the targets' name; default: the file's
    entry: Mapping[str, Any] = field(default_factory=dict)  # as for `add_set`
    recipe: Path | None = None  # its sources are protected too
    settings: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Started:
    base: str
    added: registry.Added
    faults: int
    mined: int


@dataclass(frozen=True)
class Repaired:
    attempt: Attempt
    folder: Path
    verdict: Verdict
    missed: list[Fault]  # on the targets given; the gates judge only their false positives


def repair(
    project: Project,
    request: Request,
    report: Callable[[Started | Attempt], object] = lambda _: None,
    progress: Progress = silent,
) -> Repaired:
    """Nothing is recorded until the request has proved usable, and nothing is ever promoted."""
    check_name(request.name)
    project.check_references()
    line = project.criteria.line_of(request.name)
    base = _base(project, request, line)
    targets, entry = _targets(project, request, line)
    more = read_recipe(request.recipe).sources if request.recipe else ()
    torch.manual_seed(_settings(RepairSettings(), request).seed)
    student = student_of(base)
    settings = _settings(student.defaults, request)
    material = gather(project, targets, student.labels, more, settings.watched_characters)
    scratch = project.local / "repair" / request.name  # the loop clears what a killed run left
    with project.lock(f"repair-{request.name}"), ExitStack() as stack:
        scratch.mkdir(parents=True, exist_ok=True)
        stack.callback(shutil.rmtree, scratch, ignore_errors=True)
        loop = Loop(student, base, material, settings, scratch)
        added = registry.add_set(project.root, request.targets, targets.name, **entry)
        report(Started(base.name, added, len(loop.faults), len(loop.mined)))
        best = loop.run(report, progress)
    folder = candidates.save_candidate(
        project, request.name, lambda new: student.save(new, best.bias)
    )
    missed = [fault for fault in best.faults if fault.set == targets.name and not fault.is_false]
    return Repaired(best, folder, judge(project.root, request.name), missed)


def student_of(detector: Detector) -> Student:
    """From its file's `WEIGHTS` or `MODEL`; for Hugging Face, `LABEL_MAP` and `REVISION` too."""
    stated = vars(detector.module)
    for built_in in map(import_module, BUILT_INS.values()):
        if stated["detect"] is built_in.detect:
            stated = vars(built_in)
    if not (weights := stated.get("WEIGHTS") or stated.get("MODEL")):
        raise InputError(
            f"{detector.name} cannot be trained: {detector.path.name} does not name its model as "
            "WEIGHTS. Choose another detector with --from."
        )
    folder = detector.path.parent / weights
    kind = KINDS[models.kind_of(folder) or "huggingface"]  # or else it names a repository
    return kind.student(
        folder if folder.is_dir() else weights,
        label_map=stated.get("LABEL_MAP"),
        revision=stated.get("REVISION"),
    )


def _settings(defaults: RepairSettings, request: Request) -> RepairSettings:
    try:
        given = msgspec.to_builtins(defaults) | dict(request.settings)
        return msgspec.convert(given, RepairSettings, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"unusable setting: {error}") from None


def _base(project: Project, request: Request, line: str) -> Detector:
    candidates.check_name(project, request.name)
    kept = {champion.detector for champion in project.ledger.champions.values()}
    kept |= {other.baseline for other in project.criteria.lines.values()}
    if request.name.lower() in {name.lower() for name in (*kept, request.base) if name}:
        raise InputError(f"a repair may not replace {request.name}. Give the candidate a new name.")
    base = predictors.load(project, request.base) if request.base else None
    if base and (other := project.criteria.line_of(base.name)) != line:
        raise InputError(
            f"{base.name} is on line {other}, but the name {request.name} is on line {line}. "
            "Choose a name that fits the line's `detectors` in gates/criteria.toml."
        )
    if not (base := base or champions.line_baseline(project, line)):
        raise InputError(f"line {line} has no champion. Name the detector to repair with --from.")
    now = predictors.load(project, base.name)
    if not isinstance(now, Cached):
        raise InputError(f"{base.name} is a predictions file, which cannot be trained")
    return now.detector


def _targets(project: Project, request: Request, line: str) -> tuple[GoldSet, dict[str, Any]]:
    """The set as it would be registered, and the settings that register it."""
    name = request.set or re.sub(r"[^\w.+-]+", "-", request.targets.stem).strip(".+-")[:80]
    entry = {**request.entry, "role": "targets", "partition": "train", "line": line}
    gold = registry.measured(project, request.targets, name, entry)
    if (old := project.sets.get(name)) and not (
        (old.entry.role, old.entry.line or line) == ("targets", line)
        and set(terms.recorded_digests(project, name)) <= set(gold.digests)
        and old.entry.labels == gold.entry.labels
    ):
        raise InputError(f"another set is named {name}. Name these targets with --name SET.")
    if old:
        entry["line"] = old.entry.line
    return gold, entry
