"""The trained model of tables. `python -m training.tables` makes its weights."""

import json
import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from piigate.compact.detector import WEIGHTS as DETECTOR_WEIGHTS
from piigate.compact.lexicon import Lexicon
from piigate.compact.model import Model
from piigate.errors import check_version
from piigate.tables.features import features_of, meanings
from piigate.tables.inputs import Line, Sample, Texts, cell_arrays, field_arrays
from piigate.tables.network import Network

VERSION = 1
WEIGHTS = Path(__file__).with_name("weights.safetensors")
_REMEMBERED = 20_000  # texts whose encodings are kept
_AT_ONCE = 200  # texts encoded together

Floats = NDArray[np.float32]


@cache
def shared_lexicon() -> Lexicon:
    """The built-in detector's word vectors and word lists, whichever detector is in use."""
    return Model.load(DETECTOR_WEIGHTS).lexicon


def vectors_checksum(lexicon: Lexicon) -> int:
    """The weights are of use only with the vectors that they were trained on."""
    return zlib.crc32(lexicon.vectors.tobytes())


@cache
def table_model() -> "TableModel":
    return TableModel(WEIGHTS)


class TableModel:
    """Each method gives probabilities, a row for each thing that it is asked about.

    It is several networks, trained from different seeds. Alone, each makes confident mistakes on
    unseen headings, but not the same ones, so their scores are averaged. The first finds layouts.
    """

    def __init__(self, path: Path) -> None:
        with safe_open(path, "numpy") as file:
            self.description = json.loads(file.metadata()["piigate"])
            stored = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        check_version(self.description["version"], VERSION, path)
        names = zlib.decompress(stored.pop("names").tobytes()).decode().split("\n")
        self._numbers = {name: number for number, name in enumerate(names, 1)}
        steps = np.frombuffer(zlib.decompress(stored.pop("features").tobytes()), np.int8)
        self._steps, self._unit = steps.reshape(len(names) + 1, -1), stored.pop("unit")
        members: dict[str, dict[str, Floats]] = defaultdict(dict)
        for key, array in sorted(stored.items()):
            member, _, name = key.partition(".")
            members[member][name] = array.astype(np.float32)
        self._networks = [Network(weights, _take, _mean, np.hstack) for weights in members.values()]
        self._encoded: dict[str, Floats] = {}

    def text_classes(self, texts: Sequence[str]) -> Floats:
        """What each text is with no context, in the order of `TEXT_CLASSES`."""
        return self._averaged(Network.text_classes, self._encode(texts))

    def roles(self, grids: Sequence[Sequence[Line]]) -> Floats:
        """For every cell of every grid, in the order of `Role`."""
        texts = Texts()
        cells = cell_arrays(grids, texts)
        return _softmax(self._networks[0].roles(self._encode(list(texts))[:, 0], cells))

    def actions(self, tables: Sequence[Sequence[Sample]]) -> tuple[Floats, Floats, Floats]:
        """For every field, in the order of `ACTIONS`: from all, from headings, from values."""
        texts = Texts()
        nothing = texts[""]
        fields = field_arrays(tables, texts)
        encoded = self._encode(list(texts))

        def without(*names: str) -> Floats:
            blanked = {name: np.full_like(fields[name], nothing) for name in names}
            return self._averaged(Network.actions, encoded, fields | blanked)

        return without(), without("value", "spread"), without("heading", "upper")

    def _averaged(self, head: Callable[..., Floats], encoded: Floats, *inputs: object) -> Floats:
        scores = [head(net, encoded[:, at], *inputs) for at, net in enumerate(self._networks)]
        return _softmax(np.mean(scores, axis=0))

    def _encode(self, texts: Sequence[str]) -> Floats:
        """For each text, a vector from each network."""
        if len(self._encoded) > _REMEMBERED:
            self._encoded = {}
        encoded = self._encoded  # another thread may replace it meanwhile
        new = [text for text in dict.fromkeys(texts) if text not in encoded]
        for start in range(0, len(new), _AT_ONCE):
            some = new[start : start + _AT_ONCE]
            encoded.update(zip(some, self._encode_anew(some), strict=True))
        return np.array([encoded[text] for text in texts])

    def _encode_anew(self, texts: Sequence[str]) -> Floats:
        found = features_of(texts, shared_lexicon())
        starts: list[int] = []
        numbers: list[int] = []
        for features in found:
            starts.append(len(numbers))
            numbers.append(0)  # a row that every text has, so that no sum is empty
            numbers += filter(None, map(self._numbers.get, features.form + features.spelling))
        sums = np.add.reduceat(self._steps[numbers], starts, dtype=np.float32) * self._unit
        shares, vectors = np.hsplit(sums, len(self._networks)), meanings(found, shared_lexicon())
        pairs = zip(self._networks, shares, strict=True)
        return np.stack([network.encode(share, vectors) for network, share in pairs], axis=1)


def _take(rows: Floats, numbers: NDArray[Any]) -> Floats:
    return rows.take(numbers, axis=0)


def _mean(rows: Floats, groups: NDArray[Any]) -> Floats:
    counts = np.bincount(groups)
    sums = np.add.reduceat(rows[np.argsort(groups, kind="stable")], np.cumsum(counts) - counts)
    return (sums / counts[:, None]).astype(np.float32)


def _softmax(scores: Floats) -> Floats:
    raised = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares: Floats = raised / raised.sum(axis=1, keepdims=True)
    return shares
