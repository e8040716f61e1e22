"""A new project: this repository's own gate and detector files, criteria and a first set."""

import json
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from string import Template

import msgspec

from piigate.errors import InputError, located
from piigate.files import atomic_write, write_text
from piigate.gating.amendment import amend
from piigate.gold import View, read_gold
from piigate.gold.labelmap import UNSCORED
from piigate.gold.reading import written_labels
from piigate.gold.view import WHOLE_FILE
from piigate.labels import DROP, KNOWN_QUASI, LABELS, OTHERS, LabelScheme
from piigate.progress import Progress, silent, tracked
from piigate.project.criteria import Labels, Workflow
from piigate.project.project import CRITERIA
from piigate.project.registry import Added, add_set
from piigate.scoring import score
from piigate.spans import Document
from piigate.starter import repository
from piigate.starter.vendoring import (
    PACKAGE,
    PROJECT_FILES,
    shipped_files,
    shipped_path,
    write_wheel,
)

SAMPLE = PACKAGE / "starter" / "sample"
REQUIREMENTS = "gates/requirements.txt"
REQUIREMENTS_HEADER = "# What CI installs. Add what your detectors import.\n"
MANIFEST = "fixtures/manifest.toml"
LEDGER = "reports/ledger.jsonl"
# Everything that pytest needs lies in gates/, so that the repository's own tests run as before.
PYTEST_FILES = {"gates/conftest.py": "conftest.txt", "gates/pytest.ini": "pytest.ini"}
GATES_PACKAGE = "gates/__init__.py"  # so that no module's name clashes with one of those tests


@dataclass(frozen=True)
class Started:
    added: Added
    workflow: Path
    dropped: dict[str, int]  # the spans that `*` took out of the scores, by their label
    ignored: list[str]  # files that CI needs, and the repository's rules would leave out


def init_project(
    root: Path,
    gold: Path | None = None,
    *,
    view: View = WHOLE_FILE,
    quasi: Collection[str] = (),
    shareable: bool = False,
    progress: Progress = silent,
) -> Started:
    """Nothing is left behind unless the gold is usable and no file is in the way."""
    root = root.resolve()
    name, source = ("gold", gold) if gold else ("sample", SAMPLE / "sample.txt")
    if OTHERS in view.label_map:  # a label that the user has named is not one of the others
        named = set(quasi) - set(view.label_map.values())
        view = replace(view, label_map={label: label for label in named} | dict(view.label_map))
    documents = list(tracked(read_gold(source, labels=None, view=view), progress, "read labels"))
    with located(source):
        criteria = _criteria(name, documents, quasi)
    is_empty = not root.is_dir() or not any(file.name != ".git" for file in root.iterdir())
    files = _files_to_copy(is_empty)
    workflow, workflow_text = repository.workflow(root)
    new = [*files, GATES_PACKAGE, CRITERIA, REQUIREMENTS, MANIFEST, LEDGER]
    _refuse_if_taken(root, [*new, workflow])

    with _undone_on_failure(root, [*new, workflow, "vendor", ".piigate", ".gitignore"]):
        for path, original in files.items():
            with original.open("rb") as contents, atomic_write(root / path) as copy:
                shutil.copyfileobj(contents, copy)
        write_text(root / GATES_PACKAGE, "")
        write_text(workflow, workflow_text)
        wheel = f"vendor/{write_wheel(root / 'vendor').name}"
        write_text(root / REQUIREMENTS, f"{REQUIREMENTS_HEADER}./{wheel}\n")
        write_text(root / CRITERIA, criteria)
        added = add_set(
            root,
            source,
            name,
            shareable=shareable or not gold,
            progress=progress,
            label_map=dict(view.label_map),
            where=dict(view.where),
            encoding=view.encoding,
        )
        amend(root, "Start the project", progress)
        _add_git_settings(root, is_empty)
    ignored = repository.ignored_by_git(root, [*new, wheel])
    return Started(added, workflow, _dropped(source, view, documents), ignored)


def _files_to_copy(is_empty: bool) -> dict[str, Path]:
    """Only a folder of its own gets the pytest.ini under which plain `pytest` runs the gates."""
    files = shipped_files(*PROJECT_FILES) | {k: SAMPLE / v for k, v in PYTEST_FILES.items()}
    return files | shipped_files("pytest.ini") if is_empty else files


def _refuse_if_taken(root: Path, paths: Iterable[str | Path]) -> None:
    """gates/ must be piigate's alone, as every Python file there is a gate."""
    taken = [root / path for path in paths if (root / path).exists()]
    if taken := [*taken, *(root / "gates").glob("*")]:
        raise InputError(f"{taken[0]} exists; start the project in another folder, such as pii/")


def _add_git_settings(root: Path, is_empty: bool) -> None:
    """A rule for every file would also change the repository's own."""
    attributes = shipped_path(".gitattributes").read_text(encoding="utf-8").splitlines()
    fitting = [line for line in attributes if is_empty or not line.startswith("* ")]
    repository.add_lines(root / ".gitattributes", fitting)
    ignores = (SAMPLE / "gitignore").read_text(encoding="utf-8").splitlines()
    repository.add_lines(root / ".gitignore", ignores)


def _dropped(source: Path, view: View, kept: list[Document]) -> dict[str, int]:
    if view.label_map.get(OTHERS) not in (DROP, UNSCORED):
        return {}
    held = {span.label for document in kept for span in document.spans}
    labels = written_labels(source, view)
    return {label: n for label, n in labels.items() if label not in {*held, *view.label_map}}


@contextmanager
def _undone_on_failure(root: Path, paths: Iterable[str | Path]) -> Iterator[None]:
    """Half a project would stand in the way of the next `init`. Only what is new is removed."""
    files = [root / path for path in paths]
    places = {place for file in files for place in (file, *file.parents)}
    new = [place for place in places if not place.exists()]
    try:
        yield
    except BaseException:
        for place in filter(Path.exists, new):
            shutil.rmtree(place) if place.is_dir() else place.unlink()
        raise


def _criteria(name: str, documents: list[Document], quasi: Collection[str]) -> str:
    """A label is direct, the stricter kind, unless it is known or said to be quasi."""
    held = {span.label for document in documents for span in document.spans}
    if not held:
        raise InputError("it holds no span")
    if unheld := set(quasi) - held:
        raise InputError(f"it holds no {min(unheld)}")
    ordered = [label for label in LABELS if label in held] + sorted(held - set(LABELS))
    weaker = tuple(label for label in ordered if label in (*KNOWN_QUASI, *quasi))
    scheme = LabelScheme(tuple(label for label in ordered if label not in weaker), weaker)
    try:
        msgspec.convert({"direct": scheme.all}, Labels)
    except msgspec.ValidationError:
        raise InputError("a label may hold letters, digits, '_', '-' and '.'; use --map") from None
    workflow = Workflow()
    perfect = score(documents, [document.spans for document in documents], labels=scheme)
    fits = (perfect.work_saved(workflow.rho) or 0) > workflow.work_saved
    values = {"direct": scheme.direct, "quasi": scheme.quasi, "workflow": [name] if fits else []}
    template = Template((SAMPLE / "criteria.toml").read_text(encoding="utf-8"))
    return template.substitute({k: json.dumps(v, ensure_ascii=False) for k, v in values.items()})
