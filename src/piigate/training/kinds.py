"""Each kind of model behind one interface: its settings, and how it is trained and repaired.

`piigate.models` loads what they save. To add a kind, write a class here and list it in `KINDS`.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from piigate import adapter, huggingface, opf
from piigate.errors import needs_extra
from piigate.spans import Span
from piigate.training.examples import Corpus
from piigate.training.settings import TrainingSettings

if TYPE_CHECKING:
    from piigate.training.descent import Descent
    from piigate.training.mixture import Mixture
    from piigate.training.students import Student
    from piigate.training.wordlists import WordLists


@dataclass(frozen=True, kw_only=True)
class Pass:
    """One pass of training."""

    corpora: Sequence[Corpus]
    settings: TrainingSettings
    start: Path | str | None  # a folder, a Hugging Face repository, or nothing
    held_out: Collection[str] = ()  # values that are never shown to the model
    checkpoint: Path | None = None

    def word_lists(self) -> "WordLists | None":
        from piigate.training.wordlists import load_word_lists

        return load_word_lists() if self.settings.vary else None

    def mixture(self) -> "Mixture":
        from piigate.training.mixture import Mixture

        return Mixture(self.corpora, self.settings.labels, self.word_lists(), self.held_out)


class Trainer(Protocol):
    descent: "Descent"

    def steps(self) -> Iterator[float]: ...
    def detect(self, texts: Sequence[str]) -> list[list[Span]]: ...
    def save(self, folder: Path) -> None: ...


class ModelKind(Protocol):
    keys: frozenset[str]  # the recipe's keys that apply to some kinds only
    base: str | None  # the public weights that it starts from by default

    def defaults(self, stated: Mapping[str, Any], *, continues: bool) -> dict[str, Any]:
        """Where its settings' defaults differ from those of `TrainingSettings`."""

    def checkpoint(self, start: Path | str) -> Path | None:
        """The folder of the weights that `start` is or rests on, if the result needs them."""

    def trainer(self, run: Pass) -> Trainer: ...

    def student(self, model: Path | str, **options: Any) -> "Student":
        """The model, ready for a repair. `options` are what its detector file says of it."""


class Compact:
    keys = frozenset({"dropout", "shape", "mine", "keep_lexicon"})
    base: str | None = None

    def defaults(self, stated: Mapping[str, Any], *, continues: bool) -> dict[str, Any]:
        return {}

    def checkpoint(self, start: Path | str) -> None:
        return None

    def trainer(self, run: Pass) -> Trainer:
        with needs_extra("train"):
            from piigate.compact.model import Model
            from piigate.training.compact import CompactTrainer
            from piigate.training.wordlists import load_word_lists

        return CompactTrainer(
            run.corpora,
            run.settings,
            load_word_lists(),
            base=Model.load(Path(run.start)) if run.start else None,
            held_out=run.held_out,
            checkpoint=run.checkpoint,
        )

    def student(self, model: Path | str, **options: Any) -> "Student":
        from piigate.training.students.compact import CompactStudent

        return CompactStudent(Path(model))


class Opf:
    keys = frozenset({"base", "rank", "tokens", "full", "adapter"})
    base: str | None = opf.MODEL

    def defaults(self, stated: Mapping[str, Any], *, continues: bool) -> dict[str, Any]:
        if stated.get("full"):  # each thread would hold its own gradient of every weight
            return {"batch_characters": 2200, "learning_rate": 0.001, "threads": 1}
        return {"batch_characters": 2200, "learning_rate": 0.01 if continues else 0.02}

    def checkpoint(self, start: Path | str) -> Path:
        with needs_extra("opf,train"):
            from piigate.opf.checkpoint import find_base

        return find_base(start)

    def trainer(self, run: Pass) -> Trainer:
        with needs_extra("opf,train"):
            from piigate.training import opf as training

        start = run.start or opf.MODEL
        if run.settings.adapter or Path(start, adapter.FILE).is_file():
            return training.adapted_trainer(run.mixture(), run.settings, start, run.checkpoint)
        return training.OpfTrainer(
            run.corpora,
            run.settings,
            run.word_lists(),
            base=start,
            held_out=run.held_out,
            checkpoint=run.checkpoint,
        )

    def student(self, model: Path | str, **options: Any) -> "Student":
        from piigate.training.students import adapted
        from piigate.training.students.opf import OpfStudent

        folder = Path(model)
        return adapted.of_opf(folder) if (folder / adapter.FILE).is_file() else OpfStudent(folder)


class HuggingFace:
    keys = frozenset({"base", "rank", "layers", "compact_share"})
    base: str | None = huggingface.BASE

    def defaults(self, stated: Mapping[str, Any], *, continues: bool) -> dict[str, Any]:
        return {
            "batch_characters": 3200,
            "learning_rate": 0.002 if continues else 0.004,
            "rank": 32,
        }

    def checkpoint(self, start: Path | str) -> Path:
        with needs_extra("huggingface,train"):
            from piigate.huggingface.checkpoint import find_model
            from piigate.huggingface.delta import Delta

        delta = Delta.of(start)
        return find_model(delta.base, delta.revision)

    def trainer(self, run: Pass) -> Trainer:
        with needs_extra("huggingface,train"):
            from piigate.training.huggingface import adapted_trainer

        start = run.start or huggingface.BASE
        return adapted_trainer(run.mixture(), run.settings, start, run.checkpoint)

    def student(self, model: Path | str, **options: Any) -> "Student":
        from piigate.training.students import adapted
        from piigate.training.students.huggingface import HuggingFaceStudent

        if Path(model, huggingface.DELTA).is_file():
            return adapted.of_huggingface(Path(model))
        return HuggingFaceStudent(model, **options)


KINDS: dict[str, ModelKind] = {"compact": Compact(), "opf": Opf(), "huggingface": HuggingFace()}
