"""Decoding mail as Japanese mail programs write it."""

import codecs
import io
import re
from email.errors import HeaderParseError
from email.header import decode_header

import webencodings

from piigate.documents.formats import Job
from piigate.errors import InputError
from piigate.files import TextFile

_WORD = r"=\?[^?\s]{1,60}\?[BbQq]\?[^?]*+\?="
_WORDS = re.compile(rf"{_WORD}(?:\s*+{_WORD})*+")
_WINDOWS = "piigate.windows-extensions"


def _windows_extension(error: UnicodeError) -> tuple[str, int]:
    """Windows writes ① and 髙 in rows that JIS leaves empty, the same rows as in its Shift_JIS."""
    assert isinstance(error, UnicodeDecodeError)
    pair = error.object[error.start : error.start + 2]
    row, column = (byte % 0x80 - 0x21 for byte in pair.ljust(2))
    if not (0 <= row < 94 and 0 <= column < 94):
        raise error
    lead, trail = divmod(row * 94 + column, 188)
    code = bytes((lead + (0x81 if lead < 0x1F else 0xC1), trail + (0x40 if trail < 0x3F else 0x41)))
    return code.decode("cp932"), error.start + 2


codecs.register_error(_WINDOWS, _windows_extension)


def decoded(data: bytes, charset: str | None, job: Job) -> str:
    """The text of a part or a header. Labels are often wrong, so what the bytes prove stands."""
    encoding = webencodings.lookup((charset or "").partition("*")[0])
    name = encoding.codec_info.name if encoding else ""
    try:
        if b"\x1b$" in data or b"\x1b(" in data:
            return data.decode("iso2022_jp_ext", _WINDOWS)
        if (charset or "").lower() == "utf-7":
            return data.decode("utf-7")
        if not name.startswith("utf-16") and is_utf8(data):
            return data.decode("utf-8-sig")
        if name == "euc_jp":
            return data.decode(name, _WINDOWS)
    except UnicodeError:
        name = ""
    is_unlabelled = name in ("", "utf-8", "iso2022_jp") or "ascii" in str(charset).lower()
    file = TextFile(job.path, job.encoding if is_unlabelled else name, io.BytesIO(data))
    try:
        return "".join(text for _, text in file)
    except InputError:
        raise InputError(
            f"{job.path} has a part or a header that cannot be decoded. If it lacks a character "
            "set, name one with --encoding."
        ) from None


def is_utf8(data: bytes) -> bool:
    return b"\0" not in data and data.decode("utf-8", "ignore").encode() == data


def unfolded(raw: str, job: Job) -> str:
    """A header as the parser kept it, on one line and with any raw bytes decoded."""
    text = decoded(raw.encode("utf-8", "surrogateescape"), None, job)
    return re.sub(r"[\r\n]+", "", text).strip()


def with_words_decoded(header: str, job: Job) -> str:
    """Neighbouring encoded words are decoded together, since a character may straddle them."""

    def text_of(words: re.Match[str]) -> str:
        try:
            parts = decode_header(words[0].replace("?==?", "?= =?"))
        except HeaderParseError:
            raise InputError(f"{job.path} has a damaged header.") from None
        return "".join(
            data if isinstance(data, str) else decoded(data, charset, job)
            for data, charset in parts
        )

    return " ".join(_WORDS.sub(text_of, header).splitlines())
