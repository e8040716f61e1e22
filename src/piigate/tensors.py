"""Files of torch tensors. Importing this module loads torch."""

import json
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor

from piigate.errors import check_version
from piigate.headers import read_header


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
    description = read_header(path)
    check_version(description.get("version"), version, path.parent)
    return {name: tensor.clone() for name, tensor in load_file(path).items()}, description
