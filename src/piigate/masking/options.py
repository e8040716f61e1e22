"""The options of masking, and the styles that they choose. `mask` and `mask_table` explain each."""

import os
import re
from collections.abc import Callable, Iterable
from typing import TypedDict, get_args

from piigate.detection.loading import DetectorSpec
from piigate.errors import InputError
from piigate.masking.plans import Plan, PlanSpec
from piigate.masking.styles import FILL, STYLES, Generalize, Style, StyleName

KEY_VARIABLE = "PIIGATE_KEY"
_SHORTEST_KEY = 16  # bytes
_SAFE_FILL = re.compile(r"[^-=+@＝＋－＠\s'\"\x00-\x1f][^\x00-\x1f]*")

Names = str | Iterable[str]
OptionNamer = Callable[[str], str]  # how a message names an option, given its keyword


class Options(TypedDict, total=False):
    plan: PlanSpec
    detector: DetectorSpec
    labels: Names | None
    columns: Names
    skip_columns: Names
    always: Names
    never: Names
    style: StyleName | None
    fill: str | None
    generalize: bool
    shift_dates: bool
    person: str | None
    person_column: str | None
    key: str | bytes | None


def as_keyword(option: str) -> str:
    return f"`{option}`"


def listed(names: Names, option: str) -> list[str]:
    """One name, or several. A column may be named by a number."""
    if isinstance(names, str):
        return [names]
    if not isinstance(names, Iterable) or isinstance(names, bytes):
        kind = type(names).__name__
        raise InputError(f"{as_keyword(option)} takes a string or a list of them, not a {kind}")
    return list(map(str, names))


def chosen_styles(
    options: Options, plan: Plan, named: OptionNamer
) -> tuple[Style, dict[str, Style]]:
    """The usual style, and the styles of the labels that have their own."""
    fill = options.get("fill")
    usual = options.get("style") or plan.style
    if usual not in get_args(StyleName):
        styles = ", ".join(get_args(StyleName))
        raise InputError(f"unknown style {usual!r}; the styles are {styles}")
    by_label = dict(plan.styles)
    has_fill = fill is not None or plan.fill is not None
    if has_fill and usual == "tag" and "fill" not in by_label.values():
        usual = "fill"
    if options.get("generalize"):
        by_label |= dict.fromkeys(Generalize.labels, "generalize")
    if options.get("shift_dates"):
        by_label["DATE"] = "shift"
    used = {usual, *by_label.values()}
    if fill is not None and "fill" not in used:
        raise InputError(f"{named('fill')} does not go with the style {usual}")
    if fill is None:
        fill = FILL if plan.fill is None else plan.fill
    _check_fill(fill)
    for option in ("person", "person_column"):
        if options.get(option) is not None and "shift" not in used:
            raise InputError(f"{named(option)} goes with {named('shift_dates')}")
    needs_key = any(STYLES[name].needs_key for name in used)
    if options.get("key") is not None and not needs_key:
        raise InputError(
            f"{named('key')} goes with the style pseudonym or fake, or {named('shift_dates')}"
        )
    key = secret_key(options.get("key"), named) if needs_key else b""
    made = {name: STYLES[name](key=key, fill=fill) for name in used}
    return made[usual], {label: made[name] for label, name in by_label.items()}


def _check_fill(fill: str) -> None:
    if not isinstance(fill, str) or not _SAFE_FILL.fullmatch(fill):
        raise InputError(
            "the fill must be one line that starts with none of = + - @, a quote or a space, "
            "or a spreadsheet could take a masked cell for a formula"
        )


def secret_key(key: str | bytes | None, named: OptionNamer) -> bytes:
    """The key that was given, or else the environment's."""
    given = os.environ.get(KEY_VARIABLE, "") if key is None else key
    secret = given.strip().encode() if isinstance(given, str) else given
    if not isinstance(secret, bytes) or len(secret) < _SHORTEST_KEY:
        raise InputError(
            "pseudonyms, fakes, shifted dates and vaults need a secret key of "
            f"{_SHORTEST_KEY} characters or more, in {named('key')} or {KEY_VARIABLE}. "
            "To make one: "
            'python -c "import secrets; print(secrets.token_hex())"'
        )
    return secret
