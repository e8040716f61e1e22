"""One round of training: which loss applies to which position."""

from collections.abc import Iterator, Sequence
from random import Random

import torch
from torch import Tensor

from piigate.repair import losses
from piigate.repair.batches import Batches, Purpose, drawn, taken
from piigate.training.examples import Example
from piigate.training.students import Outputs, Student
from piigate.training.students.settings import RepairSettings

_WEAK = 2.0  # a position that is right by a smaller margin is only just right


def total_loss(outputs: Outputs, purposes: Tensor, settings: RepairSettings) -> Tensor:
    """`purposes` gives each row's purpose."""
    logits, base, allowed = outputs.logits, outputs.base, outputs.allowed
    is_entity = ~allowed[:, 0]
    base_margins = losses.margins(base, allowed)
    # The student's margin counts too: a false positive may move next door.
    least = torch.minimum(base_margins, losses.margins(logits.detach(), allowed))
    in_window = purposes == Purpose.FAULT
    false = in_window & ~is_entity & (least < settings.margin)
    missed = in_window & is_entity & (least < settings.margin / 2)
    other = ~(false | missed)
    positive = other & is_entity & (base_margins > 0)
    preserved = (purposes == Purpose.PRESERVED) & (base_margins > 0)

    def kept(rows: Tensor) -> Tensor:
        return losses.preservation_loss(logits[rows], base[rows], allowed[rows])

    loss = (
        losses.margin_loss(logits[false], allowed[false], settings.margin)
        + settings.positives * losses.focused_loss(logits[missed], allowed[missed])
        + settings.positives * kept(positive)
        + settings.distillation
        * losses.distillation_loss(logits[~in_window], base[~in_window], settings.distance)
        + losses.distillation_loss(
            logits[in_window & other], base[in_window & other], settings.distance
        )
        + settings.preservation * kept(preserved)
    )
    if outputs.activity is not None:
        loss = loss + settings.sparsity * losses.mean(outputs.activity[~in_window])
    return loss


def protected_losses(
    student: Student, batches: Batches, settings: RepairSettings, rng: Random
) -> Iterator[Tensor]:
    """Each step's loss. Weak boundaries met on the way are kept, to be shown again."""
    known: set[int] = set()
    while True:
        purposes, examples = zip(*batches.batch(settings.batch_characters, rng), strict=True)
        outputs = student.read(examples)
        lengths = torch.tensor(outputs.lengths)
        margins = losses.margins(outputs.base, outputs.allowed)
        is_weak = ~outputs.allowed[:, 0] & (margins > 0) & (margins < _WEAK)
        for purpose, example, rows in zip(
            purposes, examples, torch.split(is_weak, outputs.lengths), strict=True
        ):
            if purpose != Purpose.FAULT and id(example) not in known and rows.any():
                known.add(id(example))
                batches.weak.append(example)
        yield total_loss(outputs, torch.tensor(purposes).repeat_interleave(lengths), settings)


def control_losses(
    student: Student, documents: Sequence[Example], settings: RepairSettings, rng: Random
) -> Iterator[Tensor]:
    """Cross-entropy on every position of the targets, and nothing else."""
    while True:
        outputs = student.read(list(taken(drawn(documents, rng), settings.batch_characters)))
        yield losses.focused_loss(outputs.logits, outputs.allowed)


def descend(
    optimizer: torch.optim.Optimizer, stream: Iterator[Tensor], steps: int, rate: float
) -> Iterator[None]:
    """Take `steps` steps, at a rate that falls to nothing so that the last ones settle."""
    [group] = optimizer.param_groups
    torch.set_flush_denormal(True)  # tiny gradients would slow every product
    try:
        for step in range(steps):
            group["lr"] = rate * min((step + 1) / 5, 1, 2 * (1 - step / steps))
            optimizer.zero_grad()
            torch.autograd.backward(next(stream))
            torch.nn.utils.clip_grad_norm_(group["params"], 1.0)
            optimizer.step()
            yield
    finally:
        torch.set_flush_denormal(False)
