"""`mask_table`, for pandas and Dask."""

import warnings
from typing import Any, TypeVar

import pandas as pd

from piigate.detection.loading import DetectorSpec
from piigate.errors import InputError
from piigate.masking.frames import is_dropped_column, masked_frame
from piigate.masking.headings import shown_names
from piigate.masking.masker import Masker
from piigate.masking.options import Names, Options, listed
from piigate.masking.partitions import masked_partitions
from piigate.masking.plans import PlanSpec
from piigate.masking.styles import StyleName

Frame = TypeVar("Frame")  # a DataFrame or Series, of pandas or Dask


def mask_table(
    table: Frame,
    *,
    plan: PlanSpec = None,
    detector: DetectorSpec = None,
    labels: Names | None = None,
    columns: Names = (),
    skip_columns: Names = (),
    always: Names = (),
    never: Names = (),
    style: StyleName | None = None,
    fill: str | None = None,
    generalize: bool = False,
    shift_dates: bool = False,
    person_column: str | None = None,
    person: str | None = None,
    key: str | bytes | None = None,
) -> Frame:
    """A masked copy of a table: its values, nested ones too, its index and its column names.

    Args:
        table: A DataFrame or Series, of pandas or Dask. Dask's result is lazy, but one pass over
            the table is made at once, to decide the columns for all partitions.
        plan: The path of a file from `piigate plan`. A column that it does not know is decided as
            usual, with a warning. The other options add to it, and win where they differ.
        detector: Whatever `load_detector` takes. The default is the built-in `compact`.
        labels: Hide only these labels, or the group `direct` or `quasi`. The default is all.
        columns: Mask only the columns with these names. The default is all.
        skip_columns: Leave the columns with these names as they are.
        always: Terms to hide wherever they stand, such as the staff's names.
        never: Terms to leave readable. `always` wins over it.
        style: `tag` (the default), `number`, `fill`, `pseudonym` or `fake`, as for `mask`.
        fill: Text to write in place of every value. It implies the style `fill`.
        generalize: Write an age's decade, a date's month and an address's municipality.
        shift_dates: Move each person's dates by a keyed number of whole weeks.
        person_column: With `shift_dates`, the column that tells whose dates a row holds.
        person: With `shift_dates`, the one person whom the whole table is about.
        key: The secret for pseudonyms and shifted dates, of 16 characters or more. The default is
            the variable `PIIGATE_KEY`.

    Raises:
        InputError: An option is unusable or has no effect, a named column is missing, the table
            holds bytes, or the detector fails.
    """
    is_dask = hasattr(table, "map_partitions")
    if not is_dask and not isinstance(table, pd.DataFrame | pd.Series):
        raise InputError("mask_table takes a Series or DataFrame; for a string, call mask")
    options = Options(
        plan=plan,
        detector=detector,
        labels=None if labels is None else listed(labels, "labels"),
        columns=listed(columns, "columns"),
        skip_columns=listed(skip_columns, "skip_columns"),
        always=listed(always, "always"),
        never=listed(never, "never"),
        style=style,
        fill=fill,
        generalize=generalize,
        shift_dates=shift_dates,
        person_column=person_column,
        person=person,
        key=key,
    )
    masker = Masker(**options)
    given: Any = table
    frame = given.to_frame() if given.ndim == 1 else given
    masked: Any = (
        masked_partitions(masker, frame, options) if is_dask else masked_frame(masker, frame)
    )
    if unplanned := ", ".join(shown_names(masker, (one.name for one in masker.finder.unplanned))):
        warnings.warn(f"not in the plan, so decided as usual: {unplanned}", stacklevel=2)
    if given.ndim == 1:
        name = masked.columns[0]
        masked = masked[name].rename(None) if given.name is None else masked[name]
    else:
        kept = [at for at, name in enumerate(frame.columns) if not is_dropped_column(masker, name)]
        if len(kept) < len(frame.columns):
            masked = masked.iloc[:, kept]
    result: Frame = masked
    return result
