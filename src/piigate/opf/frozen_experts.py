"""The frozen experts in bfloat16, for training on a processor that multiplies it.

Training spends most of its time here. Autograd would copy each expert's rows many times over, and
oneDNN would rearrange each matrix at every use, so both passes are written out.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import torch
from torch import Tensor

_GROUP = 256  # rows at once: their intermediate results stay in the cache
_ROW_STEP = 8  # oneDNN compiles a kernel for each shape, and keeps only so many


class Packed:
    """`rows @ weight + bias` and its gradient, with the matrix laid out once for each."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        self._weight, self._bias = weight.detach().bfloat16(), bias.detach().float()

    @cached_property
    def _forward(self) -> Any:
        return torch.ops.mkldnn._reorder_linear_weight(self._weight.T.contiguous(), _GROUP)

    @cached_property
    def _backward(self) -> Any:
        return torch.ops.mkldnn._reorder_linear_weight(self._weight, _GROUP)

    def forward(self, rows: Tensor) -> Tensor:
        return _product(rows, self._forward, self._bias)

    def backward(self, gradient: Tensor) -> Tensor:
        return _product(gradient, self._backward, None)


def _product(rows: Tensor, weight: Any, bias: Tensor | None) -> Tensor:
    output: Tensor = torch.ops.mkldnn._linear_pointwise(rows, weight, bias, "none", [], "")
    return output


class FrozenExpert(NamedTuple):
    gate_up: Packed
    down: Packed


class _Group(NamedTuple):
    """Tokens that chose one expert."""

    expert: int
    picks: Tensor  # their places among all tokens' choices
    padded_tokens: Tensor  # the last one is repeated up to a whole step

    @property
    def tokens(self) -> Tensor:
        return self.padded_tokens[: len(self.picks)]


def _groups(choices: Tensor) -> Iterator[_Group]:
    order = choices.flatten().argsort(stable=True)
    for expert, own in enumerate(torch.split(order, choices.flatten().bincount().tolist())):
        for start in range(0, len(own), _GROUP):
            picks = own[start : start + _GROUP]
            tokens = picks // choices.shape[1]
            padding = tokens[-1:].expand(-len(tokens) % _ROW_STEP)
            yield _Group(expert, picks, torch.cat([tokens, padding]))


class FrozenExperts(torch.autograd.Function):
    """The sum of each token's chosen experts, by their shares."""

    @staticmethod
    def forward(
        ctx: Any,
        hidden: Tensor,
        shares: Tensor,
        choices: Tensor,
        experts: list[FrozenExpert],
        alpha: float,
        limit: float,
    ) -> Tensor:
        total, rows, flat_shares = torch.zeros_like(hidden), hidden.bfloat16(), shares.flatten()
        ctx.save_for_backward(shares)
        ctx.alpha, ctx.limit, ctx.groups = alpha, limit, []
        for group in _groups(choices):
            expert = experts[group.expert]
            gate_up = expert.gate_up.forward(rows.index_select(0, group.padded_tokens))
            gate, up = gate_up.chunk(2, dim=1)
            gate.clamp_(max=limit)
            up.clamp_(-limit, limit)
            opened = (gate * alpha).sigmoid_().mul_(gate)
            output = expert.down.forward((up + 1).mul_(opened))[: len(group.picks)]
            total.index_add_(0, group.tokens, output.float().mul_(flat_shares[group.picks, None]))
            ctx.groups.append((group, expert, gate_up, opened, output))
        return total

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        (shares,) = ctx.saved_tensors
        for_hidden, for_shares = torch.zeros_like(gradient), torch.empty_like(shares)
        rows, flat_shares = gradient.bfloat16(), shares.flatten()
        while ctx.groups:
            group, expert, gate_up, opened, output = ctx.groups.pop()
            count = len(group.picks)
            own = rows.index_select(0, group.padded_tokens)
            for_shares.view(-1)[group.picks] = (own[:count] * output).sum(1, dtype=shares.dtype)
            for_inner = expert.down.backward(own)
            gate, up = gate_up.chunk(2, dim=1)
            for_gate = torch.ops.aten.silu_backward((up + 1).mul_(for_inner), gate * ctx.alpha)
            for_gate = _unless_clamped(for_gate, gate, -torch.inf, ctx.limit)
            for_up = _unless_clamped(for_inner.mul_(opened), up, -ctx.limit, ctx.limit)
            for_rows = expert.gate_up.backward(torch.cat([for_gate, for_up], 1))[:count].float()
            for_hidden.index_add_(0, group.tokens, for_rows.mul_(flat_shares[group.picks, None]))
        return for_hidden, for_shares, None, None, None, None


def _unless_clamped(gradient: Tensor, clamped: Tensor, low: float, high: float) -> Tensor:
    passed: Tensor = torch.ops.aten.hardtanh_backward(gradient, clamped, low, high)
    return passed
