"""Reading users' text files, and writing so that a reader sees the old contents or the new."""

import codecs
import io
import os
import re
import stat
import sys
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import webencodings

from piigate.errors import InputError

if sys.platform != "win32":
    import fcntl

STANDARD_STREAM = Path("-")
LONGEST_LINE = 50_000_000  # characters
_PIECE = 1 << 16  # bytes
_SMALL_SAMPLE = 2_048  # bytes
_SHIFT_JIS_WORD = re.compile(rb"(?:[\x81-\x9f][\x40-\xfc]){3}")
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp932"]
# Their bytes can be valid Shift_JIS, and its half-width kana can pass for them, so the user says.
_LOOKALIKES = ["euc-jp", "windows-1252"]


class TextFile:
    """A file (or `-`) decoded piece by piece, line ends untouched. A BOM overrides `encoding`.

    Without `encoding`, chardet names it from the first piece that is not plain ASCII.
    """

    def __init__(
        self, path: Path, encoding: str | None = None, opened: BinaryIO | None = None
    ) -> None:
        self.path = path
        self._opened = opened  # read in place of `path`, which then only names it
        self._decoder = _decoder(encoding) if encoding else None

    @property
    def codec(self) -> str | None:
        """Python's name for the encoding, or None while all is plain ASCII."""
        encoding = self._decoder and self._decoder.encoding
        return encoding.codec_info.name if encoding else None

    def __iter__(self) -> Iterator[tuple[bytes, str]]:
        """The bytes of each piece and its text. A character may straddle two pieces."""
        line = 1
        opened = self._opened or (sys.stdin.buffer if self.path == STANDARD_STREAM else None)
        try:
            with nullcontext(opened) if opened else self.path.open("rb") as file:
                for raw in chain(iter(lambda: file.read(_PIECE), b""), [b""]):
                    if not self._decoder and not raw.isascii():
                        raw += file.read(_PIECE)
                        self._decoder = _decoder(_detected(raw))
                    text = self._decoder.decode(raw, not raw) if self._decoder else raw.decode()
                    if "\0" in text or "\x1b$" in text:
                        raise InputError(
                            f"{self.path} holds NUL or escape codes. If it is text, name its "
                            "encoding, such as --encoding utf-16le or --encoding iso-2022-jp."
                        )
                    line += text.count("\n")
                    yield raw, text
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object[: error.start].count(b"\n")
            raise InputError(
                f"{self.path}, line {line}: cannot be decoded for certain. Name the file's "
                "encoding, such as --encoding cp932 (Shift_JIS), euc-jp or latin-1."
            ) from None
        except OSError as error:
            raise InputError(f"cannot read {self.path}: {error.strerror}") from None


def _detected(sample: bytes) -> str:
    return (_remembered if len(sample) <= _SMALL_SAMPLE else _named_by_chardet)(sample)


@lru_cache(maxsize=4096)  # a folder's small files are read twice
def _remembered(sample: bytes) -> str:
    return _named_by_chardet(sample)


def _named_by_chardet(sample: bytes) -> str:
    import chardet

    candidates = _ENCODINGS + _LOOKALIKES
    if _SHIFT_JIS_WORD.search(sample):  # amid markup, chardet would take it for Western text
        candidates.remove("windows-1252")
    name = chardet.detect(sample, include_encodings=candidates, no_match_encoding="cp932")[
        "encoding"
    ]
    if not name or name.lower() in _LOOKALIKES:
        raise UnicodeError
    return name


def _decoder(name: str) -> webencodings.IncrementalDecoder:
    try:
        codec = webencodings.lookup(name) or webencodings.Encoding(name, codecs.lookup(name))
        "a".encode(codec.codec_info.name)  # refuses what is no text encoding, such as rot13
    except (LookupError, UnicodeError):
        raise InputError(f"unknown --encoding {name!r}; try cp932, euc-jp or utf-16") from None
    return webencodings.IncrementalDecoder(codec, errors="strict")


def read_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """Stream a text file's lines, without their ends (LF, CRLF or CR)."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    pending = ""
    for _, chunk in TextFile(path, encoding):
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
    _remove_abandoned(path.parent)
    with _partial_in(path.parent) as (partial, file):
        with file:
            with suppress(FileNotFoundError):
                partial.chmod(stat.S_IMODE(path.stat().st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)


@contextmanager
def _partial_in(folder: Path) -> Iterator[tuple[Path, BinaryIO]]:
    """A new file, marked as in use. Windows needs no mark, as it cannot delete an open file."""
    while True:
        with ExitStack() as stack:
            partial = folder / f".{uuid.uuid4().hex}.partial"
            stack.callback(partial.unlink, missing_ok=True)
            file = stack.enter_context(partial.open("xb"))
            if sys.platform != "win32":
                stack.callback(os.close, os.dup(file.fileno()))  # the lock outlasts `file`
                with suppress(OSError):  # a file system without locks
                    fcntl.flock(file, fcntl.LOCK_EX)
            if partial.exists():  # else another run deleted it before it was marked
                yield partial, file
                return


@lru_cache(maxsize=1024)  # listing a folder for each file written there would be quadratic
def _remove_abandoned(folder: Path) -> None:
    """Delete the partial files of killed runs, which may hold private text."""
    for partial in filter(Path.is_file, folder.glob(f".{'[0-9a-f]' * 32}.partial")):
        with suppress(OSError):
            if sys.platform == "win32":
                partial.unlink()
            else:
                with partial.open("rb") as file:
                    fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
                    partial.unlink()


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 atomically, line ends untouched."""
    with atomic_write(path) as file:
        file.write(text.encode())
