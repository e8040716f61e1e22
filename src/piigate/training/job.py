"""Carry out a recipe in a project."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from statistics import fmean

import msgspec

from piigate.detection import load_detector
from piigate.errors import InputError
from piigate.hashing import hash_value
from piigate.progress import Progress, silent
from piigate.project import Project
from piigate.scoring import Scores, score
from piigate.spans import Document
from piigate.training.candidates import check_name, save_candidate
from piigate.training.corpora import HeldOut, dev_sample, read_source, rehearsal
from piigate.training.examples import Corpus
from piigate.training.kinds import KINDS, Pass, Trainer
from piigate.training.recipe import Recipe
from piigate.training.settings import TrainingSettings
from piigate.training.starts import fingerprint, start_of
from piigate.training.teaching import Teacher

_MILESTONES = 5


@dataclass(frozen=True)
class Milestone:
    step: int
    steps: int
    loss: float  # per character, since the last milestone
    scores: Scores | None  # on a sample of the recipe's `validate` set


@dataclass(frozen=True)
class Trained:
    folder: Path
    documents: int
    left_out: int  # documents that share text with a set outside the train partition


def train(
    project: Project,
    recipe: Recipe,
    progress: Progress = silent,
    report: Callable[[Milestone], object] = lambda _: None,
) -> Trained:
    """Train a model, and save it as a candidate once it is whole. A stopped run resumes."""
    if not recipe.weights:
        check_name(project, recipe.name)
    kind, labels = KINDS[recipe.model], recipe.settings.labels
    base = start_of(project, recipe)
    held_out = HeldOut(project)
    sample = dev_sample(project, recipe.validate) if recipe.validate else []
    read = [read_source(project, entry, labels) for entry in recipe.sources]
    sources = [held_out.removed_from(source) for source in read]
    for entry, source in zip(recipe.sources, sources, strict=True):
        if not any(document.text.strip() for document in source.documents):
            raise InputError(f"source {entry.name} has no text that may be trained on")
    work = project.local / "training" / recipe.name
    if recipe.teacher:
        file = project.detectors / f"{recipe.teacher}.py"
        detector = load_detector(file if file.exists() else recipe.teacher)
        teacher = Teacher(detector, work / "taught", progress)
        for number, entry in enumerate(recipe.sources):
            if entry.taught:
                sources[number] = teacher.label(sources[number], labels)
            elif recipe.teach_open_labels:
                sources[number] = teacher.complete(sources[number])
    early = [s for s, i in zip(sources, recipe.sources, strict=True) if not i.finishing_only]
    rehearsed = []
    if recipe.start_from and recipe.rehearsal:
        share = recipe.rehearsal * sum(source.share for source in sources)
        rehearsed.append(held_out.removed_from(rehearsal(share, labels)))

    with project.lock(f"train-{recipe.name}"):
        for used, settings in (early, recipe.settings), (sources, recipe.finishing):
            if settings:
                mix = used + rehearsed
                stem = work / _identity(settings, mix, fingerprint(base, kind), held_out)
                run = Pass(
                    corpora=mix,
                    settings=settings,
                    start=base,
                    held_out=held_out.values,
                    checkpoint=stem.with_suffix(".safetensors"),
                )
                trainer = kind.trainer(run)
                for milestone in _fit(trainer, settings, project, sample, progress):
                    report(milestone)
                if recipe.finishing and settings is recipe.settings:
                    trainer.save(base := stem)
        if recipe.weights:
            with project.lock():
                trainer.save(folder := project.root / recipe.weights)
        else:
            folder = save_candidate(project, recipe.name, trainer.save)
        shutil.rmtree(work)
    return Trained(folder, _count(sources), _count(read) - _count(sources))


def _identity(
    settings: TrainingSettings, sources: list[Corpus], base: object, held_out: HeldOut
) -> str:
    """A checkpoint is resumed only if everything that led to it is the same."""
    text = [[(d.text, d.caption, d.spans, d.unscored) for d in s.documents] for s in sources]
    uses = [(s.share, s.unannotated, dict(s.label_map), s.swap, s.mine) for s in sources]
    parts = version("piigate"), msgspec.to_builtins(settings), base, text, uses
    return hash_value([*parts, sorted(held_out.values)])[:16]


def _fit(
    trainer: Trainer,
    settings: TrainingSettings,
    project: Project,
    sample: list[Document],
    progress: Progress,
) -> Iterator[Milestone]:
    milestones = {settings.steps * n // _MILESTONES for n in range(1, _MILESTONES + 1)}
    losses: list[float] = []
    with progress("train", settings.steps * settings.batch_characters) as advance:
        advance(trainer.descent.done * settings.batch_characters)
        for loss in trainer.steps():
            advance(settings.batch_characters)
            losses.append(loss)
            if trainer.descent.done in milestones:
                found = trainer.detect([document.text for document in sample]) if sample else []
                scores = score(sample, found, labels=project.scheme) if sample else None
                yield Milestone(trainer.descent.done, settings.steps, fmean(losses), scores)
                losses.clear()


def _count(sources: Sequence[Corpus]) -> int:
    return sum(len(source.documents) for source in sources)
