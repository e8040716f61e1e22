"""How the network's arithmetic is spread over cores and kept independent of batching."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from piigate.products import steadily

_ROW_STEP = 24

T = TypeVar("T")
Map = Callable[[Callable[[Any], T], Iterable[Any]], Iterator[T]]


@contextmanager
def workers(device: torch.device) -> Iterator[Map[Any]]:
    """An ordered `map`. In CPU inference it gives each of torch's threads whole tasks.

    The network's matrices are too small to split well between cores. Training and CUDA use the
    built-in `map`, and leave parallelism to torch.
    """
    count = torch.get_num_threads()
    is_training = torch.is_grad_enabled() or torch.is_autocast_enabled("cpu")
    if count == 1 or device.type != "cpu" or is_training:
        yield map
        return

    def prepare() -> None:  # both settings are per thread
        torch.set_num_threads(1)
        torch.set_grad_enabled(False)

    pool = ThreadPoolExecutor(count, initializer=prepare)
    torch.set_num_threads(1)
    try:
        yield pool.map
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(count)


class Scratch(threading.local):
    """Each thread's float32 buffers. A fresh one for every expert would fragment the heap."""

    def __init__(self) -> None:
        self.buffers: dict[tuple[torch.Size, torch.device], Tensor] = {}

    def widen(self, weight: Tensor) -> Tensor:
        """A frozen weight in float32, good until the next call."""
        if weight.dtype == torch.float32:
            return weight
        key = weight.shape, weight.device
        if key not in self.buffers:
            with torch.inference_mode(False):  # training may write to it later
                self.buffers[key] = torch.empty_like(weight, dtype=torch.float32)
        return self.buffers[key].copy_(weight)


SCRATCH = Scratch()


class FrozenAffine(torch.autograd.Function):
    """Saves a frozen weight for the backward pass as it is stored, not widened to float32."""

    @staticmethod
    def forward(ctx: Any, rows: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        ctx.save_for_backward(weight)
        return torch.addmm(bias, rows, SCRATCH.widen(weight))

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, Tensor | None]:
        (weight,) = ctx.saved_tensors
        for_bias = gradient.sum(0) if ctx.needs_input_grad[2] else None
        return gradient @ SCRATCH.widen(weight).T, None, for_bias


def affine(rows: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """`rows @ weight + bias` in float32, unless training has asked for bfloat16."""
    if torch.is_autocast_enabled("cpu"):
        # oneDNN compiles a kernel for each shape, and keeps only so many.
        padded = F.pad(rows, (0, 0, 0, -len(rows) % _ROW_STEP))
        return torch.addmm(bias, padded, weight)[: len(rows)]
    if rows.requires_grad and not weight.requires_grad:
        output: Tensor = FrozenAffine.apply(rows, weight, bias)  # type: ignore[no-untyped-call]
        return output
    wide = weight.float() if weight.requires_grad else SCRATCH.widen(weight)
    return steadily(lambda padded: torch.addmm(bias, padded, wide), rows)


class Linear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        return affine(input, self.weight.T, self.bias)
