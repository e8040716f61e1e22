"""A detector module behind one checked call."""

import inspect
import os
import traceback
from collections.abc import AsyncIterable, Awaitable, Collection, Iterator, Mapping, Sequence, Set
from functools import cached_property
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from piigate.detection.own_code import imports
from piigate.detection.results import spans_in
from piigate.errors import InputError
from piigate.hashing import hash_file, hash_value
from piigate.labels import DROP, KNOWN_LABELS, OTHERS
from piigate.spans import POSITION, Span

DEBUG = "PIIGATE_DEBUG"
RUNTIMES = ("piigate.opf", "piigate.huggingface")  # the built-in detector has its own in SETTINGS


class Detector:
    """A detector, ready to be called on a list of texts. `load_detector` makes one.

    Args:
        name: What messages call it.
        module: Has `detect` and, optionally, `LABELS`, `RENAME`, `HEAVY`, `FILES` and `SETTINGS`.
        code: The source files that count in the fingerprint (default: the module's own).

    Attributes:
        labels: Those that it can emit, after `RENAME`, or None if it does not declare them.
        heavy: Whether it is too slow or large to rerun in plain gates.
    """

    def __init__(self, name: str, module: ModuleType, *, code: Sequence[Path] | None = None):
        self.name = name
        self.module = module
        self.path = Path(module.__file__ or name)
        self._code = [self.path] if code is None else list(code)
        if not callable(getattr(module, "detect", None)):
            raise InputError(f"{self.path} must define a function detect(texts)")
        for constant in ("LABELS", "FILES"):
            value = getattr(module, constant, ())
            if isinstance(value, str) or not isinstance(value, Collection):
                raise InputError(f"{self.path}: {constant} must be a list")
        if not all(isinstance(file, str | os.PathLike) for file in getattr(module, "FILES", ())):
            raise InputError(f"{self.path}: FILES must be a list of paths")
        self._rename: Mapping[str, str] = getattr(module, "RENAME", {})
        if not isinstance(self._rename, Mapping) or not all(
            isinstance(label, str) for label in self._rename.values()
        ):
            raise InputError(f'{self.path}: RENAME must be a dict, such as {{"PER": "PERSON"}}')
        self.labels = self._declared_labels()
        self.heavy = bool(getattr(module, "HEAVY", False))
        self._takes_captions = "captions" in inspect.signature(module.detect).parameters

    def __repr__(self) -> str:
        return f"<Detector {self.name}>"

    def __call__(
        self, texts: Sequence[str], captions: Sequence[str] | None = None
    ) -> list[list[Span]]:
        """Each text's spans, in order of position. `captions` has a column heading for each text.

        Raises:
            InputError: The detector failed, or returned something other than spans in the text.
        """
        if isinstance(texts, str) or not all(isinstance(text, str) for text in texts):
            raise InputError("a detector takes a list of strings")
        if captions is not None and (isinstance(captions, str) or len(captions) != len(texts)):
            raise InputError("a detector takes one caption for each text")
        if not len(texts):
            return []
        found = self._run(list(texts), [""] * len(texts) if captions is None else list(captions))
        try:
            if len(found) != len(texts):
                raise ValueError(f"{len(found)} lists of spans for {len(texts)} texts")
            return [self._checked(*pair) for pair in zip(found, texts, strict=True)]
        except ValueError as error:
            raise InputError(f"detector {self.name} returned a bad result: {error}") from None

    @cached_property
    def fingerprint(self) -> str:
        """Changes with its code, its constants, its `FILES` or a runtime that it uses."""
        try:
            files = self.files()
            contents = [hash_file(file) for file in files]
            parts = [contents, getattr(self.module, "SETTINGS", {}), self.labels]
            # Left out when empty, so that stored caches and champions stay valid.
            parts += filter(None, [dict(self._rename), _runtime_versions(files)])
            return hash_value(parts)[:16]
        except OSError as error:
            raise InputError(
                f"{self.path}: FILES names {error.filename}: {error.strerror}"
            ) from None
        except TypeError as error:
            raise InputError(f"{self.path}: SETTINGS must hold JSON values ({error})") from None

    def files(self) -> list[Path]:
        """Those that count in the fingerprint. A module that `FILES` names counts once."""
        own_file, imported = self._code[:1], self._code[1:]
        named = list(self._named_files())
        if imported:
            listed = {file.resolve() for file in named}
            imported = [file for file in imported if file.resolve() not in listed]
        return [*own_file, *named, *imported]

    def _declared_labels(self) -> tuple[str, ...] | None:
        labels = getattr(self.module, "LABELS", None)
        if labels is None:
            return None
        if isinstance(labels, Set):  # whose order, and so the fingerprint, differs in each process
            labels = sorted(labels)
        if not self._rename:
            return tuple(labels)
        return tuple(x for x in dict.fromkeys(map(self._renamed, labels)) if x != DROP)

    def _renamed(self, label: str) -> str:
        if label in self._rename:
            return self._rename[label]
        is_known = label in KNOWN_LABELS or label in self._rename.values()
        return label if is_known else self._rename.get(OTHERS, label)

    def _named_files(self) -> Iterator[Path]:
        for entry in getattr(self.module, "FILES", ()):
            path = self.path.parent / entry
            if not path.is_dir():
                yield path
                continue
            for parts in sorted(f.relative_to(path).parts for f in path.rglob("*") if f.is_file()):
                if not any(part.startswith((".", "__pycache__")) for part in parts):
                    yield path.joinpath(*parts)

    def _run(self, texts: list[str], captions: list[str]) -> list[Any]:
        options = {"captions": captions} if self._takes_captions else {}
        try:
            results = self.module.detect(texts, **options)
            if isinstance(results, Awaitable | AsyncIterable):
                from piigate.detection.awaiting import resolved

                results = resolved(results)
            # A generator runs the detector's own code, so it is drained here.
            return [list(r) if isinstance(r, Iterator) else r for r in results]
        except (InputError, KeyboardInterrupt):
            raise
        except BaseException as error:  # a Rust library's panic is no Exception, and quotes text
            # Below the first line, which is all that the ledger keeps of a failure.
            details = f"\n{traceback.format_exc()}" if os.environ.get(DEBUG) else ""
            raise InputError(self._describe(error) + details) from None

    def _describe(self, error: BaseException) -> str:
        frames = traceback.extract_tb(error.__traceback__)
        frame = next((f for f in reversed(frames) if f.filename == str(self.path)), frames[-1])
        if frame.filename == __file__:
            return (
                f"detector {self.name}: detect(texts) must return one list of spans for each text"
            )
        raised = (
            f"detector {self.name} raised {type(error).__name__} at "
            f"{Path(frame.filename).name}, line {frame.lineno}"
        )
        if isinstance(error, ImportError):
            return f"{raised}: {error}"
        if os.environ.get(DEBUG):
            return raised
        return f"{raised}. Its message may quote a document; set {DEBUG}=1 to see it."

    def _checked(self, result: Any, text: str) -> list[Span]:
        spans = spans_in(result, text)
        if self._rename:
            renamed = (span._replace(label=self._renamed(span.label)) for span in spans)
            spans = [span for span in renamed if span.label != DROP]
        if self.labels is not None and any(span.label not in self.labels for span in spans):
            raise ValueError("a span's label is not in its LABELS")
        return sorted(spans, key=POSITION)


def _runtime_versions(files: Sequence[Path]) -> dict[str, int]:
    """Of piigate's runtimes that these files import, those past their first version."""
    imported = {name for file in files if file.suffix == ".py" for name in imports(file)}
    versions = {name: import_module(name).RUNTIME for name in RUNTIMES if name in imported}
    return {name: version for name, version in versions.items() if version > 1}
