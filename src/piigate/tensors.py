"""Files of torch tensors. Importing this module loads torch."""

import json
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from piigate.errors import InputError, check_version


def write_tensors(
    path: Path, tensors: Mapping[str, Tensor], metadata: dict[str, str] | None = None
) -> None:
    """Like `atomic_write`, for a library that opens the file itself."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", suffix=".partial", dir=path.parent) as scratch:
        partial = Path(scratch, path.name)
        partial.touch()
        mode = partial.stat().st_mode  # the library would let the owner alone read it
        try:
            save_file({name: t.contiguous() for name, t in tensors.items()}, partial, metadata)
        except SafetensorError as error:  # such as a full disk
            raise OSError(f"cannot write {path}: {error}") from None
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        partial.chmod(mode)
        partial.replace(path)


def write_described(path: Path, tensors: Mapping[str, Tensor], description: object) -> None:
    """The description, which holds the format's version, goes in the file's header."""
    on_cpu = {name: tensor.cpu() for name, tensor in tensors.items()}
    write_tensors(path, on_cpu, {"piigate": json.dumps(description)})


def read_described(path: Path, version: int) -> tuple[dict[str, Tensor], dict[str, Any]]:
    try:
        with safe_open(path, "pt") as file:
            description = json.loads((file.metadata() or {})["piigate"])
            tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
    except (OSError, SafetensorError, KeyError, ValueError) as error:
        raise InputError(f"{path.parent} is not a model made by `piigate train`: {error}") from None
    check_version(description.get("version"), version, path.parent)
    return tensors, description
