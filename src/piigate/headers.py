"""The description that piigate puts in the header of a file of weights."""

import json
from pathlib import Path
from typing import Any

from piigate.errors import InputError


def read_header(path: Path) -> dict[str, Any]:
    """Reads no weights, and loads no model library."""
    from safetensors import SafetensorError, safe_open

    try:
        with safe_open(path, "numpy") as file:
            description: dict[str, Any] = json.loads((file.metadata() or {})["piigate"])
    except (OSError, SafetensorError, KeyError, ValueError) as error:
        raise InputError(f"{path.parent} is not a model made by `piigate train`: {error}") from None
    return description
