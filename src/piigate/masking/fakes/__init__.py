"""Invented values in the script and shape of true ones.

To invent values of another label, write a function like those in `_INVENTORS` and add it there.
"""

from collections.abc import Callable

from piigate.masking import keyed
from piigate.masking.fakes import codes, people, places, times
from piigate.masking.fakes.dice import Dice
from piigate.masking.fakes.scripts import in_width_of
from piigate.text.folding import fold

# Each takes the folded value, and gives None if it cannot imitate it. Other labels are codes.
_INVENTORS: dict[str, Callable[[str, Dice], str | None]] = {
    "PERSON": people.person,
    "EMAIL": people.email,
    "OCCUPATION": people.occupation,
    "ADDRESS": places.address,
    "REGION": places.region,
    "ORGANIZATION": places.organization,
    "PHONE": codes.phone,
    "SECRET": codes.secret,
    "URL": codes.url,
    "DATE": times.date,
    "AGE": times.age,
}
_LONGEST = 200  # characters
_ATTEMPTS = 8


def invented(key: bytes, label: str, value: str) -> str | None:
    """A value that is never the true one, and the same for the same key. None if there is none."""
    folded = fold(value).text.strip()
    if not 0 < len(folded) <= _LONGEST:
        return None
    true = keyed.identity(value)
    dice = Dice(key, f"{label}:{true}")
    for _ in range(_ATTEMPTS):
        fake = _INVENTORS.get(label, codes.code)(folded, dice)
        if not fake:
            return None
        if true not in keyed.identity(fake):
            return in_width_of(value, fake)
    return None
