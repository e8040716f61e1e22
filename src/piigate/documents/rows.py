"""What every format is read into: rows of text cells. Their `repr` shows no text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

from piigate.spans import Span
from piigate.text.edits import Edit, edited


class Column(NamedTuple):
    label: str = ""  # a table's column letter, or a path of JSON keys
    names: tuple[str, ...] = ()  # what options may call it; none if it is always masked


NO_COLUMN = Column()


class Search(Enum):
    """What is still to be looked for in a cell, once its column has been decided."""

    EVERYTHING = auto()  # the detector reads it
    MENTIONS = auto()  # only the names and IDs of its row
    NOTHING = auto()


@dataclass(slots=True, repr=False, eq=False)
class Cell:
    text: str
    caption: str = ""  # its key; in a grid, `Finder` sets it to the heading or a form's caption
    column: Column = NO_COLUMN
    place: Any = None  # where its format finds it again
    side_caption: str = ""  # its key with the outer one, where the key alone says little
    is_heading: bool = False  # a key or a heading. In a grid it is a hint, until `Finder` sets it
    is_number: bool = False  # JSON or a workbook stores it as a number, or will once it is restored
    line: int = 0  # in plain text, where the paragraph starts
    known: Sequence[Span] = ()  # what the format itself proves, such as a stored date
    spans: Sequence[Span] = ()  # set by `Finder`: what to hide, in order, none overlapping
    edits: Sequence[Edit] = ()  # set by `Masker`: one for each span
    column_proves: str = ""  # set by `Finder`: the label that its column surely has
    search: Search = Search.EVERYTHING  # set by `Finder`

    def is_certain(self, span: Span) -> bool:
        """Whether the format or the column proves a span's label, so that it is no mere guess."""
        return span.label == self.column_proves or any(
            known.label == span.label and known.start < span.end and span.start < known.end
            for known in self.known
        )

    @property
    def masked(self) -> str:
        return edited(self.text, self.edits)


@dataclass(slots=True, repr=False, eq=False)
class GridRow:
    """The cells of a table's row, by their column from 0. `as_grid` makes these."""

    grid: object  # the same for all rows of one table or sheet
    cells: dict[int, Cell]
    follows_gap: bool  # an empty row comes before it


@dataclass(slots=True, repr=False, eq=False)
class Row:
    """Cells that share their names and IDs. Empty cells are left out."""

    cells: list[Cell]
    number: int = 0  # from 1: a table's row, or the first line; 0 for other parts of a workbook
    sheet: str = ""
    source: Any = None  # what its format needs to write it again
    context: list[Cell] = field(default_factory=list)  # searched for names, never written
    person: str = ""  # whose record it is, where no column says so
    grid_rows: Sequence[GridRow] = ()  # those of its cells and context that stand in a table
    file: object = None  # tells files apart where the rows of several pass through one call


Process = Callable[[Iterable[Row]], Iterator[Row]]  # fills in the cells of each row, in order


def unique(name: str, taken: set[str], suffix: str = "") -> str:
    """`name`, numbered if masking has made it the same as another. Adds it to `taken`."""
    candidate, number = name + suffix, 1
    while candidate.casefold() in taken:
        number = max(number, len(taken)) + 1
        candidate = f"{name}_{number}{suffix}"
    taken.add(candidate.casefold())
    return candidate
