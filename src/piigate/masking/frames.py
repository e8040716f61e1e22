"""Masking a pandas Series or DataFrame."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date, datetime, time
from typing import Any, TypeVar, Unpack

import numpy as np
import pandas as pd

from piigate.documents.rows import NO_COLUMN, Cell, Column, Row, unique
from piigate.errors import InputError
from piigate.masking.masker import Masker, Options
from piigate.spans import Span
from piigate.text.captions import nested_caption

Table = TypeVar("Table", pd.DataFrame, "pd.Series[Any]")
_Rebuild = Callable[[], Any]


def mask_table(table: Table, **options: Unpack[Options]) -> Table:
    """A masked copy: its values, nested ones too, its index and its column names.

    It suits Dask's `map_partitions`, where each worker loads the model once.
    """
    if not isinstance(table, pd.DataFrame | pd.Series):
        raise InputError("mask_table takes a pandas Series or DataFrame; for a string, call mask")
    masker = Masker(**options)
    frame: pd.DataFrame = table.to_frame() if isinstance(table, pd.Series) else table
    levels: list[pd.Index[Any]] = _levels(frame.index)
    columns = [*(pd.Series(level) for level in levels), *(c for _, c in frame.items())]
    masked = _masked(masker, columns)
    masker.check_columns({name for column in columns for name in _column(column.name).names})
    result = pd.DataFrame(dict(enumerate(masked[len(levels) :])), index=range(len(frame)))
    result.index = _index(masked[: len(levels)]) if levels else frame.index
    headings = [pd.Series(level) for level in _levels(frame.columns)]
    result.columns = _index(_masked(masker, headings, NO_COLUMN)) if headings else frame.columns
    names = [pd.Series(list(axis.names), dtype=object) for axis in result.axes]
    index, header = (_masked(masker, [axis], NO_COLUMN)[0].tolist() for axis in names)
    result.index, result.columns = result.index.set_names(index), result.columns.set_names(header)
    if isinstance(table, pd.Series):
        return result.iloc[:, 0].rename(None if table.name is None else result.columns[0])
    return result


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


def _masked(
    masker: Masker, columns: list["pd.Series[Any]"], fixed: Column | None = None
) -> list["pd.Series[Any]"]:
    changes: list[dict[int, Any]] = [{} for _ in columns]
    for position, row in enumerate(masker(_rows(columns, fixed))):
        for at, cells, rebuild in row.source:
            if any(cell.edits for cell in cells):
                changes[at][position] = rebuild()
    return [_changed(column, changed) for column, changed in zip(columns, changes, strict=True)]


def _rows(columns: list["pd.Series[Any]"], fixed: Column | None) -> Iterator[Row]:
    places = [fixed or _column(column.name) for column in columns]
    captions = [
        _column(column.name).label if isinstance(column.name, str | tuple) else ""
        for column in columns
    ]
    for values in zip(*columns, strict=True):
        row = Row([], source=[])
        for at, value in enumerate(values):
            cells: list[Cell] = []
            row.source.append((at, cells, _read(value, captions[at], places[at], cells)))
            row.cells += cells
        yield row


def _read(
    value: Any, caption: str, column: Column, cells: list[Cell], parent: str = ""
) -> _Rebuild:
    """Add the value's cells, and return what builds it again once they are masked."""
    if isinstance(value, Mapping):
        keys = [_read(key, "", column, cells) for key in value]
        items = [_read(item, str(key), column, cells, caption) for key, item in value.items()]
        return lambda: dict(zip(_distinct(k() for k in keys), (i() for i in items), strict=True))
    if isinstance(value, list | tuple | set | frozenset | np.ndarray):
        items = [_read(item, caption, column, cells, parent) for item in value]
        kind: Any = type(value) if type(value) in (tuple, set, frozenset) else list
        return lambda: kind(item() for item in items)
    if isinstance(value, bytes | bytearray):
        raise InputError("a table holds bytes, which cannot be masked; decode or drop that column")
    if not isinstance(value, str) and (isinstance(value, bool | np.bool_) or pd.isna(value)):
        return lambda: value
    cell = Cell(_text(value), caption, column, side_caption=nested_caption(parent, caption))
    if isinstance(value, date | np.datetime64):
        cell.known = [Span(0, len("2024-04-01"), "DATE")]
    cells.append(cell)
    return lambda: cell.masked if cell.edits else value


def _distinct(keys: Iterable[Any]) -> Iterator[Any]:
    seen, taken = set(), set[str]()
    for key in keys:
        taken.add(str(key).casefold())
        yield unique(str(key), taken) if key in seen else key
        seen.add(key)


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():  # an ID in a column with gaps
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value)


def _changed(column: "pd.Series[Any]", changes: dict[int, Any]) -> "pd.Series[Any]":
    """A column of numbers or dates becomes one of strings if any of it is masked."""
    column = column.reset_index(drop=True)
    is_category = isinstance(column.dtype, pd.CategoricalDtype)
    if not changes:
        return column.cat.remove_unused_categories() if is_category else column
    values = [changes.get(position, value) for position, value in enumerate(column)]
    if pd.api.types.is_object_dtype(column) or isinstance(column.dtype, pd.StringDtype):
        return pd.Series(values, name=column.name, dtype=column.dtype)
    if any(not isinstance(value, str) for value in changes.values()):  # Arrow's lists and structs
        return pd.Series(values, name=column.name, dtype=object)
    texts = [None if pd.isna(value) else _text(value) for value in values]
    return pd.Series(texts, name=column.name, dtype="category" if is_category else "string")
