"""OPF as a student: a further low-rank change, saved with those that it already has."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from piigate import opf
from piigate.models import Detect
from piigate.opf.tuning import Tuning
from piigate.training.examples import Example, class_bias, text_of
from piigate.training.students import RANK, Outputs, low_rank_parameters, without_change
from piigate.training.students.settings import RepairSettings
from piigate.training.tokens import allowed_for_tokens


class OpfStudent:
    defaults = RepairSettings(steps=60, rounds=3, learning_rate=0.002)
    reach = 100
    reads_captions = False

    def __init__(self, folder: Path) -> None:
        self._tuning = Tuning(folder, rank=RANK)
        self.labels = self._tuning.network.labels
        self._learning = low_rank_parameters(self._tuning.parameters())

    def view(self, text: str) -> str:
        return text

    def read(self, examples: Sequence[Example]) -> Outputs:
        network = self._tuning.network
        tokens = [self._tuning.tagger.tokenizer(text_of(example)) for example in examples]
        ids = torch.from_numpy(np.concatenate([t.ids for t in tokens])).to(network.device)
        lengths = [len(t.ids) for t in tokens]
        allowed = [
            allowed_for_tokens(example, t.offsets, self.labels)
            for example, t in zip(examples, tokens, strict=True)
        ]
        with without_change(self._learning):
            base = network(ids, lengths).cpu()
        logits = network(ids, lengths).cpu()
        return Outputs(logits, base, torch.from_numpy(np.concatenate(allowed)), lengths)

    def parameters(self) -> list[Tensor]:
        return list(self._tuning.parameters().values())

    def save(self, folder: Path, bias: Mapping[str, float]) -> None:
        shift = torch.tensor(class_bias(bias, self.labels))
        self._tuning.shift_bias(shift)
        self._tuning.save(folder)
        self._tuning.shift_bias(torch.zeros_like(shift))

    def saved(self, folder: Path) -> Detect:
        return opf.trained(folder)
