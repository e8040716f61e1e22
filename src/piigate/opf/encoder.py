"""OPF as an encoder for the dictionary adapter."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from piigate.adapter.layers import Adapter
from piigate.adapter.network import AdaptedNetwork
from piigate.compact.features import Indices
from piigate.compact.tagger import Tagger
from piigate.opf.checkpoint import open_model
from piigate.opf.network import Network
from piigate.opf.tokenizer import Tokenizer, Tokens

_EMBEDDING_SIZE = 1.0  # TODO


class Encoder:
    def __init__(self, network: Network, tokenizer: Tokenizer) -> None:
        self._network, self._tokenizer = network, tokenizer
        self.hidden_size = network.config.hidden_size

    def tokenize(self, text: str) -> Tokens:
        return self._tokenizer(text)

    def encode(self, ids: Indices, lengths: Sequence[int], added: Tensor) -> Tensor:
        tokens = torch.from_numpy(ids).to(self._network.device)
        hidden: Tensor = self._network.model(tokens, lengths, added * _EMBEDDING_SIZE)
        return hidden


def load_tagger(folder: Path) -> Tagger:
    """A fine-tuned OPF that has the adapter."""
    checkpoint, network, _ = open_model(folder)
    encoder = Encoder(network, Tokenizer(checkpoint / "tokenizer.json"))
    return AdaptedNetwork(encoder, Adapter.load(folder).to(network.device)).tagger()
