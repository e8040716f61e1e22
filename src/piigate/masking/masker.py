"""Finding and replacing together, with a count of what was hidden."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import compress
from typing import Unpack

from msgspec import structs

from piigate.detection import Detector, load_detector
from piigate.detection.finder import Finder
from piigate.documents.json.embedded import keeping_json_valid
from piigate.documents.rows import Cell, Row, Search
from piigate.errors import InputError
from piigate.labels import KNOWN_LABELS
from piigate.masking import stand_ins, timeline
from piigate.masking.options import OptionNamer, Options, as_keyword, chosen_styles, listed
from piigate.masking.plans import Plan, read_plan
from piigate.masking.styles import Shift, Value
from piigate.spans import Span
from piigate.tables.decisions import DROP
from piigate.tables.values import is_blank
from piigate.text.captions import announced_label
from piigate.text.edits import Edit

# What masking writes besides tags: the ends of the scale of ages, and tags in a sheet's name.
_OWN_WORDS = ("90歳以上", "10歳未満", *(f"({label})" for label in KNOWN_LABELS))


class Masker:
    """Sets each cell's `spans` and `edits`. Numbers and counts carry over between calls.

    Args:
        named: How messages name an option. The command line passes its flags.
        is_check: Only find, and let all that masking itself writes pass.
        **options: As for `mask_table`.

    Attributes:
        style: Replaces the values of every label that is not in `label_styles`.
        counts: The values hidden so far, by label.
        hidden_columns: Where something was hidden, if the options leave some columns out.
    """

    def __init__(
        self, named: OptionNamer = as_keyword, *, is_check: bool = False, **options: Unpack[Options]
    ) -> None:
        if unknown := options.keys() - Options.__optional_keys__:
            raise TypeError(f"unknown option {min(unknown)!r}")
        self.named, self.is_check = named, is_check
        self.plan = read_plan(options.get("plan"))
        plan = self.plan or Plan()
        detector = load_detector(options.get("detector"))
        plan.check_labels(detector.labels or ())
        # A check writes nothing, so a plan's styles need no key.
        generalized = {label: name for label, name in plan.styles.items() if name == "generalize"}
        styled = structs.replace(plan, style="tag", styles=generalized) if is_check else plan
        self.style, self.label_styles = chosen_styles(options, styled, named)
        self.person = options.get("person")
        self.person_column = options.get("person_column") or plan.person_column
        self.always = [*listed(options.get("always", ()), "always"), *plan.always]
        self.never = [*listed(options.get("never", ()), "never"), *plan.never]
        self.finder = self._finder(options, plan, detector)
        self._drops_columns = DROP in plan.columns.values()
        self.counts: Counter[str] = Counter()
        self.hidden_columns: set[str] = set()

    def _finder(self, options: Options, plan: Plan, detector: Detector) -> Finder:
        labels = options.get("labels")
        if labels is not None:
            labels = listed(labels, "labels")
        own_words = [*_OWN_WORDS, self.style.fill] if self.is_check else []
        finder = Finder(
            detector=detector,
            labels=labels,
            columns=listed(options.get("columns", ()), "columns"),
            skip_columns=listed(options.get("skip_columns", ()), "skip_columns"),
            always=self.always,
            never=[*self.never, *own_words],
            patterns={**dict.fromkeys(plan.labels, ()), **plan.patterns},
            column_actions=plan.columns if self.plan else None,
        )
        if finder.labels is not None and labels is not None:  # it takes own labels for direct
            quasi = {label for label, group in plan.own_labels.items() if group == "quasi"}
            wanted = {label for label in quasi if {label, "quasi", "all"} & set(labels)}
            finder.labels = (finder.labels - quasi) | wanted
        return finder

    @property
    def shifts_dates(self) -> bool:
        return isinstance(self.label_styles.get("DATE"), Shift)

    def __call__(self, rows: Iterable[Row]) -> Iterator[Row]:
        return self.replace(self.find(rows))

    def find(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Set each cell's `spans`."""
        if self.is_check:
            return self.complete(stand_ins.by_column(self.finder, rows))
        if self._drops_columns:
            return self.complete(self.finder.by_column(rows))
        return self._with_other_dates(self.finder(rows))

    def complete(self, rows: Iterable[Row]) -> Iterator[Row]:
        """As `find`, for rows that have been through `finder.by_column`."""
        if self._drops_columns:
            rows = map(_with_dropped_as_context, rows)
        return self._with_other_dates(self.finder.complete(rows))

    def _with_other_dates(self, rows: Iterator[Row]) -> Iterator[Row]:
        reads_dates = self.label_styles.get("DATE", self.style).reads_dates
        return map(self._add_dates, rows) if reads_dates else rows

    def _add_dates(self, row: Row) -> Row:
        for cell in row.cells:
            is_planned = self.plan and cell.search is not Search.EVERYTHING
            if is_dropped(cell) or (is_planned and not cell.spans):
                continue
            if dates := timeline.other_dates(cell):
                cell.spans = timeline.without_ranges(cell, dates)
                self.finder.also_hide(cell, dates)
        return row

    def replace(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Set the `edits` of each cell from its `spans`."""
        shifts_dates = self.shifts_dates
        for row in rows:
            person = self._person(row) if shifts_dates else None
            for cell in row.cells:
                if cell.spans:
                    self._replace(cell, row, person)
            yield row

    def _replace(self, cell: Cell, row: Row, person: str | None) -> None:
        if is_dropped(cell):
            cell.edits = [Edit(0, len(cell.text), "")]
            self.counts[DROP] += 1
            return
        if self.finder.columns or self.finder.skip_columns:
            self.hidden_columns.update(cell.column.names, [cell.caption])
        edits = []
        for span in cell.spans:
            style = self.label_styles.get(span.label, self.style)
            text = style.replace(Value(span, cell, row, person))
            edits.append(Edit(span.start, span.end, f"[{span.label}]" if text is None else text))
        if self.is_check:  # what is already generalised passes
            changes = [edit.text != cell.text[edit.start : edit.end] for edit in edits]
            cell.spans, edits = [*compress(cell.spans, changes)], [*compress(edits, changes)]
        cell.edits = keeping_json_valid(cell.text, edits)
        for span in cell.spans:
            self.counts[span.label] += 1

    def check_columns(self, seen: set[str], *, has_person: bool = False) -> None:
        """Refuse a misspelt column, which would leave the real one unmasked.

        `has_person` says that the whole file is known to be one person's.
        """
        if not seen:
            return
        if self.shifts_dates and not (self.person_column or self.person or has_person):
            raise InputError(
                "to shift a table's dates, name the column that tells people apart with "
                f"{self.named('person_column')}, or its one person with {self.named('person')}"
            )
        wanted = set(self.finder.columns)
        if self.shifts_dates and self.person_column and not (self.person or has_person):
            wanted.add(self.person_column)
        if missing := wanted - seen:
            raise InputError(f"no column {min(missing)!r}; give its heading, letter or key")

    def _person(self, row: Row) -> str | None:
        if self.person_column:
            for cell in row.cells:
                if self.person_column in cell.column.names and not cell.is_heading:
                    return None if is_blank(cell.text) else cell.text  # 同上 and 不明 are nobody
        return self.person or row.person or None


def _with_dropped_as_context(row: Row) -> Row:
    """A name or an ID in a dropped column is still sought in the rest of its row."""
    for cell in filter(is_dropped, row.cells):
        label = announced_label(cell.side_caption or cell.caption)
        known = [Span(0, len(cell.text), label)] if label and not is_blank(cell.text) else []
        row.context = [*row.context, Cell(cell.text, cell.caption, known=known)]
    return row


def is_dropped(cell: Cell) -> bool:
    """Whether a plan drops its column."""
    return bool(cell.spans) and cell.spans[0].label == DROP
