"""Masking a folder. The names of its files and folders are masked like any other text."""

import errno
import os
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path

from piigate.documents import Source
from piigate.documents.formats import SUFFIXES
from piigate.documents.rows import Cell, Row, unique
from piigate.errors import InputError
from piigate.masking import jobs
from piigate.masking.masker import Masker
from piigate.masking.unfinished import Create, filling
from piigate.spans import Span
from piigate.text.edits import edited

_SYSTEM_FILE = re.compile(r"\.|~\$|thumbs\.db$|desktop\.ini$", re.IGNORECASE)
_UNFIT_IN_NAMES = re.compile(r'[<>:"/\\|?*]')
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_LONG_NUMBER = re.compile(r"\d{5,}")
_OTHER_SUFFIX = re.compile(r"\.[a-z]{2,3}[a-z0-9]?", re.IGNORECASE)


@dataclass
class Result:
    name: str  # safe to show
    outcome: jobs.Outcome = field(default_factory=jobs.Outcome)
    error: str = ""


class Folder:
    """`source` says how to read every file in it."""

    def __init__(self, masker: Masker, source: Source, *, numbered: bool = False) -> None:
        self._masker, self._source, self._numbered = masker, source, numbered
        self._renamed: dict[Path, Path] = {source.path: Path()}
        self._taken: defaultdict[Path, set[str]] = defaultdict(set)

    def process(self, output: Path | None) -> Iterator[Result]:
        """Mask each file into `output`, or only look. One file's failure stops no other."""
        root = self._source.path.resolve()
        if output and (
            output.resolve().is_relative_to(root) or root.is_relative_to(output.resolve())
        ):
            raise InputError("the output folder and the input folder must lie outside each other")
        paths = sorted(self._walk())
        if not paths:
            raise InputError(f"{self._source.path} holds no files")
        with filling(output) if output else nullcontext() as create:
            yield from self._each(paths, create)

    def _each(self, paths: list[Path], create: Create | None) -> Iterator[Result]:
        for number, path in enumerate(paths, 1):
            counts = self._masker.counts.copy()
            try:
                name, outcome = self._one(replace(self._source, path=path), number, create)
                yield Result(name.as_posix(), outcome)
            except (InputError, OSError) as error:
                if isinstance(error, OSError) and error.errno in _NO_ROOM:
                    raise OSError(f"{error.strerror}. Make room, and run this again.") from None
                shown = f"file {number} of {len(paths)} ({self._name(path, number, []).as_posix()})"
                self._masker.counts = counts
                reason = (
                    str(error) if isinstance(error, InputError) else f"{path}: {error.strerror}"
                )
                yield Result(shown, error=reason.replace(str(path), shown))

    def _walk(self) -> Iterator[Path]:
        """Whatever cannot be entered is listed too, so that it fails instead of going unseen."""
        closed: list[OSError] = []
        for folder, folders, files in os.walk(self._source.path, onerror=closed.append):
            folders[:] = [name for name in folders if not _SYSTEM_FILE.match(name)]
            yield from (Path(folder, name) for name in files if not _SYSTEM_FILE.match(name))
            yield from filter(Path.is_symlink, (Path(folder, name) for name in folders))
        yield from (Path(error.filename) for error in closed)

    def _one(self, source: Source, number: int, create: Create | None) -> tuple[Path, jobs.Outcome]:
        if not source.path.is_file():
            raise InputError(f"{source.path} is not a file that can be read")
        if create is None:
            outcome = jobs.run(self._masker, source, None)
            return self._name(source.path, number, outcome.values), outcome
        with jobs.held(self._masker, source) as (outcome, masked):
            name = self._name(source.path, number, outcome.values)
            with create(name) as file:
                shutil.copyfileobj(masked, file)
        return name, outcome

    def _name(self, path: Path, number: int, values: list[Cell]) -> Path:
        """The masked path within the folder. `values` were hidden in the file itself."""
        if path in self._renamed:
            return self._renamed[path]
        has_suffix = path.suffix.lower() in SUFFIXES or _OTHER_SUFFIX.fullmatch(path.suffix)
        stem, suffix = (
            (path.stem, path.suffix) if has_suffix and path.is_file() else (path.name, "")
        )
        suffix = ".xlsx" if suffix.lower() == ".xlsm" else suffix  # its macros are dropped
        if self._numbered:
            return Path(f"{number:05}{suffix}")
        parent = self._name(path.parent, number, values)
        # A name in another encoding cannot be read, so it cannot be masked either.
        name = self._masked(stem, values) if stem.replace("　", "").isprintable() else "unreadable"
        self._renamed[path] = parent / unique(name, self._taken[parent], suffix)
        return self._renamed[path]

    def _masked(self, stem: str, values: list[Cell]) -> str:
        cell = Cell(stem.replace("_", " "))
        cell.known = [Span(*number.span(), "ID") for number in _LONG_NUMBER.finditer(stem)]
        list(self._masker([Row([cell], context=values)]))
        return edited(stem, [e._replace(text=_UNFIT_IN_NAMES.sub("_", e.text)) for e in cell.edits])
