"""Masking a pandas DataFrame or Series.

A frame is read as the sheet that it would be saved as: a row of column names, then its rows, with
the index on the left. So it is decided by the same code as a file. Lists and dicts have no place in
a sheet; their items are added to the row under their keys, as in JSON.

Each value is taken apart into cells, and a function that builds it again from them once they are
masked. Only values with an edit are rebuilt, so all the others keep their type.

The steps: `_rows` takes the values apart, the finder decides the grid's columns, `_named` gives
the cells the frame's column names, and `_changed_columns` masks them and builds the columns again.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, time
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from piigate.documents.grids import as_grid
from piigate.documents.rows import NO_COLUMN, Cell, Column, Row, unique
from piigate.errors import InputError
from piigate.masking.masker import Masker
from piigate.spans import Span
from piigate.tables.decisions import DROP
from piigate.tables.values import plain
from piigate.text.captions import nested_caption

_COLLECTIONS = (list, tuple, set, frozenset, np.ndarray)
_MADE_UP_NAME = re.compile(r"Unnamed: [0-9]+(?:_level_[0-9]+)?")
_REPEAT_NUMBER = re.compile(r"\.[0-9]+$")  # pandas reads a second 氏名 as 氏名.1

_Rebuild = Callable[[], Any]


class _Value(NamedTuple):
    position: int  # of its column
    cells: list[Cell]
    rebuild: _Rebuild


def masked_frame(masker: Masker, frame: pd.DataFrame, *, is_part: bool = False) -> pd.DataFrame:
    """A masked copy.

    A part of a larger table is taken to have one column under each name, since a few rows could
    be mistaken for a form.
    """
    levels = [pd.Series(level) for level in _levels(frame.index)]
    columns = [*levels, *(column for _, column in frame.items())]
    masker.check_columns({name for column in columns for name in _column(column.name).names})
    headings: list[dict[int, Cell]] = []
    if is_part:
        masked = _masked_by_name(masker, columns)
    else:
        masked, headings = _masked_as_sheet(masker, columns, frame.columns, len(levels))
    values = dict(enumerate(masked[len(levels) :]))
    result = pd.DataFrame(values, index=range(len(frame)))
    result.index = _index(masked[: len(levels)]) if levels else frame.index
    result.index = result.index.set_names(_masked_texts(masker, frame.index.names))
    result.columns = _masked_columns(masker, frame.columns, headings)
    return result


def is_dropped_column(masker: Masker, name: object) -> bool:
    actions = masker.plan.columns if masker.plan else {}
    heading = plain("/".join(_column(name).names))
    return any(action == DROP and plain(other) == heading for other, action in actions.items())


def as_strings(column: "pd.Series[Any]") -> "pd.Series[Any]":
    texts = [None if pd.isna(value) else _text(value) for value in column]
    return pd.Series(texts, column.index, "string", column.name)


def _levels(index: "pd.Index[Any]") -> list["pd.Index[Any]"]:
    """Unnamed whole numbers are positions, not data."""
    if index.name is None and pd.api.types.is_integer_dtype(index):
        return []
    return [index.get_level_values(level) for level in range(index.nlevels)]


def _index(levels: list["pd.Series[Any]"]) -> "pd.Index[Any]":
    return pd.MultiIndex.from_arrays(levels) if len(levels) > 1 else pd.Index(levels[0])


def _column(name: object) -> Column:
    names = tuple(map(str, name)) if isinstance(name, tuple) else (str(name),)
    return Column(names[-1], names)


def _caption(name: object) -> str:
    is_text = isinstance(name, str | tuple) and not _MADE_UP_NAME.fullmatch(str(name))
    return _column(name).label if is_text else ""


def _masked_as_sheet(
    masker: Masker, columns: list["pd.Series[Any]"], names: "pd.Index[Any]", index_width: int
) -> tuple[list["pd.Series[Any]"], list[dict[int, Cell]]]:
    """The masked columns and, for each row of the header, its cells by position in `names`."""
    index_names = [column.name for column in columns[:index_width]]
    *upper, lowest = [list(level) for level in _levels(names)] or [[]]
    header = [_header_row([None] * index_width + level) for level in upper]
    header.append(_header_row(index_names + lowest))
    header_cells = [{cell.place - index_width: cell for cell in row.cells} for row in header]
    rows = _with_nested(as_grid(_numbered(header, _rows(columns, in_grid=True))))
    rows = _named(masker.finder.by_column(rows), [_column(column.name) for column in columns])
    return _changed_columns(masker, rows, columns), header_cells


def _masked_by_name(masker: Masker, columns: list["pd.Series[Any]"]) -> list["pd.Series[Any]"]:
    rows = _with_nested(_rows(columns, in_grid=False))
    return _changed_columns(masker, masker.finder.by_column(rows), columns)


def _header_row(names: Sequence[object]) -> Row:
    cells = []
    texts = set()
    for position, name in enumerate(names):
        if _is_empty(name) or _MADE_UP_NAME.fullmatch(text := _text(name)):
            continue
        stem = _REPEAT_NUMBER.sub("", text)
        text = stem if stem in texts else text
        texts.add(text)
        cells.append(Cell(text, place=position, is_heading=True, known=_known(name)))
    return Row(cells, source=[])


def _numbered(header: list[Row], body: Iterable[Row]) -> Iterator[Row]:
    for number, row in enumerate(chain(filter(lambda row: row.cells, header), body), 1):
        row.number = number
        yield row


def _rows(columns: list["pd.Series[Any]"], *, in_grid: bool) -> Iterator[Row]:
    """Each row's `source` has all its values. Its `cells` are those that stand in the grid."""
    places = [(_caption(column.name), _column(column.name)) for column in columns]
    for values in zip(*columns, strict=True):
        row = Row([], source=[])
        for position, value in enumerate(values):
            cells: list[Cell] = []
            rebuild = _take_apart(value, *places[position], cells)
            if cells:
                row.source.append(_Value(position, cells, rebuild))
                if in_grid and not isinstance(value, (Mapping, *_COLLECTIONS)):
                    cells[0].place, cells[0].caption = position, ""
                    row.cells += cells
        yield row


def _with_nested(rows: Iterable[Row]) -> Iterator[Row]:
    for row in rows:
        row.cells += [cell for value in row.source for cell in value.cells if cell.place is None]
        yield row


def _named(rows: Iterable[Row], named: list[Column]) -> Iterator[Row]:
    """Options know a frame's columns by name. A letter could be the name of another column."""
    for row in rows:
        if not row.source:  # the header is masked whatever the options say
            for cell in row.cells:
                cell.column = NO_COLUMN
        for value in row.source:
            for cell in value.cells:
                cell.column = named[value.position]
        yield row


def _take_apart(
    value: Any, caption: str, column: Column, cells: list[Cell], outer: str = ""
) -> _Rebuild:
    """Add the value's cells, and return what builds it again. `outer` is the key above its own."""
    if isinstance(value, Mapping):
        first = len(cells)
        keys = [_take_apart(key, "", column, cells) for key in value]
        for cell in cells[first:]:
            cell.is_heading = True
        items = [_take_apart(item, str(key), column, cells, caption) for key, item in value.items()]
        return lambda: dict(
            zip(_distinct(key() for key in keys), (item() for item in items), strict=True)
        )
    if isinstance(value, _COLLECTIONS):
        items = [_take_apart(item, caption, column, cells, outer) for item in value]
        kind: Any = type(value) if type(value) in (tuple, set, frozenset) else list
        return lambda: kind(item() for item in items)
    if isinstance(value, bytes | bytearray):
        raise InputError("a table holds bytes, which cannot be masked; decode or drop that column")
    if _is_empty(value):
        return lambda: value
    cell = Cell(_text(value), caption, column, known=_known(value))
    cell.side_caption = nested_caption(outer, caption)
    cells.append(cell)
    return lambda: cell.masked if cell.edits else value


def _is_empty(value: Any) -> bool:
    """Whether it holds no text. A truth value counts as none."""
    if isinstance(value, str):
        return not value.strip()
    return isinstance(value, bool | np.bool_) or pd.isna(value) is True


def _known(value: object) -> Sequence[Span]:
    return [Span(0, len("2024-04-01"), "DATE")] if isinstance(value, date | np.datetime64) else ()


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():  # an ID in a column with gaps
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value)


def _distinct(keys: Iterable[Any]) -> Iterator[Any]:
    """Keys that masking has made equal are numbered, so that no item is lost."""
    seen, taken = set(), set[str]()
    for key in keys:
        taken.add(str(key).casefold())
        yield unique(str(key), taken) if key in seen else key
        seen.add(key)


def _changed_columns(
    masker: Masker, rows: Iterable[Row], columns: list["pd.Series[Any]"]
) -> list["pd.Series[Any]"]:
    """Finish masking rows whose columns are decided. Any header rows come first."""
    changes: list[dict[int, Any]] = [{} for _ in columns]
    masked_rows = [
        [(value.position, value.rebuild()) for value in row.source if _is_edited(value)]
        for row in masker.replace(masker.complete(rows))
    ]
    body = masked_rows[len(masked_rows) - len(columns[0]) :] if columns else []
    for number, changed in enumerate(body):
        for position, value in changed:
            changes[position][number] = value
    return [_changed(column, changed) for column, changed in zip(columns, changes, strict=True)]


def _is_edited(value: _Value) -> bool:
    return any(cell.edits for cell in value.cells)


def _changed(column: "pd.Series[Any]", changes: Mapping[int, Any]) -> "pd.Series[Any]":
    """A column of numbers or dates becomes one of strings if any of it is masked."""
    column = column.reset_index(drop=True)
    is_category = isinstance(column.dtype, pd.CategoricalDtype)
    if not changes:
        return column.cat.remove_unused_categories() if is_category else column
    values = [changes.get(position, value) for position, value in enumerate(column)]
    if pd.api.types.is_object_dtype(column) or isinstance(column.dtype, pd.StringDtype):
        return pd.Series(values, name=column.name, dtype=column.dtype)
    mixed = pd.Series(values, name=column.name, dtype=object)
    if any(not isinstance(value, str) for value in changes.values()):  # Arrow's lists and structs
        return mixed
    return as_strings(mixed).astype("category") if is_category else as_strings(mixed)


def _masked_columns(
    masker: Masker, names: "pd.Index[Any]", header: list[dict[int, Cell]]
) -> "pd.Index[Any]":
    """A level with a name, as in a pivot table, is a column of values laid on its side."""
    levels = []
    for number, level in enumerate(_levels(names)):
        series = pd.Series(level)
        if level.name is not None:
            rows = masker.finder.by_column(_with_nested(_rows([series], in_grid=False)))
            levels += _changed_columns(masker, _named(rows, [NO_COLUMN]), [series])
        elif header:
            cells = {at: cell for at, cell in header[number].items() if at >= 0 and cell.edits}
            levels.append(_changed(series, {at: cell.masked for at, cell in cells.items()}))
        else:
            levels.append(pd.Series(_masked_texts(masker, list(level))))
    masked = _index(levels) if levels else names
    return masked.set_names(_masked_texts(masker, names.names))


def _masked_texts(masker: Masker, names: Collection[Any]) -> list[Any]:
    """Names of columns or levels, read as headings."""
    cells = {name: Cell(_text(name), is_heading=True) for name in names if not _is_empty(name)}
    list(masker([Row([cell]) for cell in cells.values()]))
    return [cells[name].masked if name in cells and cells[name].edits else name for name in names]
