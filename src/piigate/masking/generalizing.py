"""Coarser values for quasi-identifiers. Each takes folded text, and gives None if in doubt."""

import re
from collections.abc import Callable
from itertools import pairwise

from piigate.text import dates
from piigate.text.words import words

_OLDEST = 90  # older people are few enough to be recognised
_YEARS = re.compile(r"満? ?([0-9]{1,3}) ?(?:[歳才](?:代|[0-9]{1,2}[かヶケヵカ]月|半)?|代)")
_INFANT = re.compile(r"生後 ?[0-9]{1,2} ?(?:[かヶケヵカ]月|日|週間?)")
_POSTCODE = re.compile(r"〒? ?[0-9]{3}-?[0-9]{4}\s*")


def decade(age: str) -> str | None:
    if match := _YEARS.fullmatch(age) or re.fullmatch("([0-9]{1,3})", age):
        years = int(match[1])
        if years >= _OLDEST:
            return f"{_OLDEST}歳以上"
        return f"{years // 10}0代" if years >= 10 else "10歳未満"
    return "10歳未満" if _INFANT.fullmatch(age) else None


def municipality(address: str) -> str | None:
    """The address down to its city, ward, town or village, as far as the dictionary knows it."""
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


GENERALIZERS: dict[str, Callable[[str], str | None]] = {
    "AGE": decade,
    "DATE": dates.to_month,
    "ADDRESS": municipality,
    "REGION": municipality,
}
