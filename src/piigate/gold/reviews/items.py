"""What is drawn, shown and answered. No `repr` shows text."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Literal, NamedTuple, TypeVar

import msgspec

from piigate.errors import InputError, check_version
from piigate.hashing import short_hash
from piigate.spans import Document, Span

VERSION = 1
FILE_DIGITS = 8  # an item's id starts with so many of its file's SHA-256
# Spreadsheets, browsers and stray keystrokes change these, so the key restores them.
_BLANK = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u200b\ufeff\ufffe\uffff]")

Method = Literal["random", "least-confident"]
T = TypeVar("T")


class FindingOptions(msgspec.Struct, frozen=True, kw_only=True):
    """The options of `mask` that decide what is hidden. Of its lists, a size and a hash."""

    detector: str
    fingerprint: str
    labels: tuple[str, ...] | None
    columns: tuple[str, ...]
    skip_columns: tuple[str, ...]
    always: tuple[int, str]
    never: tuple[int, str]
    plan: str = ""  # a hash of its columns, labels and patterns


class Sample(msgspec.Struct, frozen=True, kw_only=True):
    method: Method
    seed: int
    size: Annotated[int, msgspec.Meta(ge=1)]
    population: int
    unit: Literal["row", "paragraph"]  # "row" if there are both
    sha256: str  # of the file or, for a folder, of its files' hashes in order, one a line
    drawn: str  # the day
    release: str  # of piigate
    settings: FindingOptions
    direct: tuple[str, ...]
    quasi: tuple[str, ...]
    files: int = 0  # in a folder

    @property
    def labels(self) -> tuple[str, ...]:
        return self.direct + self.quasi


class Field(NamedTuple):
    """Where a cell stands in an item's text: `［caption］value`, or the value alone."""

    opening: int
    start: int
    end: int


class Key(msgspec.Struct, frozen=True, kw_only=True):
    """All that is known of an item but its words, so a sheet holds no hidden copy of them."""

    id: str
    row: int = 0
    sheet: int = 0  # from 1, in a workbook
    file: int = 0  # from 1, in a folder
    fields: tuple[Field, ...]
    found: tuple[tuple[int, int, str], ...] = ()
    blanks: tuple[tuple[int, int], ...] = ()  # offset and code point
    assisted: bool = True  # the reviewer is shown what was found


@dataclass(frozen=True)
class Item:
    """A row with all its cells, or a paragraph."""

    key: Key
    text: str = field(repr=False)

    @property
    def found(self) -> list[Span]:
        return [Span(*span) for span in self.key.found]

    @property
    def shown(self) -> str:
        """The text at the same offsets, with blanks that any program can hold."""
        lines = self.text.replace("\r\n", " \n").replace("\r", "\n")
        return _BLANK.sub(lambda blank: blank[0] if blank[0] in "\n\u3000" else " ", lines)

    def cells(self, spans: Sequence[Span] = ()) -> Iterator[Document]:
        """Each cell as the detector saw it, with its share of `spans`, which do not overlap."""
        ends = [span.end for span in spans]
        for number, (opening, start, end) in enumerate(self.key.fields, 1):
            inside = spans[bisect_left(ends, start + 1) : bisect_left(ends, end) + 1]
            yield Document(
                self.key.id if len(self.key.fields) == 1 else f"{self.key.id}-{number}",
                self.text[start:end],
                tuple(
                    Span(max(span.start, start) - start, min(span.end, end) - start, span.label)
                    for span in inside
                    if span.start < end
                ),
                caption=self.text[opening:start][1:-1],
            )


@dataclass(frozen=True)
class Answer:
    """One person's finished review of an item."""

    item: Item
    spans: Sequence[Span]  # in order, none overlapping
    seconds: float | None = None


@dataclass(frozen=True)
class Review:
    sample: Sample | None  # None unless all the items are of one sample
    answers: list[Answer]  # one for each checked item
    unchecked: int
    unchecked_places: list[str]  # those that the file shows, for messages


def words_of(text: str) -> str:
    return _BLANK.sub("", text)


def words_hash(text: str) -> str:
    return short_hash(words_of(text))


def blanks_of(text: str) -> tuple[tuple[int, int], ...]:
    return tuple((blank.start(), ord(blank[0])) for blank in _BLANK.finditer(text))


def restored(key: Key, shown: str) -> Item:
    pieces: list[str] = []
    words, taken = words_of(shown), 0
    for number, (offset, code) in enumerate(key.blanks):
        pieces += words[taken : offset - number], chr(code)
        taken = offset - number
    return Item(key, "".join(pieces) + words[taken:])


def seal(value: object) -> str:
    """`VERSION:HASH:JSON`, to store beside the text."""
    body = msgspec.json.encode(value).decode()
    return f"{VERSION}:{short_hash(body)}:{body}"


def unseal(sealed: str, kind: type[T]) -> T:
    version, digest, body = [*sealed.split(":", 2), "", ""][:3]
    if re.fullmatch("[0-9]{1,9}", version):
        check_version(int(version), VERSION, "the review")
    try:
        if digest == short_hash(body):
            return msgspec.json.decode(body, type=kind)
    except msgspec.DecodeError:
        pass
    raise InputError("piigate's own record of the sample has been changed; go back to a copy")
