"""Reading users' text files, and writing so that a reader sees the old contents or the new."""

import codecs
import io
import os
import stat
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO

import webencodings

from piigate.errors import InputError

STANDARD_STREAM = Path("-")
LONGEST_LINE = 50_000_000  # characters


def read_chunks(path: Path, encoding: str | None = None) -> Iterator[str]:
    """Decode a file (or `-`) piece by piece, line ends untouched. A BOM overrides `encoding`."""
    name = encoding or "utf-8"
    try:
        codec = webencodings.lookup(name) or webencodings.Encoding(name, codecs.lookup(name))
    except LookupError:
        raise InputError(f"unknown --encoding {name!r}; try cp932, euc-jp or utf-16") from None
    line = 1
    try:
        with nullcontext(sys.stdin.buffer) if path == STANDARD_STREAM else path.open("rb") as file:
            pieces = iter(lambda: file.readline(1 << 20), b"")
            for chunk in webencodings.iter_decode(pieces, codec, errors="strict")[0]:
                line += chunk.count("\n")
                yield chunk
    except UnicodeError:
        raise InputError(
            f"{path}, line {line}: not valid {name} text. Name the file's encoding with "
            "--encoding, such as --encoding cp932 for Shift_JIS."
        ) from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def read_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """Stream a text file's lines, without their ends (LF, CRLF or CR)."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    pending = ""
    for chunk in read_chunks(path, encoding):
        first, *others = newlines.decode(chunk).split("\n")
        pending += first
        if len(pending) > LONGEST_LINE:
            raise InputError(f"{path} has a line of more than {LONGEST_LINE:,} characters")
        for other in others:
            yield pending
            pending = other
    if pending:
        yield pending


def read_text(path: Path, encoding: str | None = None) -> str:
    """A whole text file, each line ending in LF."""
    return "".join(f"{line}\n" for line in read_lines(path, encoding))


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Yield a file that replaces `path` only if the block succeeds."""
    if path.exists() and not path.is_file():  # a device or pipe must not be replaced
        with path.open("wb") as file:
            yield file
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("xb") as file:
            with suppress(FileNotFoundError):
                partial.chmod(stat.S_IMODE(path.stat().st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 atomically, line ends untouched."""
    with atomic_write(path) as file:
        file.write(text.encode())
