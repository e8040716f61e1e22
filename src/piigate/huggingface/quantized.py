"""Matrix products in 8 bits. Integers add exactly, so every processor gives the same sums."""

import torch
from torch import Tensor, nn

_LIMIT = 127


def _steps(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Whole numbers, and each row's unit. No row depends on another, so batches change nothing."""
    units = rows.abs().amax(1, keepdim=True).clamp_(min=1e-12).div_(_LIMIT)
    return rows.div(units).round_(), units


class QuantizedLinear(nn.Module):
    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        # A few of an encoder's inputs are far larger than the rest, and would leave those few
        # steps. Their weights are small in proportion, so moving scale across evens out both.
        self._evening = layer.weight.square().mean(0).sqrt().sqrt().clamp_(min=1e-6)
        steps, units = _steps(layer.weight / self._evening)
        self._has_vnni = torch.cpu._is_vnni_supported()  # without it, floats are faster
        self._steps = steps.to(torch.int8).T if self._has_vnni else steps.T
        self._units, self._bias = units.T, layer.bias

    def forward(self, rows: Tensor) -> Tensor:
        steps, units = _steps(rows.flatten(0, -2) * self._evening)
        if self._has_vnni:
            sums = torch._int_mm(steps.to(torch.int8), self._steps).float()
        else:
            sums = steps @ self._steps
        output = sums.mul_(units).mul_(self._units).add_(self._bias)
        return output.view(*rows.shape[:-1], -1)


def quantize(model: nn.Module) -> None:
    for name, module in list(model.named_modules()):
        if isinstance(module, nn.Linear) and module.bias is not None:
            model.set_submodule(name, QuantizedLinear(module))
