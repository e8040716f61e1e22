"""The OPF network over packed tokens. Its parameters are named as in transformers."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from piigate.bioes import class_names
from piigate.opf.attention import Attention, Block, plan_blocks
from piigate.opf.compute import Linear, Map, workers
from piigate.opf.config import Config
from piigate.opf.experts import Mixture


class Layer(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.input_layernorm = nn.RMSNorm(config.hidden_size, config.rms_norm_eps)
        self.self_attn = Attention(config)
        self.post_attention_layernorm = nn.RMSNorm(config.hidden_size, config.rms_norm_eps)
        self.mlp = Mixture(config)

    def forward(self, hidden: Tensor, blocks: Sequence[Block], run: Map[Any]) -> Tensor:
        def attend(block: Block) -> tuple[Tensor, ...]:
            rows = hidden[block.reads]
            rows = rows[block.computes] + self.self_attn(self.input_layernorm(rows), block)
            normed = self.post_attention_layernorm(rows)
            return rows, normed, *self.mlp.route(normed)

        routed = map(torch.cat, zip(*run(attend, blocks), strict=True))
        output: Tensor = self.mlp.experts(*routed, run)
        return output


class Backbone(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config
        table = torch.empty(config.vocab_size, config.hidden_size)  # skips a slow initialisation
        self.embed_tokens = nn.Embedding(config.vocab_size, config.hidden_size, _weight=table)
        self.layers = nn.ModuleList(Layer(config) for _ in range(config.num_hidden_layers))
        self.norm = nn.RMSNorm(config.hidden_size, config.rms_norm_eps)

    def forward(self, ids: Tensor, lengths: Sequence[int], added: Tensor | float = 0.0) -> Tensor:
        """`added` joins the tokens' embeddings."""
        hidden = self.embed_tokens(ids).float() + added
        if len(ids):
            with workers(ids.device) as run:
                blocks = plan_blocks(self.config, lengths, ids.device)
                for layer in self.layers:
                    hidden = layer(hidden, blocks, run)
        output: Tensor = self.norm(hidden)
        return output


class Network(nn.Module):
    """Logits, in `piigate.bioes` order, for the ids of sequences laid end to end.

    All arithmetic is float32 and differentiable.
    """

    def __init__(self, config: Config, labels: Sequence[str]) -> None:
        super().__init__()
        self.config = config
        self.labels = tuple(labels)
        self.model = Backbone(config)
        self.score = Linear(config.hidden_size, len(class_names(labels)))

    @property
    def device(self) -> torch.device:
        return self.score.weight.device

    def forward(self, ids: Tensor, lengths: Sequence[int]) -> Tensor:
        logits: Tensor = self.score(self.model(ids, lengths))
        return logits

    @torch.no_grad()
    def replace_head(self, labels: Sequence[str]) -> None:
        """Install a trainable head for `labels`. O and the labels in both keep their rows."""
        old = {name: row for row, name in enumerate(class_names(self.labels))}
        names = class_names(labels)
        head = Linear(self.config.hidden_size, len(names), device=self.device)
        # A new class starts as the mean of the same part of the known labels' spans.
        for part in range(1, 5):
            head.weight[part::4] = self.score.weight[part::4].mean(0)
            head.bias[part::4] = self.score.bias[part::4].mean(0)
        for row, name in enumerate(names):
            if name in old:
                head.weight[row] = self.score.weight[old[name]]
                head.bias[row] = self.score.bias[old[name]]
        self.labels, self.score = tuple(labels), head
