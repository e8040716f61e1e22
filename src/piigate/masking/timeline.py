"""Telling which day each hidden date stands for, so that it can be shifted or generalised.

A wrong reading would put a believable false value in the output: 眼圧 12/14 is no date, and how
far 3月5日 moves depends on whether its year has a 29 February. So a date is read in its context,
with every day that it may stand for, and is rewritten only if they all give the same result.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import Protocol

from piigate.documents.rows import Cell, Row, Search
from piigate.spans import Span, overlapping, union
from piigate.text import dates
from piigate.text.folding import fold

_NEARBY = 24  # characters read on each side of a date
_SAME_SEASON = timedelta(120)
_ANY_YEAR = range(2020, 2024)  # one in each place of the leap cycle

_WEEKDAY = r" ?(?:\([月火水木金土日][^()]{0,4}\)|[月火水木金土日]曜日?)"
_TIME = r"[ T]*[0-9]{1,2}(?::[0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)?|時(?:[0-9]{1,2}分)?)"
_JOIN = rf"(?:{_WEEKDAY})?(?:{_TIME})? ?(?P<join>[-~〜ー→・、,]|から|より|と) ?"
_JOINED = re.compile(_JOIN)
_SHORT_END = re.compile(
    rf"{_JOIN}(?P<end>[0-9]{{1,2}}/[0-9]{{1,2}}(?![0-9/.%錠])|[0-9]{{1,2}}日(?![間目後前分])"
    rf"|(?<=[-~〜ー])[0-9]{{1,2}}(?=$|[\s()、。,にのまはで]))"
)
_DAY_ALONE = re.compile("([0-9]{1,2})日?")
_DAY_OR_TIME = re.compile(f"{_WEEKDAY}|{_TIME}")
_FILLER = re.compile(rf"(?:{_WEEKDAY}|{_TIME}|から|まで|[-~〜ー→・、,生 ])*+")
_DATE_CAPTION = re.compile(
    r"(?<![0-9毎翌前連隔])日[付時]?\W*$|date|ymd|_(?:at|on|dt|bi)$", re.IGNORECASE
)
_BIRTH = re.compile("生年|生ま?れ|誕生|出生|birth|dob|seinen", re.IGNORECASE)

_SERIAL = re.compile(r"([1-4][0-9]{4})(\.[0-9]+)?")  # Excel's count of days
_LAST_SERIAL = 48_000  # in 2031
_PACKED_OTHERWISE = re.compile(  # 42903 may be 平成29年3月, and 40812 令和4年8月12日
    "(?:[13][0-6][0-9]|[24][0-3][0-9])(?:0[1-9]|1[0-2])|.(?:0[1-9]|1[0-2])(?:[0-2][0-9]|3[01])"
)
_UNIX_TIME = re.compile(r"(1[0-9]{9})([0-9]{3}|\.[0-9]+)?")


class SureDate(Protocol):
    """A value that is surely a date. Each method gives None where the result would be a guess."""

    def shifted(self, days: int) -> str | None: ...

    def month(self) -> str | None: ...


@dataclass
class _Written:
    match: re.Match[str]
    days: list[date]  # those that it may stand for

    def shifted(self, days: int) -> str | None:
        if not self.match["day"]:
            return None
        return _agreed(dates.rewritten(self.match, day + timedelta(days)) for day in self.days)

    def month(self) -> str:
        return dates.to_month(self.match)


@dataclass
class _DayAlone:
    """The 30 of 4/12～30. It gains a month if the shift takes it out of the first day's."""

    text: str
    day: int
    first: _Written

    def shifted(self, days: int) -> str | None:
        shift = timedelta(days)
        try:
            return _agreed(
                self._written(start + shift, start.replace(day=self.day) + shift)
                for start in self.first.days
            )
        except ValueError:  # the month has no such day
            return None

    def _written(self, start: date, end: date) -> str:
        unit = "日" if self.text.endswith("日") else ""
        if start.month == end.month:
            return f"{end.day}{unit}"
        return f"{end.month}月{end.day}日" if unit else f"{end.month}/{end.day}"

    def month(self) -> str:
        return f"{self.first.days[0].month}月"


@dataclass
class _Count:
    """Days or seconds since an epoch."""

    count: int
    fraction: str
    per_day: int
    epoch: date

    def shifted(self, days: int) -> str:
        return f"{self.count + days * self.per_day}{self.fraction}"

    def month(self) -> str | None:
        whole, part = divmod(self.count, self.per_day)
        is_tomorrow_in_japan = part * 24 >= self.per_day * 15
        days = (self.epoch + timedelta(whole + more) for more in {0, int(is_tomorrow_in_japan)})
        return _agreed(f"{day:%Y-%m}" for day in days)


class Timeline:
    """The hidden dates of one row."""

    def __init__(self, row: Row) -> None:
        self.row = row
        self._dates: dict[Cell, dict[int, SureDate]] = {}

    def sure_date(self, cell: Cell, span: Span) -> SureDate | None:
        if cell not in self._dates:
            self._dates[cell] = dict(self._read(cell))
        return self._dates[cell].get(span.start)

    def _read(self, cell: Cell) -> Iterator[tuple[int, SureDate]]:
        before: _Written | None = None  # the last date that has a month
        anchor: date | None = None  # the last that has a year, and is no birthday
        done = 0
        for span, text in _dates_in(cell):
            gap = cell.text[done : span.start]
            is_joined = len(gap) < 2 * _NEARBY and _JOINED.fullmatch(fold(gap).text)
            first = before if is_joined else None
            done, before = span.end, None
            if parsed := dates.parse(text):
                match, day = parsed
                if not _is_sure_figure(text, cell, span):
                    continue
                if dates.has_year(match):
                    before = _Written(match, [day])
                    anchor = anchor if _is_birthday(cell, span) else day
                elif "月" in text or first or _is_marked_as_date(cell, span):
                    before = _Written(match, self._days(day, anchor))
                if before:
                    yield span.start, before
            elif first and first.match["day"] and (alone := _DAY_ALONE.fullmatch(text)):
                if first.days[0].day < int(alone[1]) <= 31:
                    before = first
                    yield span.start, _DayAlone(text, int(alone[1]), first)
            elif cell.is_certain(span) and _is_whole(cell, span) and (count := _count(text)):
                yield span.start, count

    def _days(self, day: date, anchor: date | None) -> list[date]:
        """What a month and day may stand for: as spelt out elsewhere, else near a known date."""
        if same := [d for d in self._anchors if (d.month, d.day) == (day.month, day.day)]:
            return same
        days = []
        for known in [anchor] if anchor else self._anchors:
            around = _in_years(day, range(known.year - 1, known.year + 2))
            days += [other for other in around if abs(other - known) <= _SAME_SEASON] or [
                other for other in around if abs(other - known) < timedelta(365)
            ]
        return days or _in_years(day, _ANY_YEAR)

    @cached_property
    def _anchors(self) -> set[date]:
        return {
            parsed[1]
            for cell in self.row.cells
            for span, text in _dates_in(cell)
            if (parsed := dates.parse(text))
            and dates.has_year(parsed[0])
            and not _is_birthday(cell, span)
        }


def other_dates(cell: Cell) -> list[Span]:
    """Dates that the detector may have missed. One true date would give the offset away."""
    folded = fold(cell.text)
    found = list(dates.evident(folded.text))
    ends = [end for _, end in found] + [folded.position(s.end) for s, _ in _dates_in(cell)]
    seen = set()
    while ends:
        if (end := ends.pop()) not in seen and (short := _SHORT_END.match(folded.text, end)):
            found.append(short.span("end"))
            ends.append(short.end("end"))
        seen.add(end)
    return union([Span(*folded.original(start, end), "DATE") for start, end in found])


def without_ranges(cell: Cell, single: list[Span]) -> list[Span]:
    """The cell's spans, less each date that is just some `single` ones with weekdays and times."""

    def is_range(span: Span) -> bool:
        inside = overlapping(single, span.start, span.end)
        starts = [span.start, *(one.end for one in inside)]
        ends = [*(one.start for one in inside), span.end]
        gaps = (fold(cell.text[start:end]).text for start, end in zip(starts, ends, strict=True))
        return bool(inside) and all(map(_FILLER.fullmatch, gaps))

    return [span for span in cell.spans if span.label != "DATE" or not is_range(span)]


def _dates_in(cell: Cell) -> Iterator[tuple[Span, str]]:
    for span in cell.spans:
        if span.label == "DATE":
            yield span, fold(cell.text[span.start : span.end]).text.strip()


def _is_sure_figure(text: str, cell: Cell, span: Span) -> bool:
    """20240813 in a column of doubtful kind may be any code, and 3580713 anywhere but a date's."""
    digits = text.removesuffix(".0")
    if not digits.isdigit() or len(digits) > 8 or cell.is_certain(span):
        return True
    return len(digits) == 8 and cell.search is Search.EVERYTHING


def _is_whole(cell: Cell, span: Span) -> bool:
    return len(cell.text) < _NEARBY and cell.text.strip() == cell.text[span.start : span.end]


def _lead(cell: Cell, span: Span) -> str:
    """The words just before a span or, at the start of a cell, its caption."""
    text = fold(cell.text[max(span.start - _NEARBY, 0) : span.start]).text
    return (
        re.split("[、。,]", text)[-1].strip() if text.strip() else cell.side_caption or cell.caption
    )


def _is_marked_as_date(cell: Cell, span: Span) -> bool:
    """Whether a weekday, a time or a caption shows that 12/14 is no ratio or pair of readings."""
    after = fold(cell.text[span.end : span.end + _NEARBY]).text
    return bool(_DAY_OR_TIME.match(after) or _DATE_CAPTION.search(_lead(cell, span)))


def _is_birthday(cell: Cell, span: Span) -> bool:
    after = cell.text[span.end : span.end + 2].lstrip()
    return after.startswith("生") or bool(_BIRTH.search(_lead(cell, span)))


def _count(text: str) -> _Count | None:
    if serial := _SERIAL.fullmatch(text):
        is_sure = int(serial[1]) <= _LAST_SERIAL and not _PACKED_OTHERWISE.fullmatch(text)
        return _Count(int(serial[1]), serial[2] or "", 1, date(1899, 12, 30)) if is_sure else None
    if unix := _UNIX_TIME.fullmatch(text):
        return _Count(int(unix[1]), unix[2] or "", 24 * 60 * 60, date(1970, 1, 1))
    return None


def _in_years(day: date, years: Iterable[int]) -> list[date]:
    days = []
    for year in years:
        with suppress(ValueError):  # 29 February
            days.append(day.replace(year=year))
    return days


def _agreed(results: Iterable[str]) -> str | None:
    distinct = set(results)
    return distinct.pop() if len(distinct) == 1 else None
