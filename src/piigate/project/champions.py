"""Champions: their frozen predictions, and whether a detector is still the one that made them."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from piigate.errors import InputError, located
from piigate.files import write_text
from piigate.hashing import hash_file, hash_text, hash_value
from piigate.progress import Progress, silent
from piigate.project import predictors, terms
from piigate.project.cache import Predictions, cache_text, read_cache, write_sealed
from piigate.project.cached import Cached, agree, look_up
from piigate.project.criteria import NO_BASELINE
from piigate.project.events import Promotion, Rollback
from piigate.project.predictors import Predictor
from piigate.project.project import Project
from piigate.project.sets import GoldSet
from piigate.spans import Span

PENDING = "pending"  # marks what an interrupted promotion left behind

Found = Sequence[Sequence[Span]]  # for each of some documents


def current(project: Project) -> dict[str, "Champion"]:
    """The champion of each line that has one."""
    records = project.ledger.champions
    return {n: Champion(project, records[n]) for n in project.criteria.lines if n in records}


def version(project: Project, name: str) -> Predictor:
    """A promoted version, such as `ner@2`, or a detector as it now stands."""
    if "@" not in name:
        return predictors.load(project, name)
    records = [*project.ledger.promotions, *project.ledger.champions.values()]
    versions = {project.ledger.version_name(record): record for record in records}
    if name not in versions:
        raise InputError(f"no version {name}; those promoted are: {', '.join(versions) or 'none'}")
    return Champion(project, versions[name])


def named_baseline(project: Project, name: str) -> Predictor:
    """As a baseline, a champion is what it was when promoted."""
    champion = next((c for c in current(project).values() if c.name == name), None)
    return champion or version(project, name)


def line_baseline(project: Project, line: str) -> Predictor | None:
    """A line's champion, else its starting baseline."""
    if champion := current(project).get(line):
        return champion
    name = project.criteria.lines[line].baseline
    with located(f"the baseline of line {line}"):
        return None if name == NO_BASELINE else predictors.load(project, name)


def frozen_files(predictor: Predictor, sets: Iterable[GoldSet]) -> dict[str, str]:
    """The text of each set's frozen predictions."""
    files = {}
    for gold in sets:
        found = predictor.predictions(gold, range(len(gold.keys)))
        predictions = dict(zip(gold.keys, found, strict=True))
        files[gold.name] = cache_text(predictor.fingerprint, predictions)
    return files


def frozen_hashes(files: Mapping[str, str]) -> dict[str, str]:
    return {name: hash_text(text)[:16] for name, text in files.items()}


def folder_of(project: Project, line: str, frozen: Mapping[str, str]) -> Path:
    return project.champions / line / hash_value(frozen)[:8]


class Champion:
    """The predictions that a line's champion made when it was promoted.

    Its predictions on documents added since are kept under `later/`. Those documents bind any
    detector that would replace it, but not the champion itself.
    """

    def __init__(self, project: Project, record: Promotion) -> None:
        self.project = project
        self.record = record
        self.name = record.detector
        self.version = project.ledger.version_name(record)
        self.fingerprint = record.fingerprint
        self.labels = tuple(label for label in project.scheme.all if label in record.emits)
        self.folder = folder_of(project, record.line, record.frozen)
        self._frozen: dict[str, Predictions] = {}
        self._known: dict[str, Predictions] = {}

    @property
    def sets_at_hand(self) -> list[GoldSet]:
        return [gold for gold in self.project.judging(self.record.line) if not gold.absent]

    @property
    def predecessors(self) -> list["Champion"]:
        """The champion that it replaced, the one that that replaced, and so on."""
        _, *earlier = self.project.ledger.succession(self.record.line).ancestry(self.record)
        return [Champion(self.project, record) for record in earlier]

    def frozen(self, gold: GoldSet) -> Predictions:
        if gold.name not in self._frozen:
            recorded = self.record.frozen.get(gold.name)
            found = read_frozen(self.folder, gold.name, recorded)[1] if recorded else {}
            self._frozen[gold.name] = found
        return self._frozen[gold.name]

    def later(self, gold: GoldSet) -> Predictions:
        """Its predictions on the documents added since its promotion."""
        found: Predictions = {}
        for fingerprint, predictions in map(read_cache, later_files(self.folder, gold.name)):
            found |= predictions if fingerprint == self.fingerprint else {}
        return found

    def known(self, gold: GoldSet) -> Predictions:
        """The frozen predictions and the later ones."""
        if gold.name not in self._known:
            self._known[gold.name] = self.later(gold) | self.frozen(gold)
        return self._known[gold.name]

    def known_rows(self, gold: GoldSet) -> list[int]:
        known = self.known(gold)
        return [row for row, key in enumerate(gold.keys) if key in known]

    def lacks(self, gold: GoldSet) -> bool:
        return not self.known(gold).keys() >= set(gold.keys)

    def predictions(self, gold: GoldSet, rows: Sequence[int]) -> list[Sequence[Span]]:
        mend = (
            f"With {self.name} as it was when promoted, run: piigate predict {self.name} "
            f"(if that version is lost, rename line {self.record.line} in the criteria to start "
            "it afresh)"
        )
        return look_up(self.known(gold), gold, rows, f"the champion {self.version}", mend)

    def is_reproduced(self, now: Predictor, gold: GoldSet, tolerance: float = 0) -> bool:
        """Whether a detector gives the champion's spans wherever those are known."""
        if not (rows := self.known_rows(gold)):
            return True
        return self._agrees(
            now, self.predictions(gold, rows), now.predictions(gold, rows), tolerance
        )

    def is_contradicted(self, now: Cached, gold: GoldSet) -> bool:
        """Whether a detector's cache shows other spans. The set need not be at hand, or whole."""
        known, stored = self.known(gold), now.stored(gold)
        keys = known.keys() & stored.keys()
        return not self._agrees(now, [known[key] for key in keys], [stored[key] for key in keys])

    def may_speak_for(self, now: Predictor, gold: GoldSet) -> bool:
        """Whether a detector that reproduces the champion may stand for it on a set's additions.

        One that was edited after they came may not, since it may differ on just those.
        """
        if not isinstance(now, Cached):  # a predictions file has to change, to hold them
            return True
        same_file = self.record.file in (None, hash_file(now.detector.path)[:16])
        return (
            now.is_as_promoted(self.record)
            or self._witness(gold.name, now).exists()
            or (now.has_own_runtime and same_file)  # an upgrade of piigate
        )

    def note_standing_version(self, name: str) -> None:
        """As documents are added to a set, note which version of the detector is in place."""
        now = predictors.load(self.project, self.name)
        if not isinstance(now, Cached) or now.is_as_promoted(self.record):
            return
        for gold in self.sets_at_hand:
            recorded, known = set(terms.recorded_digests(self.project, gold.name)), self.known(gold)
            pairs = zip(gold.found_keys, gold.digests, strict=True)
            if any(key not in known and digest in recorded for key, digest in pairs):
                return  # it may have been edited since that document came
            # Now, as the documents on which it differs may be about to be replaced.
            if not (now.detector.heavy or gold.mismatch):
                now.fill(gold)
            if self.is_contradicted(now, gold):
                return
        write_text(self._witness(name, now), "")

    def fill(self, gold: GoldSet, progress: Progress = silent) -> int:
        """Have the champion predict documents added since, if the detector is still the same."""
        if not self.lacks(gold):
            return 0
        now = predictors.load(self.project, self.name)
        if not self.may_speak_for(now, gold):
            return 0
        count = now.fill(gold, progress)
        if isinstance(now, Cached) and now.is_as_promoted(self.record):
            tolerance = self.project.criteria.of_line(self.record.line).contract.tolerance
            is_same = self.is_reproduced(now, gold, tolerance)
        else:
            if isinstance(now, Cached):
                for other in self.sets_at_hand:
                    now.fill(other, progress)
            # With no document to compare on, any detector would pass for the champion.
            shown = [other for other in self.sets_at_hand if self.known_rows(other)]
            is_shown = bool(shown) and all(self.is_reproduced(now, other) for other in shown)
            is_same = is_shown or now.fingerprint == self.fingerprint
        if is_same:
            self._extend(now, gold)
        return count

    def install(self, files: Mapping[str, str], event: Promotion | Rollback) -> None:
        """Freeze each set's predictions. The ledger's new line is what makes them count."""
        write_text(self.folder / PENDING, "")
        for name, text in files.items():
            write_text(self.folder / f"{name}.txt", text)
        self.project.ledger.append(event)
        (self.folder / PENDING).unlink()

    def _agrees(self, now: Predictor, old: Found, new: Found, tolerance: float = 0) -> bool:
        if now.labels != self.labels or self.labels != self.record.emits:  # the project's changed
            old = [[s for s in spans if s.label in self.labels] for spans in old]
            new = [[s for s in spans if s.label in self.labels] for spans in new]
        return agree(old, new, tolerance)

    def _extend(self, now: Predictor, gold: GoldSet) -> None:
        """A new file each time: nothing is ever overwritten, and branches cannot conflict."""
        known = self.known(gold)
        rows = [row for row, key in enumerate(gold.keys) if key not in known]
        added = dict(
            zip([gold.keys[row] for row in rows], now.predictions(gold, rows), strict=True)
        )
        if gold.entry.stage:
            write_later(self.folder, gold.name, self.fingerprint, added)
        known.update(added)

    def _witness(self, name: str, now: Cached) -> Path:
        return self.folder / "later" / name / f"{now.fingerprint}.stood"


def read_frozen(folder: Path, name: str, recorded: str) -> tuple[str | None, Predictions]:
    path = folder / f"{name}.txt"
    if not (path.exists() and hash_file(path).startswith(recorded)):
        raise InputError(
            f"{path} is not the file that was frozen when its champion was promoted. "
            "Restore it with: git restore detectors/champions"
        )
    return read_cache(path)


def later_files(folder: Path, name: str) -> list[Path]:
    """Piigate 0.3 kept one file for each set."""
    single = folder / "later" / f"{name}.txt"
    return [*filter(Path.exists, [single]), *sorted((folder / "later" / name).glob("*.txt"))]


def write_later(folder: Path, name: str, fingerprint: str, predictions: Predictions) -> Path:
    path = folder / "later" / name / f"{hash_value(list(predictions))[:8]}.txt"
    write_sealed(path, fingerprint, predictions)
    return path
