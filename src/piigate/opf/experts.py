"""The mixture of experts, with each expert run once on all the tokens routed to it."""

from functools import cached_property

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from piigate.opf.compute import Linear, Map, affine
from piigate.opf.config import Config
from piigate.opf.frozen_experts import FrozenExpert, FrozenExperts, Packed

GROUP = 1024  # most tokens per task, so that a popular expert does not hold up the other cores


class Experts(nn.Module):
    """The two matrices may stay in bfloat16: they are widened one expert at a time."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        count, width, inner = config.num_local_experts, config.hidden_size, config.intermediate_size
        self.alpha, self.limit = config.swiglu_alpha, config.swiglu_limit
        self.gate_up_proj = nn.Parameter(torch.empty(count, width, 2 * inner))
        self.gate_up_proj_bias = nn.Parameter(torch.empty(count, 2 * inner))
        self.down_proj = nn.Parameter(torch.empty(count, inner, width))
        self.down_proj_bias = nn.Parameter(torch.empty(count, width))

    @cached_property
    def _frozen(self) -> list[FrozenExpert]:
        gate_ups = map(Packed, self.gate_up_proj, self.gate_up_proj_bias)
        downs = map(Packed, self.down_proj, self.down_proj_bias)
        return list(map(FrozenExpert, gate_ups, downs))

    def forward(
        self, residual: Tensor, hidden: Tensor, choices: Tensor, shares: Tensor, run: Map[Tensor]
    ) -> Tensor:
        """Add the chosen experts' outputs for `hidden` to `residual`, in place."""
        if torch.is_autocast_enabled("cpu") and not self.down_proj.requires_grad:
            arguments = hidden, shares, choices, self._frozen, self.alpha, self.limit
            added: Tensor = FrozenExperts.apply(*arguments)  # type: ignore[no-untyped-call]
            return residual.add_(added)
        order = choices.flatten().argsort(stable=True)
        counts = choices.flatten().bincount().tolist()
        tasks = [
            (expert, min(GROUP, count - done))
            for expert, count in enumerate(counts)
            for done in range(0, count, GROUP)
        ]
        sizes = [size for _, size in tasks]
        groups = torch.split(order // choices.shape[1], sizes)
        # x * sigmoid(alpha * x) is silu(alpha * x) / alpha; the division rides on the shares.
        scales = torch.split(shares.flatten()[order, None] / self.alpha, sizes)
        # Unbound once: indexing would build a gradient of the whole stack for every expert.
        ups = list(zip(self.gate_up_proj, self.gate_up_proj_bias, strict=True))
        downs = list(zip(self.down_proj, self.down_proj_bias * self.alpha, strict=True))
        # Likewise gathered once in training. Inference gathers as it goes, to stay in cache.
        gathered = (
            torch.split(hidden.index_select(0, torch.cat(groups)), sizes)
            if hidden.requires_grad
            else ()
        )

        def compute(task: int) -> Tensor:
            expert, _ = tasks[task]
            rows = gathered[task] if gathered else hidden.index_select(0, groups[task])
            gate, up = affine(rows, *ups[expert]).chunk(2, dim=-1)
            gate = F.silu(gate.clamp(max=self.limit).mul_(self.alpha), inplace=True)
            inner = up.clamp(-self.limit, self.limit).add_(1).mul_(gate)
            return affine(inner, *downs[expert]).mul_(scales[task])

        for group, rows in zip(groups, run(compute, range(len(tasks))), strict=True):
            residual.index_add_(0, group, rows.float())
        return residual


class Mixture(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.active = config.num_experts_per_tok
        self.router = Linear(config.hidden_size, config.num_local_experts)
        self.experts = Experts(config)

    def route(self, hidden: Tensor) -> tuple[Tensor, Tensor]:
        """Each token's experts, and their shares of its output."""
        with torch.autocast("cpu", enabled=False):  # rounding would tip close choices
            scores, choices = self.router(hidden).topk(self.active)
        return choices, scores.softmax(-1)
