"""Muon for the hidden matrices and AdamW for the rest."""

from collections.abc import Callable, Mapping

import torch
from torch import Tensor

from piigate.training.precision import has_bfloat16


def _orthogonal(matrix: Tensor) -> Tensor:
    """Newton-Schulz iteration. `torch.optim.Muon` uses bfloat16 even where it is emulated."""
    x = matrix.T if matrix.size(0) > matrix.size(1) else matrix
    x = x / x.norm().clamp_min(1e-7)
    x = x.bfloat16() if has_bfloat16(x.device) else x
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.T if matrix.size(0) > matrix.size(1) else x


class Optimizer:
    def __init__(
        self,
        parameters: Mapping[str, Tensor],
        decay: float,
        is_hidden: Callable[[str], bool],
        relative_rate: Callable[[str], float] = lambda _: 1.0,
    ) -> None:
        self._decay = decay
        hidden = {n for n, p in parameters.items() if is_hidden(n) and p.ndim == 2}
        self._momenta = [
            (p, torch.zeros_like(p), relative_rate(n)) for n, p in parameters.items() if n in hidden
        ]
        rest = {n: p for n, p in parameters.items() if n not in hidden}
        groups = [{"params": [p], "relative_rate": relative_rate(n)} for n, p in rest.items()]
        self._adam = torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=decay, fused=True)
        for p in rest.values():  # as AdamW's first step would; a checkpoint needs them sooner
            self._adam.state[p] = {
                "step": torch.zeros((), device=p.device),
                "exp_avg": torch.zeros_like(p),
                "exp_avg_sq": torch.zeros_like(p),
            }

    def state(self) -> dict[str, Tensor]:
        """The live tensors: writing to them restores a checkpoint."""
        adam = [tensor for state in self._adam.state.values() for tensor in state.values()]
        tensors = [*(momentum for _, momentum, _ in self._momenta), *adam]
        return {f"optimizer.{number}": tensor for number, tensor in enumerate(tensors)}

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for group in self._adam.param_groups:
            group["lr"] = rate * group["relative_rate"]
        self._adam.step()
        for matrix, momentum, relative_rate in self._momenta:
            own = rate * relative_rate
            assert matrix.grad is not None
            momentum.lerp_(matrix.grad, 0.05)
            update = _orthogonal(matrix.grad.lerp(momentum, 0.95))
            matrix.mul_(1 - own * self._decay)
            matrix.add_(update, alpha=-own * 0.2 * max(matrix.shape) ** 0.5)  # AdamW's step size
