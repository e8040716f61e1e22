"""Carry out a recipe in a project."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from piigate.compact.detector import WEIGHTS
from piigate.compact.model import Model
from piigate.detection.loading import BUILT_IN
from piigate.errors import InputError, needs_extra
from piigate.files import read_text, write_text
from piigate.progress import Progress, silent
from piigate.project import Project
from piigate.training.corpora import HeldOut, read_source, rehearsal
from piigate.training.examples import Source
from piigate.training.recipe import Recipe, Settings
from piigate.training.wordlists import load_word_lists

_MADE_HERE = '"""Written by `piigate train`; the weights are in the folder of the same name."""\n'
_DETECTOR = """
from pathlib import Path

from piigate.compact import detector

WEIGHTS = Path(__file__).with_suffix("")
LABELS = {labels}
FILES = [*detector.CODE, WEIGHTS]
SETTINGS = detector.SETTINGS

detect = detector.trained(WEIGHTS)
"""


@dataclass(frozen=True)
class Trained:
    folder: Path
    documents: int
    left_out: int  # documents that share text with a set outside the train partition


def train(project: Project, recipe: Recipe, progress: Progress = silent) -> Trained:
    """Train a model, and save it as a candidate once it is whole."""
    file = project.detectors / f"{recipe.name}.py"
    if not recipe.weights and file.exists() and not read_text(file).startswith(_MADE_HERE):
        raise InputError(
            f"{file} was not written by `piigate train`. Give the recipe another name."
        )
    labels = recipe.settings.labels
    base = _base(project, recipe.start_from)
    held_out = HeldOut(project)
    read = [read_source(project, ingredient, labels) for ingredient in recipe.sources]
    sources = [held_out.removed_from(source) for source in read]
    for ingredient, source in zip(recipe.sources, sources, strict=True):
        if not any(document.text.strip() for document in source.documents):
            raise InputError(f"source {ingredient.name} has no text that may be trained on")
    documents = _count(sources)
    early = [s for s, i in zip(sources, recipe.sources, strict=True) if not i.finishing_only]
    rehearsed = []
    if base and recipe.rehearsal:
        share = recipe.rehearsal * sum(source.share for source in sources)
        rehearsed.append(held_out.removed_from(rehearsal(share, labels)))
    model = _fit(early + rehearsed, recipe.settings, base, held_out, progress)
    if recipe.finishing:
        model = _fit(sources + rehearsed, recipe.finishing, model, held_out, progress)
    folder = project.root / recipe.weights if recipe.weights else file.with_suffix("")
    with project.lock():
        model.save(folder)
        if not recipe.weights:
            write_text(file, _MADE_HERE + _DETECTOR.format(labels=list(labels)))
    return Trained(folder, documents, _count(read) - documents)


def _fit(
    sources: list[Source],
    settings: Settings,
    base: Model | None,
    held_out: HeldOut,
    progress: Progress,
) -> Model:
    with needs_extra("train"):
        from piigate.training.trainer import Trainer

    trainer = Trainer(sources, settings, load_word_lists(), base=base, held_out=held_out.values)
    with progress("train", settings.steps * settings.batch_characters) as advance:
        for _ in trainer.steps():
            advance(settings.batch_characters)
    return trainer.model()


def _count(sources: Sequence[Source]) -> int:
    return sum(len(source.documents) for source in sources)


def _base(project: Project, name: str | None) -> Model | None:
    if name is None:
        return None
    return Model.load(WEIGHTS if name == BUILT_IN else project.detectors / name)
