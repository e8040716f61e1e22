"""Deciding what to hide: columns, the detector's spans, their mentions, and the user's lists."""

import re
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from piigate import progress
from piigate.detection.batches import BATCH_CHARACTERS, ITEM_OVERHEAD, batched
from piigate.detection.loading import DetectorSpec, load_detector
from piigate.documents.rows import Cell, Row, Search
from piigate.errors import InputError
from piigate.labels import KNOWN_DIRECT, KNOWN_LABELS, KNOWN_QUASI, LabelScheme
from piigate.spans import Span, union
from piigate.tables.decisions import BY_PLAN, DROP, KEEP, TEXT, Decision
from piigate.text.escapes import UNICODE_ESCAPE, through_escapes, unescaped
from piigate.text.folding import fold
from piigate.text.mentions import KnownValues, forms
from piigate.text.reading.detecting import across_segments, inside_urls, with_reading
from piigate.text.tags import Tags
from piigate.text.words import spelling

if TYPE_CHECKING:
    from piigate.tables.reader import TableReader

Names = str | Iterable[str]
_Found = dict[tuple[str, str], list[Span]]  # by text and caption

_SHARED = ("PERSON", "ID", "PHONE")  # the labels whose values are looked for in the whole row
_LINE = re.compile(r"[^\r\n]+")
_LABEL = re.compile("[A-Z][A-Z0-9_]*")
_UTTERANCE = re.compile(
    "text|transcript|utterance|content|message|発[話言](?:内容)?", re.IGNORECASE
)
_FIRST_ROWS = 60  # of a table, which stay in one batch since its columns are decided from them
_ONE_AT_A_TIME = threading.RLock()  # a model must load once, and it uses every core by itself


class Finder:
    """Sets each cell's `spans` to what masking hides.

    Args:
        detector: A name, a path or a loaded detector (default: the built-in one).
        labels: Hide only these labels or groups (default: all).
        columns: Hide only in these columns, by heading, letter or key (default: all).
        skip_columns: Hide nothing in these columns.
        always: KnownValues to hide wherever they stand.
        never: KnownValues within which nothing is hidden, unless `always` or a pattern says so.
        patterns: For each label, known or the user's own, regular expressions to hide. They are
            matched against the text in its usual width.
        column_actions: For each `Decision.name`, a label, `keep`, `text` or `drop`. Other columns
            are decided as usual.

    Attributes:
        decisions: By name, for every column, key and caption that had a value so far.
    """

    def __init__(
        self,
        *,
        detector: DetectorSpec = None,
        labels: Names | None = None,
        columns: Names = (),
        skip_columns: Names = (),
        always: Names = (),
        never: Names = (),
        patterns: Mapping[str, Names] | None = None,
        column_actions: Mapping[str, str] | None = None,
    ) -> None:
        with _ONE_AT_A_TIME:
            self.detector = load_detector(detector)
        self._reads_itself = getattr(self.detector.module, "READS", False)
        self._patterns = _compiled(patterns or {})
        self._column_actions = column_actions
        own = [*(self.detector.labels or ()), *(patterns or ()), *_labels_of(column_actions or {})]
        own = [label for label in dict.fromkeys(own) if label not in KNOWN_LABELS]
        self.tags = Tags(own)
        self.labels = None if labels is None else _selected(_listed(labels), own)
        self.columns = frozenset(_listed(columns))
        self.skip_columns = frozenset(_listed(skip_columns))
        self.advance: progress.Advance = lambda _: None
        self.decisions: dict[str, Decision] = {}
        roster = ((t, "ID" if re.search(r"\d", t) else "PERSON") for t in _listed(always))
        self._always = _terms(
            [(f, kind) for t, kind in roster for f in forms(t, kind, listed=True)]
        )
        self._never = _terms([(spelling(fold(term)), "") for term in _listed(never)])

    @property
    def unplanned(self) -> list[Decision]:
        """The columns that `column_actions` does not know, if it was given."""
        if self._column_actions is None:
            return []
        return [decision for decision in self.decisions.values() if decision.reason != BY_PLAN]

    def __call__(self, rows: Iterable[Row]) -> Iterator[Row]:
        """The same rows in order, read one batch ahead. Rows of several files set `Row.file`."""
        for batch in self._by_column(rows):
            self._complete(batch)
            yield from batch

    def by_column(self, rows: Iterable[Row]) -> Iterator[Row]:
        """The first, quick half of a call: layouts and columns. It must see every row."""
        for batch in self._by_column(rows):
            yield from batch

    def complete(self, rows: Iterable[Row]) -> Iterator[Row]:
        """The second half, for any of the rows that `by_column` gave: free text and mentions."""
        for batch in batched(rows, _size):
            self._complete(batch)
            yield from batch

    def also_hide(self, cell: Cell, spans: Iterable[Span]) -> None:
        """Add spans to a cell that has been yielded, as far as the options allow."""
        if self._is_chosen(cell) and (added := self._allowed(cell.text, self._chosen(spans))):
            cell.spans = within_lines(cell.text, union([*cell.spans, *added]))

    def _by_column(self, rows: Iterable[Row]) -> Iterator[list[Row]]:
        reader = None
        for batch in _batches(rows):
            if any(map(_has_columns, batch)):
                reader = reader or self._table_reader()
                reader.read(batch)
            yield batch

    def _table_reader(self) -> "TableReader":
        from piigate.tables.reader import TableReader

        declared = self.detector.labels
        return TableReader(
            self._predict,
            self.tags,
            plan=self._column_actions or {},
            decisions=self.decisions,
            has_own_labels=declared is None or not set(declared) <= set(KNOWN_LABELS),
        )

    @cached_property
    def _has_options(self) -> bool:
        """Whether even a cell that its column has settled needs another look."""
        lists = self._always, self._never, self._patterns, self.columns, self.skip_columns
        return self.labels is not None or any(lists)

    def _complete(self, batch: list[Row]) -> None:
        cells = [cell for row in batch for cell in row.cells]
        size = sum([len(cell.text) for cell in cells]) if cells else 0
        cells += [cell for row in batch for cell in row.context]
        if self.labels is not None:
            for cell in cells:  # a column of firms may hold a person, and only people be wanted
                if cell.spans and not self._chosen(cell.spans):
                    cell.search = Search.EVERYTHING
        unread = [cell for cell in cells if cell.search is Search.EVERYTHING]
        with _readable(unread):
            self._detect(unread)
            self._join_utterances(unread)
            for row in batch:
                self._settle(row)
        self.advance(size)

    def _detect(self, cells: list[Cell]) -> None:
        pairs = [(cell.text, cell.caption) for cell in cells]
        found = self._predict(pairs + [(c.text, c.side_caption) for c in cells if c.side_caption])
        for cell, pair in zip(cells, pairs, strict=True):
            spans = found[pair]
            if cell.side_caption:
                spans = spans + found[cell.text, cell.side_caption]
            cell.spans = [*cell.known, *cell.spans, *spans] if cell.known or cell.spans else spans
        if self.labels is not None and "URL" not in self.labels:
            for cell in cells:
                cell.spans = [*cell.spans, *inside_urls(self._read, cell.text, cell.spans)]

    def _predict(self, pairs: Iterable[tuple[str, str]]) -> _Found:
        distinct = list(dict.fromkeys(pairs))
        found = self._read([pair[0] for pair in distinct], [pair[1] for pair in distinct])
        return dict(zip(distinct, found, strict=True))

    def _read(self, texts: Sequence[str], captions: Sequence[str]) -> list[list[Span]]:
        """The detector, which also finds what is encoded, spaced out or dictated."""
        detect = self.detector if self._reads_itself else with_reading(self.detector)
        with _ONE_AT_A_TIME:
            return detect(texts, captions) if texts else []

    def _join_utterances(self, cells: list[Cell]) -> None:
        """A number may be dictated over several cells of a transcript."""
        transcripts: dict[str, list[Cell]] = defaultdict(list)
        for cell in cells:
            if cell.caption and cell.column.label and _UTTERANCE.fullmatch(cell.caption):
                transcripts[cell.column.label].append(cell)
        for utterances in transcripts.values():
            found = across_segments(self._read, [cell.text for cell in utterances])
            for cell, spans in zip(utterances, found, strict=True):
                cell.spans = [*cell.spans, *spans]

    def _allowed(self, text: str, spans: Iterable[Span]) -> list[Span]:
        """Without our own tags, and without what lies within a never-mask term."""
        if self.tags.occur_in(text):
            spans = self.tags.outside(text, spans)
        if not self._never:
            return list(spans)
        reach = {}  # for each offset inside a never-mask term, where the term ends
        for term in sorted(self._never.occurrences(text), key=lambda term: term.end):
            reach.update(dict.fromkeys(range(term.start, term.end), term.end))
        return [span for span in spans if span.end > reach.get(span.start, 0)]

    def _settle(self, row: Row) -> None:
        cells = row.cells
        if row.person and row.grid_rows:  # a whole document, whose headings may name its people
            for cell in cells:
                if cell.is_heading and cell.search is Search.NOTHING:
                    cell.search = Search.MENTIONS
        if not self._has_options:
            cells = [cell for cell in cells if cell.search is not Search.NOTHING]
        if not cells:
            return
        for cell in (*cells, *row.context):
            if cell.spans and cell.spans[0].label != DROP:
                cell.spans = self._allowed(cell.text, cell.spans)
        shared = _shared_values(row) if any(c.search is not Search.NOTHING for c in cells) else None
        for cell in cells:
            if cell.spans and cell.spans[0].label == DROP:
                continue
            if (self.columns or self.skip_columns) and not self._is_chosen(cell):
                cell.spans = ()
                continue
            spans = self._chosen(cell.spans)
            if shared and cell.search is not Search.NOTHING:
                mentions = self._chosen(shared.mentions(cell.text, spans))
                if cell.search is Search.MENTIONS and not cell.is_heading:  # ward 5東 is not Mr 東
                    mentions = [span for span in mentions if span.end - span.start > 1]
                spans += self._allowed(cell.text, mentions) if mentions else ()
            if self._always:
                spans += list(self._always.mentions(cell.text, spans))
            if self._patterns:
                spans = [*self._chosen(self._matches(cell.text)), *spans]
            cell.spans = within_lines(cell.text, union(spans)) if spans else ()

    def _matches(self, text: str) -> Iterator[Span]:
        folded = fold(text)
        spans = (
            Span(*folded.original(*match.span()), label)
            for label, pattern in self._patterns
            for match in pattern.finditer(folded.text)
            if match[0]
        )
        return self.tags.outside(text, spans)

    def _chosen(self, spans: Iterable[Span]) -> list[Span]:
        if self.labels is None:
            return list(spans)
        return [span for span in spans if span.label in self.labels or span.label == DROP]

    def _is_chosen(self, cell: Cell) -> bool:
        names = cell.column.names
        if names and self.columns and self.columns.isdisjoint(names):
            return False
        return self.skip_columns.isdisjoint(names)


def _has_columns(row: Row) -> bool:
    return bool(row.grid_rows) or any(cell.column.label or cell.is_heading for cell in row.cells)


def _batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """Like `batched`, but a batch that ends in a table's first rows runs on."""
    batch: list[Row] = []
    total, table, age = 0, None, 0
    for row in rows:
        current = row.grid_rows[0].grid if row.grid_rows else row.file
        table, age = current, age + 1 if current == table else 0
        if total >= BATCH_CHARACTERS * (4 if 0 < age < _FIRST_ROWS else 1):
            yield batch
            batch, total = [], 0
        batch.append(row)
        total += _size(row) + ITEM_OVERHEAD
    if batch:
        yield batch


def _size(row: Row) -> int:
    cells = [*row.cells, *row.context] if row.context else row.cells
    return sum([len(cell.text) for cell in cells]) + ITEM_OVERHEAD * len(cells)


def _shared_values(row: Row) -> KnownValues | None:
    return _terms(
        [
            (form, span.label)
            for cell in (*row.cells, *row.context)
            for span in cell.spans
            if span.label in _SHARED
            for form in forms(cell.text[span.start : span.end], span.label)
        ]
    )


def within_lines(text: str, spans: list[Span]) -> list[Span]:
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


def _listed(names: Names) -> list[str]:
    stripped = (str(name).strip() for name in ([names] if isinstance(names, str) else names))
    return list(filter(None, stripped))


def _selected(names: list[str], own_labels: list[str]) -> frozenset[str]:
    if not names:
        raise InputError("no label is chosen, so nothing would be masked")
    scheme = LabelScheme((*KNOWN_DIRECT, *own_labels), KNOWN_QUASI)
    return frozenset(label for name in names for label in scheme.select(name))


def _checked_label(label: str, others: str = "") -> str:
    if not _LABEL.fullmatch(label):
        raise InputError(f"{label!r} is not {others}a label in capitals, such as ID or ROOM_NO")
    return label


def _labels_of(actions: Mapping[str, str]) -> list[str]:
    labels = (action for action in actions.values() if action not in (KEEP, TEXT, DROP))
    return [_checked_label(label, f"{KEEP}, {TEXT}, {DROP} or ") for label in labels]


def _compiled(patterns: Mapping[str, Names]) -> list[tuple[str, re.Pattern[str]]]:
    compiled = []
    for label, listed in patterns.items():
        for number, pattern in enumerate([listed] if isinstance(listed, str) else listed, 1):
            try:
                compiled.append((_checked_label(label), re.compile(pattern)))
            except re.error as error:  # its message may quote the pattern, and so a name
                raise InputError(
                    f"pattern {number} of {label} is no regular expression; see its character "
                    f"{(error.pos or 0) + 1}"
                ) from None
    return compiled


@contextmanager
def _readable(cells: Iterable[Cell]) -> Iterator[None]:
    """Within the block the cells are unescaped. Spans set meanwhile move to the text as written."""
    written = {
        cell: cell.text for cell in cells if "\\u" in cell.text and not (cell.known or cell.spans)
    }
    for cell in written:
        cell.text = unescaped(cell.text)
    yield
    for cell, text in written.items():
        cell.text, cell.spans = text, list(through_escapes(cell.spans, text, UNICODE_ESCAPE))
