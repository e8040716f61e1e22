"""The names of columns, made safe for a message whatever the options leave unmasked."""

from collections.abc import Iterable

from piigate.detection.finder import Finder
from piigate.documents.rows import Cell, Row
from piigate.masking.masker import Masker
from piigate.spans import Span
from piigate.tables.values import plain
from piigate.text.captions import is_heading
from piigate.text.edits import Edit, edited

_SHORTEST_GUESS = 3  # without context, the detector takes many short headings for names


def shown_names(masker: Masker, names: Iterable[str]) -> list[str]:
    """Each without direct identifiers and the user's terms."""
    finder = Finder(
        detector=masker.finder.detector,
        labels="direct",
        always=masker.always,
        patterns=masker.plan.patterns if masker.plan else None,
    )
    rows = finder(Row([Cell(plain(name))]) for name in names)
    return [_tagged(row.cells[0]) for row in rows]


def _tagged(cell: Cell) -> str:
    spans = [span for span in cell.spans if not _is_weak_guess(span, cell.text)]
    return edited(cell.text, [Edit(span.start, span.end, f"[{span.label}]") for span in spans])


def _is_weak_guess(span: Span, name: str) -> bool:
    is_short = span.end - span.start < _SHORTEST_GUESS
    is_system_name = name.isascii() and name.isupper() and span.label == "PERSON"  # SHIMEI_KN
    return span.confidence is not None and (is_short or is_system_name or is_heading(name))
