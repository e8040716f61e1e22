"""A field: a column, a caption's values in a form or a transposed table, or a key's values."""

import re
from collections import Counter
from dataclasses import dataclass, field
from enum import Enum, auto
from statistics import median

from piigate.documents.rows import Cell
from piigate.spans import Span
from piigate.tables import values
from piigate.tables.decisions import BY_PLAN, KEEP, Decision

SAMPLE = 200  # values from which a field is decided
_REMEMBERED = 5_000  # templates of values, in each field
_CODES = ("ID", "PHONE", "DATE", "AGE", "SECRET", "EMAIL", "URL", "ADDRESS")
_SHORT_NAMES = set("有生月日才歳年")  # what is a blank in other columns
_QUANTITY = re.compile(r"-?9(?:,9)*(?:\.9)?")  # as an outline
_LONGEST_NAME = 24


class Doubt(Enum):
    """A value whose form does not settle it."""

    MAY_BE_PERSONAL = auto()  # in a field that is kept
    MAY_BE_PLAIN = auto()  # in a field that is hidden


Fit = tuple[Span, ...] | Doubt


@dataclass(eq=False, repr=False)
class Field:
    heading: str
    upper: str  # the heading above its own, or the key outside its own
    path: tuple[str, ...]  # what a plan calls it, unless that is personal
    fallback_name: str
    table: object  # fields of one table are decided together
    waiting: list[Cell] = field(default_factory=list)  # its values in the current batch
    decision: Decision = field(init=False)
    is_decided: bool = False
    heading_agrees: bool = False  # with the model's decision
    is_overruled: bool = False  # a plan keeps what would otherwise be hidden
    looks_like: dict[str, float] = field(default_factory=dict)  # its values alone, by class
    usual_length: float = 0
    recurring: frozenset[str] = frozenset()
    fits: dict[str, Fit] = field(default_factory=dict)  # by template
    _outlines: frozenset[str] = frozenset()

    def sample(self) -> list[str]:
        """The first values, then some from all over the batch."""
        first, rest = self.waiting[: SAMPLE // 4], self.waiting[SAMPLE // 4 :]
        return [cell.text for cell in (*first, *rest[:: len(rest) // SAMPLE + 1])]

    def settle(self, decision: Decision, sample: list[str]) -> None:
        """Take the decision, and learn what the field's values usually look like."""
        self.decision, self.is_decided = decision, True
        sample = [text for text in sample if not values.is_blank(text)] or [""]
        outlines = Counter(map(values.outline, sample))
        least = min(max(len(sample) / 20, 2), len(sample))
        self._outlines = frozenset(name for name, count in outlines.items() if count >= least)
        self.usual_length = median(map(len, sample))
        self.recurring = frozenset(text for text, count in Counter(sample).items() if count > 2)

    def fit(self, text: str) -> Fit:
        """What to hide of a value, as far as its form tells. Its digits make no difference."""
        if len(self.fits) > _REMEMBERED:
            self.fits.clear()
        label = self.decision.action
        if values.is_blank(text) and not _may_be_value(text, label):
            fit: Fit = ()
        elif self.decision.reason != BY_PLAN and values.is_unmarked(text, label):
            fit = ()
        elif label == KEEP:
            fit = () if self._is_usual_figure(text) else Doubt.MAY_BE_PERSONAL
        else:
            fit = self.whole(text) if self._is_usual_value(text) else Doubt.MAY_BE_PLAIN
        self.fits[values.template(text)] = fit
        return fit

    def whole(self, text: str) -> tuple[Span]:
        label = self.decision.action
        return (Span(*values.core(text, label), label, self.decision.confidence),)

    def has_usual_outline(self, text: str) -> bool:
        return values.outline(text) in self._outlines

    def is_long(self, text: str) -> bool:
        return len(text) > 2 * self.usual_length + 6

    def _is_usual_figure(self, text: str) -> bool:
        outline = values.outline(text)
        if values.has_words(outline) or "@" in outline or "://" in text:
            return False
        if _QUANTITY.fullmatch(outline) and len(text) < (10 if self.usual_length > 3 else 7):
            return True
        return outline in self._outlines and len(text) <= 1.25 * self.usual_length + 2

    def _is_usual_value(self, text: str) -> bool:
        label, outline = self.decision.action, values.outline(text)
        if self.is_long(text) and values.has_words(outline):
            return False
        if label in ("ID", "SECRET") and text.isascii() and " " not in outline:
            return True
        if label in _CODES:
            is_usual = outline in self._outlines and "9" in outline
            return is_usual or "@" in outline or not values.has_words(outline)
        if len(text) > _LONGEST_NAME:
            return False
        if outline != "字" and outline in self._outlines:
            return True  # no dictionary tells a name in kana or Latin letters from a word
        if label != "PERSON":
            return False
        return not outline.strip("あアAa ") or values.has_name(text)


def _may_be_value(blank: str, label: str) -> bool:
    """What is a blank elsewhere may be a name, or a password such as `Never!`."""
    if label == "SECRET":
        return blank.isascii() and len(blank) > 3 and len(set(blank)) > 1
    return label == "PERSON" and blank in _SHORT_NAMES
