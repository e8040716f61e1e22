"""Reading users' text files, and writing so that a reader sees the old contents or the new."""

import codecs
import io
import os
import re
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
_PIECE = 1 << 16  # bytes
_BOMS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16le", codecs.BOM_UTF16_BE: "utf-16be"}
# Files joined from both encodings exist, and Japanese in UTF-8 can pass for Shift_JIS.
_UTF8_LINE = re.compile(
    rb"^[^\n\x80-\xff]*+(?:[\xe3-\xe9\xef][\x80-\xbf]{2}[^\n\x80-\xff]*+){2,}+\n", re.MULTILINE
)


class TextFile:
    """A file (or `-`) decoded piece by piece, line ends untouched. A BOM overrides `encoding`.

    With neither, the encoding is told from the first piece that is not plain ASCII.
    """

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        self.path = path
        self.codec = _codec(encoding) if encoding else None  # None while all is plain ASCII
        self.bom = b""
        self._is_told = not encoding

    def __iter__(self) -> Iterator[tuple[bytes, str]]:
        """The bytes of each piece and its text. A character may straddle two pieces."""
        decoder, line = None, 1
        try:
            for raw in self._pieces():
                if self.codec is None and not _is_plain(raw):
                    self.codec = _told(raw)
                elif (
                    self._is_told
                    and self.codec == _codec("cp932")
                    and (mixed := _UTF8_LINE.search(raw, raw.find(b"\n") + 1))
                ):
                    raise UnicodeDecodeError("cp932", raw, *mixed.span(), "UTF-8")
                if decoder is None and self.codec:
                    decoder = self.codec.incrementaldecoder()
                text = decoder.decode(raw, not raw) if decoder else raw.decode("ascii")
                if "\0" in text:
                    raise InputError(
                        f"{self.path} holds NUL characters, so it is not a text file. If it is "
                        "UTF-16 without a BOM, pass --encoding utf-16le."
                    )
                line += text.count("\n")
                yield raw, text
        except UnicodeDecodeError as error:
            line += error.object[: error.start].count(b"\n")
            raise InputError(
                f"{self.path}, line {line}: not valid {error.encoding} text. Name the file's "
                "encoding with --encoding, such as --encoding cp932 or --encoding euc-jp."
            ) from None
        except OSError as error:
            raise InputError(f"cannot read {self.path}: {error.strerror}") from None

    def _pieces(self) -> Iterator[bytes]:
        """Ends with an empty piece. A piece runs on past its first non-ASCII byte, as evidence."""
        is_stream = self.path == STANDARD_STREAM
        with nullcontext(sys.stdin.buffer) if is_stream else self.path.open("rb") as file:
            raw = file.read(_PIECE)
            if bom := next(filter(raw.startswith, _BOMS), None):
                self.bom, self.codec, raw = bom, _codec(_BOMS[bom]), raw[len(bom) :]
            while raw:
                yield raw if self.codec or _is_plain(raw) else raw + file.read(_PIECE)
                raw = file.read(_PIECE)
        yield b""


def _is_plain(raw: bytes) -> bool:
    return raw.isascii() and b"\x1b" not in raw  # ISO-2022-JP is ASCII with escapes


def _codec(name: str) -> codecs.CodecInfo:
    try:
        known = webencodings.lookup(name)  # in which Shift_JIS means cp932
        return known.codec_info if known else codecs.lookup(name)
    except LookupError:
        raise InputError(f"unknown --encoding {name!r}; try cp932, euc-jp or utf-16") from None


def _told(sample: bytes) -> codecs.CodecInfo:
    import chardet

    if _UTF8_LINE.search(sample):
        return _codec("utf-8")
    candidates = ["utf-8", "cp932", "iso-2022-jp", "euc-jp"]
    name = chardet.detect(sample, include_encodings=candidates, no_match_encoding="cp932")
    # EUC-JP looks like half-width kana in Shift_JIS, so it fails as UTF-8 and must be named.
    return _codec((name["encoding"] or "utf-8").replace("EUC-JP", "utf-8"))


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
