"""Matrix products that round the same in any batch. Importing this module loads torch."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

# BLAS takes another kernel, which rounds differently, for fewer rows than this. The last bit can
# tip a router's choice, and then a document's spans would depend on what it was batched with.
_MIN_ROWS = 16


def steadily(product: Callable[[Tensor], Tensor], rows: Tensor) -> Tensor:
    """`product(rows)`, with a few rows padded in inference so that they round like many."""
    if len(rows) >= _MIN_ROWS or torch.is_grad_enabled():
        return product(rows)
    return product(functional.pad(rows, (0, 0, 0, _MIN_ROWS - len(rows))))[: len(rows)]


class SteadyLinear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        return steadily(super().forward, input)
