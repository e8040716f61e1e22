"""Carrying a reviewer's corrections into the masked file.

A checked row comes out as the reviewer left it. What they found missed there is also hidden
wherever else it stands, but what they set free is set free in that row alone.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from piigate.detection.finder import Finder, within_lines
from piigate.documents.rows import Cell, Process, Row
from piigate.errors import InputError
from piigate.gold.reviews.corrections import without
from piigate.gold.reviews.items import FILE_DIGITS, Answer, Review
from piigate.masking.masker import is_dropped
from piigate.masking.places import Place, SheetNumbers
from piigate.pieces import encodable
from piigate.spans import Span, overlapping, union
from piigate.text.mentions import KnownValues, forms


@dataclass(repr=False)
class _Correction:
    hidden: list[Span]
    added: list[Span]  # those of them that the reviewer typed
    freed: set[tuple[int, int]]


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Reviewed:
    """The corrections of one or more reviews.

    Attributes:
        checked: The rows that were checked.
        unchecked: The rows that were not, whose corrections are not used.
    """

    def __init__(self, reviews: Iterable[Review]) -> None:
        self._files: defaultdict[str, dict[tuple[Place, str], _Correction]] = defaultdict(dict)
        self._missed: list[tuple[str, str]] = []
        self.checked = self.unchecked = 0
        for review in reviews:
            if review.sample is None:
                raise InputError("the review is not one sample drawn by `piigate review`")
            self.checked += len(review.answers)
            self.unchecked += review.unchecked
            for answer in review.answers:
                self._add(answer)
        self._elsewhere = KnownValues(self._missed) if self._missed else None

    def check_files(self, paths: Iterable[Path]) -> None:
        """Corrections go by row, so they hold only for the very files that were sampled."""
        present = {file_hash(path)[:FILE_DIGITS] for path in paths if path.is_file()}
        if self._files.keys() - present:
            raise InputError(
                "the review was drawn from another file, or the file has been saved again since. "
                "Mask the file as it was, or review it anew."
            )

    def for_file(self, path: Path, finder: Finder) -> Process:
        """What corrects the file's rows, once `finder` has set their spans."""
        corrections = self._files.get(file_hash(path)[:FILE_DIGITS], {})
        sheets = SheetNumbers()

        def correct(rows: Iterable[Row]) -> Iterator[Row]:
            for row in rows:
                sheet = sheets.of(row)
                for cell in row.cells:
                    place = Place(sheet, cell.line or row.number)
                    correction = corrections.get((place, encodable(cell.text)))
                    if correction and not is_dropped(cell):
                        _correct(cell, correction)
                    elif self._elsewhere and not is_dropped(cell):
                        finder.also_hide(cell, self._elsewhere.mentions(cell.text, cell.spans))
                yield row

        return correct

    def _add(self, answer: Answer) -> None:
        item = answer.item
        corrections = self._files[item.key.id[:FILE_DIGITS]]
        place = Place(item.key.sheet, item.key.row)
        for before, after in zip(item.cells(item.found), item.cells(answer.spans), strict=True):
            hidden = list(after.spans)
            seen = {span[:3] for span in before.spans}
            added = [span for span in hidden if span[:3] not in seen]
            freed = {piece[:2] for piece in _outside(before.spans, after.spans, after.text)}
            if twin := corrections.get((place, after.text)):
                # Equal cells of a row cannot be told apart. Each keeps its own hits, both get the
                # misses, and neither is set free unless both are.
                added = union([*twin.added, *added])
                hidden = union([*added, *(span for span in hidden if span in twin.hidden)])
                freed &= twin.freed
            corrections[place, after.text] = _Correction(hidden, added, freed)
            for span in added:
                if any(_outside([span], before.spans, after.text)):
                    value = after.text[span.start : span.end]
                    self._missed += [(form, span.label) for form in forms(value, span.label)]


def _outside(spans: Iterable[Span], others: Sequence[Span], text: str) -> Iterator[Span]:
    for span in spans:
        yield from without(span, [other[:2] for other in overlapping(others, *span[:2])], text)


def _correct(cell: Cell, correction: _Correction) -> None:
    """Whatever is found now that the reviewer was not shown stays hidden too."""
    settled = union([*correction.hidden, *(Span(*cut, "") for cut in correction.freed)])
    spans = union([*correction.hidden, *_outside(cell.spans, settled, cell.text)])
    cell.spans = within_lines(cell.text, spans)
