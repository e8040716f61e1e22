"""Reading a filled-in sheet. Rows are known by their No. and columns by their headings."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from piigate.documents import Source
from piigate.documents.grids import letters
from piigate.errors import InputError, located
from piigate.gold.reviews import layout
from piigate.gold.reviews.corrections import Corrections, label_names, plain
from piigate.gold.reviews.items import Answer, Review, restored, unseal, words_hash
from piigate.gold.reviews.layout import Part, SheetKey

_DONE = {layout.DONE, "確認済", "済み", "済", "はい", "ok", "yes", "○", "〇", "◯", "✓", "✔", "レ"}
_NOT_DONE = {"", layout.PENDING, "未確認", "未", "いいえ", "no"}
_NEEDED = (layout.NUMBER, layout.TEXT, layout.CHECKED, layout.WRONG, *sum(layout.MISSES, ()))
_PROBLEMS_SHOWN = 20

_Cells = dict[int, str]  # by column


@dataclass(repr=False)
class _Row:
    number: int  # as Excel shows it
    cells: _Cells
    columns: dict[str, int]

    def __getitem__(self, heading: str) -> str:
        return self.cells.get(self.columns[heading], "")


@dataclass
class _Problems:
    found: list[tuple[int, str]] = field(default_factory=list)

    def add(self, row: _Row, heading: str, problem: object) -> None:
        column = f"column {letters(row.columns[heading])} ({heading})"
        self.found.append((row.number, f"row {row.number}, {column}: {problem}"))

    @contextmanager
    def of(self, row: _Row, heading: str) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            self.add(row, heading, error)

    def check(self) -> None:
        """All at once, so that the reviewer is asked only once."""
        lines = [line for _, line in sorted(self.found)[:_PROBLEMS_SHOWN]]
        if len(self.found) > 1:
            lines.insert(0, f"{len(self.found):,} things to mend")
        if len(self.found) > _PROBLEMS_SHOWN:
            lines.append("…")
        if lines:
            raise InputError("\n  ".join(lines))


def read_sheet(path: Path) -> Review:
    sealed, rows = _contents(path)
    with located(path):
        if sealed is None:
            raise InputError(
                "this is not a sheet from `piigate review`, or its hidden sheet was removed. "
                "Fill in and save the workbook itself, not a copy of its cells."
            )
        if rows is None:
            raise InputError(f"no row has all of the headings {', '.join(_NEEDED)}; put them back")
        key, problems = unseal(sealed, SheetKey), _Problems()
        review = _review(key, _numbered(rows, key, problems), problems)
        problems.check()
    return review


def _contents(path: Path) -> tuple[str | None, list[_Row] | None]:
    key_sheet, chunks = None, []
    headers: dict[str, dict[str, int]] = {}
    rows = []
    for row in Source(path, "xlsx").rows():
        cells = {cell.place: cell.text for cell in row.cells if isinstance(cell.place, int)}
        if not (row.number and cells):
            continue
        if row.sheet == key_sheet:
            chunks.append(cells.get(0, "")[1:-1])
        elif cells == {0: layout.KEY_MARK}:
            key_sheet = row.sheet
        elif row.sheet in headers:
            rows.append(_Row(row.number, cells, headers[row.sheet]))
        else:
            columns = {plain(text): column for column, text in cells.items()}
            if all(plain(name) in columns for name in _NEEDED):
                headers[row.sheet] = {name: columns[plain(name)] for name in _NEEDED}
        if len(headers) > 1:
            raise InputError(f"{path} has two copies of the review sheet; delete one")
    return None if key_sheet is None else "".join(chunks), rows if headers else None


def _numbered(rows: list[_Row], key: SheetKey, problems: _Problems) -> dict[int, _Row]:
    known = {str(at + 1): at for at in range(len(key.parts))}
    numbered: dict[int, _Row] = {}
    for row in rows:
        if (at := known.get(plain(row[layout.NUMBER]))) is None:
            if any(row[name] for name in _NEEDED):
                problems.add(row, layout.NUMBER, "not a No. of this sheet; undo the change")
        elif (first := numbered.setdefault(at, row)) is not row:
            problems.add(row, layout.NUMBER, f"No. {at + 1} is also in row {first.number}")
    problems.found += [
        (
            0,
            f"the row with No. {at + 1} was deleted. Put it back or, to leave it unchecked, "
            "type its No. in an empty row",
        )
        for at in known.values()
        if at not in numbered
    ]
    return numbered


def _review(key: SheetKey, rows: dict[int, _Row], problems: _Problems) -> Review:
    checked: defaultdict[int, list[tuple[Part, _Row]]] = defaultdict(list)
    unfinished, waiting = set(), []
    for at, part in enumerate(key.parts):
        if at in rows and _is_checked(rows[at], part, problems):
            checked[part.item].append((part, rows[at]))
        else:
            unfinished.add(part.item)
            waiting += [rows[at].number] if at in rows else []
    names, answers = label_names(key.sample.labels), []
    for index, item_key in enumerate(key.items):
        if index in unfinished:
            continue
        item = restored(item_key, "".join(row[layout.TEXT] for _, row in checked[index]))
        corrections = Corrections(item, names)
        for part, row in checked[index]:
            with problems.of(row, layout.WRONG):
                corrections.wrong(part, row[layout.WRONG])
            for words, kind in layout.MISSES:
                with problems.of(row, words):
                    corrections.missed(part, row[words], row[kind])
        answers.append(Answer(item, corrections.spans()))
    return Review(key.sample, answers, len(unfinished), [f"row {n}" for n in sorted(waiting)])


def _is_checked(row: _Row, part: Part, problems: _Problems) -> bool:
    mark = plain(row[layout.CHECKED])
    if mark not in _DONE | _NOT_DONE:
        problems.add(row, layout.CHECKED, f"choose {layout.DONE}, or leave it empty")
    elif mark in _DONE and words_hash(row[layout.TEXT]) != part.hash:
        problems.add(
            row,
            layout.TEXT,
            "the text was edited, or sorted apart from its No. Undo that, or copy the text from "
            "a new sheet drawn with the same seed",
        )
        return False
    return mark in _DONE
