"""E-mail, alone or in an mbox. Bodies and attachments go through the table of formats."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import webencodings

from piigate.documents.formats import FORMATS, Job
from piigate.documents.mail.charsets import is_utf8
from piigate.documents.mail.headers import NAME_CAPTION
from piigate.documents.mail.output import as_bytes
from piigate.documents.mail.parts import Part, Parts
from piigate.documents.rows import Cell, Row
from piigate.documents.source import run
from piigate.documents.stream import all_bytes
from piigate.errors import InputError

_MBOX_LINE = re.compile(rb"(?m)^From \S+ [^\n]*\d\d:\d\d[^\n]*\n(?=[!-9;-~]+:)")
_MOST_NAMES = 50  # of senders and recipients, which are sought in the bodies


def rewrite(job: Job) -> Iterator[Row]:
    data = all_bytes(job)
    if data.startswith((b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf")):  # saved by an editor
        data = webencodings.decode(data, "utf-8")[0].encode()
    data = data.lstrip()
    line_end = "\r\n" if data.partition(b"\n")[0].endswith(b"\r") else "\n"
    is_mbox = bool(_MBOX_LINE.match(data))
    for message in _MBOX_LINE.split(data)[1:] if is_mbox else [data]:
        mail = _Mail(message, job)
        yield from mail.rows()
        if job.output and is_mbox:
            job.output.write(f"From - Thu Jan  1 00:00:00 1970{line_end}".encode())
            job.output.write(as_bytes(mail.parts.root, line_end).rstrip() + line_end.encode() * 2)
        elif job.output:
            job.output.write(as_bytes(mail.parts.root, line_end))


class _Mail:
    def __init__(self, data: bytes, job: Job) -> None:
        self._job = job
        self.parts = Parts(data, job)
        self._headers = Row(self.parts.cells, 1, person=job.path.stem)
        self._are_headers_read = False

    def rows(self) -> Iterator[Row]:
        for part in self.parts.leaves:
            try:
                yield from self._part_rows(part)
            except InputError:
                if part.is_body:
                    raise
                self.parts.drop()
        if not self._are_headers_read:
            list(self._job.process([self._headers]))
        yield self._headers

    def _part_rows(self, part: Part) -> Iterator[Row]:
        output = io.BytesIO()
        job = replace(
            self._job,
            format=part.format,
            process=self._process_body if part.is_body else self._job.process,
            output=output if self._job.output else None,
            encoding="utf-8" if part.is_body else _encoding(part),
            separator=None,
            may_guess=True,
            opened=io.BytesIO(part.content),
            depth=self._job.depth + 1,
        )
        with ExitStack() as stack:
            if FORMATS[part.format].is_binary:  # its library needs a real file
                folder = Path(stack.enter_context(TemporaryDirectory()))
                job = replace(job, path=folder / job.path.name, opened=None)
                job.path.write_bytes(part.content)
            yield from FORMATS[part.format].load()(job) if part.is_body else run(job)
        part.masked = output.getvalue()

    def _process_body(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Headers and bodies share their names. The first body takes the headers along."""
        rows = map(self._with_names, rows)
        if self._are_headers_read:
            return self._job.process(rows)
        self._are_headers_read = True
        first = list(islice(rows, 1))
        self._headers.context = [Cell(c.text, c.caption) for row in first for c in row.cells]
        return islice(self._job.process(chain([self._headers], first, rows)), 1, None)

    def _with_names(self, row: Row) -> Row:
        names = (cell for cell in self._headers.cells if cell.caption == NAME_CAPTION)
        row.context += [Cell(cell.text, NAME_CAPTION) for cell in islice(names, _MOST_NAMES)]
        row.person = self._headers.person
        return row


def _encoding(part: Part) -> str | None:
    """Mail programs label any attached text with a default, so then its bytes are asked."""
    is_default = part.charset in ("us-ascii", "utf-8", "iso-2022-jp")
    return None if is_default or is_utf8(part.content) else part.charset
