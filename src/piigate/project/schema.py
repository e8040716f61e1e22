"""Strict reading of the project's TOML files."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec

from piigate.errors import InputError, check_version
from piigate.files import read_text

NAME_PATTERN = r"^\w[\w.+-]{0,79}\Z"  # names of sets, lines and detectors become file names
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_AMEND = ". Mend the file, then run: piigate amend --reason TEXT"

Name = Annotated[str, msgspec.Meta(pattern=NAME_PATTERN)]
Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
Count = Annotated[int, msgspec.Meta(ge=0)]
Amount = Annotated[float, msgspec.Meta(ge=0)]

T = TypeVar("T")


class StrictStruct(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """An unknown key is an error, so that a misspelt threshold cannot be silently dropped."""


def read_toml(
    path: Path, kind: type[T], version: int, *, advice: str = _AMEND, text: str | None = None
) -> T:
    """`text` stands in for the file's own."""
    try:
        data = tomllib.loads(read_text(path) if text is None else text)
        check_version(data.get("version"), version, path)
        return msgspec.convert(data, kind)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise unusable(path, error, advice) from None


def unusable(path: Path, problem: object, advice: str = _AMEND) -> InputError:
    return InputError(f"{path}: {problem}{advice}")


def check_name(name: str) -> None:
    if not re.match(NAME_PATTERN, name):
        raise InputError(f"{name!r} cannot be a name: use letters, digits, '.', '_' and '-'")


def check_new_name(name: str) -> None:
    """Git on Windows cannot check out a project that has a file of a reserved name."""
    check_name(name)
    if _DEVICE.match(name) or name.endswith("."):
        raise InputError(f"{name!r} cannot be a file's name on Windows; choose another")
