"""One pass over rows: find the fields, decide them, and apply the decisions to their cells."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from piigate.documents.rows import Cell, Row, Search
from piigate.spans import Span
from piigate.tables import misfits, values
from piigate.tables.deciding import Detect, decide
from piigate.tables.decisions import BY_PLAN, BY_VALUES, DROP, KEEP, TEXT, Decision
from piigate.tables.fields import Doubt, Field
from piigate.tables.inputs import Sample, representatives
from piigate.tables.layout import Layout, lay_out
from piigate.tables.network import TEXT_CLASSES
from piigate.text.tags import Tags

_REMEMBERED = 10_000  # keys and headings, since they may be data without end
_OPEN_GRIDS = 50  # whose layouts are kept for the next batch
_FIELDS_AT_ONCE = 500

_Misfits = dict[Doubt, list[tuple[Cell, Field]]]


class TableReader:
    """Sets `spans` and `search` of the cells that stand in a table or under a key.

    Args:
        plan: Actions by the names of columns. Any other column is decided as usual.
        decisions: Filled in as columns are met.
        has_own_labels: The detector may give labels that piigate does not know.
    """

    def __init__(
        self,
        detect: Detect,
        tags: Tags,
        *,
        plan: Mapping[str, str],
        decisions: dict[str, Decision],
        has_own_labels: bool,
    ) -> None:
        self._detect, self._tags = detect, tags
        self._plan = {values.plain(name): action for name, action in plan.items()}
        self._decisions, self._has_own_labels = decisions, has_own_labels
        self._layouts: dict[object, Layout] = {}
        self._keyed: dict[tuple[object, str, str], Field] = {}
        self._personal: dict[str, list[Span]] = {}  # in each heading that has been met

    def read(self, rows: Sequence[Row]) -> None:
        """Read the next batch. A field is decided from the first batch that has values of it."""
        fields, headings = self._sort(rows)
        self._read_headings(headings, fields)
        tables: dict[object, list[Field]] = defaultdict(list)
        for field in fields:
            if not field.is_decided:
                tables[field.table].append(field)
        for some in _in_groups(tables.values()):
            self._decide(some)
        doubts: _Misfits = defaultdict(list)
        for field in fields:
            self._apply(field, doubts)
            field.waiting = []
        misfits.read_kept(doubts[Doubt.MAY_BE_PERSONAL], self._detect)
        misfits.read_hidden(doubts[Doubt.MAY_BE_PLAIN])

    def _sort(self, rows: Sequence[Row]) -> tuple[list[Field], list[list[Cell]]]:
        """The fields that have values in these rows, and the headings by row."""
        self._layouts = dict(list(self._layouts.items())[-_OPEN_GRIDS:])
        if len(self._keyed) > _REMEMBERED:
            self._keyed.clear()
        layouts: dict[Layout, None] = {}
        fields: dict[Field, None] = {}
        headings: list[list[Cell]] = []
        added: list[tuple[Cell, Row]] = []
        for row in rows:
            for grid_row in row.grid_rows:
                layout = self._layouts.pop(grid_row.grid, None) or Layout()
                self._layouts[grid_row.grid] = layout  # the last that was used stands last
                layout.pending.append(grid_row)
                layouts[layout] = None
            for cell in _outside_grids(row):
                if cell.is_heading:
                    headings.append([cell])
                elif not (cell.column.label and (cell.caption or cell.column.names)):
                    continue  # prose, or a JSON value with no key
                elif cell.caption or not row.grid_rows:
                    field = self._keyed_field(row, cell)
                    field.waiting.append(cell)
                    fields[field] = None
                else:
                    added.append((cell, row))
        lay_out(list(layouts))
        for layout in layouts:
            fields |= layout.found
            headings += layout.headings
            layout.found, layout.headings = {}, []
        for cell, row in added:  # a formula's constants belong to the column of their cell
            columns = (other.column for other in row.grid_rows[0].cells.values())
            cell.column = next((c for c in columns if c.label == cell.column.label), cell.column)
        return list(fields), headings

    def _keyed_field(self, row: Row, cell: Cell) -> Field:
        key = row.file, cell.column.label, cell.caption
        if key not in self._keyed:
            path = cell.column.label.split(".")
            if cell.caption and not cell.column.label.endswith(cell.caption):
                path.append(cell.caption)  # a key inside the column's value
            outer = ".".join(path).removesuffix(cell.caption).rstrip(".").rpartition(".")[2]
            heading = cell.side_caption or cell.caption
            upper = "" if cell.side_caption or not heading else outer
            self._keyed[key] = Field(heading, upper, tuple(path), "", table=row.file)
        return self._keyed[key]

    def _read_headings(self, rows: list[list[Cell]], fields: list[Field]) -> None:
        if len(self._personal) > _REMEMBERED:
            self._personal.clear()
        texts = [[cell.text for cell in row] for row in rows]
        texts += [[part] for field in fields for part in (field.heading, *field.path) if part]
        new = [row for row in texts if not all(text in self._personal for text in row)]
        self._personal |= misfits.heading_spans(new, self._detect)
        for cell in (cell for row in rows for cell in row):
            cell.spans = self._personal[cell.text]
            if cell.known or "\\u" in cell.text or values.has_own_caption(cell.text):
                cell.search = Search.EVERYTHING
            else:
                cell.search = Search.MENTIONS if cell.spans else Search.NOTHING

    def _name(self, field: Field) -> str:
        """Its headings or keys, unless they are personal themselves."""
        if field.fallback_name:
            if not field.path or any(self._personal[part] for part in field.path):
                return field.fallback_name
            return "/".join(map(values.plain, field.path))
        return ".".join("*" if self._personal.get(part) else part for part in field.path)

    def _decide(self, tables: list[list[Field]]) -> None:
        fields = [field for table in tables for field in table]
        samples = {field: self._sample(field) for field in fields}
        decided = decide(
            [[samples[field] for field in table] for table in tables],
            self._detect,
            has_own_labels=self._has_own_labels,
        )
        shown = {field: representatives(samples[field].values) for field in fields}
        classes = misfits.classes_of(text for texts in shown.values() for text in texts)
        for field, decision in zip(fields, decided, strict=True):
            name = self._name(field)
            field.heading_agrees = decision.reason != BY_VALUES
            if (action := self._plan.get(values.plain(name))) is None:
                decision = replace(decision, name=name)
            else:
                field.is_overruled = action == KEEP and decision.action != KEEP
                decision = Decision(name, action, BY_PLAN)
            field.settle(decision, list(samples[field].values))
            if decision.hides and any(map(values.is_tag, field.sample())):
                field.looks_like = {decision.action: 1}  # the plain words are only what was left
            elif len(texts := shown[field]) > 1 or (texts and field.is_overruled):
                field.looks_like = {
                    kind: sum(classes[text][kind] for text in texts) / len(texts)
                    for kind in TEXT_CLASSES
                }
            elif decision.hides:
                field.looks_like = {KEEP: 1}  # its one value has been judged already
            self._record(decision)

    def _sample(self, field: Field) -> Sample:
        """A tag counts as a value of its label, unless it is only part of a cell's text."""
        untagged = self._tags.removed
        texts = [values.unmasked(t) if self._tags.occur_in(t) else t for t in field.sample()]
        texts = [rest for text in texts if (rest := untagged(text)).strip()]
        return Sample(untagged(field.heading), untagged(field.upper), texts)

    def _record(self, decision: Decision) -> None:
        earlier = self._decisions.get(decision.name)
        if earlier is None and len(self._decisions) >= _REMEMBERED:
            return
        if earlier is None or decision.strictness > earlier.strictness:
            self._decisions[decision.name] = decision

    def _apply(self, field: Field, doubts: _Misfits) -> None:
        action, fits, template = field.decision.action, field.fits, values.template
        # A heading that is personal is data, and no use as context.
        caption = "" if self._personal.get(field.heading) else field.heading
        proves = action if field.decision.hides and not field.decision.in_doubt else ""
        may_have_fillers = action != "SECRET" and field.decision.reason != BY_PLAN
        for cell in field.waiting:
            text = cell.text
            if not (caption and cell.caption):
                cell.caption = caption
            if action == TEXT:
                continue
            cell.column_proves, cell.search = proves, Search.NOTHING
            if action == DROP:
                cell.spans = (Span(0, len(text), DROP),)
            elif cell.known and action in (KEEP, "DATE"):
                cell.spans = () if field.is_overruled else cell.known
            elif ("[" in text and self._tags.occur_in(text)) or (action == KEEP and "\\u" in text):
                cell.column_proves, cell.search = "", Search.EVERYTHING
                if values.is_tag(text):
                    cell.search = Search.NOTHING
                elif action != KEEP and not values.is_blank(self._tags.removed(text)):
                    cell.spans = field.whole(text)
            elif may_have_fillers and values.is_filler(text):
                cell.spans = ()
            else:
                fit = fits.get(template(text))
                if fit is None:
                    fit = field.fit(text)
                if isinstance(fit, Doubt):
                    doubts[fit].append((cell, field))
                    continue
                cell.spans = fit
                if fit and ("\n" in text or "\r" in text):
                    cell.search = Search.MENTIONS


def _outside_grids(row: Row) -> Sequence[Cell]:
    if not row.grid_rows:
        return row.cells
    if len(row.cells) == len(row.grid_rows[0].cells):
        return ()
    inside = {cell for grid_row in row.grid_rows for cell in grid_row.cells.values()}
    return [cell for cell in row.cells if cell not in inside]


def _in_groups(tables: Iterable[list[Field]]) -> Iterable[list[list[Field]]]:
    group: list[list[Field]] = []
    size = 0
    for table in tables:
        group.append(table)
        if (size := size + len(table)) >= _FIELDS_AT_ONCE:
            yield group
            group, size = [], 0
    if group:
        yield group
