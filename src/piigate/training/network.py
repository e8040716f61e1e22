"""The tagger in torch. `piigate.compact.runtime` runs the same network without torch."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from piigate.bioes import class_names
from piigate.compact.features import (
    CHARACTER_TABLES,
    LONGEST_SHAPE,
    SCRIPTS,
    WORD_TABLES,
    Features,
    Indices,
    neighbours,
)
from piigate.compact.lexicon import Lexicon
from piigate.compact.model import Model, Shape
from piigate.compact.runtime import FLAG_TABLES, KIND_BITS, VECTOR_UNIT


class Dropout:
    """Dropout from slices of one long mask, since drawing fresh ones costs a third of a step."""

    def __init__(self, rate: float, seed: int) -> None:
        keep = np.random.default_rng(seed).random(1 << 22, np.float32) >= rate
        self._mask = torch.from_numpy(keep / np.float32(1 - rate))

    def __call__(self, x: Tensor, rng: np.random.Generator | None) -> Tensor:
        if rng is None:
            return x
        start = int(rng.integers(len(self._mask) - x.numel()))
        return x * self._mask[start : start + x.numel()].view_as(x)


def is_hidden(name: str) -> bool:
    return name.startswith(("spelling", "pool", "context", "spread", "boundary", "vector"))


def _normed(x: Tensor) -> Tensor:
    return functional.layer_norm(x, x.shape[-1:])


def _for_products(x: Tensor) -> Tensor:
    """Rounded before its rows are gathered, where the next product would round them anyway."""
    return x.bfloat16() if torch.is_autocast_enabled("cpu") else x


class Network(nn.Module):
    """Convolutions over characters, then over words, then over characters again."""

    vectors: Tensor
    bits: Tensor

    def __init__(self, shape: Shape, lexicon: Lexicon, classes: int, dropout: Dropout) -> None:
        super().__init__()
        self.shape, self.dropout = shape, dropout
        narrow, wide = shape.character_width, shape.word_width
        self.register_buffer("vectors", torch.tensor(lexicon.vectors) * VECTOR_UNIT, False)
        self.register_buffer("bits", torch.tensor(KIND_BITS), False)
        sizes = {
            "character": (len(lexicon.characters) + 1, narrow),
            "script": (len(SCRIPTS) + 1, narrow),
            "position": (4, narrow),
            "begins": (8, narrow),
            "inside": (8, narrow),
            "ends": (8, narrow),
            "part_of_speech": (len(lexicon.parts_of_speech) + 1, wide),
            "shape": ((len(SCRIPTS) + 1) * LONGEST_SHAPE, wide),
            "kinds": (8, wide),
        }
        self.tables = nn.ParameterDict({name: torch.randn(s) * 0.2 for name, s in sizes.items()})
        self.vector_in = nn.Linear(lexicon.vectors.shape[1], 256)
        self.vector_out = nn.Linear(256, wide)
        self.spelling = nn.ModuleList(nn.Linear(3 * narrow, narrow) for _ in shape.spelling)
        self.pool = nn.Linear(2 * narrow, wide)
        self.context = nn.ModuleList(nn.Linear(3 * wide, wide) for _ in shape.context)
        self.spread = nn.Linear(wide, narrow)
        self.boundary = nn.ModuleList(nn.Linear(3 * narrow, narrow) for _ in shape.boundary)
        self.head = nn.Linear(narrow, classes)
        with torch.no_grad():
            self.head.bias[0] = 5.0  # nearly every character is O

    def continue_from(self, base: Model, labels: Sequence[str]) -> None:
        """Take the base's weights. A label that it lacks keeps its fresh rows of the head."""
        state = {name: torch.tensor(array) for name, array in base.weights.items()}
        old = class_names(base.labels)
        for name in ("head.weight", "head.bias"):
            rows = zip(class_names(labels), self.get_parameter(name).detach(), strict=True)
            state[name] = torch.stack(
                [state[name][old.index(c)] if c in old else r for c, r in rows]
            )
        self.load_state_dict(state)

    def forward(self, features: Features, rng: np.random.Generator | None = None) -> Tensor:
        """Logits for each character. Dropout applies when `rng` is given."""

        def rows(x: Tensor, indices: Indices) -> Tensor:
            return x.index_select(0, torch.from_numpy(indices.ravel())).view(len(indices), -1)

        def embed(*names: str) -> Tensor:
            tables = [self.tables[name] for name in names]
            tables = [
                self.bits @ t if n in FLAG_TABLES else t for n, t in zip(names, tables, strict=True)
            ]
            starts = np.cumsum([0, *map(len, tables[:-1])])
            indices = np.stack([features[name] for name in names], 1) + starts
            return functional.embedding_bag(
                torch.from_numpy(indices), torch.cat(tables), mode="sum"
            )

        def convolve(x: Tensor, stage: str, owner: str) -> Tensor:
            for layer, distance in zip(
                getattr(self, stage), getattr(self.shape, stage), strict=True
            ):
                normed = _for_products(self.dropout(_normed(x), rng))
                window = rows(normed, neighbours(features[owner], distance))
                x = x + layer(window).relu_()
            return x

        x = embed(*CHARACTER_TABLES)
        x = convolve(x, "spelling", "character_owner")
        used, where = np.unique(features["vector"], return_inverse=True)
        meaning = self.vector_in(self.dropout(rows(self.vectors, used), rng)).relu_()
        words = rows(self.vector_out(meaning), where) + embed(*WORD_TABLES)
        words = words + self.pool(
            rows(_normed(x), np.stack([features["first"], features["last"]], 1))
        )
        words = convolve(words, "context", "word_owner")
        x = x + rows(self.spread(self.dropout(_normed(words), rng)), features["word"])
        x = _normed(convolve(x, "boundary", "character_owner"))
        with torch.autocast("cpu", enabled=False):
            logits: Tensor = self.head(x)
        return logits
