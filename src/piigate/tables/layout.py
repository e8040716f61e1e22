"""Sorting a grid's cells into headings and fields.

The model gives each cell of a window of rows its role. Once the rows are plain records, the rest
go straight to their columns, until a row looks odd and opens another window.
"""

from collections import deque
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

import numpy as np

from piigate.documents.grids import column_at, letters
from piigate.documents.rows import Cell, Column, GridRow
from piigate.tables.fields import Field
from piigate.tables.inputs import Line, Sample
from piigate.tables.model import Floats, table_model
from piigate.tables.network import ACTIONS, Role
from piigate.tables.values import has_digit, is_blank, outline, spelt_dates, unmasked

WINDOW = 20  # rows
_LOOK_AHEAD = 4  # rows at a window's end, which are judged again with those after them
_STEADY = 6  # records in a row, after which the next is taken for one
_HINT = 20  # how many times likelier a heading is where the format says so
_SURE_CAPTION = 0.98  # the probability from which a caption may interrupt records
_MAY_BE_PEOPLE = 0.3  # the probability from which a heading is taken to stand over names
_AT_ONCE = 5_000  # cells that the model sees together
_REMEMBERED = 5_000  # fields, and forms of rows

_Form = frozenset[tuple[int, str]]  # a row's filled columns, and how each value begins


class Layout:
    """One grid. `lay_out` moves the cells of its `pending` rows to `found` and `headings`."""

    def __init__(self) -> None:
        self.pending: deque[GridRow] = deque()
        self.found: dict[Field, None] = {}  # the fields with values waiting, in order
        self.headings: list[list[Cell]] = []  # and captions, by row
        self._fields: dict[tuple[int | None, str, str], Field] = {}  # a header may be repeated
        self._columns: dict[int, tuple[Field, Column]] = {}
        # Where each record takes two rows: the forms of both, and the fields of the second.
        self._tiers: list[_Form] = []
        self._second_columns: dict[int, tuple[Field, Column]] = {}
        self._names: dict[int, tuple[str, str]] = {}  # each column's heading and upper heading
        self._header: list[Line] = []
        self._recent: deque[Line] = deque(maxlen=2)  # the last rows since the header
        self._caption: Field | None = None  # the last one of the row above
        self._records = 0  # in a row, up to here
        self._is_spaced = False  # its records have empty rows between them
        self._numeric: list[int] = []  # the columns whose values hold digits
        self._usual: set[tuple[int, ...]] = set()  # the columns with no digit, in odd records

    def window(self) -> list[Line]:
        """The next rows that need the model, after those that give them context."""
        taken: deque[GridRow] = deque(maxlen=2)
        is_steady = self._records >= _STEADY and not self._tiers
        while is_steady and self.pending and not self._is_odd(self.pending[0]):
            taken.append(self.pending.popleft())
            self._add_record(taken[-1])
        self._recent.extend(map(_line, taken))
        if not self.pending:
            return []
        return [*self._header, *self._recent, *map(_line, islice(self.pending, WINDOW))]

    def take(self, window: Sequence[Line], probabilities: Floats) -> None:
        """Sort the window's rows by the model's probabilities for their cells."""
        context = len(self._header) + len(self._recent)
        count = len(window) - context
        if count < len(self.pending):
            count -= _LOOK_AHEAD
        at = sum(len(line.texts) for line in window[:context])
        records: list[GridRow] = []
        for line in window[context : context + count]:
            row = self.pending.popleft()
            roles = self._roles(row, probabilities[at : at + len(row.cells)])
            at += len(row.cells)
            self._add(row, line, roles)
            records = [*records, row] if self._records else []
        if self._records >= _STEADY and records:
            self._learn(records)

    def _roles(self, row: GridRow, probabilities: Floats) -> list[Role]:
        """A row is all header or all record, unless it clearly holds captions."""
        hints = [cell.is_heading for cell in row.cells.values()]
        if any(hints):
            probabilities = probabilities.copy()
            probabilities[hints, Role.HEADING : Role.CAPTION + 1] *= _HINT
            probabilities /= probabilities.sum(axis=1, keepdims=True)
        likeliest, mean = probabilities.argmax(axis=1).tolist(), probabilities.mean(axis=0)
        interrupts = self._records >= _STEADY and not row.follows_gap
        # A first record that is taken for a second header row would stay readable.
        may_be_first = not self._recent and row.cells.keys() <= self._names.keys()
        if mean[Role.HEADING] > (0.85 if interrupts or may_be_first else 0.5):
            return [Role.HEADING] * len(likeliest)
        is_record = mean[Role.UNDER] + mean[Role.HEADING] > 0.5 or (
            Role.UNDER in likeliest and row.cells.keys() <= self._names.keys()
        )
        has_captions = Role.CAPTION in likeliest and Role.BESIDE in likeliest
        if self._records > 1 and not row.follows_gap and self._fills_header(row):
            has_captions = has_captions and probabilities[:, Role.CAPTION].max() > _SURE_CAPTION
            is_record = is_record or Role.CAPTION in likeliest
        if self._is_under_people(row) or (is_record and not has_captions):
            return [Role.UNDER] * len(likeliest)
        return [Role.CAPTION if role == Role.HEADING else Role(role) for role in likeliest]

    def _fills_header(self, row: GridRow) -> bool:
        """Among records, such a row is one more, though a value of it may look like a caption."""
        return row.cells.keys() <= self._names.keys() and len(row.cells) > 0.7 * len(self._names)

    def _is_under_people(self, row: GridRow) -> bool:
        """Pairs under 項目 and 内容 are a form, but those under 内容 and 担当 are records."""
        if len(self._names) != 2 or row.cells.keys() != self._names.keys() or row.follows_gap:
            return False
        return _announces_people(self._names[max(self._names)][0])

    def _add(self, row: GridRow, line: Line, roles: list[Role]) -> None:
        self._records = self._records + 1 if set(roles) == {Role.UNDER} else 0
        if self._records == 1 and len(self._header) == 2 and not self._recent:
            self._find_tiers(line)
        form = _form(line) if self._tiers else frozenset()
        is_second = bool(form) and _likeness(form, self._tiers[1]) > _likeness(form, self._tiers[0])
        naming = []
        caption = self._caption if Role.CAPTION not in roles else None
        for (place, cell), role in zip(row.cells.items(), roles, strict=True):
            cell.is_heading = role in (Role.HEADING, Role.CAPTION)
            if cell.is_heading:
                naming.append(cell)
            if role == Role.CAPTION:
                caption = self._field(None, cell.text.strip(), "", f"{letters(place)}:")
            elif role == Role.BESIDE and caption:
                above = self._names.get(place, ())
                self._add_value(cell, caption, column_at(place, caption.heading, *above))
            elif role == Role.UNDER and is_second and place in self._second_columns:
                self._add_value(cell, *self._second_columns[place])
            elif role == Role.UNDER:
                self._add_value(cell, *self._column(place))
            elif not cell.spans and "\\u" not in cell.text:  # a title; the detector reads it too
                cell.spans = spelt_dates(cell.text)
        if naming:
            self.headings.append(naming)
        self._caption = caption
        if roles[0] == Role.HEADING:
            self._add_header(row, line)
        else:
            self._recent.append(line)

    def _find_tiers(self, first: Line) -> None:
        """Under a header of two rows, the rows may alternate: a reading, then the name below it."""
        forms = [_form(first), *(_form(_line(row)) for row in islice(self.pending, 3))]
        upper, lower = (line.texts for line in self._header)
        if len(forms) < 4 or len(upper.keys() & lower.keys()) < 2:
            return
        next_but_one = _likeness(forms[0], forms[2]) + _likeness(forms[1], forms[3])
        if next_but_one < _likeness(forms[0], forms[1]) + _likeness(forms[2], forms[3]) + 0.5:
            return
        self._tiers = forms[:2]
        self._names |= {place: (text.strip(), "") for place, text in upper.items()}
        for place, text in lower.items():
            field = self._field(place, text.strip(), "", letters(place))
            self._second_columns[place] = field, column_at(place, field.heading)

    def _add_header(self, row: GridRow, line: Line) -> None:
        """An upper heading reaches to the next one on its right. Several are read as one."""
        # One row of words between two headers is a header too, though it was taken for a record.
        between = [text for line in self._recent for text in line.texts.values()]
        are_records = len(self._recent) > 1 or any(map(has_digit, between))
        is_lower = bool(self._header) and not are_records and not row.follows_gap
        above = self._names if is_lower else {}
        self._names, upper = dict(above), ""
        for place in sorted({*above, *row.cells}):
            if place in above:
                upper = _joined(*above[place]) if place in row.cells else ""
            if cell := row.cells.get(place):
                self._names[place] = cell.text.strip(), upper
                cell.column = column_at(place, *self._names[place])
        self._header = [*self._header[-1:], line] if is_lower else [line]
        self._recent.clear()
        self._columns, self._numeric, self._usual = {}, [], set()
        self._tiers, self._second_columns = [], {}

    def _field(self, place: int | None, heading: str, upper: str, fallback_name: str) -> Field:
        key = place, heading, upper
        if key not in self._fields or not heading:
            if len(self._fields) > _REMEMBERED:
                self._fields.clear()
            path = tuple(dict.fromkeys(filter(None, (upper, heading))))
            self._fields[key] = Field(heading, upper, path, fallback_name, table=self)
        return self._fields[key]

    def _column(self, place: int) -> tuple[Field, Column]:
        if place not in self._columns:
            heading, upper = self._names.get(place, ("", ""))
            field = self._field(place, heading, upper, letters(place))
            self._columns[place] = field, column_at(place, heading, upper)
        return self._columns[place]

    def _add_value(self, cell: Cell, field: Field, column: Column) -> None:
        cell.column = column
        if not field.waiting:
            self.found[field] = None
        field.waiting.append(cell)

    def _add_record(self, row: GridRow) -> None:
        columns = self._columns
        for place, cell in row.cells.items():
            field, cell.column = columns.get(place) or self._column(place)
            if not field.waiting:
                self.found[field] = None
            field.waiting.append(cell)

    def _learn(self, records: list[GridRow]) -> None:
        """What the next rows must be like to pass as records."""
        self._is_spaced = sum(row.follows_gap for row in records[1:]) > 2
        self._numeric = []
        for place in self._columns:
            texts = [row.cells[place].text for row in records if place in row.cells]
            if 2 * sum(bool(has_digit(text)) for text in texts) > len(texts):
                self._numeric.append(place)
        if len(self._usual) < _REMEMBERED:
            self._usual.update(map(self._wordy, records))

    def _wordy(self, row: GridRow) -> tuple[int, ...]:
        """The numeric columns in which a row has words instead."""
        cells = row.cells
        return tuple(
            place
            for place in self._numeric
            if place in cells
            and not has_digit(cells[place].text)
            and not is_blank(cells[place].text)
        )

    def _is_odd(self, row: GridRow) -> bool:
        if row.follows_gap and not self._is_spaced:
            return True
        if len(row.cells) == 1 and len(self._columns) > 2:
            return True  # perhaps the next table's title
        if not (wordy := self._wordy(row)) or wordy in self._usual:
            return False
        return 2 * len(wordy) >= len(row.cells.keys() & self._numeric)


@lru_cache(maxsize=_REMEMBERED)
def _announces_people(heading: str) -> bool:
    _, by_heading, _ = table_model().actions([[Sample(heading, "", [])]])
    return bool(by_heading[0, ACTIONS.index("PERSON")] > _MAY_BE_PEOPLE)


def _joined(heading: str, upper: str) -> str:
    """The top heading stays, however many rows follow it."""
    return f"{upper.partition(' ')[0]} {heading}".strip()


def _line(row: GridRow) -> Line:
    return Line({at: unmasked(cell.text) for at, cell in row.cells.items()}, row.follows_gap)


def _form(line: Line) -> _Form:
    return frozenset((place, outline(text)[:2]) for place, text in line.texts.items())


def _likeness(one: _Form, other: _Form) -> float:
    return len(one & other) / len(one | other)


def lay_out(layouts: Sequence[Layout]) -> None:
    """Sort all pending rows. The model sees a window of many grids at once."""
    waiting = deque(layouts)
    while waiting:
        windows: dict[Layout, list[Line]] = {}
        sizes: list[int] = []
        while waiting and sum(sizes) < _AT_ONCE:
            layout = waiting.popleft()
            if window := layout.window():
                windows[layout] = window
                sizes.append(sum(len(line.texts) for line in window))
        if windows:
            parts = np.split(table_model().roles(list(windows.values())), np.cumsum(sizes)[:-1])
            for (layout, window), probabilities in zip(windows.items(), parts, strict=True):
                layout.take(window, probabilities)
            waiting.extend(windows)
