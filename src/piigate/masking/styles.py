"""What stands in place of a hidden value."""

import os
import re
from collections import defaultdict

from piigate.errors import InputError
from piigate.masking import keyed
from piigate.masking.generalizing import GENERALIZERS
from piigate.text import dates
from piigate.text.folding import fold

STYLES = ("tag", "number", "fill", "pseudonym")
FILL = "***"
KEY_VARIABLE = "PIIGATE_KEY"
_SHORTEST_KEY = 16  # bytes
_SAFE_FILL = re.compile(r"[^-=+@＝＋－＠\s'\"\x00-\x1f][^\x00-\x1f]*")


class Style:
    def __init__(
        self,
        name: str = "tag",
        *,
        fill: str | None = None,
        generalize: bool = False,
        shift_dates: bool = False,
        key: str | bytes | None = None,
    ) -> None:
        if name not in STYLES:
            raise InputError(f"unknown style {name!r}; the styles are {', '.join(STYLES)}")
        if fill is not None and name not in ("tag", "fill"):
            raise InputError(f"a fill does not go with the style {name}")
        if fill is not None and not _SAFE_FILL.fullmatch(fill):
            raise InputError(
                "the fill must be one line that starts with none of = + - @, a quote or a space, "
                "or a spreadsheet could take a masked cell for a formula"
            )
        self.name = name if fill is None else "fill"
        self.fill = fill or FILL
        self.generalize = generalize
        self.shift_dates = shift_dates
        self._key = _checked(key) if name == "pseudonym" or shift_dates else b""
        self._numbers: defaultdict[str, dict[str, int]] = defaultdict(dict)

    def __call__(self, value: str, label: str, person: str | None = "") -> str:
        """`person` is whose date this is, or None if that is not known."""
        tag = f"[{label}]"
        if self.shift_dates and label == "DATE":
            if person is None:
                return tag
            days = keyed.date_offset(self._key, person)
            return dates.shifted(fold(value).text.strip(), days) or tag
        if self.generalize and label in GENERALIZERS:
            return GENERALIZERS[label](fold(value).text.strip()) or tag
        if self.name == "number":
            numbers = self._numbers[label]
            return f"[{label}_{numbers.setdefault(keyed.identity(value), len(numbers) + 1)}]"
        if self.name == "pseudonym":
            return f"[{label}_{keyed.pseudonym(self._key, value)}]"
        return self.fill if self.name == "fill" else tag


def _checked(key: str | bytes | None) -> bytes:
    given = os.environ.get(KEY_VARIABLE, "") if key is None else key
    secret = given.strip().encode() if isinstance(given, str) else given
    if len(secret) < _SHORTEST_KEY:
        raise InputError(
            f"pseudonyms and shifted dates need a secret key of {_SHORTEST_KEY} characters or "
            f"more, in --key-file or {KEY_VARIABLE}. To make one: "
            'python -c "import secrets; print(secrets.token_hex())" > piigate.key'
        )
    return secret
