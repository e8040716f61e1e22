"""A runtime for Hugging Face token classifiers. Importing this package loads no model library."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from piigate import adapter, opf
from piigate.compact import detector as compact
from piigate.errors import InputError, needs_extra
from piigate.files import read_text
from piigate.hashing import hash_file
from piigate.headers import read_header
from piigate.huggingface.tags import LABEL_MAP, emitted, read_tags
from piigate.spans import Span

if TYPE_CHECKING:
    from piigate.compact.tagger import Tagger as CharacterTagger
    from piigate.huggingface.tagger import Tagger

__all__ = [
    "CONFIG",
    "HEAVY",
    "LABEL_MAP",
    "holds_model",
    "labels_of",
    "load",
    "opf",
    "settings_of",
    "trained",
]

CONFIG = "config.json"
DELTA = "encoder.safetensors"
LABEL_MAP_FILE = "label_map.json"  # beside a repaired classifier
BASE = "FacebookAI/xlm-roberta-base"  # what a recipe fine-tunes by default
HEAVY: bool = True
# Raise this whenever a change to the code changes a span: tests/test_runtimes.py checks it.
RUNTIME = 2


def load(
    model: str | Path,
    label_map: Mapping[str, str] | None = None,
    *,
    revision: str | None = None,
    device: str | None = None,
    classes: Sequence[str] | None = None,
) -> "Tagger":
    """Load a folder or a Hugging Face repository, onto CUDA if there is one.

    `label_map` adds to `LABEL_MAP`; a label mapped to "drop" is ignored, and one that is not
    mapped keeps its name. For training, `classes` puts a new, untrained head on the encoder.
    """
    with needs_extra("huggingface"):
        from piigate.huggingface.checkpoint import open_model
        from piigate.huggingface.tagger import Tagger

    return Tagger(*open_model(model, revision, device, classes), label_map)


def holds_model(folder: Path) -> bool:
    """Whether a folder holds a fine-tuned encoder, or a whole token classifier."""
    return (folder / DELTA).is_file() or (folder / CONFIG).is_file()


def stored_label_map(folder: Path) -> dict[str, str]:
    file = folder / LABEL_MAP_FILE
    return dict(json.loads(read_text(file))) if file.is_file() else {}


def labels_of(folder: Path) -> list[str]:
    if (folder / DELTA).is_file():
        return adapter.labels_of(folder)
    try:
        config = json.loads(read_text(folder / CONFIG))
        return emitted(read_tags(config["id2label"].values(), stored_label_map(folder)))
    except (AttributeError, KeyError, TypeError, ValueError):
        raise InputError(f"{folder / CONFIG} does not list a token classifier's labels") from None


def settings_of(folder: Path) -> dict[str, object]:
    settings: dict[str, object] = {"runtime": RUNTIME}
    if (folder / DELTA).is_file():
        settings["rules"] = compact.SETTINGS
        if read_header(folder / DELTA)["compact_share"]:
            settings["compact"] = hash_file(compact.WEIGHTS / compact.NETWORK)
    return settings


def trained(folder: Path) -> compact.Detect:
    """The `detect` function of a model that `piigate train` or `piigate repair` saved."""

    def load_adapted() -> "CharacterTagger":
        with needs_extra("huggingface"):
            from piigate.huggingface.adapted import load_tagger

        return load_tagger(folder)

    if (folder / DELTA).is_file():
        return compact.with_rules(load_adapted)
    tagger = cache(lambda: load(folder, stored_label_map(folder)))

    def detect(texts: Sequence[str], captions: Sequence[str] = ()) -> Iterator[list[Span]]:
        return tagger()(texts)

    return detect
