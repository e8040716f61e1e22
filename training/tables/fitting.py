"""Fitting the network to drawn sheets, and saving it."""

import json
import zlib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save
from torch.nn import functional

from piigate.files import atomic_write
from piigate.tables import inputs
from piigate.tables.features import Features, features_of, meanings
from piigate.tables.model import VERSION, shared_lexicon, vectors_checksum
from piigate.tables.network import ACTIONS, LAYOUT_LAYERS, TEXT_CLASSES, Network, Role
from training.tables.layouts import Sheet

FEATURES = 23_000
SHEETS_A_STEP = 24
_FEATURE, _MEANING, _TEXT, _CELL, _GIST, _FIELD = 32, 48, 80, 40, 12, 96  # widths
_STEPS = 1.5  # to a standard deviation, in the stored table of features

Weights = dict[str, np.ndarray]


def _shapes() -> dict[str, tuple[int, int]]:
    field = 3 * _TEXT + _GIST + inputs.SPREAD_WIDTH
    return {
        "meaning": (2 * shared_lexicon().vectors.shape[1], _MEANING),
        "encoder": (_FEATURE + _MEANING, _TEXT),
        "text": (_TEXT, len(TEXT_CLASSES)),
        "left": (_TEXT, _GIST),
        "field": (field, _FIELD),
        "gist": (_FIELD, _GIST),
        "around": (_FIELD + 3 * _GIST, _FIELD),
        "action": (_FIELD, len(ACTIONS)),
        "direct": (field, len(ACTIONS)),
    }


def _layout_shapes() -> dict[str, tuple[int, int]]:
    return {
        "cell": (_TEXT + inputs.POSITION_WIDTH, _CELL),
        **{f"layout{n}": ((3 + inputs.NEIGHBOURS) * _CELL, _CELL) for n in range(LAYOUT_LAYERS)},
        "role": (_CELL, len(Role)),
    }


def _mean(rows: torch.Tensor, groups: torch.Tensor) -> torch.Tensor:
    counts = torch.bincount(groups)
    return rows.new_zeros(len(counts), rows.shape[1]).index_add(0, groups, rows) / counts[:, None]


def _tensors(arrays: inputs.Arrays) -> dict[str, torch.Tensor]:
    return {name: torch.from_numpy(array) for name, array in arrays.items()}


class Batch:
    def __init__(self, sheets: Sequence[Sheet]) -> None:
        self.texts = inputs.Texts()
        self.cells = _tensors(inputs.cell_arrays([sheet.lines() for sheet in sheets], self.texts))
        tables = [sheet.samples() for sheet in sheets if sheet.fields]
        self.fields = _tensors(inputs.field_arrays(tables, self.texts))
        cells = [cell for sheet in sheets for cell in sheet.cells()]
        self.roles = torch.tensor([cell.role for cell in cells])
        self.kinds = torch.tensor([TEXT_CLASSES.index(cell.kind) for cell in cells])
        self.actions = torch.tensor([ACTIONS.index(f.action) for s in sheets for f in s.fields])
        self.nothing = self.texts[""]

    def look_up(self, found: dict[str, Features], numbers: dict[str, int]) -> None:
        entries = [
            (owner, number, is_spelling)
            for owner, text in enumerate(self.texts)
            for is_spelling, names in enumerate((["", *found[text].form], found[text].spelling))
            for name in names
            if (number := numbers.get(name)) is not None
        ]
        self.owners, self.numbers, self.is_spelling = torch.from_numpy(np.array(entries).T.copy())
        self.meanings = torch.from_numpy(meanings([found[t] for t in self.texts], shared_lexicon()))
        self.meanings = self.meanings.half()


def _vocabulary(
    sheets_by_schema: Sequence[Sequence[Sheet]], found: dict[str, Features]
) -> list[str]:
    """The features that the most schemas share. The others stand for what is never seen."""
    schemas: dict[str, int] = defaultdict(int)
    for sheets in sheets_by_schema:
        texts = {cell.text for sheet in sheets for cell in sheet.cells()}
        headings = {field.heading for sheet in sheets for field in sheet.fields} & texts
        for some in texts, headings:  # so those of headings count twice
            for name in {n for text in some for n in found[text].form + found[text].spelling}:
                schemas[name] += 1
    return sorted(schemas, key=lambda name: (-schemas[name], name))[:FEATURES]


def _dropped(rows: torch.Tensor, share: float) -> torch.Tensor:
    """Dropout from a few masks, since drawing one for each row took a quarter of the time."""
    masks = functional.dropout(torch.ones(64, rows.shape[1]), share)
    return rows * masks.index_select(0, torch.randint(len(masks), (len(rows),)))


def _loss(network: Network, batch: Batch) -> torch.Tensor:
    """Features, vectors and context go missing at random, as they will in unseen tables."""
    count = len(batch.texts)
    is_unknown = (torch.rand(count) < 0.2)[batch.owners] * batch.is_spelling
    kept = (torch.rand(len(batch.numbers)) > 0.1 + 0.2 * batch.is_spelling) & (is_unknown == 0)
    rows = network.take(network.weights["features"], batch.numbers[kept])
    sums = rows.new_zeros(count, _FEATURE).index_add(0, batch.owners[kept], rows)
    vectors = _dropped(batch.meanings.float(), 0.12) * (torch.rand(count, 1) > 0.06)
    texts = _dropped(network.encode(sums, vectors), 0.1)
    fields = dict(batch.fields)
    fields["has_context"] = (torch.rand(len(batch.actions), 1) > 0.3).float()
    draw = torch.rand(len(batch.actions))
    fields["heading"] = fields["heading"].masked_fill(draw < 0.03, batch.nothing)
    fields["value"] = fields["value"].masked_fill((draw > 0.9)[fields["owner"]], batch.nothing)
    kinds = network.take(network.text_classes(texts), batch.cells["text"])
    actions = network.actions(texts, fields)
    loss = functional.cross_entropy(actions, batch.actions, label_smoothing=0.02)
    if "role.weight" in network.weights:
        loss = loss + functional.cross_entropy(network.roles(texts, batch.cells), batch.roles)
    return loss + 0.3 * functional.cross_entropy(kinds, batch.kinds)


def fit(
    sheets_by_schema: Sequence[Sequence[Sheet]], path: Path, *, epochs: int, members: int
) -> None:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    torch.set_num_threads(1)  # the same sums on any machine
    sheets = [sheet for drawn in sheets_by_schema for sheet in drawn if sheet.cells()]
    sheets = [sheets[at] for at in torch.randperm(len(sheets))]
    batches = [
        Batch(sheets[at : at + SHEETS_A_STEP]) for at in range(0, len(sheets), SHEETS_A_STEP)
    ]
    texts = list(dict.fromkeys(text for batch in batches for text in batch.texts))
    found = dict(zip(texts, features_of(texts, shared_lexicon()), strict=True))
    names = _vocabulary(sheets_by_schema, found)
    numbers = {name: number for number, name in enumerate(["", *names])}
    for batch in batches:
        batch.look_up(found, numbers)

    fitted = [_fitted(batches, len(numbers), epochs, lays_out=not at) for at in range(members)]
    _save(fitted, names, path)


def _fitted(batches: Sequence[Batch], features: int, epochs: int, *, lays_out: bool) -> Weights:
    weights = {"features": 0.02 * torch.randn(features, _FEATURE)}
    for name, (before, after) in (_shapes() | (_layout_shapes() if lays_out else {})).items():
        weights[f"{name}.weight"] = torch.randn(before, after) * 0.7 / before**0.5
        weights[f"{name}.bias"] = torch.zeros(after)
    network = Network(weights, lambda rows, at: rows.index_select(0, at), _mean, torch.hstack)
    parameters = [weight.requires_grad_() for weight in weights.values()]
    optimizer = torch.optim.AdamW(parameters, weight_decay=0.15, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, 6e-3, total_steps=epochs * len(batches), pct_start=0.1
    )
    for epoch in range(1, epochs + 1):
        total = 0.0
        for at in torch.randperm(len(batches)):
            loss = _loss(network, batches[at])
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
            total += loss.item()
        print(f"epoch {epoch}: loss {total / len(batches):.3f}", flush=True)
    return {name: weight.detach().numpy() for name, weight in weights.items()}


def _packed(content: bytes) -> np.ndarray:
    return np.frombuffer(zlib.compress(content, 9), np.uint8)


def _save(members: Sequence[Weights], names: list[str], path: Path) -> None:
    """The tables of features stand side by side, in steps so coarse that they compress well."""
    table = np.hstack([weights.pop("features") for weights in members])
    unit = table.std() / _STEPS
    stored = {
        f"{member}.{name}": array.astype(np.float16)
        for member, weights in enumerate(members)
        for name, array in weights.items()
    } | {
        "features": _packed(np.rint(table / unit).clip(-127, 127).astype(np.int8).tobytes()),
        "unit": np.array([unit], np.float32),
        "names": _packed("\n".join(names).encode()),
    }
    description = {"version": VERSION, "vectors": vectors_checksum(shared_lexicon())}
    with atomic_write(path) as file:
        file.write(save(stored, {"piigate": json.dumps(description)}))
