"""A runtime for Hugging Face token classifiers. Importing this package loads no model library."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from piigate import opf
from piigate.errors import InputError, needs_extra
from piigate.files import read_text
from piigate.huggingface.tags import LABEL_MAP, emitted, read_tags

if TYPE_CHECKING:
    from piigate.huggingface.tagger import Tagger

__all__ = ["CONFIG", "LABEL_MAP", "detector_module", "load"]

CONFIG = "config.json"
DELTA = "encoder.safetensors"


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


def detector_module(folder: Path) -> ModuleType:
    """What a detector file for this folder would define."""
    try:
        config = json.loads(read_text(folder / CONFIG))
        labels = emitted(read_tags(config["id2label"].values()))
    except (AttributeError, KeyError, TypeError, ValueError):
        raise InputError(f"{folder / CONFIG} does not list a token classifier's labels") from None
    is_opf = opf.holds_model(folder)  # which needs Viterbi decoding
    tagger = cache(lambda: opf.load(folder) if is_opf else load(folder))
    module = ModuleType(__name__)
    vars(module).update(
        __file__=__file__,
        LABELS=labels,
        HEAVY=True,
        FILES=[str(folder)],
        detect=lambda texts: tagger()(texts),
    )
    return module
