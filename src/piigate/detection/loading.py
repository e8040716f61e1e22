"""Finding a detector by name or path."""

import importlib
import os
import sys
import threading
import traceback
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import NamedTuple, overload

from piigate import models
from piigate.detection import own_code
from piigate.detection.batches import batched
from piigate.detection.detector import Detector
from piigate.errors import InputError
from piigate.hashing import short_hash
from piigate.spans import Span

BUILT_IN = "compact"  # the default
# Each built-in detector's name and module, which is imported when it is first asked for.
BUILT_INS = {"compact": "piigate.compact.detector", "careful": "piigate.careful"}

DetectorSpec = str | Path | Detector | None
_Stamp = tuple[int, int, int] | None  # a file's size and times; None if it is gone


class _Loaded(NamedTuple):
    detector: Detector
    source: bytes  # of its file
    stamps: dict[Path, _Stamp]
    members: dict[Path, Detector]  # the detectors that its file loaded


_LOCK = threading.RLock()  # one detector file may load another
_DETECTORS: dict[Path, _Loaded] = {}
_LOADING: list[dict[Path, Detector]] = []  # the members of each file that is being run
_MODULES: dict[str, tuple[Path, _Stamp]] = {}  # the repository's, when a detector last loaded


def load_detector(name_or_path: DetectorSpec = None, *, reload: bool = False) -> Detector:
    """Find a detector. It is loaded once in a process, and again after any of its files changes.

    Args:
        name_or_path: A `.py` file; a name in the nearest `detectors/` folder; a built-in name; the
            folder of a Hugging Face or trained model; or a `Detector`. The default is `compact`.
        reload: Run its file again even if no file has changed, so that it reads the environment
            afresh.

    Raises:
        InputError: There is no such detector, or its file cannot be run.
    """
    if isinstance(name_or_path, Detector):
        return name_or_path
    if name_or_path is None:
        return _built_in(BUILT_IN)
    if not isinstance(name_or_path, str | os.PathLike):
        raise InputError(
            "a detector is a name, a path or the result of load_detector, "
            f"not a {type(name_or_path).__name__}"
        )
    path = Path(name_or_path)
    if path.suffix == ".py":
        return _current(path.resolve(), reload)
    places = (folder / "detectors" for folder in (Path.cwd(), *Path.cwd().parents))
    folder = next(filter(Path.is_dir, places), None)
    if folder and (file := folder / f"{name_or_path}.py").is_file():
        return _current(file.resolve(), reload)
    if name_or_path in BUILT_INS:
        return _built_in(str(name_or_path))
    if models.kind_of(path):
        return _current(path.resolve(), reload)
    names = {*BUILT_INS, *(file.stem for file in (folder.glob("*.py") if folder else ()))}
    raise InputError(
        f"no detector named {str(name_or_path)!r}. Give the path of a .py file or of a "
        "model's folder, or one of: "
        + ", ".join(sorted(names))
        + ("" if folder else ". A project from `piigate init` also has b0, ginza and others.")
    )


@overload
def detect(  # type: ignore[overload-overlap]
    texts: str, *, caption: str = "", detector: DetectorSpec = None
) -> list[Span]: ...
@overload
def detect(
    texts: Iterable[str], *, caption: str | Iterable[str] = "", detector: DetectorSpec = None
) -> list[list[Span]]: ...
def detect(
    texts: str | Iterable[str], *, caption: str | Iterable[str] = "", detector: DetectorSpec = None
) -> list[Span] | list[list[Span]]:
    """The spans in one text, or in each of several.

    Args:
        texts: A string, which gives a list of spans, or several, which give a list for each.
        caption: A column heading that gives context: one for all texts, or one for each.
        detector: Whatever `load_detector` takes. The default is the built-in `compact`.

    Raises:
        InputError: A text is not a string, or the detector cannot be loaded or fails.
    """
    listed = [texts] if isinstance(texts, str) else _strings(texts, "texts")
    captions = [caption] * len(listed) if isinstance(caption, str) else _strings(caption, "caption")
    if len(captions) != len(listed):
        raise InputError(
            f"caption has {len(captions)} items and texts has {len(listed)}; "
            "give one caption for all or one for each"
        )
    run = load_detector(detector)
    found: list[list[Span]] = []
    for batch in batched(zip(listed, captions, strict=True), lambda pair: len(pair[0])):
        found += run(*zip(*batch, strict=True))
    return found[0] if isinstance(texts, str) else found


def _strings(values: Iterable[str], argument: str) -> list[str]:
    listed = list(values) if isinstance(values, Iterable) else [values]
    for value in listed:
        if not isinstance(value, str):
            raise InputError(f"{argument} must be a str or strings, not {type(value).__name__}")
    return listed


@cache
def _built_in(name: str) -> Detector:
    return Detector(name, importlib.import_module(BUILT_INS[name]), code=())


def _current(path: Path, reload: bool) -> Detector:
    """The detector in a file or a model's folder, as it now stands."""
    if not path.exists():
        raise InputError(f"no detector file {path}")
    with _LOCK:
        if reload or not _is_current(path):
            _DETECTORS[path] = _load(path)
        detector = _DETECTORS[path].detector
        if _LOADING:
            _LOADING[-1][path] = detector
        return detector


def _is_current(path: Path) -> bool:
    known = _DETECTORS.get(path)
    if known is None or not path.exists():
        return False
    return (
        known.source == _source(path)
        and known.stamps == _stamps(known.detector)
        and all(_is_current(p) and _DETECTORS[p].detector is d for p, d in known.members.items())
    )


def _load(path: Path) -> _Loaded:
    source = _source(path)
    members: dict[Path, Detector] = {}
    _LOADING.append(members)
    try:
        detector = _from_folder(path) if path.is_dir() else _run_file(path, source)
    finally:
        _LOADING.pop()
    return _Loaded(detector, source, _stamps(detector), members)


def _source(path: Path) -> bytes:
    return b"" if path.is_dir() else path.read_bytes()


def _stamps(detector: Detector) -> dict[Path, _Stamp]:
    return {file: _stamp(file) for file in detector.files()}


def _stamp(file: Path) -> _Stamp:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _from_folder(folder: Path) -> Detector:
    model = models.load(folder)
    module = ModuleType(folder.name)
    vars(module).update(
        __file__=str(folder),
        LABELS=model.labels,
        HEAVY=model.heavy,
        SETTINGS=dict(model.settings),
        FILES=[folder],
        detect=model.detect,
    )
    return Detector(folder.name, module, code=())


def _run_file(path: Path, source: bytes) -> Detector:
    roots = own_code.import_roots(path)
    own_code.make_importable(roots)
    _renew(own_code.imported_modules(path, roots), path)
    module = ModuleType(f"piigate_detector_{short_hash(str(path))}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    try:
        # Not imported: cached bytecode can outlive an edit that the fingerprint has seen.
        exec(compile(source, path, "exec"), module.__dict__)
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = next((f", line {f.lineno}" for f in frames if f.filename == str(path)), "")
        raise InputError(f"cannot load {path}{line}: {type(error).__name__}: {error}") from None
    modules = own_code.imported_modules(path, roots)  # the file may have added to `sys.path`
    _MODULES.update({name: (file, _stamp(file)) for name, file in modules.items()})
    return Detector(path.stem, module, code=[path, *(modules[name] for name in sorted(modules))])


def _renew(modules: dict[str, Path], detector: Path) -> None:
    """Drop the repository's imported modules if any of them, or a file in `FILES`, has changed.

    A module may hold weights that it read, or names that it took from the changed one.
    """
    now = {name: (file, _stamp(file)) for name, file in modules.items()}
    edited = any(_MODULES.get(name, state) != state for name, state in now.items())
    known = _DETECTORS.get(detector)
    if edited or (known and known.stamps != _stamps(known.detector)):
        own_code.forget(modules)
    for file in modules.values():
        own_code.remove_stale_bytecode(file)
