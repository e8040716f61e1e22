"""Reading and rewriting dates in figures, in the Western or the Japanese calendar."""

import re
from collections.abc import Iterator
from datetime import date

ERAS = (
    ("令和", "R", date(2019, 5, 1)),
    ("平成", "H", date(1989, 1, 8)),
    ("昭和", "S", date(1926, 12, 25)),
    ("大正", "T", date(1912, 7, 30)),
    ("明治", "M", date(1868, 1, 1)),
)
_ERA_CODES = {"5": "R", "4": "H", "3": "S", "2": "T", "1": "M"}  # as in 3580713
_ERA = "|".join(f"{name}?|{letter}|{letter.lower()}" for name, letter, _ in ERAS)
_YEAR = rf"(?:(?P<era>{_ERA})[ .]?|(?=[12][0-9]{{3}}))(?P<year>元|[0-9]{{4}}|[0-9]{{1,2}})"
_MONTH, _DAY = "(?P<month>[0-9]{1,2})", "(?P<day>[0-9]{1,2})"
_PACKED_YEAR = "(?P<year>(?:19|20)[0-9]{2})"
_PACKED = "(?P<month>[0-9]{2})(?P<day>[0-9]{2})"
_PACKED_TIME = "[T_ ]?(?:[01][0-9]|2[0-3])[0-5][0-9](?:[0-5][0-9](?:[0-9]{3})?)?Z?"
_AS_FLOAT = r"(?:\.0)?"

_IN_WORDS = rf"(?:{_YEAR} ?年 ?)?{_MONTH} ?月(?: ?{_DAY} ?日)?"
_SEPARATED = rf"{_YEAR}(?P<gap>[-/.]){_MONTH}(?:(?P=gap){_DAY})?"
_TIMESTAMP = rf"{_PACKED_YEAR}{_PACKED}{_PACKED_TIME}"
_FORMS = [
    re.compile(form)
    for form in (
        _IN_WORDS,
        _SEPARATED,
        _TIMESTAMP + _AS_FLOAT,
        _PACKED_YEAR + _PACKED + _AS_FLOAT,
        f"(?P<era>[1-5RHSTM])(?P<year>[0-9]{{2}}){_PACKED}{_AS_FLOAT}",
        f"{_MONTH}/{_DAY}",
    )
]
_EVIDENT_FORMS = [
    re.compile(rf"(?<![0-9])(?<![0-9]\.)(?:{form})(?![0-9]|\.[0-9])")
    for form in (_IN_WORDS, _SEPARATED, _TIMESTAMP)
]
_LEAP_YEAR = 2000  # stands in for a year that is not given, so that 2月29日 can be read


def era_of(day: date) -> tuple[str, str, int]:
    """The era's name and letter, and the year within it."""
    name, letter, first = next((era for era in ERAS if era[2] <= day), ERAS[-1])
    return name, letter, day.year - first.year + 1


def parse(folded: str) -> tuple[re.Match[str], date] | None:
    """The date that is the whole text. Its match has `month`, `day`, and maybe `year` and `era`."""
    for form in _FORMS:
        if (match := form.fullmatch(folded)) and (day := _date(match)):
            return match, day
    return None


def evident(folded: str) -> Iterator[tuple[int, int]]:
    """Where the text has a day that can be nothing else, unlike 12/14 or 20240813."""
    for form in _EVIDENT_FORMS:
        for match in form.finditer(folded):
            if match["day"] and _date(match):
                yield match.span()


def has_year(match: re.Match[str]) -> bool:
    return bool(match.groupdict().get("year"))


def to_month(match: re.Match[str]) -> str:
    """A parsed date without its day."""
    text = match.string
    if "月" in text:
        return text[: text.index("月") + 1]
    return text[: match.end("month")] if has_year(match) else f"{int(match['month'])}月"


def rewritten(match: re.Match[str], day: date) -> str:
    """Another day, written as the parsed one was."""
    text, old = match.string, match.groupdict()
    is_packed = match.end("month") == match.start("day")
    is_padded = is_packed or "-" in text or "0" in (old["month"][0], old["day"][0])
    width = 2 if is_padded else 1
    new = {"day": f"{day.day:0{width}}", "month": f"{day.month:0{width}}", "year": str(day.year)}
    if era := old.get("era"):
        name, letter, year = era_of(day)
        new["year"] = f"{year:02}" if is_packed or old["year"][0] == "0" else str(year)
        if era in _ERA_CODES:
            new["era"] = next(code for code in _ERA_CODES if _ERA_CODES[code] == letter)
        else:
            new["era"] = letter if era.isascii() else name[: len(era)]
    for part, written in new.items():  # from right to left, so that the offsets hold
        if old.get(part):
            text = text[: match.start(part)] + written + text[match.end(part) :]
    return text


def _date(match: re.Match[str]) -> date | None:
    parts = match.groupdict()
    year = int((parts.get("year") or str(_LEAP_YEAR)).replace("元", "1"))
    if era := parts.get("era"):
        if not year:
            return None
        sign = _ERA_CODES.get(era, era[0].upper())
        year += next(first.year for name, letter, first in ERAS if sign in (name[0], letter)) - 1
    try:
        day = date(year, int(match["month"]), int(match["day"] or 1))
    except ValueError:
        return None
    if era in _ERA_CODES and era_of(day)[1] != _ERA_CODES[era]:  # some other number
        return None
    return day if 1800 < year < 2200 else None
