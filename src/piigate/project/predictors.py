"""Whatever gives a set's predictions: a detector's cache, a file, or a champion's frozen copy."""

from collections.abc import Sequence
from typing import Protocol

from piigate.detection import load_detector
from piigate.errors import InputError
from piigate.progress import Progress, silent
from piigate.project.cached import Cached
from piigate.project.imported import PredictionsFile
from piigate.project.project import Project
from piigate.project.schema import check_name
from piigate.project.sets import GoldSet
from piigate.spans import Span


class Predictor(Protocol):
    name: str
    version: str  # the name, or for a champion one such as ner@2

    @property
    def fingerprint(self) -> str: ...

    @property
    def labels(self) -> tuple[str, ...]:
        """The project's labels that it can emit."""

    def predictions(self, gold: GoldSet, rows: Sequence[int]) -> list[Sequence[Span]]:
        """The spans of these documents, or an error that names the mending command."""

    def fill(self, gold: GoldSet, progress: Progress = silent) -> int:
        """Predict what is missing, and return how many texts that was."""


def load(project: Project, name: str) -> Predictor:
    """A detector as it now stands."""
    check_name(name)
    if (project.detectors / f"{name}.py").is_file():
        return Cached(project, load_detector(project.detectors / f"{name}.py", reload=True))
    if (project.detectors / f"{name}.jsonl").is_file():
        return PredictionsFile(project, name)
    raise InputError(
        f"no detector named {name!r} (there are: {', '.join(names(project)) or 'none'}). Write "
        f"detectors/{name}.py, or run: piigate predict {name} --set SET --from FILE"
    )


def names(project: Project) -> list[str]:
    files = project.detectors.glob("[!_.]*")
    return sorted({file.stem for file in files if file.suffix in (".py", ".jsonl")})
