"""The built-in detector, as a detector file. Importing it loads no model."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from piigate import labels
from piigate.spans import Span

if TYPE_CHECKING:
    from piigate.compact.pipeline import Pipeline

_HERE = Path(__file__).parent
WEIGHTS = _HERE / "weights"
CODE = [*sorted(_HERE.glob("*.py")), _HERE.parent / "bioes.py"]

LABELS = labels.LABELS
FILES = [*CODE, WEIGHTS]
SETTINGS = {"dictionary": version("sudachidict-core")}


def trained(folder: Path) -> Callable[[Sequence[str], Sequence[str]], Iterator[list[Span]]]:
    """The `detect` function of a model that `piigate train` saved."""

    @cache
    def pipeline() -> "Pipeline":
        from piigate.compact.pipeline import Pipeline
        from piigate.compact.tagger import Tagger

        return Pipeline(Tagger.load(folder))

    def detect(texts: Sequence[str], captions: Sequence[str]) -> Iterator[list[Span]]:
        return pipeline()(texts, captions)

    return detect


detect = trained(WEIGHTS)
