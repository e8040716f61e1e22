"""A Hugging Face token classifier as a student: LoRA on its encoder, merged when it is saved."""

import json
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers.utils import logging

from piigate import huggingface
from piigate.errors import InputError
from piigate.files import write_text
from piigate.huggingface.tags import Tag
from piigate.models import Detect
from piigate.training.examples import OUTSIDE, Example, text_of
from piigate.training.students import RANK, Outputs
from piigate.training.students.settings import RepairSettings
from piigate.training.tokens import allowed_for_tokens

_EDGES = ((True, False), (False, False), (False, True), (True, True))  # B, I, E, S: opens, closes


def class_table(tags: Sequence[Tag | None], labels: Sequence[str]) -> Tensor:
    """For each BIOES class, those of the head's classes that come nearest to saying it."""
    rows = [[tag is None for tag in tags]]
    for label, (opens, closes) in product(labels, _EDGES):
        # The right opening scores two points, and the right closing one.
        fits = [
            2 * (tag.opens == opens) + (tag.closes == closes) if tag and tag.label == label else -1
            for tag in tags
        ]
        rows.append([fit == max(fits) for fit in fits])
    return torch.tensor(rows)


class HuggingFaceStudent:
    defaults = RepairSettings(steps=90, rounds=3, learning_rate=0.003)
    reach = 100
    reads_captions = False

    def __init__(
        self,
        model: str | Path,
        label_map: Mapping[str, str] | None = None,
        revision: str | None = None,
    ) -> None:
        # Each attempt is saved and loaded, and transformers would draw a bar every time.
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        label_map = label_map or huggingface.stored_label_map(Path(model))
        self._tagger = tagger = huggingface.load(model, label_map, revision=revision)
        self._label_map = dict(label_map or {})
        self.labels = tuple(tagger.labels)
        network = tagger.model.eval().requires_grad_(False)
        layers = {n: m for n, m in network.named_modules() if isinstance(m, nn.Linear)}
        inner = set(network.base_model.modules())
        outer = {name: layers.pop(name) for name in list(layers) if layers[name] not in inner}
        heads = [n for n, m in outer.items() if m.out_features == len(tagger.classes)]
        if OUTSIDE not in tagger.classes or not heads or outer[heads[-1]].bias is None:
            raise InputError(f"{model} cannot be repaired: its head needs a class O, and a bias")
        self._bias = f"{heads[-1]}.bias"
        self._order = sorted(range(len(tagger.classes)), key=lambda n: tagger.classes[n] != OUTSIDE)
        self._table = class_table(tagger.tags, self.labels)[:, self._order].float()
        self._changes = {
            f"{name}.weight": (
                nn.Parameter(layer.weight.new_zeros(layer.out_features, RANK)),
                nn.Parameter(torch.randn(RANK, layer.in_features).to(layer.weight)),
            )
            for name, layer in layers.items()
        }

    def _weights(self) -> dict[str, Tensor]:
        """Each change is in units of its matrix's size, so that one rate suits every model."""
        changed = {}
        for name, (up, down) in self._changes.items():
            weight = self._tagger.model.get_parameter(name)
            changed[name] = weight + up @ down * (weight.square().mean() / RANK).sqrt()
        return changed

    def view(self, text: str) -> str:
        return text

    def read(self, examples: Sequence[Example]) -> Outputs:
        network = self._tagger.model
        windows, allowed = [], []
        for example in examples:
            own = list(self._tagger.windows(text_of(example)))
            offsets = np.array([pair for w in own for pair in w.offsets[w.kept]], np.int64)
            allowed.append(allowed_for_tokens(example, offsets.reshape(-1, 2), self.labels))
            windows += own
        ids = [torch.tensor(window.ids, device=network.device) for window in windows]
        inputs = {
            "input_ids": pad_sequence(ids, True, network.config.pad_token_id or 0),
            "attention_mask": pad_sequence([torch.ones_like(row) for row in ids], True),
        }

        def logits(weights: dict[str, Tensor]) -> Tensor:
            padded = torch.func.functional_call(network, weights, kwargs=inputs).logits.cpu()
            kept = [rows[window.kept] for rows, window in zip(padded, windows, strict=True)]
            return torch.cat(kept)[:, self._order]

        classes = torch.from_numpy(np.concatenate(allowed)).float() @ self._table > 0
        classes |= ~classes.any(1, keepdim=True)  # a token that covers no character
        return Outputs(logits(self._weights()), logits({}), classes, list(map(len, allowed)))

    def parameters(self) -> list[Tensor]:
        return [parameter for pair in self._changes.values() for parameter in pair]

    @torch.no_grad()
    def save(self, folder: Path, bias: Mapping[str, float]) -> None:
        tagger = self._tagger
        state = tagger.model.state_dict() | self._weights()
        shifts = [bias.get(tag.label, 0.0) if tag else 0.0 for tag in tagger.tags]
        state[self._bias] = state[self._bias] + state[self._bias].new_tensor(shifts)
        tagger.model.save_pretrained(folder, state_dict=state)
        tagger.tokenizer.save_pretrained(folder)
        write_text(folder / huggingface.LABEL_MAP_FILE, json.dumps(self._label_map))

    def saved(self, folder: Path) -> Detect:
        return huggingface.trained(folder)
