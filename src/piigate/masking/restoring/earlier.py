"""Finding again the names and numbers that earlier texts of a conversation held."""

from collections import defaultdict
from operator import add

from piigate.documents.rows import Cell
from piigate.spans import Span
from piigate.text.folding import fold
from piigate.text.mentions import KnownValues, forms
from piigate.text.words import spelling

_SOUGHT = ("PERSON", "ID", "PHONE", "EMAIL", "SECRET")


class EarlierValues:
    """Indexed by their first two characters, so that a long conversation slows no call."""

    def __init__(self) -> None:
        self._labels: defaultdict[str, dict[str, str]] = defaultdict(dict)  # by start, then form

    def add(self, label: str, value: str) -> None:
        if label in _SOUGHT:
            for form in forms(value, label):
                self._labels[form[:2]].setdefault(form, label)

    def mentions(self, cell: Cell) -> list[Span]:
        """Those that the cell's spans do not cover yet."""
        if not self._labels:
            return []
        spelt = spelling(fold(cell.text))
        starts = self._labels.keys() & {*spelt, *map(add, spelt, spelt[1:])}
        labelled = [pair for start in starts for pair in self._labels[start].items()]
        return list(KnownValues(labelled).mentions(cell.text, cell.spans)) if labelled else []
