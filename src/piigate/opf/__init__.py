"""A runtime for OpenAI Privacy Filter (OPF). Importing this package loads no model library."""

import json
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from piigate import adapter
from piigate.compact import detector as compact
from piigate.errors import InputError, needs_extra
from piigate.headers import read_header

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from piigate.compact.tagger import Tagger as CharacterTagger
    from piigate.opf.tagger import Tagger
    from piigate.spans import Span

MODEL = "openai/privacy-filter"
REVISION = "7ffa9a043d54d1be65afb281eddf0ffbe629385b"
MODEL_TYPE = "openai_privacy_filter"
DELTA = "delta.safetensors"
HEAVY = True
# Raise this whenever a change to the code changes a span: tests/test_runtimes.py checks it.
RUNTIME = 1

# OPF's categories under our labels.
LABEL_MAP = {
    "private_person": "PERSON",
    "private_address": "ADDRESS",
    "private_phone": "PHONE",
    "private_email": "EMAIL",
    "account_number": "ID",
    "private_date": "DATE",
    "private_url": "URL",
    "secret": "SECRET",
}


def load(
    model: str | Path = MODEL, *, revision: str | None = None, device: str | None = None
) -> "Tagger":
    """Load a trained or transformers folder, or a Hugging Face repository; on CUDA if any."""
    if Path(model, adapter.FILE).is_file():
        raise InputError(f"{model} has a dictionary adapter; run it with `trained`, not `load`")
    with needs_extra("opf"):
        from piigate.opf.checkpoint import open_model
        from piigate.opf.tagger import Tagger
        from piigate.opf.tokenizer import Tokenizer

    folder, network, _ = open_model(model, revision, device)
    return Tagger(network, Tokenizer(folder / "tokenizer.json"))


def holds_model(folder: Path) -> bool:
    """Whether a folder holds a delta over OPF, or a checkpoint of it."""
    try:
        return (folder / DELTA).is_file() or (
            json.loads((folder / "config.json").read_bytes())["model_type"] == MODEL_TYPE
        )
    except (KeyError, OSError, TypeError, ValueError):
        return False


def labels_of(folder: Path) -> list[str]:
    if (folder / adapter.FILE).is_file():
        return adapter.labels_of(folder)
    if (folder / DELTA).is_file():
        return list(read_header(folder / DELTA)["labels"])
    classes = json.loads((folder / "config.json").read_bytes())["id2label"].values()
    return [LABEL_MAP.get(name[2:], name[2:]) for name in classes if name.startswith("B-")]


def settings_of(folder: Path) -> dict[str, object]:
    if (folder / adapter.FILE).is_file():
        return {"runtime": RUNTIME, "rules": compact.SETTINGS}
    return {"runtime": RUNTIME}


def trained(folder: Path) -> compact.Detect:
    """The `detect` function of a model that `piigate train` saved."""

    def load_adapted() -> "CharacterTagger":
        with needs_extra("opf"):
            from piigate.opf.encoder import load_tagger

        return load_tagger(folder)

    if (folder / adapter.FILE).is_file():
        return compact.with_rules(load_adapted)
    tagger = cache(lambda: load(folder))

    def detect(texts: "Sequence[str]", captions: "Sequence[str]" = ()) -> "Iterator[list[Span]]":
        return tagger()(texts)

    return detect
