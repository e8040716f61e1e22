"""Masking a folder, file by file, under masked names."""

import errno
import os
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from piigate.detection.batches import batched
from piigate.documents import Source
from piigate.documents.formats import FORMATS, SUFFIXES
from piigate.documents.rows import Cell, unique
from piigate.errors import InputError
from piigate.masking import jobs
from piigate.masking.filenames import NameMasker
from piigate.masking.masker import Masker
from piigate.masking.reading_ahead import FirstReading, find_together
from piigate.masking.reviewed import Reviewed
from piigate.masking.unfinished import Create, filling

_SYSTEM_FILE = re.compile(r"\.|~\$|thumbs\.db$|desktop\.ini$", re.IGNORECASE)
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_OTHER_SUFFIX = re.compile(r"\.[a-z]{2,3}[a-z0-9]?", re.IGNORECASE)
_COLLISION_NUMBER = re.compile(r"_([1-9][0-9]{0,6})$")
_NAME_SIZE = 50  # so that a batch of files that are not read ahead ends too


@dataclass
class FileResult:
    name: str  # safe to show
    findings: jobs.Findings = field(default_factory=jobs.Findings)
    error: str = ""
    has_personal_name: bool = False


def files_in(folder: Path) -> list[Path]:
    """In order of name. What cannot be entered is listed too, so that it fails and is seen."""
    paths: list[Path] = []
    closed: list[OSError] = []
    for parent, folders, files in os.walk(folder, onerror=closed.append):
        folders[:] = [name for name in folders if not _SYSTEM_FILE.match(name)]
        paths += (Path(parent, name) for name in files if not _SYSTEM_FILE.match(name))
        paths += filter(Path.is_symlink, (Path(parent, name) for name in folders))
    paths += (Path(error.filename) for error in closed)
    if not paths:
        raise InputError(f"{folder} holds no files")
    return sorted(paths)


def each_file(
    source: Source, failures: list[str]
) -> Iterator[tuple[int, Source, AbstractContextManager[None]]]:
    """A file or each file of a folder, with its number and a block to read it in.

    In a folder, the block adds a file's error to `failures`, without its real name.
    """
    if not source.path.is_dir():
        yield 0, source, nullcontext()
        return
    paths = files_in(source.path)
    for number, path in enumerate(paths, 1):
        guard = _guarded(path, number, len(paths), failures)
        if path.is_file():
            yield number, replace(source, path=path), guard
        else:  # a pipe would never end
            with guard:
                _check_is_file(path)


@contextmanager
def _guarded(path: Path, number: int, total: int, failures: list[str]) -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        shown = _described(path, number, total, f"*{_split(path)[1]}")
        failures.append(_reason(error, path, shown))


class Folder:
    """The files under `source.path`, each read as `source` says.

    Args:
        numbered: Name the output files by number, in one flat folder.
        by_person: Each subfolder directly under it holds one person's files.
        shows_names: Results give the real names, which may be personal.
        reviewed: The corrections to apply.
    """

    def __init__(
        self,
        masker: Masker,
        source: Source,
        *,
        numbered: bool = False,
        by_person: bool = False,
        shows_names: bool = False,
        reviewed: Reviewed | None = None,
    ) -> None:
        self._masker, self._source = masker, source
        self._numbered, self._by_person, self._shows_names = numbered, by_person, shows_names
        self._reviewed, self._names = reviewed, NameMasker(masker)
        self._paths = files_in(source.path)
        if reviewed:
            reviewed.check_files(self._paths)
        self._folders_with = Counter(stem for stem, _ in {(p.stem, p.parent) for p in self._paths})
        self._renamed: dict[Path, Path] = {source.path: Path()}
        self._personal: set[Path] = set()  # the paths in which something was hidden
        self._taken: defaultdict[Path, set[str]] = defaultdict(set)

    def process(self, output: Path | None) -> Iterator[FileResult]:
        """Mask each file into `output`, or only look. One file's failure stops no other."""
        root = self._source.path.resolve()
        if output and (
            output.resolve().is_relative_to(root) or root.is_relative_to(output.resolve())
        ):
            raise InputError("the output folder and the input folder must lie outside each other")
        with filling(output) if output else nullcontext() as create:
            for number, reading in enumerate(self._read_ahead(), 1):
                yield self._result(reading, number, create)

    def _read_ahead(self) -> Iterator[FirstReading]:
        """Each file, once its batch of names and small files has been through the detector."""
        sources = (replace(self._source, path=path) for path in self._paths)
        readings = (FirstReading(self._masker, source) for source in sources)
        for batch in batched(readings, lambda reading: reading.size + _NAME_SIZE):
            find_together(self._masker, batch)
            paths = [] if self._numbered else [reading.source.path for reading in batch]
            stems = [stem for path in paths for stem in (_split(path)[0], path.parent.name)]
            with suppress(InputError):
                self._names.prepare(filter(_is_readable, stems))
            yield from batch

    def _result(self, reading: FirstReading, number: int, create: Create | None) -> FileResult:
        path = reading.source.path
        counts = self._masker.counts.copy()
        try:
            name, findings = self._mask(reading, number, create)
        except (InputError, OSError) as error:
            if isinstance(error, OSError) and error.errno in _NO_ROOM:
                raise OSError(f"{error.strerror}. Make room, and run this again.") from None
            shown = str(path)
            if not self._shows_names:
                name = self._name(path, number, [])
                shown = _described(path, number, len(self._paths), name.as_posix())
            self._masker.counts = counts
            return FileResult(shown, error=_reason(error, path, shown))
        shown = str(path) if self._shows_names else name.as_posix()
        return FileResult(shown, findings, has_personal_name=path in self._personal)

    def _mask(
        self, reading: FirstReading, number: int, create: Create | None
    ) -> tuple[Path, jobs.Findings]:
        source, path = reading.source, reading.source.path
        _check_is_file(path)
        extras = replace(self._whose(path), find=reading.find)
        if self._reviewed:
            extras = replace(extras, correct=self._reviewed.for_file(path, self._masker.finder))
        if create is None:
            findings = jobs.run(self._masker, source, None, extras)
            return self._name(path, number, findings.values), findings
        with jobs.held(self._masker, source, extras) as (findings, masked):
            name = self._name(path, number, findings.values)
            with create(name) as file:
                shutil.copyfileobj(masked, file)
        return name, findings

    def _whose(self, path: Path) -> jobs.Extras:
        """Files of one name in several folders are different people's, each known by its path."""
        if self._masker.shifts_dates:
            within = path.relative_to(self._source.path)
            if self._by_person and len(within.parts) > 1:
                return jobs.Extras(person=within.parts[0], is_one_person=True)
            if self._folders_with[path.stem] > 1:
                return jobs.Extras(person=within.with_name(path.stem).as_posix())
        return jobs.Extras()

    def _name(self, path: Path, number: int, values: list[Cell]) -> Path:
        """The masked path within the folder. `values` were hidden in the file itself."""
        if path in self._renamed:
            return self._renamed[path]
        stem, suffix = _split(path)
        if self._numbered:
            return Path(f"{number:05}{suffix}")
        parent = self._name(path.parent, number, values)
        if self._masker.is_check and ("]" in stem or self._masker.style.fill in stem):
            stem = _COLLISION_NUMBER.sub(self._unless_ours, stem)
        # A name in another encoding cannot be read, so it cannot be masked either.
        is_readable = _is_readable(stem)
        name = self._names.masked(stem, values) if is_readable else "unreadable"
        if (is_readable and name != stem) or path.parent in self._personal:
            self._personal.add(path)
        if self._masker.is_check and name == stem:
            self._renamed[path] = parent / path.name
        else:
            self._renamed[path] = parent / unique(name, self._taken[parent], suffix)
        return self._renamed[path]

    def _unless_ours(self, ending: re.Match[str]) -> str:
        """`unique` numbers the names that masking has made equal, up to the number of files."""
        return "" if int(ending[1]) <= len(self._paths) + 1 else ending[0]


def _check_is_file(path: Path) -> None:
    if not path.is_file():
        raise InputError(f"{path} is not a file that can be read")


def _described(path: Path, number: int, total: int, name: str) -> str:
    """Enough to find a file by, in a file manager's columns, without its real name."""
    try:
        status = path.lstat()
    except OSError:
        return f"file {number} of {total} ({name})"
    size, saved = status.st_size, datetime.fromtimestamp(status.st_mtime)
    return f"file {number} of {total} ({name}; {size:,} bytes; saved {saved:%Y-%m-%d %H:%M})"


def _reason(error: InputError | OSError, path: Path, shown: str) -> str:
    reason = str(error) if isinstance(error, InputError) else str(error.strerror)
    return reason.replace(str(path), shown) if str(path) in reason else f"{shown}: {reason}"


def _is_readable(name: str) -> bool:
    return name.replace("　", "").isprintable()


def _split(path: Path) -> tuple[str, str]:
    """The part of a name that is masked, and the suffix of the output."""
    known = SUFFIXES.get(path.suffix.lower())
    if not (known or _OTHER_SUFFIX.fullmatch(path.suffix)) or not path.is_file():
        return path.name, ""
    if known and FORMATS[known].is_binary and path.suffix.lower() != FORMATS[known].suffixes[0]:
        return path.stem, FORMATS[known].suffixes[0]
    return path.stem, path.suffix
