"""Which cells a formula reads, and how much of them its result can show."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from piigate.documents.rows import Cell
from piigate.documents.workbook.areas import LAST_COLUMN, LAST_ROW, Area, area_of
from piigate.documents.workbook.formulas import Formula, column_names, sheet_names
from piigate.documents.workbook.tables import ExcelTable

NAMES_SHEET = -1  # each defined name counts as a cell in the first column of this sheet


class Use(Enum):
    IGNORES = auto()  # masking the cell changes nothing, as in COUNTA(A:A)
    SELECTS = auto()  # the result shows none of it but needs it, as SUMIF needs its criteria
    REVEALS = auto()


class Read(NamedTuple):
    source: Area | Cell  # cells, or a constant in the formula
    use: Use


_IGNORING = {"COUNTA", "COUNTBLANK", "ISBLANK", "ROW", "ROWS", "COLUMN", "COLUMNS"}
_COUNTING = {"COUNT", "COUNTIF", "COUNTIFS", "RANK", "RANK.EQ", "RANK.AVG", "ISNUMBER", "ISTEXT"}
_CONDITIONAL_TOTALS = {"SUMIFS", "AVERAGEIFS", "MAXIFS", "MINIFS"}
_CHOOSING = {"IF", "IFS", "IFERROR", "IFNA", "CHOOSE", "SWITCH"}
_EXACT = ("0", "FALSE", "")
_BLANK_TEST = re.compile(r'\s*(?:=|<>)\s*""(?!["&])')
_COMPARISON = re.compile(r"\s*[=<>]")
_LONGEST_SHEET_NAME = 32
_FIRST_SHEET = re.compile(r"[\w.]+:$")
_SECOND_SHEET = re.compile(r"[\w.]+!")
_WRITTEN_OUT = re.compile(r'"([^"(]*)"')
_RELATIVE_ROW = re.compile(r"(?<![$0-9])[0-9]")
_RELATIVE_COLUMN = re.compile(r"(?<![$A-Z])[A-Z]")


@dataclass
class _Call:
    function: str  # empty outside any
    start: int = 0  # of the argument that is being read
    arguments: list[str] = field(default_factory=list)


class _Operand(NamedTuple):
    source: Area | Cell
    call: _Call  # the innermost that it stands in
    argument: int
    end: int


class References:
    """Resolves the references of a workbook's formulas.

    Args:
        sheets: Its sheets' names in order. An `Area` has the index.
        tables: Each table with the index of its sheet.
        defined: Each defined name with its formula. `NAMES_SHEET` has a row for each, from 1.
    """

    def __init__(
        self,
        sheets: list[str],
        tables: list[tuple[int, ExcelTable]],
        defined: list[tuple[str, Formula]],
    ) -> None:
        self._sheets = {name.casefold(): index for index, name in enumerate(sheets)}
        self._tables = {table.name.text.casefold(): (sheet, table) for sheet, table in tables}
        self._defined: dict[str, list[Area]] = {}
        for row, (name, formula) in enumerate(defined, 1):
            area = self._fixed_range(formula) or Area(NAMES_SHEET, row, row, 0, 0)
            self._defined.setdefault(name.casefold(), []).append(area)

    def _fixed_range(self, formula: Formula) -> Area | None:
        """What a name stands for, if that is simply one range."""
        if [token.lastgroup for token in formula.tokens] != ["sheet", "range"]:
            return None
        sheets = self._named_sheets(formula.tokens[0]["sheet"])
        if len(sheets) != 1:
            return None
        return _area(formula.tokens[1]["range"], sheets[0], is_movable=True)

    def reads(self, formula: Formula, sheet: int, row: int) -> Iterator[Read]:
        """For a formula in a row of a sheet, or of `NAMES_SHEET`."""
        for operand in self._operands(formula, sheet, row):
            yield from _reads(operand, formula.text)

    def _operands(self, formula: Formula, sheet: int, row: int) -> list[_Operand]:
        text, is_name = formula.text, sheet == NAMES_SHEET
        constants = {cell.place[0]: cell for cell in formula.cells}
        own = list(self._sheets.values()) if is_name else [sheet]
        operands: list[_Operand] = []
        brackets: list[bool] = []  # for each that is open, whether it is a call's
        calls, sheets = [_Call("")], own
        is_unbounded = False
        for token in formula.tokens:
            sources: list[Area] | list[Cell] = []
            sign, call = token["sign"], calls[-1]
            if token["sheet"]:
                sheets = self._prefixed_sheets(token)
                continue
            if token["range"]:
                sources = [_area(token["range"], one, is_movable=is_name) for one in sheets]
            elif token["name"]:
                sources = self._named(token, 0 if is_name else row)
            elif token["function"]:
                name = token["function"].upper().removeprefix("_XLFN.").removeprefix("_XLWS.")
                calls.append(_Call(name, token.end()))
                brackets.append(True)
            elif sign in ("(", "{"):
                brackets.append(False)
            elif sign in (",", ")", "}") and brackets:
                if brackets[-1]:
                    call.arguments.append(text[call.start : token.start()].strip().upper())
                    call.start = token.end()
                if sign != "," and brackets.pop():
                    calls.pop()
                    operands += self._indirect(call, sheet, row, token.end())
            elif sign == ":" and not _SECOND_SHEET.match(text, token.end()):
                is_unbounded = True  # as in A1:INDEX(A:A,9)
            elif token.start() in constants:
                sources = [constants[token.start()]]
            operands += [_Operand(one, call, len(call.arguments), token.end()) for one in sources]
            sheets = own
        return _spanning(operands) if is_unbounded else operands

    def _named_sheets(self, written: str) -> list[int]:
        ends = [self._sheets.get(name.casefold()) for name in sheet_names(written)]
        known = [end for end in ends if end is not None]
        return list(range(min(known), max(known) + 1)) if known else []

    def _prefixed_sheets(self, token: re.Match[str]) -> list[int]:
        before = token.string[max(token.start() - _LONGEST_SHEET_NAME, 0) : token.start()]
        if before.endswith("]"):  # in another workbook
            return []
        first = _FIRST_SHEET.search(before)  # as in Jan:Mar!A1
        return self._named_sheets((first[0] if first else "") + token["sheet"])

    def _named(self, token: re.Match[str], row: int) -> list[Area]:
        name, columns = token["name"].casefold(), token["columns"] or ""
        if name not in self._tables:
            return self._defined.get(name, [])
        sheet, table = self._tables[name]
        area = table.area(column_names(columns))._replace(sheet=sheet)
        if table.has_header and not re.search("#(?:all|headers)", columns, re.IGNORECASE):
            area = area._replace(top=area.top + 1)
        if row and ("#this row" in columns.casefold() or columns.startswith("[@")):
            return [area._replace(top=row, bottom=row)]
        return [area]

    def _indirect(self, call: _Call, sheet: int, row: int, end: int) -> list[_Operand]:
        """INDIRECT may read any cell, unless its address is written out."""
        if call.function != "INDIRECT":
            return []
        if len(call.arguments) == 1 and (address := _WRITTEN_OUT.fullmatch(call.arguments[0])):
            return self._operands(Formula(address[1]), sheet, row)
        return [_Operand(_whole(one), _Call(""), 0, end) for one in self._sheets.values()]


def _whole(sheet: int) -> Area:
    return Area(sheet, 1, LAST_ROW, 0, LAST_COLUMN)


def _area(reference: str, sheet: int, *, is_movable: bool) -> Area:
    """In a defined name, a reference without `$` moves with the cell that uses the name."""
    area = area_of(reference, sheet)
    if is_movable and _RELATIVE_ROW.search(reference):
        area = area._replace(top=1, bottom=LAST_ROW)
    if is_movable and _RELATIVE_COLUMN.search(reference):
        area = area._replace(left=0, right=LAST_COLUMN)
    return area


def _spanning(operands: list[_Operand]) -> list[_Operand]:
    """Add the rectangle around each sheet's operands, where a range's ends are worked out."""
    around: dict[int, Area] = {}
    for area in (operand.source for operand in operands):
        if isinstance(area, Area) and area.sheet != NAMES_SHEET:
            around[area.sheet] = around.get(area.sheet, area).around(area)
    return [*operands, *(_Operand(area, _Call(""), 0, 0) for area in around.values())]


def _reads(operand: _Operand, text: str) -> Iterator[Read]:
    source, call, argument, _ = operand
    if isinstance(source, Cell):
        is_selecting = call.function in _CHOOSING or _use(operand, text) is not Use.REVEALS
        yield Read(source, Use.SELECTS if is_selecting else Use.REVEALS)
    elif source.sheet == NAMES_SHEET:
        yield Read(source, _use(operand, text))
    elif call.function == "OFFSET" and argument == 0:
        yield Read(_offset(source, call.arguments[1:]), Use.REVEALS)
    elif argument == 1 and (returned := _looked_up(source, call)):
        yield Read(source.first_line(is_row=call.function == "HLOOKUP"), Use.SELECTS)
        yield Read(returned, Use.REVEALS)
    elif (use := _use(operand, text)) is not Use.IGNORES:
        yield Read(source, use)


def _offset(area: Area, steps: list[str]) -> Area:
    """What OFFSET may reach: along a side whose step is worked out, anything."""
    rows, columns, height, width = [*steps, "", "", "", ""][:4]
    top, bottom = _moved_side(area.top, area.bottom, rows, height) or (1, LAST_ROW)
    left, right = _moved_side(area.left, area.right, columns, width) or (0, LAST_COLUMN)
    return Area(area.sheet, top, min(bottom, LAST_ROW), left, min(right, LAST_COLUMN))


def _moved_side(first: int, last: int, step: str, length: str) -> tuple[int, int] | None:
    if not re.fullmatch("-?[0-9]{1,7}|", step) or not re.fullmatch("[0-9]{0,7}", length):
        return None
    start = max(first + int(step or 0), 0)
    return start, start + (max(int(length) - 1, 0) if length else last - first)


def _looked_up(table: Area, call: _Call) -> Area | None:
    """The column that VLOOKUP returns, or the row that HLOOKUP does."""
    if call.function not in ("VLOOKUP", "HLOOKUP") or len(call.arguments) < 3:
        return None
    if not re.fullmatch("[1-9][0-9]{0,3}", call.arguments[2]):
        return None
    steps = int(call.arguments[2]) - 1
    if call.function == "VLOOKUP":
        return table._replace(left=table.left + steps, right=table.left + steps)
    return table._replace(top=table.top + steps, bottom=table.top + steps)


def _use(operand: _Operand, text: str) -> Use:
    function, arguments = operand.call.function, operand.call.arguments
    counts_filled = function == "SUBTOTAL" and arguments[:1] in (["3"], ["103"])
    if function in _IGNORING or counts_filled or _BLANK_TEST.match(text, operand.end):
        return Use.IGNORES
    if function == "SUMPRODUCT" and _COMPARISON.match(text, operand.end):
        return Use.SELECTS
    return Use.SELECTS if _selects(function, arguments, operand.argument) else Use.REVEALS


def _selects(function: str, arguments: list[str], argument: int) -> bool:
    """A look-up of the nearest value does not count: it turns a birthday into an age band."""
    match function:
        case "SUMIF" | "AVERAGEIF":
            return argument == 1 or (argument == 0 and len(arguments) == 3)
        case "VLOOKUP" | "HLOOKUP":
            return argument == 0 and len(arguments) == 4 and arguments[3] in _EXACT
        case "MATCH":
            return len(arguments) == 3 and arguments[2] in _EXACT
        case "XLOOKUP":
            return argument < 2 and (len(arguments) < 5 or arguments[4] in _EXACT)
    return function in _COUNTING or (function in _CONDITIONAL_TOTALS and argument > 0)
