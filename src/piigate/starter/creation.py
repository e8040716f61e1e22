"""A new project: this repository's own gate and detector files, criteria and a first set."""

import json
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from string import Template

import msgspec

from piigate.errors import InputError, located
from piigate.files import atomic_write, write_text
from piigate.gating.amendment import amend
from piigate.gold import View, read_gold
from piigate.gold.view import WHOLE_FILE
from piigate.labels import LABELS, QUASI, LabelScheme
from piigate.progress import Progress, silent, tracked
from piigate.project.criteria import Labels, Workflow
from piigate.project.project import CRITERIA
from piigate.project.registry import Added, add_set
from piigate.scoring import score
from piigate.spans import Document
from piigate.starter.vendoring import PACKAGE, PROJECT_FILES, shipped_files, write_wheel

SAMPLE = PACKAGE / "starter" / "sample"
REQUIREMENTS = "gates/requirements.txt"
OPTIONAL = (".gitattributes", ".gitignore")  # an existing one is left as it is


def init_project(
    root: Path,
    gold: Path | None = None,
    *,
    view: View = WHOLE_FILE,
    quasi: Collection[str] = (),
    shareable: bool = False,
    progress: Progress = silent,
) -> Added:
    """Nothing is left behind unless the gold is usable and no file is in the way."""
    name, source = ("gold", gold) if gold else ("sample", SAMPLE / "sample.txt")
    documents = list(tracked(read_gold(source, labels=None, view=view), progress, "read labels"))
    with located(source):
        criteria = _criteria(name, documents, quasi)
    files = shipped_files(*PROJECT_FILES) | {".gitignore": SAMPLE / "gitignore"}
    files = {k: v for k, v in files.items() if not (k in OPTIONAL and (root / k).exists())}
    own = [CRITERIA, REQUIREMENTS, "fixtures/manifest.toml", "reports/ledger.jsonl"]
    if taken := [path for path in [*own, *files] if (root / path).exists()]:
        raise InputError(f"{root / taken[0]} exists; start the project in another folder")

    with _undone_on_failure(root, [*own, *files, "vendor", ".piigate"]):
        for path, original in files.items():
            with original.open("rb") as contents, atomic_write(root / path) as copy:
                shutil.copyfileobj(contents, copy)
        wheel = write_wheel(root / "vendor")
        write_text(root / REQUIREMENTS, f"# What CI installs.\n./vendor/{wheel.name}\n")
        write_text(root / CRITERIA, criteria)
        settings = {"label_map": dict(view.label_map), "encoding": view.encoding}
        added = add_set(
            root, source, name, shareable=shareable or not gold, progress=progress, **settings
        )
        amend(root, "Start the project", progress)
    return added


@contextmanager
def _undone_on_failure(root: Path, paths: Iterable[str]) -> Iterator[None]:
    """Half a project would stand in the way of the next `init`. Only what is new is removed."""
    places = {root / part for path in map(Path, paths) for part in (path, *path.parents)}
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
    weaker = tuple(label for label in ordered if label in (*QUASI, *quasi))
    scheme = LabelScheme(tuple(label for label in ordered if label not in weaker), weaker)
    try:
        msgspec.convert({"direct": scheme.all}, Labels)
    except msgspec.ValidationError:
        raise InputError("a label may hold letters, digits, '_', '-' and '.'; use --map") from None
    workflow = Workflow()
    perfect = score(documents, [document.spans for document in documents], labels=scheme)
    fits = (perfect.work_saved(workflow.rho) or 0) > workflow.work_saved
    values = {"direct": scheme.direct, "quasi": scheme.quasi, "workflow": [name] * fits}
    template = Template((SAMPLE / "criteria.toml").read_text(encoding="utf-8"))
    return template.substitute({k: json.dumps(v, ensure_ascii=False) for k, v in values.items()})
