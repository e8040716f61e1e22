"""A text file's first bytes, and the format that they show. A pipe has no name to go by."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any, BinaryIO

import webencodings

from piigate.documents.formats import Job
from piigate.documents.json.embedded import JSON_RUN
from piigate.documents.json.syntax import is_json
from piigate.errors import InputError
from piigate.files import STANDARD_STREAM

_OPENING = 1 << 16  # bytes
_SIGNATURES = {
    "vtt": re.compile(r"WEBVTT(?:\s|\Z)"),
    "srt": re.compile(r"\d+\s*\n\d+:\d\d:\d\d[,.]\d+ *-->"),
    "html": re.compile(r"(?i)<!doctype\s+html|<html[\s>]"),
    "xml": re.compile(r"<\?xml\s"),
}
_HEADERS = re.compile(r"(?:From .*\n)?(?:[!-9;-~]++:.*+\n(?:[ \t]++\S.*+\n)*+)++(?=\r?\n|.*\Z)")
_OF_MAIL = re.compile(r"(?im)^(?:from|to|subject|received|message-id|mime-version):")
# Without any of these, it is a mail as someone pasted it, and reads well as text.
_OF_MIME = re.compile(r"(?im)^(?:mime-version|content-type|content-transfer-encoding):|\x1b\$")


class _Rewound(io.RawIOBase):
    """A file whose first bytes have been read, from its start again."""

    def __init__(self, opening: bytes, rest: BinaryIO) -> None:
        self._opening, self._rest = io.BytesIO(opening), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._opening.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def with_opening(job: Job) -> Iterator[Job]:
    """The job with its `opened` and `opening` set."""
    with ExitStack() as stack:
        try:
            file = job.opened or (
                sys.stdin.buffer
                if job.path == STANDARD_STREAM
                else stack.enter_context(job.path.open("rb"))
            )
            opening = file.read(_OPENING)
        except OSError as error:
            raise InputError(f"cannot read {job.path}: {error.strerror}") from None
        rest = file if len(opening) == _OPENING else io.BytesIO()  # a terminal ends only once
        yield replace(job, opened=io.BufferedReader(_Rewound(opening, rest)), opening=opening)


def format_of(opening: bytes) -> str:
    """Its key in `FORMATS`. Tables and JSON Lines are told apart from text later."""
    text = webencodings.decode(opening, "utf-8")[0].lstrip()
    for name, signature in _SIGNATURES.items():
        if signature.match(text):
            return name
    headers = _HEADERS.match(text)
    if headers and _OF_MAIL.search(headers[0]) and _OF_MIME.search(headers[0]):
        return "eml"
    return "json" if _is_json(text, is_cut=len(opening) == _OPENING) else "text"


def _is_json(text: str, *, is_cut: bool) -> bool:
    if not text.startswith(("{", "[")) or '"' not in text:
        return False
    first_line, _, others = text.partition("\n")
    if is_json(first_line):
        return text[0] == "[" and not others.strip()
    if not is_cut:
        return is_json(text)
    if text[0] == "{" and not others:
        return False  # perhaps the first of many long lines
    run = JSON_RUN.match(text)
    rest = text[run.end() :].lstrip() if run else text
    return "\n" not in rest and (rest.startswith('"') or len(rest) < len("false"))
