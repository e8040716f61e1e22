"""Loading a trained model of any kind. Importing this module loads no model library."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from piigate import adapter, huggingface, opf
from piigate.compact import detector as compact
from piigate.errors import InputError
from piigate.spans import Span

Detect = Callable[[Sequence[str], Sequence[str]], Iterable[list[Span]]]  # from texts and captions


class Runtime(Protocol):
    """What the module that runs one kind of model offers."""

    __name__: str
    HEAVY: bool

    def holds_model(self, folder: Path) -> bool: ...

    def labels_of(self, folder: Path) -> Sequence[str]: ...

    def settings_of(self, folder: Path) -> Mapping[str, object]:
        """Whatever decides the model's spans besides its own files."""

    def trained(self, folder: Path) -> Detect:
        """The model loads on the first call."""


RUNTIMES: dict[str, Runtime] = {"compact": compact, "opf": opf, "huggingface": huggingface}


@dataclass(frozen=True)
class TrainedModel:
    """What a detector file defines for a folder of weights."""

    labels: Sequence[str]
    heavy: bool
    reads: bool  # whether it applies `text.reading` itself
    settings: Mapping[str, object]
    detect: Detect


def kind_of(folder: Path) -> str | None:
    return next((kind for kind, runtime in RUNTIMES.items() if runtime.holds_model(folder)), None)


def load(folder: Path) -> TrainedModel:
    kind = kind_of(folder)
    if kind is None:
        raise InputError(f"{folder} is not a model made by `piigate train`")
    runtime = RUNTIMES[kind]
    return TrainedModel(
        runtime.labels_of(folder),
        runtime.HEAVY,
        runtime is compact or (folder / adapter.FILE).is_file(),
        runtime.settings_of(folder),
        runtime.trained(folder),
    )
