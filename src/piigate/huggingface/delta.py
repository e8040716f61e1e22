"""A fine-tuned encoder as it is stored: low-rank changes to public weights, and the adapter."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import torch
from torch import Tensor, nn

from piigate.huggingface import DELTA
from piigate.huggingface.checkpoint import find_model
from piigate.huggingface.encoder import Encoder
from piigate.lowrank import LowRank
from piigate.tensors import read_described, write_described

VERSION = 1
_DESCRIBED = ("base", "revision", "layers", "compact_share")


@dataclass(frozen=True)
class Delta:
    """`NAME.up @ NAME.down` is added to the matrix of the layer `NAME`."""

    base: str  # a Hugging Face repository, or a folder
    revision: str | None  # the repository's commit
    layers: int | None
    compact_share: float = 0.0  # the built-in detector's weight in each decision
    tensors: dict[str, Tensor] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, base: str | Path, layers: int | None = None) -> "Delta":
        """The delta in a folder or, for public weights, one that changes nothing yet."""
        if Path(base, DELTA).is_file():
            return cls.load(Path(base))
        folder = find_model(base)
        if Path(base).is_dir():
            return cls(str(folder.resolve()), None, layers)
        return cls(str(base), folder.name, layers)  # the cache names a folder by its commit

    @classmethod
    def load(cls, folder: Path) -> "Delta":
        tensors, described = read_described(folder / DELTA, VERSION)
        return cls(**{key: described[key] for key in _DESCRIBED}, tensors=tensors)

    def save(self, folder: Path) -> None:
        described = {key: getattr(self, key) for key in _DESCRIBED}
        write_described(folder / DELTA, self.tensors, {"version": VERSION, **described})

    @torch.no_grad()
    def encoder(self) -> Encoder:
        """The public weights with the changes added, onto CUDA if there is one."""
        encoder = Encoder(find_model(self.base, self.revision), self.layers)
        for name, module in encoder.model.named_modules():
            if factors := self.factors(name):
                module.weight.addmm_(*(factor.float() for factor in factors))
        encoder.model.to("cuda" if torch.cuda.is_available() else "cpu")
        return encoder

    def factors(self, name: str) -> list[Tensor]:
        keys = f"{name}.up", f"{name}.down"
        return [self.tensors[key] for key in keys if key in self.tensors]


class Tuning:
    """An encoder whose matrices learn through LoRA.

    With `reopen`, an earlier LoRA of the same rank goes on learning, so the delta does not grow.
    """

    def __init__(self, delta: Delta, rank: int, *, reopen: bool = False) -> None:
        self.encoder = delta.encoder()
        self._earlier = replace(delta, tensors=dict(delta.tensors))
        self._changes: dict[str, LowRank] = {}
        for name, module in list(self.encoder.model.named_modules()):
            if not isinstance(module, nn.Linear):
                continue
            factors = delta.factors(name)
            if reopen and factors and len(factors[1]) == rank:
                del self._earlier.tensors[f"{name}.up"], self._earlier.tensors[f"{name}.down"]
            else:
                factors = []
            self._changes[name] = LowRank(module, rank, factors)
            self.encoder.model.set_submodule(name, self._changes[name])

    def use_bfloat16(self) -> None:
        """Round the frozen weights once, rather than at every step."""
        for parameter in self.encoder.model.parameters():
            if not parameter.requires_grad:
                parameter.data = parameter.data.bfloat16()

    def parameters(self) -> dict[str, Tensor]:
        return {name: p for name, p in self.encoder.model.named_parameters() if p.requires_grad}

    def save(self, folder: Path) -> None:
        tensors: dict[str, Tensor] = {}
        for name, change in self._changes.items():
            up, down = (factor.cpu() for factor in change.factors())
            if earlier := self._earlier.factors(name):
                up, down = torch.cat([earlier[0], up], 1), torch.cat([earlier[1], down])
            tensors |= {f"{name}.up": up, f"{name}.down": down}
        replace(self._earlier, tensors=tensors).save(folder)
