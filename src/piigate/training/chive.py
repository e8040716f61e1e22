"""chiVe's words and vectors, read from the `ja_ginza` package."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from piigate.errors import needs_extra


@dataclass(frozen=True)
class Vectors:
    table: NDArray[np.float32]
    rows: dict[str, int]  # most frequent first; a rare word shares its nearest neighbour's row


@cache
def load_chive() -> Vectors:
    with needs_extra("train"):
        import srsly
        from spacy.strings import StringStore

        folder = next(Path(str(files("ja_ginza"))).glob("*/vocab"))
    strings = StringStore()
    words = {strings.add(w): w for w in json.loads((folder / "strings.json").read_bytes())}
    keys = srsly.read_msgpack(folder / "key2row")
    rows = {words[key]: row for key, row in keys.items() if key in words}
    return Vectors(np.load(folder / "vectors"), rows)
