"""The shape of a network, under the names that transformers' config.json uses."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self


@dataclass(frozen=True)
class Config:
    vocab_size: int
    hidden_size: int
    intermediate_size: int
    num_hidden_layers: int
    num_attention_heads: int
    num_key_value_heads: int
    head_dim: int
    num_local_experts: int
    num_experts_per_tok: int
    sliding_window: int  # tokens visible on each side
    rms_norm_eps: float
    rope_parameters: Mapping[str, Any]
    swiglu_alpha: float = 1.702
    swiglu_limit: float = 7.0

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Self:
        return cls(**{f.name: values[f.name] for f in fields(cls) if f.name in values})

    @property
    def reach(self) -> int:
        """How many tokens on each side can affect a token's logits."""
        return self.num_hidden_layers * self.sliding_window
