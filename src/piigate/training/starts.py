"""The model that a recipe starts from."""

from importlib import import_module
from pathlib import Path

from piigate import models
from piigate.detection.loading import BUILT_INS
from piigate.errors import InputError
from piigate.hashing import hash_file
from piigate.project import Project
from piigate.training.kinds import KINDS, ModelKind
from piigate.training.recipe import Recipe

Start = Path | str | None  # a folder, a Hugging Face repository, or nothing


def start_of(project: Project, recipe: Recipe) -> Start:
    start: Start = KINDS[recipe.model].base
    if recipe.start_from is not None:
        start = _candidate(project, recipe.start_from, recipe.model)
    elif recipe.base:
        folder = project.root / Path(recipe.base).expanduser()
        start = folder if folder.is_dir() else recipe.base
    if isinstance(start, Path):
        _check_base_survives(project, recipe, start)
    return start


def fingerprint(start: Start, kind: ModelKind) -> object:
    if isinstance(start, Path):
        return [hash_file(file) for file in sorted(start.glob("*.safetensors"))]
    checkpoint = kind.checkpoint(start) if start else None
    return checkpoint.name if checkpoint else None  # its commit


def _candidate(project: Project, name: str, model: str) -> Path:
    folder = (
        vars(import_module(BUILT_INS[name]))["WEIGHTS"]
        if name in BUILT_INS
        else project.detectors / name
    )
    kind = models.kind_of(folder)
    if kind is None:
        raise InputError(
            f"`start_from` names {name}, but {folder} is not a model made by `piigate train`. "
            'To start from the published OPF, write model = "opf" and no `start_from`.'
        )
    if kind != model:
        raise InputError(
            f"`start_from` names {name}, a model of the kind {kind}, and the recipe trains "
            f'{model}. Write model = "{kind}", or start from another.'
        )
    return folder


def _check_base_survives(project: Project, recipe: Recipe, start: Path) -> None:
    result = project.root / recipe.weights if recipe.weights else project.detectors / recipe.name
    is_delta = not (recipe.finishing or recipe.settings).full
    checkpoint = KINDS[recipe.model].checkpoint(start)
    if checkpoint and checkpoint.resolve() == result.resolve() and is_delta:
        raise InputError(
            f"the result would replace {result}, the checkpoint that it rests on. "
            "Choose another name."
        )
