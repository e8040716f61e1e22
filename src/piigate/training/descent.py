"""Gradient descent for any model: the loss, the schedule, threads and checkpoints."""

import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor

from piigate.errors import InputError
from piigate.tensors import write_tensors
from piigate.training.optimizer import Optimizer
from piigate.training.settings import TrainingSettings

_CHECKPOINT_SECONDS = 60
_SAVING_SHARE = 0.02  # of the time, at most


def surprises(logits: Tensor, allowed: Tensor) -> Tensor:
    """The negative log of the probability on each position's allowed classes."""
    return -logits.log_softmax(1).masked_fill(~allowed, -1e4).logsumexp(1)


def partial_label_loss(logits: Tensor, allowed: Tensor) -> Tensor:
    return surprises(logits, allowed).sum()


def prepare_thread() -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # tiny gradients would slow every product by half


class Descent:
    """`loss(step, shard)` must depend on nothing else, so that a resumed run ends the same.

    `notes` are any further tensors that a checkpoint should keep.
    """

    def __init__(
        self,
        parameters: Mapping[str, Tensor],
        is_hidden: Callable[[str], bool],
        settings: TrainingSettings,
        checkpoint: Path | None = None,
        relative_rate: Callable[[str], float] = lambda _: 1.0,
    ) -> None:
        self._parameters, self._settings, self._checkpoint = parameters, settings, checkpoint
        self._optimizer = Optimizer(parameters, settings.weight_decay, is_hidden, relative_rate)
        self.done = 0
        self.notes: dict[str, Tensor] = {}
        if checkpoint and checkpoint.exists():
            try:
                self._resume(load_file(checkpoint))
            except (KeyError, RuntimeError, SafetensorError):
                raise InputError(f"cannot resume from {checkpoint}. Delete it.") from None

    def steps(self, loss: Callable[[int, int], Tensor]) -> Iterator[float]:
        """Take the remaining steps, yielding each one's loss."""
        settings, parameters = self._settings, list(self._parameters.values())

        def gradients(shard: int) -> tuple[float, tuple[Tensor, ...]]:
            part = loss(self.done, shard)
            return part.item(), torch.autograd.grad(part, parameters, materialize_grads=True)

        prepare_thread()
        due = time.monotonic() + _CHECKPOINT_SECONDS
        with ThreadPoolExecutor(settings.threads, initializer=prepare_thread) as threads:
            while self.done < settings.steps:
                losses, shards = zip(*threads.map(gradients, range(settings.threads)), strict=True)
                for parameter, *parts in zip(parameters, *shards, strict=True):
                    parameter.grad = sum(parts[1:], parts[0])
                torch.nn.utils.clip_grad_norm_(parameters, 1.0)
                progress = self.done / settings.steps
                self._optimizer.step(
                    settings.learning_rate * min(progress / 0.02, 1, (1 - progress) / 0.8)
                )
                self.done += 1
                if (now := time.monotonic()) > due or self.done == settings.steps:
                    self._save()
                    due = now + max(_CHECKPOINT_SECONDS, (time.monotonic() - now) / _SAVING_SHARE)
                yield sum(losses)

    def _state(self) -> dict[str, Tensor]:
        parameters = {f"parameter.{name}": p.detach() for name, p in self._parameters.items()}
        return parameters | self._optimizer.state()

    def _save(self) -> None:
        if self._checkpoint:
            notes = {f"note.{name}": note for name, note in self.notes.items()}
            done = {"done": torch.tensor(self.done)}
            write_tensors(self._checkpoint, self._state() | notes | done)

    def _resume(self, stored: dict[str, Tensor]) -> None:
        for name, tensor in self._state().items():
            tensor.copy_(stored.pop(name))
        self.done = int(stored.pop("done"))
        self.notes = {name.removeprefix("note."): note.clone() for name, note in stored.items()}
