"""A mail as a tree of the parts that can be masked. The output is built anew from it."""

import re
from dataclasses import dataclass, field
from email import errors, message_from_bytes
from email.message import Message
from mimetypes import MimeTypes
from pathlib import PurePosixPath

from piigate.documents.formats import FORMATS, SUFFIXES, Job
from piigate.documents.mail.charsets import decoded, unfolded, with_words_decoded
from piigate.documents.mail.headers import Headers
from piigate.documents.rows import Cell
from piigate.errors import InputError
from piigate.spans import Span

DEEPEST = 30  # parts within parts, and mails within mails
MOST_PARTS = 2_000
UNREADABLE = "attachments that cannot be read"

_TYPES = {"text/plain": "text", "text/html": "html", "text/csv": "csv", "message/rfc822": "eml"}
_TRANSFER_ENCODINGS = ("", "7bit", "8bit", "binary", "base64", "quoted-printable")
_ENCRYPTED = re.compile(r"multipart/encrypted|application/(?:x-)?pkcs7-mime")
_CONTENT_HEADER = re.compile(r"(?im)^content-t[\w-]+:")
_LONG_NUMBER = re.compile(r"\d{5,}")
_INLINE_FILE = re.compile(  # as uuencode, PGP and a bounce put one in a body
    r"(?ms)^begin [0-7]{3} [^\n]+\n[!-M][ -`]*\n.*?(?:^end$|\Z)"
    r"|^-----BEGIN PGP MESSAGE.*?(?:^-----END PGP MESSAGE-----|\Z)"
    r"|(?:^[A-Za-z0-9+/]{60,76}\n){2,}(?:[A-Za-z0-9+/]*={0,2}$)?"
)
KNOWN_TYPES = MimeTypes()  # Python's own table, which is the same on every machine


@dataclass(repr=False, eq=False)
class Part:
    headers: Headers
    subtype: str = ""  # of a multipart
    children: list["Part"] = field(default_factory=list)
    format: str = ""  # of any other: its key in `FORMATS`
    content: bytes = b""
    charset: str | None = None
    name: Cell | None = None  # of an attached file, without its suffix
    suffix: str = ""
    is_body: bool = False
    masked: bytes | None = None  # None for a part that is dropped


class Parts:
    """Reads one mail. `cells` holds the headers and file names, and `leaves` the contents."""

    def __init__(self, data: bytes, job: Job) -> None:
        self._job = job
        self.cells: list[Cell] = []
        self.leaves: list[Part] = []
        self._count = 0
        message = self._parsed(data)
        if data.strip() and not message.keys():
            raise InputError(
                f"{job.path} is not a mail. If it is plain text, mask it with --format text."
            )
        self.root = self._part(message, job.depth)

    def _parsed(self, data: bytes) -> Message:
        try:
            return message_from_bytes(data)
        except RecursionError:
            raise self._too_deep() from None

    def _too_deep(self) -> InputError:
        return InputError(
            f"{self._job.path} has more than {MOST_PARTS:,} parts, or parts nested more than "
            f"{DEEPEST} deep."
        )

    def _damaged(self) -> InputError:
        return InputError(f"{self._job.path} is damaged. Save it again from a mail program.")

    def _part(self, message: Message, depth: int) -> Part:
        self._count += 1
        if depth > DEEPEST or self._count > MOST_PARTS:
            raise self._too_deep()
        kind = message.get_content_type()
        if _ENCRYPTED.fullmatch(kind):
            raise InputError(
                f"{self._job.path} is encrypted, or wrapped in its signature. Save it decrypted."
            )
        # The headers after a broken line would be taken for text, and the body left encoded.
        is_cut = _has_defect(message, errors.MissingHeaderBodySeparatorDefect)
        if is_cut and _CONTENT_HEADER.search(str(message.get_payload())):
            raise self._damaged()
        part = Part(Headers(message, self._job, self.cells))
        if kind.startswith("multipart/") and not message.is_multipart():  # it has no boundary
            if self._count == 1 and str(message.get_payload()).strip():
                raise self._damaged()
            self.drop()
        elif kind.startswith("multipart/"):
            part.subtype = "alternative" if kind == "multipart/alternative" else "mixed"
            part.children = [self._part(child, depth + 1) for child in _children(message)]
            if self._job.is_check:
                for text in filter(None, (message.preamble, message.epilogue)):
                    self.cells.append(Cell(unfolded(text, self._job)))
        elif kind in ("message/rfc822", "message/global"):
            self._name(part, message)
            part.format, part.children = "eml", [self._part(self._inner(message), depth + 1)]
        else:
            self._fill(part, message, depth)
        return part

    def _inner(self, message: Message) -> Message:
        inner = _children(message)[0]
        encoding = _transfer_encoding(message)
        if encoding not in ("base64", "quoted-printable"):
            return inner
        wrapper = Message()  # the parser has taken the encoded lines for a mail
        wrapper["Content-Transfer-Encoding"] = encoding
        wrapper.set_payload(inner.as_string().lstrip())
        return self._parsed(self._content(wrapper))

    def _content(self, message: Message) -> bytes:
        content = message.get_payload(decode=True)
        is_cut = _has_defect(message, errors.InvalidBase64LengthDefect)
        if is_cut or not isinstance(content, bytes):
            raise self._damaged()
        return content

    def _name(self, part: Part, message: Message) -> None:
        try:
            name = _file_name(message, self._job)
        except InputError:
            name = "unreadable"
        suffix = PurePosixPath(name).suffix.lower()
        part.suffix = suffix if suffix in SUFFIXES else ""
        if stem := name[: len(name) - len(part.suffix)]:
            numbers = [Span(*number.span(), "ID") for number in _LONG_NUMBER.finditer(stem)]
            part.name = Cell(stem.replace("_", " "), place=stem, known=numbers)
            self.cells.append(part.name)

    def _fill(self, part: Part, message: Message, depth: int) -> None:
        self._name(part, message)
        kind = message.get_content_type()
        part.is_body = kind in ("text/plain", "text/html") and not (part.name or part.suffix)
        suffix = part.suffix or KNOWN_TYPES.guess_extension(kind) or "?"
        part.format = SUFFIXES[part.suffix] if part.suffix else _TYPES.get(kind, "")
        part.format = part.format or SUFFIXES.get(suffix, "")
        is_decodable = _transfer_encoding(message) in _TRANSFER_ENCODINGS
        if not part.format or not is_decodable or message.is_multipart():
            is_decoration = kind.startswith("image/") and "content-id" in message
            self.drop(is_decoration=is_decoration or kind.endswith("-signature"))
            return
        part.content, part.charset = self._content(message), message.get_content_charset()
        if part.format == "eml":
            part.children = [self._part(self._parsed(part.content), depth + 1)]
            return
        is_jis = b"\x1b$" in part.content and not FORMATS[part.format].is_binary
        if part.is_body or is_jis:
            text = decoded(part.content, part.charset, self._job).replace("\r\n", "\n")
            if str(message.get_param("delsp")).lower() == "yes":
                text = re.sub(r"(?<!^--) \n", "", text, flags=re.MULTILINE)
            part.content, part.charset = self._without_files(text).encode(), "utf-8"
        self.leaves.append(part)

    def _without_files(self, text: str) -> str:
        text, count = _INLINE_FILE.subn("", text)
        if count:
            self.drop()
        return text

    def drop(self, *, is_decoration: bool = False) -> None:
        self._job.notices.add(UNREADABLE)
        if self._job.is_check and not is_decoration:
            raise InputError(f"{self._job.path} has an attachment that cannot be checked.")


def _has_defect(message: Message, kind: type[errors.MessageDefect]) -> bool:
    return any(isinstance(defect, kind) for defect in message.defects)


def _children(message: Message) -> list[Message]:
    return [child for child in message.get_payload() if isinstance(child, Message)]


def _transfer_encoding(message: Message) -> str:
    encoding = str(message.get("content-transfer-encoding", "")).strip().lower()
    if encoding:  # the library decodes nothing if a space follows the name
        message.replace_header("content-transfer-encoding", encoding)
    return encoding


def _file_name(message: Message, job: Job) -> str:
    plain = Message()
    for name, raw in message.raw_items():
        if name.lower() in ("content-disposition", "content-type"):
            plain[name] = unfolded(raw, job)
    value = plain.get_param("filename", header="content-disposition") or plain.get_param("name")
    if isinstance(value, tuple):
        charset, _, text = value
        return decoded(text.encode("raw-unicode-escape"), charset, job)
    return with_words_decoded(value or "", job)
