"""Masking one string."""

from piigate.detection.loading import DetectorSpec
from piigate.documents.rows import Cell, Row
from piigate.errors import InputError
from piigate.masking.masker import Masker
from piigate.masking.options import Names
from piigate.masking.plans import PlanSpec
from piigate.masking.styles import StyleName

_SOMEONE = "-"  # the person of a text whose person is not given


def mask(
    text: str,
    *,
    caption: str = "",
    plan: PlanSpec = None,
    detector: DetectorSpec = None,
    labels: Names | None = None,
    always: Names = (),
    never: Names = (),
    style: StyleName | None = None,
    fill: str | None = None,
    generalize: bool = False,
    shift_dates: bool = False,
    person: str | None = None,
    key: str | bytes | None = None,
) -> str:
    """The text with its personal data hidden.

    Args:
        text: Any string. For a Series or DataFrame, call `mask_table`.
        caption: The text's column heading or key, such as 患者番号, which the detector reads too.
        plan: The path of a file from `piigate plan`, for its styles, patterns and lists. The other
            options add to it, and win where they differ.
        detector: Whatever `load_detector` takes. The default is the built-in `compact`.
        labels: Hide only these labels, or the group `direct` or `quasi`. The default is all.
        always: Terms to hide even where the detector misses them, such as the staff's names.
        never: Terms to leave readable. `always` wins over it.
        style: `tag` writes `[PERSON]` (the default), `number` `[PERSON_1]`, `fill` `***`,
            `pseudonym` a keyed `[PERSON_9f2c41d07be35a68]`, and `fake` a keyed, invented value.
        fill: Text to write in place of every value. It implies the style `fill`.
        generalize: Write an age's decade, a date's month and an address's municipality.
        shift_dates: Move dates by a keyed number of whole weeks.
        person: With `shift_dates`, whose text this is. Each person has their own offset.
        key: The secret for pseudonyms, fakes and shifted dates, of 16 characters or more. The
            default is the variable `PIIGATE_KEY`.

    Raises:
        InputError: An option is unusable or has no effect, or the detector fails.
    """
    if not isinstance(text, str):
        raise InputError("mask takes a string; for a Series or DataFrame, call mask_table")
    if not isinstance(caption, str):
        raise InputError(f"`caption` must be a string, not {type(caption).__name__}")
    masker = Masker(
        plan=plan,
        detector=detector,
        labels=labels,
        always=always,
        never=never,
        style=style,
        fill=fill,
        generalize=generalize,
        shift_dates=shift_dates,
        person=person,
        key=key,
    )
    (row,) = masker([Row([Cell(text, caption)], person=_SOMEONE)])
    return row.cells[0].masked
