"""Deciding what to hide: the detector's spans, their mentions in the row, and the user's lists."""

import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from piigate import progress
from piigate.detection.batches import ITEM_OVERHEAD, batched
from piigate.detection.detector import Detector
from piigate.detection.loading import DetectorSpec, load_detector
from piigate.documents.rows import Cell, Row
from piigate.errors import InputError
from piigate.labels import DIRECT, LABELS, QUASI, LabelScheme
from piigate.spans import Span, union
from piigate.text.escapes import UNICODE_ESCAPE, through_escapes, unescaped
from piigate.text.folding import fold
from piigate.text.mentions import KnownValues, forms
from piigate.text.words import spelling

Names = str | Iterable[str]
_Found = dict[tuple[str, str], list[Span]]  # by text and caption

_SHARED = ("PERSON", "ID", "PHONE")  # the labels whose values are looked for in the whole row
_LINE = re.compile(r"[^\r\n]+")
_ONE_AT_A_TIME = threading.RLock()  # a model must load once, and it uses every core by itself


class Finder:
    """Sets each cell's `spans` to what masking hides."""

    def __init__(
        self,
        *,
        detector: DetectorSpec = None,
        labels: Names | None = None,
        columns: Names = (),
        skip_columns: Names = (),
        always: Names = (),
        never: Names = (),
    ) -> None:
        self.detector = _loaded(detector)
        self.labels = None if labels is None else _selected(_listed(labels), self.detector)
        self.columns = frozenset(_listed(columns))
        self.skip_columns = frozenset(_listed(skip_columns))
        self.advance: progress.Advance = lambda _: None
        roster = ((t, "ID" if re.search(r"\d", t) else "PERSON") for t in _listed(always))
        self._always = _terms(
            [(f, kind) for t, kind in roster for f in forms(t, kind, listed=True)]
        )
        self._never = _terms([(spelling(fold(term)), "") for term in _listed(never)])

    def __call__(self, rows: Iterable[Row]) -> Iterator[Row]:
        """The same rows in order, read one batch ahead."""
        for batch in batched(rows, _size):
            cells = [cell for row in batch for cell in (*row.cells, *row.context)]
            with _readable(cells):
                self._detect(cells)
                for row in batch:
                    self._settle(row)
            self.advance(sum(len(cell.text) for row in batch for cell in row.cells))
            yield from batch

    def _detect(self, cells: list[Cell]) -> None:
        # In a file without a header, the row taken for one is data, and no use as context.
        captions = self._predict((cell.caption, "") for cell in cells if cell.caption)
        unfit = {c for (c, _), spans in captions.items() if any(s.label in DIRECT for s in spans)}
        for cell in cells if unfit else ():
            if cell.caption in unfit:
                cell.caption = ""
        pairs = [(cell.text, cell.caption) for cell in cells]
        found = self._predict(pairs + [(c.text, c.side_caption) for c in cells if c.side_caption])
        for cell, pair in zip(cells, pairs, strict=True):
            spans = found[pair]
            if cell.side_caption:
                spans = spans + found[cell.text, cell.side_caption]
            if cell.known:
                spans = [*cell.known, *spans]
            cell.spans = self._not_exempt(cell.text, spans) if spans and self._never else spans

    def _predict(self, pairs: Iterable[tuple[str, str]]) -> _Found:
        distinct = list(dict.fromkeys(pairs))
        with _ONE_AT_A_TIME:
            found = self.detector([pair[0] for pair in distinct], [pair[1] for pair in distinct])
        return dict(zip(distinct, found, strict=True))

    def _not_exempt(self, text: str, spans: Iterable[Span]) -> list[Span]:
        assert self._never
        reach = {}  # for each offset inside a never-mask term, where the term ends
        for term in sorted(self._never.occurrences(text), key=lambda term: term.end):
            reach.update(dict.fromkeys(range(term.start, term.end), term.end))
        return [span for span in spans if span.end > reach.get(span.start, 0)]

    def _settle(self, row: Row) -> None:
        shared = [
            (form, span.label)
            for cell in (*row.cells, *row.context)
            for span in cell.spans
            if span.label in _SHARED
            for form in forms(cell.text[span.start : span.end], span.label)
        ]
        terms = _terms(shared)
        for cell in row.cells:
            if (self.columns or self.skip_columns) and not self._is_chosen(cell):
                cell.spans = ()
                continue
            spans = self._chosen(cell.spans)
            if terms and (mentions := self._chosen(terms.mentions(cell.text, spans))):
                spans += self._not_exempt(cell.text, mentions) if self._never else mentions
            if self._always:
                spans += list(self._always.mentions(cell.text, spans))
            cell.spans = _within_lines(cell.text, union(spans)) if spans else ()

    def _chosen(self, spans: Iterable[Span]) -> list[Span]:
        return list(spans) if self.labels is None else [s for s in spans if s.label in self.labels]

    def _is_chosen(self, cell: Cell) -> bool:
        names = cell.column.names
        if names and self.columns and self.columns.isdisjoint(names):
            return False
        return self.skip_columns.isdisjoint(names)


def _within_lines(text: str, spans: list[Span]) -> list[Span]:
    """Line breaks are never hidden, so that the output has the lines of the input."""
    if "\n" not in text and "\r" not in text:
        return spans
    return [
        span._replace(start=line.start(), end=line.end())
        for span in spans
        for line in _LINE.finditer(text, span.start, span.end)
    ]


def _terms(labelled: list[tuple[str, str]]) -> KnownValues | None:
    return KnownValues(labelled) if labelled else None


def _size(row: Row) -> int:
    return sum(len(cell.text) + ITEM_OVERHEAD for cell in (*row.cells, *row.context))


def _listed(names: Names) -> list[str]:
    stripped = (str(name).strip() for name in ([names] if isinstance(names, str) else names))
    return list(filter(None, stripped))


def _selected(names: list[str], detector: Detector) -> frozenset[str]:
    if not names:
        raise InputError("no label is chosen, so nothing would be masked")
    others = tuple(label for label in detector.labels or () if label not in LABELS)
    scheme = LabelScheme(DIRECT + others, QUASI)
    return frozenset(label for name in names for label in scheme.select(name))


def _loaded(spec: DetectorSpec) -> Detector:
    """A detector file runs once in a process, however many partitions are masked."""
    with _ONE_AT_A_TIME:
        if not isinstance(spec, str | Path):
            return load_detector(spec)
        file = Path(spec)
        return _cached(str(spec), Path.cwd(), file.stat().st_mtime_ns if file.is_file() else 0)


@lru_cache(maxsize=8)
def _cached(spec: str, folder: Path, modified: int) -> Detector:
    return load_detector(spec)


@contextmanager
def _readable(cells: Iterable[Cell]) -> Iterator[None]:
    """Within the block the cells are unescaped. Spans set meanwhile move to the text as written."""
    written = {cell: cell.text for cell in cells if "\\u" in cell.text and not cell.known}
    for cell in written:
        cell.text = unescaped(cell.text)
    yield
    for cell, text in written.items():
        cell.text, cell.spans = text, list(through_escapes(cell.spans, text, UNICODE_ESCAPE))
