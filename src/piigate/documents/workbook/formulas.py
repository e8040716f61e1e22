"""Formulas: their constants are masked, and they may refer only to what the output keeps."""

import re
from dataclasses import dataclass, field

from piigate.documents.rows import Cell
from piigate.spans import Span
from piigate.text.edits import Edit, edited

_TOKEN = re.compile(
    r"""
    "(?P<string>(?:[^"]|"")*+)"
    |(?P<error>\#[A-Z/0_]+[!?]?)
    |(?P<sheet>'(?:[^']|''){1,512}+'|[^\s'"!(),;:+\-*/^&=<>%{}@\[\]$]++)!
    |DATE\(\s*(?P<date>[0-9]{4}\s*,\s*[0-9]+\s*,\s*[0-9]+)\s*\)
    |(?P<function>[A-Za-z_][A-Za-z0-9_.]*+)\(
    |(?P<range>\$?[A-Z]{1,3}\$?[0-9]+|\$?[A-Z]{1,3}:\$?[A-Z]{1,3}|\$?[0-9]+:\$?[0-9]+|TRUE|FALSE
        |_xlpm\.[A-Za-z]\w?)(?![\w.\[])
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


@dataclass
class Names:
    """What the output keeps, by case-folded name in the input."""

    sheets: dict[str, str] = field(default_factory=dict)  # with the name in the output
    defined: set[str] = field(default_factory=set)
    tables: dict[str, set[str]] = field(default_factory=dict)  # with their unchanged columns


class Formula:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = [t for t in _TOKEN.finditer(text) if t.lastgroup not in ("sign", "range")]
        self.cells = [cell for token in self._tokens if (cell := _constant(token))]

    def written(self, names: Names) -> str | None:
        """The formula once its cells are masked, or None if it cannot be kept."""
        edits = [
            Edit(cell.place[0], cell.place[1], '"' + cell.masked.replace('"', '""') + '"')
            for cell in self.cells
            if cell.edits
        ]
        for token in self._tokens:
            if sheet := token["sheet"]:
                old = sheet[1:-1].replace("''", "'") if sheet[0] == "'" else sheet
                parts = [names.sheets.get(part.casefold()) for part in old.split(":")]
                if None in parts:
                    return None
                if (new := ":".join(map(str, parts))) != old:
                    edits.append(Edit(*token.span("sheet"), "'" + new.replace("'", "''") + "'"))
            elif not self._is_kept(token, names):
                return None
        return edited(self._text, sorted(edits))

    def _is_kept(self, token: re.Match[str], names: Names) -> bool:
        if name := token["name"]:
            name = name.casefold()
            if self._text.startswith(":", token.end()) and name in names.sheets:  # Jan:Mar!A1
                return names.sheets[name].casefold() == name
            if name not in names.tables:
                return name in names.defined and not token["columns"]
            columns = (re.sub("'(.)", r"\1", c) for c in _COLUMN.findall(token["columns"] or ""))
            return all(c[:1] in "#" or c.casefold() in names.tables[name] for c in columns)
        return not token["unknown"] and not _REACHES_OUT.search(token["function"] or "")


def _constant(token: re.Match[str]) -> Cell | None:
    if token["string"]:
        return Cell(token["string"].replace('""', '"'), place=token.span())
    if token["date"]:
        text = re.sub(r"\s*,\s*", "/", token["date"])
        return Cell(text, place=token.span(), known=[Span(0, len(text), "DATE")])
    if len((token["number"] or "").rstrip("0")) >= _LONG_NUMBER:
        return Cell(token[0], place=token.span())
    return None
