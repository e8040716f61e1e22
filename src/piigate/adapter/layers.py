"""The adapter's layers, and how they are stored.

Each character has the built-in detector's dictionary features. Those of a token's first and last
character are added to its embedding and to its final hidden state, through projections that start
at zero. A small head then classifies characters, since a token such as 日に straddles a span's end.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from piigate.adapter import FILE
from piigate.bioes import class_names
from piigate.compact.detector import WEIGHTS
from piigate.compact.features import SCRIPTS, Features, Featurizer, Indices, neighbours
from piigate.compact.lexicon import Lexicon
from piigate.compact.model import Model
from piigate.compact.runtime import KIND_BITS, VECTOR_UNIT
from piigate.errors import InputError
from piigate.products import SteadyLinear
from piigate.tensors import read_described, write_described

VERSION = 1
_WIDTH = 256
_NARROW = 128
_FURTHEST = 7  # characters from a token's edge that are told apart


class Alignment(NamedTuple):
    """How tokens and characters meet. Characters are numbered as in `Features`, from 1."""

    edges: Indices  # each token's first and last character
    tokens: Indices  # each character's first and last token; a rare kanji may be several


def shipped_lexicon() -> Lexicon:
    return Model.load(WEIGHTS).lexicon


def _rows(table: Tensor, indices: Indices) -> Tensor:
    """The rows at `indices`. Those of one line of `indices` are laid side by side."""
    chosen = torch.from_numpy(indices.ravel()).to(table.device)
    return table.index_select(0, chosen).view(len(indices), -1)


def _normed(rows: Tensor) -> Tensor:
    return functional.layer_norm(rows.float(), rows.shape[-1:])


class Adapter(nn.Module):
    def __init__(self, labels: Sequence[str], hidden_size: int, lexicon: Lexicon) -> None:
        super().__init__()
        self.labels, self.lexicon = tuple(labels), lexicon
        self.featurize = Featurizer(lexicon)
        sizes = {
            "script": len(SCRIPTS) + 1,
            "position": 4,
            "part_of_speech": len(lexicon.parts_of_speech) + 1,
            "from_first": _FURTHEST + 2,
            "from_last": _FURTHEST + 2,
        }
        self.tables = nn.ParameterDict(
            {name: torch.randn(size, _NARROW) * 0.3 for name, size in sizes.items()}
        )
        self.listed = SteadyLinear(4 * KIND_BITS.shape[1], _NARROW, bias=False)
        self.meaning = SteadyLinear(lexicon.vectors.shape[1], _NARROW)
        self.mix = SteadyLinear(2 * _NARROW, _WIDTH)
        self.to_embedding = SteadyLinear(_WIDTH, hidden_size, bias=False)
        self.to_hidden = SteadyLinear(_WIDTH, hidden_size, bias=False)
        self.from_hidden = SteadyLinear(hidden_size, _WIDTH)
        self.spread = SteadyLinear(2 * _WIDTH + _NARROW, _WIDTH)
        self.boundary = SteadyLinear(3 * _WIDTH, _WIDTH)
        self.head = SteadyLinear(_WIDTH, len(class_names(labels)))
        with torch.no_grad():
            self.to_embedding.weight.zero_()
            self.to_hidden.weight.zero_()
            self.head.bias[0] = 5.0  # nearly every character is O

    def characters(self, features: Features) -> Tensor:
        """What the dictionary says of each character and its word."""
        word, device = features["word"], self.head.weight.device
        flags = [features[name] for name in ("begins", "inside", "ends")]
        bits = KIND_BITS[np.stack([*flags, features["kinds"][word]], 1)].reshape(len(word), -1)
        vectors = self.lexicon.vectors[features["vector"]] * np.float32(VECTOR_UNIT)
        words = self.meaning(torch.from_numpy(vectors).to(device))
        words = words + _rows(self.tables["part_of_speech"], features["part_of_speech"])
        described: Tensor = (
            _rows(words, word)
            + self.listed(torch.from_numpy(bits).to(device))
            + _rows(self.tables["script"], features["script"])
            + _rows(self.tables["position"], features["position"])
        )
        return described

    def tokens(self, characters: Tensor, alignment: Alignment) -> tuple[Tensor, Tensor]:
        """What to add to each token's embedding and final hidden state, in units of their size."""
        mixed = self.mix(_rows(characters, alignment.edges)).relu()
        scale = _WIDTH**-0.5
        return self.to_embedding(mixed) * scale, self.to_hidden(mixed) * scale

    def classify(
        self, hidden: Tensor, characters: Tensor, alignment: Alignment, owners: Indices
    ) -> Tensor:
        """Logits for each character. `owners` gives the text that each one belongs to."""
        here = np.arange(len(owners))
        first, last = alignment.edges[alignment.tokens[:, 0]].T
        for name, distance in ("from_first", here - first), ("from_last", last - here):
            characters = characters + _rows(self.tables[name], distance.clip(-1, _FURTHEST) + 1)
        context = _rows(self.from_hidden(hidden), alignment.tokens)
        rows = self.spread(torch.cat([context, characters], 1)).relu()
        rows = rows * torch.from_numpy(here > 0).to(rows)[:, None]  # row 0 lies outside every text
        rows = rows + self.boundary(_rows(_normed(rows), neighbours(owners, 1))).relu()
        with torch.autocast(rows.device.type, enabled=False):
            logits: Tensor = self.head(_normed(rows))
        return logits

    @torch.no_grad()
    def relabel(self, labels: Sequence[str]) -> None:
        """Install a head for `labels`. O and the labels in both keep their rows."""
        old, names = class_names(self.labels), class_names(labels)
        head = SteadyLinear(_WIDTH, len(names), device=self.head.weight.device)
        for row, name in enumerate(names):
            if name in old:
                head.weight[row] = self.head.weight[old.index(name)]
                head.bias[row] = self.head.bias[old.index(name)]
        self.labels, self.head = tuple(labels), head

    def save(self, folder: Path, bias: Sequence[float] = ()) -> None:
        """`bias`, if any, is added to each class's logit."""
        tensors = {name: tensor.half() for name, tensor in self.state_dict().items()}
        if bias:
            tensors["head.bias"] = self.head.bias.detach().cpu() + torch.tensor(bias)
        described = {"version": VERSION, "labels": self.labels, "lexicon": self.lexicon.digest}
        write_described(folder / FILE, tensors, described)

    @classmethod
    def load(cls, folder: Path) -> "Adapter":
        tensors, described = read_described(folder / FILE, VERSION)
        lexicon = shipped_lexicon()
        if described["lexicon"] != lexicon.digest:
            raise InputError(
                f"{folder} was trained with other word lists than this piigate has. Reinstall "
                "piigate, or train it again."
            )
        adapter = cls(described["labels"], len(tensors["to_hidden.weight"]), lexicon)
        adapter.load_state_dict(tensors)
        return adapter
