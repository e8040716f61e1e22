"""An encoder with the dictionary adapter as a student: a further low-rank change to the encoder."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from torch import Tensor

from piigate import models
from piigate.adapter.layers import Adapter
from piigate.adapter.network import AdaptedNetwork, Encoder
from piigate.text.folding import fold
from piigate.training.adapted import Tuning
from piigate.training.examples import Example, allowed_classes, class_bias, text_of
from piigate.training.precision import fast_products
from piigate.training.students import RANK, Outputs, low_rank_parameters, without_change
from piigate.training.students.settings import RepairSettings


class AdaptedStudent:
    defaults = RepairSettings(steps=60, rounds=2, learning_rate=0.002)
    reach = 100
    reads_captions = True

    def __init__(self, folder: Path, tuning: Tuning, encoder: Encoder) -> None:
        self._tuning = tuning
        self._learning = low_rank_parameters(tuning.parameters())
        self._device = next(iter(self._learning.values())).device
        layers = Adapter.load(folder).requires_grad_(False).to(self._device)
        self._network = AdaptedNetwork(encoder, layers)
        self.labels = layers.labels

    def view(self, text: str) -> str:
        return fold(text).text

    def read(self, examples: Sequence[Example]) -> Outputs:
        texts = [text_of(example) for example in examples]
        features = self._network.adapter.featurize(texts)
        with without_change(self._learning), fast_products(self._device):
            base = self._network(texts, features)[1:].cpu()
        with fast_products(self._device):
            logits = self._network(texts, features)[1:].cpu()
        allowed = torch.from_numpy(allowed_classes(examples, self.labels))
        return Outputs(logits, base, allowed, list(map(len, texts)))

    def parameters(self) -> list[Tensor]:
        return list(self._learning.values())

    def save(self, folder: Path, bias: Mapping[str, float]) -> None:
        self._tuning.save(folder)
        self._network.adapter.save(folder, class_bias(bias, self.labels))

    def saved(self, folder: Path) -> models.Detect:
        return models.load(folder).detect


def of_opf(folder: Path) -> AdaptedStudent:
    from piigate.opf import checkpoint, encoder, tuning

    tuned = tuning.Tuning(folder, rank=RANK)
    return AdaptedStudent(
        folder, tuned, encoder.Encoder(tuned.network, checkpoint.find_base(folder))
    )


def of_huggingface(folder: Path) -> AdaptedStudent:
    from piigate.huggingface import delta

    tuned = delta.Tuning(delta.Delta.load(folder), RANK)
    return AdaptedStudent(folder, tuned, tuned.encoder)
