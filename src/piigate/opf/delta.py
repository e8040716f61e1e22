"""A fine-tuned OPF as it is stored: what differs from the checkpoint that it started from."""

from dataclasses import dataclass, field
from pathlib import Path

import torch
from torch import Tensor

from piigate.errors import InputError
from piigate.opf import DELTA
from piigate.opf.network import Network
from piigate.tensors import read_described, write_described

VERSION = 1


@dataclass(frozen=True)
class Delta:
    """A tensor under a parameter's name replaces it. `NAME.up @ NAME.down` is added to a matrix,
    and `NAME.rows` replaces the rows `NAME.ids`."""

    base: str  # a Hugging Face repository, or a folder
    revision: str | None  # the repository's commit, or a hash of the folder's weights
    labels: tuple[str, ...]
    tensors: dict[str, Tensor] = field(repr=False)

    def save(self, folder: Path) -> None:
        description = {
            "version": VERSION,
            "base": self.base,
            "revision": self.revision,
            "labels": self.labels,
        }
        write_described(folder / DELTA, self.tensors, description)

    @classmethod
    def load(cls, folder: Path) -> "Delta":
        tensors, stated = read_described(folder / DELTA, VERSION)
        try:
            return cls(stated["base"], stated["revision"], tuple(stated["labels"]), tensors)
        except KeyError as error:
            raise InputError(f"{folder} is not a model made by `piigate train`: {error}") from None

    @torch.no_grad()
    def apply(self, network: Network) -> None:
        network.replace_head(self.labels)
        network.requires_grad_(False)
        stored = {name: tensor.to(network.device) for name, tensor in self.tensors.items()}
        for name, parameter in network.named_parameters():
            if name in stored:
                parameter.copy_(stored.pop(name))
            if f"{name}.up" in stored:
                parameter.addmm_(
                    stored.pop(f"{name}.up").float(), stored.pop(f"{name}.down").float()
                )
            if f"{name}.ids" in stored:
                parameter[stored.pop(f"{name}.ids")] = stored.pop(f"{name}.rows").to(parameter)
        if stored:
            raise InputError(f"the delta holds {min(stored)}, which {self.base} has no place for")
