"""The headers that are kept, as cells. Any other is dropped."""

from datetime import date, datetime
from email.header import Header
from email.message import Message
from email.utils import format_datetime, formataddr, getaddresses, parsedate_to_datetime, quote

from piigate.documents.formats import Job
from piigate.documents.mail.charsets import unfolded, with_words_decoded
from piigate.documents.rows import Cell
from piigate.spans import Span

_ADDRESSES = ("from", "sender", "reply-to", "to", "cc", "bcc")
_TEXTS = ("subject", "comments", "keywords", "organization", "importance", "priority")
# These are written anew, or say nothing of people.
_OF_MIME = ("mime-version", "content-type", "content-transfer-encoding", "content-disposition")
_NOTICE = "headers other than the addresses, subject and date"
_DOMAIN = "@masked.invalid"  # keeps a hidden address an address, and can never receive mail
NAME_CAPTION = "氏名"


class Headers:
    """Those of one message or part. Its cells are added to `cells`."""

    def __init__(self, part: Message, job: Job, cells: list[Cell]) -> None:
        self._job, self._cells = job, cells
        self._kept: list[tuple[str, Cell | datetime | list[tuple[Cell, Cell]]]] = []
        self._date = Cell("")
        for name, raw in part.raw_items():
            key = name.lower()
            if key in _ADDRESSES:
                self._kept.append((name, self._mailboxes(unfolded(raw, job))))
            elif key == "date" and not self._date.text:
                self._kept.append((name, self._time(self._text(raw))))
            elif key in _TEXTS:
                self._kept.append((name, self._add(self._text(raw))))
            elif key not in _OF_MIME:
                job.notices.add(_NOTICE)
                if job.is_check:
                    self._add(f"{name}: {self._text(raw)}")

    def _text(self, raw: str) -> str:
        return with_words_decoded(unfolded(raw, self._job), self._job)

    def _add(self, text: str, caption: str = "", label: str = "") -> Cell:
        cell = Cell(text, caption, known=[Span(0, len(text), label)] if label else ())
        if text.strip():
            self._cells.append(cell)
        return cell

    def _mailboxes(self, header: str) -> Cell | list[tuple[Cell, Cell]]:
        pairs = [pair for pair in getaddresses([header]) if any(pair)]
        if not pairs or not all("@" in address for _, address in pairs):
            return self._add(with_words_decoded(header, self._job), NAME_CAPTION)
        mailboxes = []
        for name, address in pairs:
            if address.endswith(_DOMAIN):
                mailbox = self._add(address.removesuffix(_DOMAIN).strip('"'))
            else:
                mailbox = self._add(address, label="EMAIL")
            mailboxes.append(
                (self._add(with_words_decoded(name, self._job), NAME_CAPTION), mailbox)
            )
        return mailboxes

    def _time(self, header: str) -> Cell | datetime:
        try:
            time = parsedate_to_datetime(header)
        except (ValueError, OverflowError):
            return self._add(header)
        self._date = self._add(time.date().isoformat(), label="DATE")
        return time

    def write(self, message: Message) -> None:
        for name, value in self._kept:
            if isinstance(value, list):
                message[name] = ",\n ".join(_mailbox(*pair) for pair in value)
            elif isinstance(value, datetime):
                message[name] = _encoded(self._masked_time(value), name)
            elif name.lower() == "date":
                message[name] = _encoded(_as_date_header(value.masked), name)
            else:
                message[name] = _encoded(value.masked, name)

    def _masked_time(self, time: datetime) -> str:
        try:
            day = date.fromisoformat(self._date.masked)
        except ValueError:
            return f"{self._date.masked} {time:%H:%M:%S %z}".rstrip()
        return format_datetime(datetime.combine(day, time.timetz()))


def _as_date_header(text: str) -> str:
    """A day that was restored in front of its time becomes a mail's date again."""
    try:
        return format_datetime(datetime.fromisoformat(text.replace(" +", "+").replace(" -", "-")))
    except ValueError:
        return text


def _encoded(text: str, name: str) -> str:
    text = " ".join(text.splitlines())
    return Header(text, "ascii" if text.isascii() else "utf-8", header_name=name).encode()


def _mailbox(name: Cell, address: Cell) -> str:
    written = address.masked
    if "@" not in written or not written.isascii():
        local = written if written.isascii() and written.isprintable() else "masked"
        written = f'"{quote(local)}"{_DOMAIN}'
    return formataddr((" ".join(name.masked.splitlines()), written))
