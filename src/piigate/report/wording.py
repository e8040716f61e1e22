"""Words and numbers in the report's language."""

import math
from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import Any

import pandas as pd

from piigate.label_guide import GUIDES, guide_to
from piigate.report.blocks import Cell
from piigate.scoring.counts import UNDEFINED, show
from piigate.translation import Translator

GROUPS = {"direct": "direct identifiers", "quasi": "quasi-identifiers", "all": "all labels"}


class Wording(Translator):
    """Phrases and names in the report's language."""

    def scope(self, name: str, domain: str | None = None) -> str:
        """A label or group."""
        shown = guide_to(name).name if self.language == "ja" else name
        shown = self(GROUPS[name]) if name in GROUPS else shown
        return f"{shown} ({domain})" if domain else shown

    def message(self, english: str) -> str:
        """Labels and groups are named as in the tables."""
        if self.language == "ja" and (english in GROUPS or english in GUIDES):
            return self.scope(english)
        return super().message(english)

    def listed(self, items: Iterable[str]) -> str:
        return self(", ").join(items)

    def tally(self, counts: Mapping[str, int]) -> str:
        """Spans by kind, as in "2 lost, 5 gained"."""
        parts = (self("{number} {kind}", number=count(n), kind=self(k)) for k, n in counts.items())
        return self.listed(parts) or self("no changes")

    def chosen(self, words: str | dict[str, str]) -> str:
        """From a user's file, which may word it for each language."""
        if isinstance(words, str):
            return words
        return words.get(self.language) or next(iter(words.values()), "")

    @property
    def unmeasured(self) -> Cell:
        return Cell(self("not measured"), tone="muted")


def keyed(frame: pd.DataFrame, *keys: str) -> dict[Any, Any]:
    """A frame's rows by one column, or by a tuple of several."""
    return {attrgetter(*keys)(row): row for row in frame.itertuples(index=False)}


def number(value: float | None, digits: int = 3) -> str:
    return show(None if value is None or math.isnan(value) else float(value), digits)


def count(value: float) -> str:
    return show(round(value))


def signed(value: float) -> str:
    return UNDEFINED if math.isnan(value) else f"{value:+z.3f}"


def estimate(row: Any, scale: float = 1, digits: int = 3) -> Cell:
    """A figure over its interval, unless nothing varied to give one."""
    if math.isnan(row.value):
        return Cell(UNDEFINED)
    value, low, high = (number(scale * n, digits) for n in (row.value, row.low, row.high))
    return Cell(value, f"{low}–{high}" if row.low < row.high else "")


def both(*rows: Any, intervals: bool = False) -> Cell:
    """Two figures in one cell, such as recall / precision."""
    notes = (estimate(row, digits=2).note or UNDEFINED for row in rows)
    text = " / ".join(number(row.value) for row in rows)
    return Cell(text, " / ".join(notes) if intervals else "")
