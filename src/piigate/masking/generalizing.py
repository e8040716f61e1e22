"""Coarser values for quasi-identifiers. Each function gives None if in doubt."""

import re
from itertools import pairwise

from piigate.documents.rows import Cell
from piigate.spans import Span
from piigate.text.folding import fold
from piigate.text.words import words

_OLDEST = 90  # older people are few enough to be recognised
_OLDEST_EVER = 125
_YEARS = re.compile(
    r"満? ?([0-9]{1,3}) ?(?:[歳才](?:代| ?[0-9]{1,2}[かヶケヵカ]月|半)?|(?<=0)代|y[./]?o\.?)"
)
_NUMBER = re.compile(r"([0-9]{1,3})(?:\.[0-9]+)?")
_IN_YEARS = re.compile("年[齢令]|[歳才]|(?<![a-z])(?:age|nenrei)(?![a-z])", re.IGNORECASE)
_IN_OTHER_UNITS = re.compile(
    "[月週日][齢令数]|[月週日][)）]|month|week|day|区分|階級|コード|code", re.IGNORECASE
)
_LIMIT = re.compile("以[上下降]|未満|超")
_INFANT = re.compile(r"生後 ?[0-9]{1,2} ?(?:[かヶケヵカ]月|日|週間?)")
_POSTCODE = re.compile(r"〒? ?[0-9]{3}-?[0-9]{4}\s*")


def decade(cell: Cell, span: Span) -> str | None:
    age = fold(cell.text[span.start : span.end]).text.strip()
    if _LIMIT.match(cell.text, span.end):  # 65歳以上 is not 60代以上
        return None
    if _INFANT.fullmatch(age):
        return "10歳未満"
    match = _YEARS.fullmatch(age) or (_NUMBER.fullmatch(age) if _counts_years(cell, span) else None)
    if not match or (years := int(match[1])) > _OLDEST_EVER:
        return None
    if years >= _OLDEST:
        return f"{_OLDEST}歳以上"
    return f"{years // 10}0代" if years >= 10 else "10歳未満"


def _counts_years(cell: Cell, span: Span) -> bool:
    """Whether a bare number is in years, unlike the 18 under 月齢."""
    before = cell.text[max(span.start - 8, 0) : span.start].strip()
    caption = before or f"{cell.side_caption} {cell.caption}"
    return bool(_IN_YEARS.search(caption)) and not _IN_OTHER_UNITS.search(caption)


def municipality(address: str) -> str | None:
    """A folded address down to its city, ward, town or village, as far as the dictionary knows."""
    if postcode := _POSTCODE.match(address):
        address = address[postcode.end() :]
    address = address.replace(" ", "")
    kept = len("北海道") if address.startswith("北海道") else 0
    for place, unit in pairwise(words(address)):
        if place.start != kept or place.kind != "地名":
            continue
        suffix = address[unit.start : unit.end]
        # With nothing before it, a 町 or 村 may be a mere neighbourhood.
        if suffix in ("市", "区") or (suffix in ("町", "村") and kept):
            return address[: unit.end]
        if suffix in ("都", "府", "県", "郡"):
            kept = unit.end
    return address[:kept] or None
