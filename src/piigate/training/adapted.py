"""Train any encoder together with the dictionary adapter."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Protocol

import msgspec
import numpy as np
import torch
from torch import Tensor

from piigate import adapter
from piigate.adapter.layers import Adapter, shipped_lexicon
from piigate.adapter.network import AdaptedNetwork, Encoder
from piigate.compact.pipeline import Pipeline
from piigate.spans import Span
from piigate.training.augment import forget
from piigate.training.descent import Descent, partial_label_loss
from piigate.training.examples import allowed_classes, class_bias, text_of
from piigate.training.mixture import Mixture
from piigate.training.precision import fast_products
from piigate.training.settings import TrainingSettings

_ADAPTER = "adapter."  # before the names of its parameters
_ADAPTER_RATE = 0.25  # of the learning rate
_DOWN_RATE = 2.0  # LoRA's `down` starts at full size, so it needs longer steps to change


class Tuning(Protocol):
    def parameters(self) -> dict[str, Tensor]: ...
    def save(self, folder: Path) -> None: ...


def starting_adapter(base: str | Path, labels: Sequence[str], hidden_size: int) -> Adapter:
    """The one that `base` has, if it has one."""
    if not Path(base, adapter.FILE).is_file():
        return Adapter(labels, hidden_size, shipped_lexicon())
    earlier = Adapter.load(Path(base))
    earlier.relabel(labels)
    return earlier


def _is_hidden(name: str) -> bool:
    if name.startswith(_ADAPTER):
        return not name.removeprefix(_ADAPTER).startswith(("tables", "listed", "head"))
    return name.endswith((".up", ".down"))


def _relative_rate(name: str) -> float:
    if name.startswith(_ADAPTER):
        return _ADAPTER_RATE
    return _DOWN_RATE if name.endswith(".down") else 1.0


class AdaptedTrainer:
    def __init__(
        self,
        mixture: Mixture,
        settings: TrainingSettings,
        tuning: Tuning,
        encoder: Encoder,
        layers: Adapter,
        checkpoint: Path | None = None,
    ) -> None:
        parameters = tuning.parameters()
        self._device = next(iter(parameters.values())).device
        if self._device.type == "cuda":  # shards are for a CPU's cores
            settings = msgspec.structs.replace(settings, threads=1)
        self._mixture, self._settings, self._tuning = mixture, settings, tuning
        self._network = AdaptedNetwork(encoder, layers.to(self._device))
        parameters |= {_ADAPTER + name: p for name, p in layers.named_parameters()}
        self.descent = Descent(parameters, _is_hidden, settings, checkpoint, _relative_rate)

    def steps(self) -> Iterator[float]:
        """Train, yielding each step's loss per character."""
        return self.descent.steps(self._loss)

    def detect(self, texts: Sequence[str]) -> list[list[Span]]:
        tagger = self._network.tagger()
        tagger.classify = fast_products(self._device)(tagger.classify)
        return list(Pipeline(tagger)(texts, [""] * len(texts)))

    def save(self, folder: Path) -> None:
        self._tuning.save(folder)
        self._network.adapter.save(folder, class_bias(self._settings.bias, self._settings.labels))

    def _loss(self, step: int, shard: int) -> Tensor:
        settings = self._settings
        characters = settings.batch_characters // settings.threads
        batch = self._mixture.batch(characters, Random(f"{settings.seed} {step} {shard}"))
        texts = [text_of(example) for example in batch]
        features = self._network.adapter.featurize(texts)
        forget(features, np.random.default_rng([settings.seed, step, shard]))
        with fast_products(self._device):
            logits = self._network(texts, features)[1:]
        allowed = torch.from_numpy(allowed_classes(batch, settings.labels)).to(self._device)
        return partial_label_loss(logits, allowed) / settings.batch_characters
