"""The built-in detector, as a detector file. Importing it loads no model."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from piigate import labels
from piigate.headers import read_header
from piigate.spans import Span

if TYPE_CHECKING:
    from piigate.compact.tagger import Tagger

Detect = Callable[[Sequence[str], Sequence[str]], Iterator[list[Span]]]

# Raise this whenever a change to the code changes a span: tests/test_runtimes.py checks it.
RUNTIME = 4
NETWORK = "network.safetensors"
WEIGHTS = Path(__file__).parent / "weights"
CODE: list[Path] = []  # detector files list this in FILES; RUNTIME stands for the code

LABELS = labels.KNOWN_LABELS
READS = True  # it applies `text.reading` itself
HEAVY = False
FILES = [WEIGHTS]
SETTINGS = {"dictionary": version("sudachidict-core"), "runtime": RUNTIME}


def holds_model(folder: Path) -> bool:
    return (folder / NETWORK).is_file()


def labels_of(folder: Path) -> list[str]:
    return list(read_header(folder / NETWORK)["labels"])


def settings_of(folder: Path) -> dict[str, object]:
    return SETTINGS


def with_rules(load: "Callable[[], Tagger]") -> Detect:
    """The `detect` function of any tagger, with the shared reading and rules."""
    tagger = cache(load)

    def detect(texts: Sequence[str], captions: Sequence[str]) -> Iterator[list[Span]]:
        from piigate.compact.pipeline import Pipeline

        return Pipeline(tagger())(texts, captions)

    return detect


def trained(folder: Path) -> Detect:
    """The `detect` function of a model that `piigate train` saved."""

    def load() -> "Tagger":
        from piigate.compact.tagger import Tagger

        return Tagger.load(folder)

    return with_rules(load)


detect = trained(WEIGHTS)
