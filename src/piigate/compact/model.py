"""A trained tagger as it is stored: a folder with two safetensors files."""

import json
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save

from piigate.compact.lexicon import Lexicon, Lookup
from piigate.errors import InputError, check_version
from piigate.files import atomic_write

VERSION = 1


@dataclass(frozen=True)
class Shape:
    """Widths, and how far each convolution looks to either side."""

    character_width: int = 96
    word_width: int = 160
    spelling: tuple[int, ...] = (1, 2)  # over characters, before they are pooled into words
    context: tuple[int, ...] = (1, 2, 4, 8, 1)  # over words
    boundary: tuple[int, ...] = (1,)  # over characters again


@dataclass(frozen=True)
class Model:
    labels: tuple[str, ...]
    shape: Shape
    dictionary: str  # the SudachiDict release that it was trained with
    lexicon: Lexicon
    weights: dict[str, NDArray[Any]]
    graph: bytes = b""  # ONNX, without values

    def save(self, folder: Path) -> None:
        lexicon = self.lexicon
        description = {
            "version": VERSION,
            "labels": self.labels,
            "shape": asdict(self.shape),
            "dictionary": self.dictionary,
            "parts_of_speech": lexicon.parts_of_speech,
            "characters": lexicon.characters,
        }
        tables: dict[str, NDArray[Any]] = {
            "vectors": lexicon.vectors,
            "rows.keys": lexicon.rows.keys,
            "rows.values": lexicon.rows.values,
            "kinds.keys": lexicon.kinds.keys,
            "kinds.values": lexicon.kinds.values,
        }
        # The description rides with the weights, so that the two cannot be out of step.
        header = {"piigate": json.dumps(description, ensure_ascii=False)}
        halves: dict[str, NDArray[Any]] = {
            name: array.astype(np.float16) for name, array in self.weights.items()
        }
        halves["graph"] = np.frombuffer(self.graph, np.uint8)
        with ExitStack() as stack:  # neither file is replaced until both are written
            for name, content in ("lexicon", save(tables)), ("network", save(halves, header)):
                file = stack.enter_context(atomic_write(folder / f"{name}.safetensors"))
                file.write(content)
                file.flush()

    @classmethod
    def load(cls, folder: Path) -> "Model":
        try:
            with safe_open(folder / "network.safetensors", "numpy") as file:
                description = json.loads((file.metadata() or {})["piigate"])
                stored = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            tables = load_file(folder / "lexicon.safetensors")
        except (OSError, SafetensorError, KeyError) as error:
            raise InputError(f"{folder} is not a model made by `piigate train`: {error}") from None
        check_version(description.get("version"), VERSION, folder)
        lexicon = Lexicon(
            description["characters"],
            tuple(description["parts_of_speech"]),
            tables["vectors"],
            Lookup(tables["rows.keys"], tables["rows.values"]),
            Lookup(tables["kinds.keys"], tables["kinds.values"]),
        )
        shape = Shape(**description["shape"])
        graph = stored.pop("graph").tobytes()
        weights = {name: array.astype(np.float32) for name, array in stored.items()}
        labels = tuple(description["labels"])
        return cls(labels, shape, description["dictionary"], lexicon, weights, graph)
