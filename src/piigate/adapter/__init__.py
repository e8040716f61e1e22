"""The dictionary adapter, which tells a pretrained encoder which words are names and places.

Importing this package loads no model library.
"""

from pathlib import Path

from piigate.headers import read_header

FILE = "adapter.safetensors"


def labels_of(folder: Path) -> list[str]:
    return list(read_header(folder / FILE)["labels"])
