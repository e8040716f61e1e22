"""Formulas: their constants are masked, and they may refer only to what the output keeps."""

import re
from dataclasses import dataclass, field

from piigate.documents.rows import Cell
from piigate.documents.workbook.areas import moved
from piigate.spans import Span
from piigate.text.edits import Edit, edited

_TOKEN = re.compile(
    r"""
    "(?P<string>(?:[^"]|"")*+)"
    |(?P<error>\#[A-Z/0_]+[!?]?)
    |(?P<sheet>'(?:[^']|''){1,512}+'|[^\s'"!(),;:+\-*/^&=<>%{}@\[\]$]++)!
    |DATE\(\s*(?P<date>[0-9]{4}\s*,\s*[0-9]+\s*,\s*[0-9]+)\s*\)
    |(?P<function>[A-Za-z_][A-Za-z0-9_.]*+)\(
    |(?P<range>\$?[A-Z]{1,3}\$?[0-9]{1,7}(?::\$?[A-Z]{1,3}\$?[0-9]{1,7})?
        |\$?[A-Z]{1,3}:\$?[A-Z]{1,3}|\$?[0-9]{1,7}:\$?[0-9]{1,7})(?![\w.\[!])
    |(?P<keyword>TRUE|FALSE|_xlpm\.[A-Za-z]\w?)(?![\w.\[])
    |(?P<number>[0-9]++)(?:\.[0-9]*)?(?:E[-+]?[0-9]+)?
    |(?P<name>[^\s'"!(),;:+\-*/^&=<>%{}@\[\]$\#|]++)
        (?P<columns>\[(?:'.|[^\[\]']|\[(?:'.|[^\[\]'])*+\])*+\])?
    |(?P<sign>[\s(),;:+\-*/^&=<>%{}@\#])
    |(?P<unknown>.)
    """,
    re.VERBOSE | re.DOTALL,
)
_COLUMN = re.compile(r"\[((?:'.|[^\[\]'])*+)\]")
_REACHES_OUT = re.compile("HYPERLINK|WEBSERVICE|IMAGE|RTD", re.IGNORECASE)
_LONG_NUMBER = 4  # digits before any trailing zeros; may be an ID
# Excel repairs a file that passes these, and a tag is often longer than what it hides.
_LONGEST_STRING, _LONGEST_FORMULA = 255, 8_192


@dataclass
class KeptNames:
    """What the output keeps, by case-folded name in the input."""

    sheets: dict[str, str] = field(default_factory=dict)  # with the name in the output
    defined: set[str] = field(default_factory=set)
    tables: dict[str, set[str]] = field(default_factory=dict)  # with their unchanged columns
    masked_late: set[str] = field(default_factory=set)  # columns that only their cell gave away


class Formula:
    """A formula, with a cell for each constant that may be personal.

    Args:
        is_list: Its string is the choices of a validation list, divided by commas.
    """

    def __init__(self, text: str, *, is_list: bool = False) -> None:
        self.text, self._is_list = text, is_list
        self.tokens = list(_TOKEN.finditer(text))
        self._words = [t for t in self.tokens if t.lastgroup not in ("sign", "range", "keyword")]
        self.cells = [cell for token in self._words if (cell := _constant(token))]

    def copied(self, rows: int, columns: int) -> "Formula":
        """As it reads so far down and to the right."""
        parts = (moved(t[0], rows, columns) if t["range"] else t[0] for t in self.tokens)
        return Formula("".join(parts))

    def written(self, names: KeptNames) -> str | None:
        """The formula once its cells are masked, or None if it cannot be kept."""
        edits = []
        for cell in (cell for cell in self.cells if cell.edits):
            text = ",".join(dict.fromkeys(cell.masked.split(","))) if self._is_list else cell.masked
            if len(text) > _LONGEST_STRING:
                return None
            edits.append(Edit(cell.place[0], cell.place[1], '"' + text.replace('"', '""') + '"'))
        for token in self._words:
            if sheet := token["sheet"]:
                old = sheet_names(sheet)
                parts = [names.sheets.get(part.casefold()) for part in old]
                if None in parts:
                    return None
                if parts != old:
                    new = ":".join(map(str, parts))
                    edits.append(Edit(*token.span("sheet"), "'" + new.replace("'", "''") + "'"))
            elif not self._is_kept(token, names):
                return None
        text = edited(self.text, sorted(edits))
        return text if len(text) <= _LONGEST_FORMULA else None

    def _is_kept(self, token: re.Match[str], names: KeptNames) -> bool:
        if name := token["name"]:
            name = name.casefold()
            if self.text.startswith(":", token.end()) and name in names.sheets:  # Jan:Mar!A1
                return names.sheets[name].casefold() == name
            if name not in names.tables:
                return name in names.defined and not token["columns"]
            return names.tables[name].issuperset(column_names(token["columns"] or ""))
        return not token["unknown"] and not _REACHES_OUT.search(token["function"] or "")


def sheet_names(written: str) -> list[str]:
    """The sheet in front of a reference, or the first and last of several."""
    is_quoted = written.startswith("'")
    return (written[1:-1].replace("''", "'") if is_quoted else written).split(":")


def column_names(written: str) -> list[str]:
    """Those in the brackets after a table's name, case-folded, without the likes of `#All`."""
    columns = (column for column in _COLUMN.findall(written) if column and column[0] != "#")
    return [re.sub("'(.)", r"\1", column).casefold() for column in columns]


def _constant(token: re.Match[str]) -> Cell | None:
    if token["string"]:
        return Cell(token["string"].replace('""', '"'), place=token.span())
    if token["date"]:
        text = re.sub(r"\s*,\s*", "/", token["date"])
        return Cell(text, place=token.span(), known=[Span(0, len(text), "DATE")])
    if len((token["number"] or "").rstrip("0")) >= _LONG_NUMBER:
        return Cell(token[0], place=token.span())
    return None
