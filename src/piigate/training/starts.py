"""The model that a recipe starts from."""

from pathlib import Path

from piigate import opf
from piigate.compact.detector import WEIGHTS
from piigate.detection.loading import BUILT_IN
from piigate.errors import InputError, needs_extra
from piigate.hashing import hash_file
from piigate.project import Project
from piigate.training.candidates import kind_of
from piigate.training.recipe import Recipe

Start = Path | str | None  # a folder, a Hugging Face repository, or nothing


def start_of(project: Project, recipe: Recipe) -> Start:
    start: Start = None
    if recipe.start_from is not None:
        start = _candidate(project, recipe.start_from, recipe.model)
    elif recipe.base:
        folder = project.root / Path(recipe.base).expanduser()
        start = folder if folder.is_dir() else recipe.base
    elif recipe.model == "opf":
        start = opf.MODEL
    if isinstance(start, Path) and recipe.model == "opf":
        _check_base_survives(project, recipe, start)
    return start


def fingerprint(start: Start) -> object:
    if isinstance(start, Path):
        return [hash_file(file) for file in sorted(start.glob("*.safetensors"))]
    return start if start in (None, opf.MODEL) else _checkpoint(str(start)).name  # its commit


def _candidate(project: Project, name: str, model: str) -> Path:
    folder = WEIGHTS if name == BUILT_IN else project.detectors / name
    kind = kind_of(folder)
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
    if _checkpoint(start).resolve() == result.resolve() and is_delta:
        raise InputError(
            f"the result would replace {result}, the checkpoint that it rests on. "
            "Choose another name."
        )


def _checkpoint(model: Path | str) -> Path:
    with needs_extra("opf,train"):
        from piigate.opf.checkpoint import find_base

    return find_base(model)
