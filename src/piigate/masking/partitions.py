"""Masking a Dask DataFrame. Its columns are decided once, so that all partitions agree."""

from typing import Any

import msgspec
import pandas as pd

from piigate.errors import InputError
from piigate.masking.frames import as_strings, masked_frame
from piigate.masking.masker import Masker
from piigate.masking.options import Options
from piigate.masking.plans import Plan
from piigate.tables.decisions import KEEP

_SAMPLE = 300  # values of each column, from all over the table


def masked_partitions(masker: Masker, table: Any, options: Options) -> Any:
    """A lazy masked copy. Only a sample is computed now."""
    if any(style.remembers for style in (masker.style, *masker.label_styles.values())):
        raise InputError(
            "under Dask, numbers would start again in each partition, so that different people "
            "would share one; use the style pseudonym"
        )
    each = max(_SAMPLE // table.npartitions, 1)
    sample = table.map_partitions(_some_rows, each, meta=table._meta).compute()
    example = masked_frame(masker, sample, is_part=True)
    plan = masker.plan or Plan()
    actions = {name: decision.action for name, decision in masker.finder.decisions.items()}
    plan = msgspec.structs.replace(plan, columns=actions | plan.columns)
    as_text = [
        position
        for position, (name, column) in enumerate(sample.items())
        if _becomes_text(column, example.iloc[:, position], actions.get(str(name), KEEP))
    ]
    job = _Job(options | Options(plan=plan, key=masker.style.key or None), as_text)
    meta = job.typed(example).iloc[:0]
    # Divisions are values of the index, which the result must not know.
    return table.clear_divisions().map_partitions(job, meta=meta, clear_divisions=True)


class _Job:
    """Masks one partition. Unlike plain arguments, its key and lists stay out of Dask's logs."""

    def __init__(self, options: Options, as_text: list[int]) -> None:
        self._options, self._as_text = options, as_text

    def __call__(self, part: pd.DataFrame) -> pd.DataFrame:
        return self.typed(masked_frame(Masker(**self._options), part, is_part=True))

    def typed(self, masked: pd.DataFrame) -> pd.DataFrame:
        """With the same types in every partition, whatever was found in it."""
        for position in self._as_text:
            masked.isetitem(position, as_strings(masked.iloc[:, position]).array)
        return masked


def _some_rows(part: pd.DataFrame, count: int) -> pd.DataFrame:
    """The first rows, and as many more as it takes to see some values of every column."""
    is_filled = part.notna().to_numpy()
    is_early = is_filled & (is_filled.cumsum(axis=0) <= count)
    rows: pd.DataFrame = part[is_early.any(axis=1)]
    return rows


def _becomes_text(column: "pd.Series[Any]", masked: "pd.Series[Any]", action: str) -> bool:
    if isinstance(column.dtype, pd.CategoricalDtype):  # each partition's categories would differ
        return True
    if pd.api.types.is_object_dtype(masked) or isinstance(column.dtype, pd.StringDtype):
        return False
    return masked.dtype != column.dtype or (action != KEEP and column.dtype.kind in "iufM")
