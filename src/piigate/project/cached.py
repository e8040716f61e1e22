"""A detector file, behind its cache of predictions."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from math import ceil
from pathlib import Path

from piigate import models
from piigate.detection import BATCH_CHARACTERS, Detector, batched
from piigate.errors import InputError
from piigate.gold import tables
from piigate.gold.labelmap import for_predictions, map_labels
from piigate.hashing import hash_file, hash_value
from piigate.labels import KNOWN_LABELS
from piigate.progress import Progress, silent
from piigate.project.cache import (
    NotPredictedError,
    Predictions,
    append_cache,
    read_cache,
    write_cache,
)
from piigate.project.events import Promotion
from piigate.project.project import Project
from piigate.project.sets import GoldSet
from piigate.spans import Document, Span

# Batches start small and double, so an interrupted run loses little.
FIRST_BATCH, HEAVY_BATCH = 500, 20_000
TABLE_MODEL = Path(__file__).parents[1] / "tables" / "weights.safetensors"
RECHECKS = 4  # further runs on a document whose spans differ from the cache's


class Cached:
    """`detectors/NAME.py`, through `fixtures/predictions/NAME/`."""

    def __init__(self, project: Project, detector: Detector) -> None:
        self.project = project
        self.name = self.version = detector.name
        self.detector = detector
        self.rerun: list[str] = []  # the sets predicted by `try_live`
        self._files: dict[str, tuple[str | None, Predictions]] = {}
        self._confirmed: set[str] = set()

    @cached_property
    def fingerprint(self) -> str:
        # The cache holds those labels only, so a label added to them makes it stale.
        return self._fingerprint(self.labels)

    def is_as_promoted(self, record: Promotion) -> bool:
        """Whether the detector itself is unchanged, whatever became of the project's labels."""
        return (self.name, self._fingerprint(record.emits)) == (record.detector, record.fingerprint)

    @property
    def has_own_runtime(self) -> bool:
        """Whether piigate's code runs the model, so that the fingerprint covers all it reads.

        A service is not such a model, although piigate's code may call it.
        """
        module = self.detector.module
        runtimes = [runtime.__name__ for runtime in models.RUNTIMES.values()]
        names_weights = bool(getattr(module, "FILES", ()))
        return names_weights and getattr(module.detect, "__module__", None) in runtimes

    @property
    def labels(self) -> tuple[str, ...]:
        declared = self.detector.labels
        return tuple(x for x in self._judged_labels if declared is None or x in declared)

    @cached_property
    def _judged_labels(self) -> tuple[str, ...]:
        """Its line's, so that a label declared for another line leaves its cache valid."""
        criteria = self.project.criteria
        try:
            return criteria.labels_of(criteria.line_of(self.name))
        except InputError:  # on no line: it can be predicted, though not judged
            return self.project.scheme.all

    def predictions(self, gold: GoldSet, rows: Sequence[int]) -> list[Sequence[Span]]:
        fingerprint, known = self._file(gold)
        mend = f"Run: piigate predict {self.name}"
        if fingerprint not in (None, self._stamp(gold)):
            raise NotPredictedError(
                f"the predictions of {self.name} on {gold.name} are stale: the detector has "
                f"changed since they were made. {mend}"
            )
        return look_up(known, gold, rows, self.name, mend)

    def stored(self, gold: GoldSet) -> Predictions:
        """What the cache holds for this version. The set's text is not needed."""
        fingerprint, known = self._file(gold)
        return known if fingerprint == self.fingerprint else {}

    def fill(self, gold: GoldSet, progress: Progress = silent, *, refresh: bool = False) -> int:
        """With `refresh`, everything is predicted again."""
        path = self._path(gold)
        with self.project.lock(f"predict-{self.name}"):
            fingerprint, stored = (None, {}) if refresh else read_cache(path)
            known = dict(stored) if fingerprint == self._stamp(gold) else {}
            todo = {k: d for k, d in zip(gold.keys, gold.documents, strict=True) if k not in known}
            for number, found in enumerate(self._run_in_batches(gold, todo, progress)):
                if number == 0:  # not before, so that a detector that cannot run costs no cache
                    write_cache(path, self._stamp(gold), known, to_come=todo)
                append_cache(path, found)
                known.update(found)
            current = {key: known[key] for key in gold.keys}
            if todo or list(current) != list(stored):
                write_cache(path, self._stamp(gold), current)
            self._files[gold.name] = self._stamp(gold), current
        return len(todo)

    def confirm(self, gold: GoldSet, progress: Progress, tolerance: float) -> None:
        """Predict a set afresh, unless the fingerprint proves the cache and a run would be slow.

        Where a tolerance is set and the runs disagree, the cache stays, less the spans that no run
        finds. Otherwise a noisy detector's changes could never be the ones that were reviewed.
        The contract then checks that the cache is within the tolerance.
        """
        if gold.name in self._confirmed:
            return
        fingerprint, old = self._file(gold)
        self.fill(gold, progress, refresh=not (self.detector.heavy and self.has_own_runtime))
        if tolerance and fingerprint == self._stamp(gold):
            new = self._file(gold)[1]
            pairs = zip(gold.keys, gold.documents, strict=True)
            differing = {key: d for key, d in pairs if old.get(key, new[key]) != new[key]}
            runs = [new, *(self._run_all(gold, differing) for _ in range(RECHECKS))]
            if any(run[key] != new[key] for run in runs for key in differing):  # it is noisy
                for key in differing:
                    seen = {span for run in runs for span in run[key]}
                    new[key] = [span for span in old[key] if span in seen]
            write_cache(self._path(gold), self._stamp(gold), new)
        self._confirmed.add(gold.name)

    def try_live(self, gold: GoldSet, rows: Sequence[int]) -> None:
        """Stand in for a cache that lacks these documents, in this process only."""
        fingerprint, stored = self._file(gold)
        known = dict(stored) if fingerprint == self._stamp(gold) else {}
        todo = {gold.keys[row]: gold.documents[row] for row in rows if gold.keys[row] not in known}
        if todo:
            self._files[gold.name] = self._stamp(gold), known | self._run_all(gold, todo)
            self.rerun.append(gold.name)

    def forget_live(self) -> None:
        """Go back to the cache on disk."""
        while self.rerun:
            del self._files[self.rerun.pop()]

    def run(self, documents: Sequence[Document]) -> list[Sequence[Span]]:
        """Live predictions, as the cache would hold them."""
        texts = [document for document in documents if not tables.is_table(document)]
        grids = [document for document in documents if tables.is_table(document)]
        in_texts = iter(self.detector([d.text for d in texts], [d.caption for d in texts]))
        in_tables = iter(tables.predict(self.detector, grids) if grids else ())
        found = [next(in_tables if tables.is_table(d) else in_texts) for d in documents]
        known = self.project.scheme.all
        foreign = for_predictions(
            known, [*(self.detector.labels or ()), *(KNOWN_LABELS if grids else ())]
        )
        try:
            scored = [map_labels(spans, foreign, known)[0] for spans in found]
        except ValueError:
            raise InputError(
                f"detector {self.name} returned a label other than {', '.join(known)}. "
                "List such labels in its LABELS, and they will not be scored, or map them with "
                'RENAME = {"THEIRS": "OURS"}.'
            ) from None
        judged = set(self._judged_labels)
        return [
            [s if s.confidence is None else Span(*s[:3]) for s in spans if s.label in judged]
            for spans in scored
        ]

    def _run_all(self, gold: GoldSet, todo: dict[str, Document]) -> Predictions:
        batches = self._run_in_batches(gold, todo, silent)
        return {key: spans for found in batches for key, spans in found.items()}

    def _run_in_batches(
        self, gold: GoldSet, todo: dict[str, Document], progress: Progress
    ) -> Iterator[Predictions]:
        limit = HEAVY_BATCH if self.detector.heavy else BATCH_CHARACTERS
        total = sum(len(document.text) for document in todo.values())
        with progress(f"{self.name} on {gold.name}", total) as advance:
            for keys in batched(todo, lambda key: len(todo[key].text), limit, first=FIRST_BATCH):
                yield dict(zip(keys, self.run([todo[key] for key in keys]), strict=True))
                advance(sum(len(todo[key].text) for key in keys))

    def _file(self, gold: GoldSet) -> tuple[str | None, Predictions]:
        if gold.name not in self._files:
            self._files[gold.name] = read_cache(self._path(gold))
        return self._files[gold.name]

    def _stamp(self, gold: GoldSet) -> str:
        """What a cache is valid for. Piigate's own reading of a table takes part in its spans."""
        if not any(map(tables.is_table, gold.documents)):
            return self.fingerprint
        from importlib.metadata import version

        return hash_value([self.fingerprint, version("piigate"), hash_file(TABLE_MODEL)])[:16]

    def _fingerprint(self, labels: Sequence[str]) -> str:
        return hash_value([self.detector.fingerprint, sorted(labels)])[:16]

    def _path(self, gold: GoldSet) -> Path:
        return self.project.predictions / self.name / f"{gold.name}.txt"


def agree(
    ones: Iterable[Sequence[Span]], others: Iterable[Sequence[Span]], tolerance: float = 0
) -> bool:
    """Whether two runs on the same documents differ in at most this share of their spans."""
    total = differing = 0
    for one, other in zip(ones, others, strict=True):
        total += max(len(one), len(other))
        if one != other:
            ours, theirs = (Counter(span[:3] for span in spans) for spans in (one, other))
            differing += max((ours - theirs).total(), (theirs - ours).total())
    return differing <= ceil(total * tolerance)


def look_up(
    known: Predictions, gold: GoldSet, rows: Sequence[int], owner: str, mend: str
) -> list[Sequence[Span]]:
    if missing := [row for row in rows if gold.keys[row] not in known]:
        raise NotPredictedError(
            f"{owner} has no predictions for {len(missing):,} of {len(rows):,} documents of "
            f"{gold.name}, first {gold.documents[missing[0]].id}. {mend}"
        )
    return [known[gold.keys[row]] for row in rows]
