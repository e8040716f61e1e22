"""Trained models as candidates: a short detector file beside a folder of weights."""

import shutil
from collections.abc import Callable
from pathlib import Path

from piigate import huggingface, models
from piigate.errors import InputError
from piigate.files import read_lines, read_text, write_text
from piigate.project import Project
from piigate.project.schema import check_new_name

_TEMPLATE = Path(__file__).with_name("candidate_file.py")  # every candidate's detector file


def check_name(project: Project, name: str) -> None:
    """Refuse to overwrite a detector that a person wrote, or a folder that they put there.

    A candidate that a killed run had moved aside is put back first.
    """
    if _scratch(project, name).exists():
        with project.lock():
            _tidy(project, name)
    _refuse_foreign(project, name)


def _refuse_foreign(project: Project, name: str) -> None:
    file, folder = project.detectors / f"{name}.py", project.detectors / name
    if not file.exists():
        check_new_name(name)
    is_trained = models.kind_of(folder) and not (folder / huggingface.CONFIG).exists()
    if folder == project.champions or (folder.exists() and not (file.exists() or is_trained)):
        raise InputError(f"{folder} was not written by `piigate train`. Choose another name.")
    if file.exists() and not read_text(file).startswith(next(read_lines(_TEMPLATE))):
        raise InputError(f"{file} was not written by `piigate train`. Choose another name.")


def save_candidate(
    project: Project,
    name: str,
    save: Callable[[Path], None],
) -> Path:
    """Write the weights with `save`, then put them and the detector file in place."""
    folder = project.detectors / name
    scratch = _scratch(project, name)
    with project.lock():
        _tidy(project, name)
        _refuse_foreign(project, name)
        try:
            write_text(scratch / "detector.py", read_text(_TEMPLATE))
            save(scratch / "new")
            project.detectors.mkdir(exist_ok=True)
            if folder.exists():
                _keep_additions(folder, scratch / "new")
                shutil.move(folder, scratch / "old")
            # While the folder is away the detector cannot run, so it never runs half replaced.
            shutil.move(scratch / "detector.py", project.detectors / f"{name}.py")
            shutil.move(scratch / "new", folder)
        finally:
            _tidy(project, name)
    return folder


def _scratch(project: Project, name: str) -> Path:
    return project.local / "saving" / name


def _tidy(project: Project, name: str) -> None:
    """Undo a replacement that was cut short or, if the detector file is in place, finish it."""
    scratch, folder = _scratch(project, name), project.detectors / name
    whole = scratch / ("old" if (scratch / "detector.py").exists() else "new")
    if whole.exists() and not folder.exists():
        shutil.move(whole, folder)
    for place in scratch / "new", scratch:  # in this order, or half of `new` could pass for whole
        shutil.rmtree(place, ignore_errors=True)


def _keep_additions(old: Path, new: Path) -> None:
    """Copy what is no part of either model, such as a person's notes."""

    def of_a_model(place: str, names: list[str]) -> list[str]:
        patterns = "*.safetensors", "*config.json", "tokenizer.json", huggingface.LABEL_MAP_FILE
        found = [n for n in names if (new / n).exists() or any(map(Path(n).match, patterns))]
        return found if Path(place) == old else []

    shutil.copytree(old, new, symlinks=True, ignore=of_a_model, dirs_exist_ok=True)
