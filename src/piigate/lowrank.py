"""LoRA: a low-rank change to a frozen matrix. Importing this module loads torch."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn


def size_of(tensor: Tensor) -> float:
    """The root of the mean square."""
    return float(tensor.float().square().mean().sqrt()) or 1.0


class LowRank(nn.Module):
    """The change is in units of the matrix's size, so that one learning rate suits every model.

    `factors` are those of an earlier change, already in `base`, which then goes on learning.
    """

    def __init__(self, base: nn.Linear, rank: int, factors: Sequence[Tensor] = ()) -> None:
        super().__init__()
        fresh = torch.zeros(base.out_features, rank), torch.randn(rank, base.in_features)
        up, down = (factor.to(base.weight) for factor in factors or fresh)
        base.weight.data.addmm_(up, down, alpha=-1)
        self.base, self.unit = base, size_of(base.weight) / rank**0.5
        self.down, self.up = nn.Parameter(down), nn.Parameter(up / self.unit)

    def forward(self, rows: Tensor) -> Tensor:
        flat = rows.flatten(0, -2)
        changed = torch.addmm(self.base(flat), flat @ self.down.T, self.up.T, alpha=self.unit)
        return changed.view(*rows.shape[:-1], -1)

    def factors(self) -> tuple[Tensor, Tensor]:
        """`up` and `down` as they are stored: their product is the change."""
        return (self.up.detach() * self.unit).half(), self.down.detach().half()
