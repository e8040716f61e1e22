"""OPF as an encoder for the dictionary adapter."""

from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor

from piigate.adapter.layers import Adapter
from piigate.adapter.network import AdaptedNetwork
from piigate.compact.features import Indices
from piigate.compact.tagger import Tagger
from piigate.lowrank import size_of
from piigate.opf.checkpoint import open_model
from piigate.opf.network import Network
from piigate.opf.tokenizer import Tokenizer, Tokens

_SAMPLED_TOKENS = 5000


class Encoder:
    def __init__(self, network: Network, checkpoint: Path) -> None:
        """`checkpoint` is the one that the network rests on."""
        self._network, self._tokenizer = network, Tokenizer(checkpoint / "tokenizer.json")
        self.hidden_size = network.config.hidden_size
        # The network's own embeddings change in training, and the adapter's unit must not.
        with safe_open(checkpoint / "model.safetensors", "pt") as file:
            self._unit = size_of(file.get_slice("model.embed_tokens.weight")[:_SAMPLED_TOKENS])

    def tokenize(self, text: str) -> Tokens:
        return self._tokenizer(text)

    def encode(self, ids: Indices, lengths: Sequence[int], added: Tensor) -> Tensor:
        tokens = torch.from_numpy(ids).to(self._network.device)
        hidden: Tensor = self._network.model(tokens, lengths, added * self._unit)
        return hidden


def load_tagger(folder: Path) -> Tagger:
    """A fine-tuned OPF that has the adapter."""
    checkpoint, network, _ = open_model(folder)
    encoder = Encoder(network, checkpoint)
    return AdaptedNetwork(encoder, Adapter.load(folder).to(network.device)).tagger()
