"""What every format is read into: rows of text cells. Their `repr` shows no text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from piigate.spans import Span
from piigate.text.edits import Edit, edited


class Column(NamedTuple):
    label: str = ""  # a table's column letter, or a path of JSON keys
    names: tuple[str, ...] = ()  # what options may call it; none if it is always masked


NO_COLUMN = Column()


@dataclass(slots=True, repr=False, eq=False)
class Cell:
    text: str
    caption: str = ""  # its column's heading, or its key
    column: Column = NO_COLUMN
    place: Any = None  # where its format finds it again
    side_caption: str = ""  # a caption to its left, as in a form, or its key with the outer one
    is_heading: bool = False  # a header cell or a key, rather than data
    line: int = 0  # in plain text, where the paragraph starts
    known: Sequence[Span] = ()  # what the format itself proves, such as a stored date
    spans: Sequence[Span] = ()  # set by `Finder`: what to hide, in order, none overlapping
    edits: Sequence[Edit] = ()  # set by `Masker`: one for each span

    @property
    def masked(self) -> str:
        return edited(self.text, self.edits)


@dataclass(slots=True, repr=False, eq=False)
class Row:
    """Cells that share their names and IDs. Empty cells are left out."""

    cells: list[Cell]
    number: int = 0  # from 1: a table's row, or the first line; 0 for other parts of a workbook
    sheet: str = ""
    source: Any = None  # what its format needs to write it again
    context: list[Cell] = field(default_factory=list)  # searched for names, never written
    person: str = ""  # whose record it is, where no column says so


Process = Callable[[Iterable[Row]], Iterator[Row]]  # fills in the cells of each row, in order


def unique(name: str, taken: set[str], suffix: str = "") -> str:
    """`name`, numbered if masking has made it the same as another. Adds it to `taken`."""
    candidate, number = name + suffix, 1
    while candidate.casefold() in taken:
        number = max(number, len(taken)) + 1
        candidate = f"{name}_{number}{suffix}"
    taken.add(candidate.casefold())
    return candidate
