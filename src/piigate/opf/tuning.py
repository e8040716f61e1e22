"""OPF made trainable: low-rank changes over frozen weights, or every weight.

OPF's tensors differ in size a thousandfold. So each trainable parameter is a change to one of
them, in units of that tensor's size, and one learning rate (about 0.01) suits them all.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn.utils import parametrize

from piigate.lowrank import LowRank, size_of
from piigate.opf import DELTA, MODEL
from piigate.opf.checkpoint import open_model, revision_of
from piigate.opf.compute import Linear
from piigate.opf.delta import Delta
from piigate.opf.export import write_transformers
from piigate.opf.tagger import Tagger
from piigate.opf.tokenizer import Tokenizer

_VECTOR_GAIN = 0.03  # norms and biases feed the routers: large steps there undo what OPF knows
_EMBEDDING = "model.embed_tokens.weight"
_HEAD_BIAS = "score.bias"
_SHIFTED = ("norm.weight", "_proj.bias", "sinks", "score.weight", _HEAD_BIAS)


class Shift(nn.Module):
    def __init__(self, base: Tensor, gain: float) -> None:
        super().__init__()
        self.unit = gain * size_of(base)
        self.change = nn.Parameter(torch.zeros_like(base, dtype=torch.float32))

    def forward(self, base: Tensor) -> Tensor:
        return torch.add(base, self.change, alpha=self.unit)


class SomeRows(nn.Module):
    """An embedding in which only the given tokens learn."""

    def __init__(self, base: nn.Embedding, ids: Tensor) -> None:
        super().__init__()
        self.base, self.ids = base, ids
        self.unit = size_of(base.weight[ids])
        self.change = nn.Parameter(torch.zeros_like(base.weight[ids], dtype=torch.float32))
        self.row = torch.full((base.num_embeddings,), -1, device=ids.device)
        self.row[ids] = torch.arange(len(ids), device=ids.device)

    def forward(self, ids: Tensor) -> Tensor:
        rows = self.row[ids]
        change = self.change.index_select(0, rows.clamp(min=0)) * (rows >= 0)[:, None]
        return torch.add(self.base(ids), change, alpha=self.unit)


class Tuning:
    """`model` is a checkpoint, or a folder that `save` wrote. `tagger` runs it as it now stands.

    With `rank=None` every weight learns. Otherwise attention learns through LoRA, beside the
    norms, the head and the embeddings of `tokens`; the experts are frozen.
    With `reopen`, an earlier LoRA of the same rank goes on learning, so the delta does not grow.
    The head's bias stays as it is, since `opf` has none: see `shift_bias`.
    """

    def __init__(
        self,
        model: str | Path = MODEL,
        *,
        labels: Sequence[str] | None = None,
        rank: int | None = 8,
        tokens: Iterable[int] = (),
        reopen: bool = False,
        device: str | None = None,
    ) -> None:
        self._folder, network, self._earlier = open_model(model, device=device)
        network.replace_head(labels or network.labels)
        self.network = network.requires_grad_(False)
        self.tagger = Tagger(network, Tokenizer(self._folder / "tokenizer.json"))
        self._is_full = rank is None
        self._shifted = {}
        for name, base in list(network.named_parameters()):
            if self._is_full:  # the result may replace its file, which Windows keeps while mapped
                base.data = base.data.clone()
            if self._is_full or name.endswith(_SHIFTED):
                owner, _, attribute = name.rpartition(".")
                module = network.get_submodule(owner)
                shift = Shift(base, _VECTOR_GAIN if base.ndim == 1 else 1.0)
                parametrize.register_parametrization(module, attribute, shift, unsafe=True)
                self._shifted[name] = module, attribute
        self._bias = cast(Shift, network.get_submodule("score.parametrizations.bias.0"))
        self._bias.requires_grad_(False)
        if rank is None:
            return
        if self._earlier.revision is None:
            self._earlier = replace(self._earlier, revision=revision_of(self._folder))
        for name, module in list(network.named_modules()):
            if isinstance(module, Linear) and name.endswith("_proj"):
                factors = self._take_factors(name, rank) if reopen else []
                network.set_submodule(name, LowRank(module, rank, factors))
        if ids := sorted(set(tokens)):
            rows = SomeRows(network.model.embed_tokens, torch.tensor(ids, device=network.device))
            network.set_submodule("model.embed_tokens", rows)

    def _take_factors(self, module: str, rank: int) -> list[Tensor]:
        tensors, names = self._earlier.tensors, [f"{module}.weight.{f}" for f in ("up", "down")]
        return [tensors.pop(n) for n in names] if len(tensors.get(names[1], ())) == rank else []

    def parameters(self) -> dict[str, Tensor]:
        return {name: p for name, p in self.network.named_parameters() if p.requires_grad}

    @torch.no_grad()
    def shift_bias(self, logits: Tensor) -> None:
        """Set what is added to each class's logit, over the bias that the model came with."""
        self._bias.change.copy_(logits / self._bias.unit)

    @torch.no_grad()
    def save(self, folder: Path) -> None:
        """Write a delta over the first checkpoint or, if every weight learns, a checkpoint."""
        shifted = {name: getattr(*place) for name, place in self._shifted.items()}
        if self._is_full:
            write_transformers(shifted, self.network.labels, self._folder, folder)
            (folder / DELTA).unlink(missing_ok=True)  # an earlier one would be read instead
        else:
            self._delta(shifted).save(folder)

    def _delta(self, shifted: dict[str, Tensor]) -> Delta:
        tensors = self._earlier.tensors | shifted

        def extend(name: str, more: Tensor, dimension: int = 0) -> None:
            earlier = [tensors[name].to(more)] if name in tensors else []
            tensors[name] = torch.cat([*earlier, more], dimension)

        for name, module in self.network.named_modules():
            if isinstance(module, LowRank):
                up, down = module.factors()
                extend(f"{name}.weight.up", up, 1)
                extend(f"{name}.weight.down", down)
            elif isinstance(module, SomeRows):
                extend(f"{_EMBEDDING}.ids", module.ids)
                ids = tensors[f"{_EMBEDDING}.ids"] = torch.unique(tensors[f"{_EMBEDDING}.ids"])
                tensors[f"{_EMBEDDING}.rows"] = module(ids).bfloat16()
        return replace(self._earlier, labels=self.network.labels, tensors=tensors)
