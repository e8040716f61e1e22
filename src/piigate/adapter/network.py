"""Any encoder with the adapter around it: from folded texts to each character's logits."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from piigate.adapter.layers import Adapter, Alignment
from piigate.compact.features import Features, Indices
from piigate.compact.tagger import Tagger

_BATCH = 12_000  # characters


class Encoder(Protocol):
    def tokenize(self, text: str) -> tuple[Indices, Indices]:
        """One or more token ids, and the start and end of each."""

    def encode(self, ids: Indices, lengths: Sequence[int], added: Tensor) -> Tensor:
        """The final hidden states of texts laid end to end.

        `added` joins each token's embedding, in units of the embeddings' size.
        """


def _aligned(texts: Sequence[str], offsets: Sequence[Indices]) -> Alignment:
    edges, tokens = [], [np.zeros((1, 2), np.int64)]
    characters_before, tokens_before = 1, 0
    for text, own in zip(texts, offsets, strict=True):
        starts, ends = own.T
        edges.append(np.stack([starts, ends - 1], 1).clip(0, len(text) - 1) + characters_before)
        # A space that no token covers gets the tokens on both sides of it.
        here = np.arange(len(text))
        first = np.searchsorted(np.maximum.accumulate(ends), here, "right")
        last = np.searchsorted(np.maximum.accumulate(starts), here, "right") - 1
        tokens.append(np.stack([first, last], 1).clip(0, len(own) - 1) + tokens_before)
        characters_before += len(text)
        tokens_before += len(own)
    return Alignment(np.concatenate(edges), np.concatenate(tokens))


class AdaptedNetwork:
    def __init__(self, encoder: Encoder, adapter: Adapter) -> None:
        self.encoder, self.adapter = encoder, adapter

    def __call__(self, texts: Sequence[str], features: Features) -> Tensor:
        """One row for each position of `features`: the boundary, then every character."""
        ids, offsets = zip(*map(self.encoder.tokenize, texts), strict=True)
        alignment = _aligned(texts, offsets)
        characters = self.adapter.characters(features)
        to_embedding, to_hidden = self.adapter.tokens(characters, alignment)
        hidden = self.encoder.encode(np.concatenate(ids), list(map(len, ids)), to_embedding)
        hidden = functional.layer_norm(hidden.float(), hidden.shape[-1:]) + to_hidden
        return self.adapter.classify(hidden, characters, alignment, features["character_owner"])

    @torch.no_grad()
    def log_probabilities(self, texts: Sequence[str], features: Features) -> NDArray[np.float32]:
        return self(texts, features).log_softmax(1).cpu().numpy()

    def tagger(self) -> Tagger:
        """One batch at a time, since torch uses every core for it."""
        adapter = self.adapter
        return Tagger(
            adapter.labels, adapter.featurize, self.log_probabilities, batch=_BATCH, threads=1
        )
