"""Where a set's predictions come from: a detector's cache, a file, or a champion's frozen copy."""

import shutil
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Protocol

from piigate.detection import BATCH_CHARACTERS, Detector, batched, load_detector
from piigate.errors import InputError, located
from piigate.files import write_text
from piigate.gold.labelmap import for_predictions, map_labels
from piigate.hashing import hash_file, hash_value
from piigate.progress import Progress, silent
from piigate.project.cache import Predictions, append_cache, read_cache, write_cache, write_sealed
from piigate.project.criteria import NO_BASELINE
from piigate.project.imported import PredictionsFile
from piigate.project.ledger import Promotion
from piigate.project.project import Project
from piigate.project.schema import check_name
from piigate.project.sets import GoldSet
from piigate.spans import Document, Span

# Batches start small and double, so an interrupted run loses little.
FIRST_BATCH, HEAVY_BATCH = 500, 20_000
PENDING = "pending"  # marks what an interrupted promotion left behind


class Predictor(Protocol):
    name: str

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
        return Cached(project, load_detector(project.detectors / f"{name}.py"))
    if (project.detectors / f"{name}.jsonl").is_file():
        return PredictionsFile(project, name)
    known = sorted(f.stem for f in project.detectors.glob("*") if f.suffix in (".py", ".jsonl"))
    raise InputError(
        f"no detector named {name!r} (there are: {', '.join(known) or 'none'}). Write "
        f"detectors/{name}.py, or run: piigate predict {name} --set SET --from FILE"
    )


def champions(project: Project) -> dict[str, "Champion"]:
    """The champion of each line that has one."""
    records = project.ledger.champions
    return {n: Champion(project, records[n]) for n in project.criteria.lines if n in records}


def named_baseline(project: Project, name: str) -> Predictor:
    """As a baseline, a champion is what it was when promoted."""
    return next((c for c in champions(project).values() if c.name == name), None) or load(
        project, name
    )


def line_baseline(project: Project, line: str) -> Predictor | None:
    """A line's champion, else its starting baseline."""
    if champion := champions(project).get(line):
        return champion
    name = project.criteria.lines[line].baseline
    with located(f"the baseline of line {line}"):
        return None if name == NO_BASELINE else load(project, name)


class Cached:
    """`detectors/NAME.py`, through `fixtures/predictions/NAME/`."""

    def __init__(self, project: Project, detector: Detector) -> None:
        self.project = project
        self.name = detector.name
        self.detector = detector
        self._files: dict[str, tuple[str | None, Predictions]] = {}

    @cached_property
    def fingerprint(self) -> str:
        # The cache holds the project's labels only, so a label added to them makes it stale.
        return self._fingerprint(self.labels)

    def is_as_promoted(self, record: Promotion) -> bool:
        """Whether the detector itself is unchanged, whatever became of the project's labels."""
        return (self.name, self._fingerprint(record.emits)) == (record.detector, record.fingerprint)

    @property
    def labels(self) -> tuple[str, ...]:
        declared = self.detector.labels
        return tuple(x for x in self.project.scheme.all if declared is None or x in declared)

    def predictions(self, gold: GoldSet, rows: Sequence[int]) -> list[Sequence[Span]]:
        if gold.name not in self._files:
            self._files[gold.name] = read_cache(self._path(gold))
        fingerprint, known = self._files[gold.name]
        mend = f"Run: piigate predict {self.name}"
        if fingerprint not in (None, self.fingerprint):
            raise InputError(
                f"the predictions of {self.name} on {gold.name} are stale: the detector has "
                f"changed since they were made. {mend}"
            )
        return _look_up(known, gold, rows, self.name, mend)

    def fill(self, gold: GoldSet, progress: Progress = silent) -> int:
        path = self._path(gold)
        with self.project.lock(f"predict-{self.name}"):
            fingerprint, stored = read_cache(path)
            known = dict(stored) if fingerprint == self.fingerprint else {}
            todo = {k: d for k, d in zip(gold.keys, gold.documents, strict=True) if k not in known}
            limit = HEAVY_BATCH if self.detector.heavy else BATCH_CHARACTERS
            batches = batched(todo, lambda key: len(todo[key].text), limit, first=FIRST_BATCH)
            total = sum(len(document.text) for document in todo.values())
            with progress(f"{self.name} on {gold.name}", total) as advance:
                for number, keys in enumerate(batches):
                    found = dict(zip(keys, self.run([todo[key] for key in keys]), strict=True))
                    if number == 0:
                        write_cache(path, self.fingerprint, known)
                    append_cache(path, found)
                    known.update(found)
                    advance(sum(len(todo[key].text) for key in keys))
            current = {key: known[key] for key in gold.keys}
            if todo or list(current) != list(stored):
                write_cache(path, self.fingerprint, current)
            self._files[gold.name] = self.fingerprint, current
            for champion in champions(self.project).values():
                if self.is_as_promoted(champion.record):
                    champion.extend(gold, current)
        return len(todo)

    def run(self, documents: Sequence[Document]) -> list[Sequence[Span]]:
        """Live predictions, as the cache would hold them."""
        found = self.detector([d.text for d in documents], [d.caption for d in documents])
        known = self.project.scheme.all
        foreign = for_predictions(known, self.detector.labels or ())
        try:
            scored = [map_labels(spans, foreign, known)[0] for spans in found]
        except ValueError:
            raise InputError(
                f"detector {self.name} returned a label other than {', '.join(known)}. "
                "List such labels in its LABELS, and they will not be scored."
            ) from None
        return [[s if s.confidence is None else Span(*s[:3]) for s in spans] for spans in scored]

    def _fingerprint(self, labels: Sequence[str]) -> str:
        return hash_value([self.detector.fingerprint, sorted(labels)])[:16]

    def _path(self, gold: GoldSet) -> Path:
        return self.project.predictions / self.name / f"{gold.name}.txt"


class Champion:
    """The predictions that a line's champion made when it was promoted.

    Documents added since then are kept apart, under `later/`: they bind the next candidate, but
    not the champion.
    """

    def __init__(self, project: Project, record: Promotion) -> None:
        self.project = project
        self.record = record
        self.name = record.detector
        self.fingerprint = record.fingerprint
        self.labels = tuple(label for label in project.scheme.all if label in record.emits)
        self.folder = project.champions / record.line / hash_value(record.frozen)[:8]
        self._frozen: dict[str, Predictions] = {}

    def frozen(self, gold: GoldSet) -> Predictions:
        if gold.name not in self._frozen:
            path, recorded = self.folder / f"{gold.name}.txt", self.record.frozen.get(gold.name)
            if recorded and not (path.exists() and hash_file(path).startswith(recorded)):
                raise InputError(
                    f"{path} is not the file that was frozen when {self.name} was promoted. "
                    "Restore it with: git restore detectors/champions"
                )
            self._frozen[gold.name] = read_cache(path)[1] if recorded else {}
        return self._frozen[gold.name]

    def predictions(self, gold: GoldSet, rows: Sequence[int]) -> list[Sequence[Span]]:
        known = self._known(gold)
        mend = (
            f"With {self.name} as it was when promoted, run: piigate predict {self.name} "
            f"(if that version is lost, rename line {self.record.line} in the criteria to start "
            "it afresh)"
        )
        return _look_up(known, gold, rows, f"the champion {self.name}", mend)

    def fill(self, gold: GoldSet, progress: Progress = silent) -> int:
        """Have the champion predict documents added since, if it is still what was promoted."""
        known = self._known(gold)
        if known.keys() >= set(gold.keys):
            return 0
        now = load(self.project, self.name)
        if isinstance(now, Cached) and not now.is_as_promoted(self.record):
            return 0
        count = now.fill(gold, progress)
        found = now.predictions(gold, range(len(gold.keys)))
        self.extend(gold, dict(zip(gold.keys, found, strict=True)) | known)
        return count

    def extend(self, gold: GoldSet, predictions: Predictions) -> None:
        frozen = self.frozen(gold)
        later = {key: predictions[key] for key in gold.keys if key not in frozen}
        if later and gold.entry.stage:
            write_sealed(self._later(gold), self.fingerprint, later)

    def install(self, files: Mapping[str, str]) -> None:
        """Freeze each set's predictions. The ledger's new line is what makes them count."""
        write_text(self.folder / PENDING, "")
        for name, text in files.items():
            write_text(self.folder / f"{name}.txt", text)
        self.project.ledger.append(self.record)
        (self.folder / PENDING).unlink()
        for folder in filter(Path.is_dir, self.folder.parent.glob("*")):
            shutil.rmtree(folder if folder != self.folder else folder / "later", ignore_errors=True)

    def _known(self, gold: GoldSet) -> Predictions:
        fingerprint, later = read_cache(self._later(gold))
        return (later if fingerprint == self.fingerprint else {}) | self.frozen(gold)

    def _later(self, gold: GoldSet) -> Path:
        return self.folder / "later" / f"{gold.name}.txt"


def _look_up(
    known: Predictions, gold: GoldSet, rows: Sequence[int], owner: str, mend: str
) -> list[Sequence[Span]]:
    if missing := [row for row in rows if gold.keys[row] not in known]:
        raise InputError(
            f"{owner} has no predictions for {len(missing):,} of {len(rows):,} documents of "
            f"{gold.name}, first {gold.documents[missing[0]].id}. {mend}"
        )
    return [known[gold.keys[row]] for row in rows]
