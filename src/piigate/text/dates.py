"""Reading and rewriting dates in figures, in the Western or the Japanese calendar."""

import re
from datetime import date, timedelta

ERAS = (
    ("令和", "R", date(2019, 5, 1)),
    ("平成", "H", date(1989, 1, 8)),
    ("昭和", "S", date(1926, 12, 25)),
    ("大正", "T", date(1912, 7, 30)),
    ("明治", "M", date(1868, 1, 1)),
)
_ERA = "|".join(f"{name}?|{letter}" for name, letter, _ in ERAS)
_YEAR = rf"(?:(?P<era>{_ERA}) ?|(?=[12][0-9]{{3}}))(?P<year>元|[0-9]{{1,2}}|[0-9]{{4}})"
_FORMS = [
    re.compile(form)
    for form in (
        rf"(?:{_YEAR} ?年 ?)?(?P<month>[0-9]{{1,2}}) ?月(?: ?(?P<day>[0-9]{{1,2}}) ?日)?",
        rf"{_YEAR}(?P<gap>[-/.])(?P<month>[0-9]{{1,2}})(?:(?P=gap)(?P<day>[0-9]{{1,2}}))?",
        r"(?P<year>(?:19|20)[0-9]{2})(?P<month>[0-9]{2})(?P<day>[0-9]{2})",
        r"(?P<month>[0-9]{1,2})/(?P<day>[0-9]{1,2})",
    )
]
_COMMON_YEAR = 2001  # stands in for a year that is not given


def era_of(day: date) -> tuple[str, str, int]:
    """The era's name and letter, and the year within it."""
    name, letter, first = next((era for era in ERAS if era[2] <= day), ERAS[-1])
    return name, letter, day.year - first.year + 1


def parse(folded: str) -> tuple[re.Match[str], date] | None:
    match = next(filter(None, (form.fullmatch(folded) for form in _FORMS)), None)
    if not match:
        return None
    parts = match.groupdict()
    year = int((parts.get("year") or str(_COMMON_YEAR)).replace("元", "1"))
    if era := parts.get("era"):
        year += next(first.year for name, letter, first in ERAS if era[0] in (name[0], letter)) - 1
    try:
        day = date(year, int(match["month"]), int(match["day"] or 1))
    except ValueError:
        return None
    return (match, day) if 1800 < year < 2200 else None


def to_month(folded: str) -> str | None:
    if not (parsed := parse(folded)):
        return None
    match, day = parsed
    if "月" in folded:
        return folded[: folded.index("月") + 1]
    return folded[: match.end("month")] if "year" in match.re.groupindex else f"{day.month}月"


def shifted(folded: str, days: int) -> str | None:
    """The date moved by `days`, written as it was. A month alone cannot be moved."""
    if not (parsed := parse(folded)) or not parsed[0]["day"]:
        return None
    match, day = parsed[0], parsed[1] + timedelta(days)
    parts = match.groupdict()
    is_padded = folded.isdigit() or "-" in folded or "0" in (match["month"][0], match["day"][0])
    new = {"year": str(day.year), "month": str(day.month), "day": str(day.day)}
    if era := parts.get("era"):
        name, letter, year = era_of(day)
        new |= {"era": letter if era.isascii() else name[: len(era)], "year": str(year)}
    for part in ("day", "month", "year", "era"):
        if parts.get(part):
            written = new[part].zfill(2 if is_padded and part in ("day", "month") else 0)
            folded = folded[: match.start(part)] + written + folded[match.end(part) :]
    return folded
