"""What the repair loop needs of a trainable model."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, Protocol

import torch
from torch import Tensor

from piigate.models import Detect
from piigate.spans import Span as Span
from piigate.training.examples import Example
from piigate.training.students.settings import RepairSettings

RANK = 4  # of a repair's low-rank change


class Outputs(NamedTuple):
    """One row for each position (a character or a token) of some examples, laid end to end."""

    logits: Tensor  # class 0 is O
    base: Tensor  # the frozen model's logits
    allowed: Tensor
    lengths: list[int]  # rows in each example
    activity: Tensor | None = None  # how near a sparse change is to acting on each row


class Student(Protocol):
    labels: tuple[str, ...]
    defaults: RepairSettings
    reach: int  # characters on each side of a fault that decide it
    reads_captions: bool

    def view(self, text: str) -> str:
        """A text as the network is shown it."""

    def read(self, examples: Sequence[Example]) -> Outputs: ...

    def parameters(self) -> list[Tensor]: ...

    def save(self, folder: Path, bias: Mapping[str, float]) -> None:
        """Write the model as it stands, with `bias` added to these labels' logits."""

    def saved(self, folder: Path) -> Detect:
        """The detector that users would run from a folder that `save` wrote."""


def low_rank_parameters(parameters: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Freeze all but LoRA's factors, and return those."""
    for name, parameter in parameters.items():
        parameter.requires_grad_(name.endswith((".up", ".down")))
    return {name: parameter for name, parameter in parameters.items() if parameter.requires_grad}


@contextmanager
def without_change(factors: Mapping[str, Tensor]) -> Iterator[None]:
    """Within the block the network is as it was before the repair, which saves a second copy."""
    learnt = [(up, up.data) for name, up in factors.items() if name.endswith(".up")]
    for up, value in learnt:
        up.data = torch.zeros_like(value)
    try:
        with torch.no_grad():
            yield
    finally:
        for up, value in learnt:
            up.data = value
