"""Where a project keeps things."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from piigate.errors import InputError
from piigate.files import write_text
from piigate.labels import LabelScheme
from piigate.progress import Progress, silent
from piigate.project.criteria import Criteria, read_criteria
from piigate.project.ledger import Ledger
from piigate.project.manifest import SCORED, Entry, Stage, read_manifest
from piigate.project.schema import unusable
from piigate.project.secret import Secret, provide
from piigate.project.sets import EXTERNAL, GoldSet

CRITERIA = "gates/criteria.toml"


class Project:
    """Each file is read once. Make a new `Project` to see later changes."""

    def __init__(self, root: Path, progress: Progress = silent) -> None:
        self.root = root = root.resolve()
        self.progress = progress  # of reading sets
        self.gates = root / "gates"
        self.snapshots = root / "gates" / "__snapshots__"
        self.detectors = root / "detectors"
        self.champions = root / "detectors" / "champions"
        self.fixtures = root / "fixtures"
        self.manifest_path = root / "fixtures" / "manifest.toml"
        self.digests = root / "fixtures" / "digests"
        self.predictions = root / "fixtures" / "predictions"
        self.local = root / ".piigate"  # never tracked

    @classmethod
    def find(cls, start: Path | None = None, progress: Progress = silent) -> "Project":
        """The project that holds `start` (default: the current folder)."""
        start = (start or Path.cwd()).resolve()
        if project := cls.nearest(start, progress):
            return project
        raise InputError(f"no {CRITERIA} in {start} or above. Start a project with: piigate init")

    @classmethod
    def nearest(cls, start: Path | None = None, progress: Progress = silent) -> "Project | None":
        """Like `find`, for commands that work outside a project too."""
        start = (start or Path.cwd()).resolve()
        roots = (folder for folder in (start, *start.parents) if (folder / CRITERIA).is_file())
        return next((cls(root, progress) for root in roots), None)

    @cached_property
    def criteria(self) -> Criteria:
        return read_criteria(self.root / CRITERIA)

    @cached_property
    def scheme(self) -> LabelScheme:
        return self.criteria.labels.scheme

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(self.root / "reports" / "ledger.jsonl")

    @cached_property
    def sets(self) -> dict[str, GoldSet]:
        """In the funnel's order: by stage, and within a stage the smaller first."""
        entries = read_manifest(self.manifest_path)
        folders = self.external_folders
        order = sorted(entries, key=lambda n: (entries[n].stage or 0, entries[n].characters, n))
        return {
            n: GoldSet(n, entries[n], self.locate(entries[n]), self.scheme, self.progress, folders)
            for n in order
        }

    def set(self, name: str) -> GoldSet:
        if name not in self.sets:
            raise InputError(f"no set named {name!r}; the sets are {', '.join(self.sets)}")
        return self.sets[name]

    def judging(self, line: str | None = None) -> list[GoldSet]:
        """The sets that judge a line's detectors (default: any line's)."""
        sets = [gold for gold in self.sets.values() if gold.entry.stage]
        if line is None:
            return sets
        binds = self.criteria.lines[line].is_bound_by
        return [gold for gold in sets if gold.entry.line in (None, line) and binds(gold.name)]

    @property
    def analysis(self) -> list[GoldSet]:
        """The sets that only the report reads. They have no gates, and are no part of the terms."""
        return [gold for gold in self.sets.values() if gold.entry.role == "analysis"]

    @property
    def external_folders(self) -> list[Path]:
        """Where private text is looked for. `add` writes to the first."""
        setting = os.environ.get(EXTERNAL)
        named = [(self.root / Path(setting).expanduser()).resolve()] if setting else []
        return [*named, self.local / "external"]

    def locate(self, entry: Entry) -> Path:
        folders = [self.root] if entry.shareable else self.external_folders
        paths = [folder / entry.path for folder in folders]
        return next(filter(Path.exists, paths), paths[0])

    def check_references(self) -> None:
        """Refuse a threshold that no gate would apply."""
        self._check_thresholds(self.criteria)
        for name, line in self.criteria.lines.items():
            self._check_thresholds(self.criteria.of_line(name))
            for pattern in (*(line.sets or ()), *(line.skip_sets or ())):
                if not any(fnmatchcase(other, pattern) for other in self.sets):
                    raise unusable(self.root / CRITERIA, f"line {name} names no set by {pattern!r}")
            for table in filter(None, (line.floor, line.workflow, line.negatives)):
                if unbound := [n for n in table.get("sets", ()) if not line.is_bound_by(n)]:
                    problem = f"line {name} has a threshold for {unbound[0]}, which it leaves out"
                    raise unusable(self.root / CRITERIA, problem)
        for name, gold in self.sets.items():
            if gold.entry.line and gold.entry.line not in self.criteria.lines:
                raise unusable(self.manifest_path, f"set {name} names an unknown line")

    def _check_thresholds(self, criteria: Criteria) -> None:
        references = [
            ("floor.sets", criteria.floor.sets, SCORED),
            ("workflow", criteria.workflow.sets, [Stage.REGRESSION]),
            ("negatives.sets", criteria.negatives.sets, [Stage.NEGATIVES]),
        ]
        for table, names, stages in references:
            for name in names:
                if name not in self.sets or self.sets[name].entry.stage not in stages:
                    kinds = " or ".join(map(str, stages))
                    problem = f"[{table}] names {name!r}, which is not a set of stage {kinds}"
                    raise unusable(self.root / CRITERIA, problem)
        for name, floors in criteria.floor.sets.items():
            for selection in floors:
                if not self.sets[name].entry.spans.keys() & self.scheme.select(selection):
                    raise unusable(self.root / CRITERIA, f"set {name} holds no {selection}")

    @contextmanager
    def lock(self, name: str = "project") -> Iterator[None]:
        """Wait until no other piigate process holds this lock."""
        from filelock import FileLock

        with FileLock(self.untracked(f"{name}.lock")):
            yield

    def untracked(self, name: str) -> Path:
        """A path that git ignores."""
        if not (self.local / ".gitignore").exists():
            write_text(self.local / ".gitignore", "*\n")
        return self.local / name

    def provide_secret(self, text: Path) -> Secret:
        """The secret of the external folder that holds this private text, or is to."""
        folders = self.external_folders
        holding = [folder for folder in folders if text.resolve().is_relative_to(folder)]
        self.untracked("external")
        return provide([*holding, *folders])

    def prune(self) -> None:
        """Delete the cached predictions of sets and detectors that are gone."""
        sets = read_manifest(self.manifest_path)
        for file in list(self.predictions.glob("*/*.txt")):
            if file.stem not in sets:
                file.unlink(missing_ok=True)
        for folder in filter(Path.is_dir, self.predictions.glob("*")):
            if not (self.detectors / f"{folder.name}.py").exists():
                shutil.rmtree(folder, ignore_errors=True)  # another run may be pruning too
