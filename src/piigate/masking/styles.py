"""What stands in place of a hidden value.

To add a style, write a subclass of `Style`, and give it a line in `STYLES` and a name in
`StyleName`. A style object lasts for a whole run, so it may remember what it has replaced.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from dataclasses import dataclass
from typing import ClassVar, Literal

from piigate.documents.rows import Cell, Row
from piigate.masking import generalizing, keyed
from piigate.masking.timeline import SureDate, Timeline
from piigate.spans import Span
from piigate.text.escapes import unescaped
from piigate.text.folding import fold

StyleName = Literal["tag", "number", "fill", "pseudonym", "fake"]  # those that suit every label
FILL = "***"


@dataclass(slots=True, repr=False)
class Value:
    """A hidden value, where it stands."""

    span: Span
    cell: Cell
    row: Row
    person: str | None  # whose it is, if dates are shifted and that is known

    @property
    def label(self) -> str:
        return self.span.label

    @property
    def text(self) -> str:
        return unescaped(self.cell.text[self.span.start : self.span.end])


class Style(ABC):
    labels: ClassVar[tuple[str, ...] | None] = None  # those that it suits, unless it suits all
    needs_key: ClassVar[bool] = False
    remembers: ClassVar[bool] = False  # its results depend on what it has replaced before
    reads_dates: ClassVar[bool] = False  # it needs every date found, and a range as two dates

    def __init__(self, *, key: bytes = b"", fill: str = FILL) -> None:
        self.key, self.fill = key, fill

    @abstractmethod
    def replace(self, value: Value) -> str | None:
        """What to write instead, or None for the plain tag."""


class Tag(Style):
    """`[PERSON]`"""

    def replace(self, value: Value) -> None:
        return None


class Number(Style):
    """`[PERSON_1]`: the same value gets the same number throughout a run."""

    remembers = True

    def __init__(self, *, key: bytes = b"", fill: str = FILL) -> None:
        super().__init__(key=key, fill=fill)
        self._numbers: defaultdict[str, dict[str, int]] = defaultdict(dict)

    def replace(self, value: Value) -> str:
        numbers = self._numbers[value.label]
        number = numbers.setdefault(keyed.identity(value.text), len(numbers) + 1)
        return f"[{value.label}_{number}]"


class Fill(Style):
    """`***`"""

    def replace(self, value: Value) -> str:
        return self.fill


class Pseudonym(Style):
    """`[PERSON_9f2c41d07be35a68]`: the same wherever the key is the same."""

    needs_key = True

    def replace(self, value: Value) -> str:
        return f"[{value.label}_{keyed.pseudonym(self.key, value.text)}]"


class Fake(Style):
    """An invented value of the same script and shape: the same wherever the key is the same."""

    needs_key = True

    def replace(self, value: Value) -> str | None:
        from piigate.masking.fakes import invented

        return invented(self.key, value.label, value.text)


class _DateStyle(Style):
    reads_dates = True
    _timeline: Timeline | None = None  # of the row at hand

    def _sure_date(self, value: Value) -> SureDate | None:
        if not self._timeline or self._timeline.row is not value.row:
            self._timeline = Timeline(value.row)
        return self._timeline.sure_date(value.cell, value.span)


class Generalize(_DateStyle):
    """An age's decade, a date's month, or an address's municipality."""

    labels = ("AGE", "DATE", "ADDRESS", "REGION")

    def replace(self, value: Value) -> str | None:
        if value.label == "DATE":
            date = self._sure_date(value)
            return date.month() if date else None
        if value.label == "AGE":
            return generalizing.decade(value.cell, value.span)
        return generalizing.municipality(fold(value.text).text.strip())


class Shift(_DateStyle):
    """A date moved by its person's keyed offset."""

    labels = ("DATE",)
    needs_key = True

    def replace(self, value: Value) -> str | None:
        if value.person is None or not (date := self._sure_date(value)):
            return None
        return date.shifted(keyed.date_offset(self.key, value.person))


STYLES: dict[str, type[Style]] = {
    "tag": Tag,
    "number": Number,
    "fill": Fill,
    "pseudonym": Pseudonym,
    "fake": Fake,
    "generalize": Generalize,
    "shift": Shift,
}
