"""Stored numbers and dates as the sheet shows them: 090-1234-5678, not 9012345678."""

import operator
import re
from collections.abc import Callable, Iterator
from datetime import date, datetime, time, timedelta
from functools import lru_cache

from piigate.text.dates import era_of, parse
from piigate.text.folding import fold

# Built-in formats by id (ECMA-376 part 1, 18.8.30), as Japanese Excel shows them.
BUILT_IN = {
    **{3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 46: "[h]:mm:ss"},
    **dict.fromkeys([5, 6, 7, 8, 37, 38, 39, 40, 41, 42, 43, 44], "#,##0"),
    **dict.fromkeys([14, 15, 16, 17, 22, 30, 34, 35, 52, 53, 55, 56], "yyyy/m/d"),
    **dict.fromkeys([18, 19, 20, 21, 32, 33, 45, 47], "h:mm"),
    **dict.fromkeys([27, 36, 50, 57], "ge.m.d"),
    **dict.fromkeys([28, 29, 51, 54, 58], 'ggge"年"m"月"d"日"'),
    31: 'yyyy"年"m"月"d"日"',
}
_TOKEN = re.compile(
    r'"[^"]*"|[\\_*].|\[[^]]{0,255}\]|general|G/標準|e[-+]|y+|m+|d+|g+|e+|h+|s+|a{3,}|.',
    re.I | re.S,
)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)\s*(-?[0-9]+(?:\.[0-9]+)?)\]")
_COMPARE: dict[str, Callable[[float, float], bool]] = {
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    **{"=": operator.eq, "<>": operator.ne},
}
_CLOCK = re.compile(r"(?:^| )([0-9]{1,2}):([0-9]{2})$")
_FIGURE = re.compile(r"-?[0-9]{1,20}(?:\.[0-9]{1,20})?")
_GENERAL = ("general", "g/標準", "@")
_LAST_SERIAL = 2_957_003  # the year 9999 in either system

_Section = tuple[str, ...]  # the tokens of a format code between its semicolons


@lru_cache(maxsize=1024)
def _sections(code: str) -> list[_Section]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return list(map(tuple, sections))


@lru_cache(maxsize=1024)
def _calendar_units(section: _Section) -> frozenset[str]:
    tokens = [token.lower() for token in section]
    if any(re.fullmatch(r"\[[hms]+\]", token) for token in tokens):  # a duration
        return frozenset()
    return frozenset(t[0] for t in tokens if re.fullmatch("y+|m+|d+|e+|h+|s+|aaa+", t))


@lru_cache(maxsize=1024)
def shows_dates(code: str) -> bool:
    return any(map(_calendar_units, _sections(code)))


def _section(code: str, number: float) -> _Section:
    """The section that formats the number. If that only hides it, one that shows a date."""
    sections = _sections(code)
    chosen = next((section for section in sections if _applies(section, number)), ())
    if shows_dates(code) and not _calendar_units(chosen) and number >= 1:
        shows_figure = any(token in "0#?" or token.lower() in _GENERAL for token in chosen)
        if not shows_figure:
            return next(filter(_calendar_units, sections))
    return chosen


def _applies(section: _Section, number: float) -> bool:
    condition = next(filter(None, map(_CONDITION.fullmatch, section)), None)
    return not condition or _COMPARE[condition[1]](number, float(condition[2]))


def _literal(token: str) -> str:
    return {'"': token[1:-1], "\\": token[1:], "_": "", "*": "", "[": ""}.get(token[0], token)


def _epoch(is_1904: bool) -> datetime:
    return datetime(1904, 1, 1) if is_1904 else datetime(1899, 12, 30)


def serial(day: date, is_1904: bool) -> int:
    return (day - _epoch(is_1904).date()).days


def serial_of_iso(text: str, is_1904: bool) -> str:
    """The number for a date or time that is stored as text, as Strict files do; empty if none."""
    epoch = _epoch(is_1904)
    try:
        if text[4:5] == "-":
            moment = datetime.fromisoformat(text)
        else:
            moment = datetime.combine(epoch, time.fromisoformat(text))
    except ValueError:
        return ""
    return f"{(moment.replace(tzinfo=None) - epoch) / timedelta(days=1):.15g}"


def shown(value: str, code: str, is_1904: bool) -> tuple[str, int]:
    """The text, and the length of the date that it starts with, if any.

    A format that shows part of a date still stores all of it, so all of it is read.
    """
    number = float(value)
    section = _section(code, number)
    units = _calendar_units(section)
    if units and 0 <= number <= _LAST_SERIAL:
        moment = _epoch(is_1904) + timedelta(seconds=round(number * 86400))
        clock = f"{moment.hour}:{moment.minute:02}"
        if number < (2 if units <= set("hms") else 1):  # a night shift may end at 30:00
            return clock, 0
        day = _day(moment.date(), section)
        return day if number.is_integer() else f"{day} {clock}", len(day)
    return _figure(number, value, section), 0


def value_shown_as(text: str, code: str, is_1904: bool) -> str:
    """The reverse of `shown`: a value that the format shows as this very text, or empty."""
    values = _possible_values(text, is_1904)
    return next((value for value in values if shown(value, code, is_1904)[0] == text), "")


def _possible_values(text: str, is_1904: bool) -> Iterator[str]:
    clock = _CLOCK.search(text)
    parsed = parse(fold(text[: clock.start()] if clock else text).text)
    if parsed or clock:
        days = serial(parsed[1], is_1904) if parsed else 0
        minutes = int(clock[1]) * 60 + int(clock[2]) if clock else 0
        yield f"{days + minutes / 1440:.15g}"
    # A format may put commas, hyphens and words among the digits.
    for figures in (text.replace(",", ""), re.sub("[^0-9]", "", text)):
        for figure in _FIGURE.findall(figures):
            yield figure if "." in figure else str(int(figure))


def _day(day: date, tokens: _Section) -> str:
    era, letter, year = era_of(day)
    values = {"yyyy": day.year, "m": day.month, "d": day.day, "e": year, "g": letter}
    values |= {"mm": f"{day.month:02}", "dd": f"{day.day:02}", "ee": f"{year:02}"}
    values |= {"gg": era[0], "ggg": era}
    fields = [token.lower() for token in tokens if token[0].isascii() and token[0].isalpha()]
    if "".join(field[0] for field in fields) not in ("ymd", "gemd") or set(fields) - set(values):
        return f"{day.year}/{day.month}/{day.day}"
    return "".join(str(values.get(token.lower(), _literal(token))) for token in tokens).strip()


def _figure(number: float, value: str, tokens: _Section) -> str:
    plain = value if value.isdigit() else f"{number:.{15 if number < 1e15 else 20}g}"
    if "%" in tokens:
        return f"{number * 100:.15g}%"
    slots = [at for at, token in enumerate(tokens) if token in "0#?"]
    parts = [_literal(token) for token in tokens]
    if not slots:  # General, or a format that hides the value
        general = [token.lower() in _GENERAL for token in tokens]
        written = (plain if is_it else part for is_it, part in zip(general, parts, strict=True))
        return "".join(written) if any(general) else plain
    if not plain.isdigit() or any(token.lower() in (",", ".", "e+", "e-") for token in tokens):
        figure = f"{int(plain):,}" if "," in tokens and plain.isdigit() else plain
        return "".join([*parts[: slots[0]], figure, *parts[slots[-1] + 1 :]])
    for at in reversed(slots):
        digits, plain = (plain, "") if at == slots[0] else (plain[-1:], plain[:-1])
        parts[at] = digits or ("0" if tokens[at] == "0" else "")
    return "".join(parts)
