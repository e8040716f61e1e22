"""The workflow model's costs, fitted to review times.

    assisted = final + rho * read * length + confirm * hits + fix * misses
    manual   = final +       read * length + mark * identifiers

The model itself cannot tell reading from the final check: both are one cost per document. So
reading is taken to be the part that grows with `length`, which is 1 for an average item.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from piigate.errors import InputError
from piigate.gold.reviews.items import Answer
from piigate.labels import LabelScheme
from piigate.scoring import score
from piigate.spans import Document

FEWEST = 20  # timed reviews, of either kind
LONGEST = 1_800.0  # seconds, after which the reviewer was probably away
_RESAMPLES = 2_000
_TAIL = 0.025
_TERMS = ("final", "assisted read", "confirm", "fix", "read", "mark")
_NEEDS_MANUAL = f"needs {FEWEST} tasks marked from scratch; draw them with --unassisted 0.3"
_NEEDS_ASSISTED = f"needs {FEWEST} tasks with pre-annotations"
_NO_VARIETY = {
    "final": "cannot be separated from reading and marking: the tasks are too much alike",
    "assisted read": "cannot be separated from the other costs: lengths vary too little",
    "read": "cannot be separated from the other costs: lengths vary too little",
    "confirm": "cannot be separated: the number of hits varies too little on its own",
    "fix": "cannot be separated: too few tasks differ in their number of misses",
    "mark": "cannot be separated: the number of identifiers varies too little on its own",
}

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Estimate:
    """With its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Calibration:
    assisted: int
    manual: int
    left_out: int
    estimates: dict[str, Estimate | str]  # a string says why there is none


def calibrate(answers: Sequence[Answer], *, longest: float = LONGEST) -> Calibration:
    """Least squares, with intervals from a seeded bootstrap over the reviews."""
    timed = [answer for answer in answers if 0 < (answer.seconds or 0) <= longest]
    groups = [[a for a in timed if a.item.key.assisted is kind] for kind in (True, False)]
    assisted, manual = (group if len(group) >= FEWEST else [] for group in groups)
    if not (used := assisted + manual):
        raise InputError(
            f"{len(timed)} reviews have a usable time; the costs need {FEWEST} with "
            f"pre-annotations, or {FEWEST} without"
        )
    terms = _terms(used)
    is_assisted = (np.arange(len(used)) < len(assisted))[:, None]
    design = np.where(is_assisted, terms * [1, 1, 1, 1, 0, 0], terms * [1, 0, 0, 0, 1, 1])
    seconds = np.array([answer.seconds for answer in used], np.float64)
    # Each cost alone, then an average item's whole time with and without the detector.
    mean = terms.mean(0)
    wanted = np.vstack([np.eye(len(_TERMS)), mean * [1, 1, 1, 1, 0, 0], mean * [1, 0, 0, 0, 1, 1]])
    random = np.random.default_rng(0)
    resamples = (random.integers(len(used), size=len(used)) for _ in range(_RESAMPLES))
    fits = np.array(
        [_fit(design, seconds, wanted), *(_fit(design[r], seconds[r], wanted) for r in resamples)]
    )
    series = dict(zip((*_TERMS, "assisted", "manual"), fits.T, strict=True))

    estimates = {name: _cost(series[name], _NO_VARIETY[name]) for name in _TERMS}
    estimates["rho"] = _ratio(series["assisted read"], series["read"])
    estimates["work saved"] = _ratio(series["manual"] - series["assisted"], series["manual"])
    for name in () if manual else ("read", "mark", "rho", "work saved"):
        estimates[name] = _NEEDS_MANUAL
    for name in () if assisted else ("assisted read", "confirm", "fix", "rho", "work saved"):
        estimates[name] = _NEEDS_ASSISTED
    return Calibration(len(assisted), len(manual), len(answers) - len(used), estimates)


def _terms(answers: Sequence[Answer]) -> Floats:
    """What multiplies each cost. Spans of every label count, since each takes time."""
    documents = [Document(a.item.key.id, a.item.text, tuple(a.spans)) for a in answers]
    found = [answer.item.found for answer in answers]
    labels = {span.label for spans in (*found, *(a.spans for a in answers)) for span in spans}
    scheme = LabelScheme(tuple(sorted(labels)), ())
    tp, fp, fn = score(documents, found, labels=scheme).per_document().T
    length = np.array([len(document.text) for document in documents], np.float64)
    length /= length.mean()
    return np.column_stack([np.ones(len(answers)), length, tp + fp, fn, length, tp + fn])


def _fit(design: Floats, seconds: Floats, wanted: Floats) -> Floats:
    """Each wanted sum of costs, or NaN if equally good fits disagree about it."""
    inverse = np.linalg.pinv(design, rtol=1e-9)
    is_fixed = np.isclose(wanted @ (inverse @ design), wanted, atol=1e-6).all(1)
    return np.where(is_fixed, wanted @ (inverse @ seconds), np.nan)


def _interval(series: Floats) -> Estimate | None:
    """`series` is the fit, then the resamples. One without a value could lie in either tail."""
    missing = np.isnan(series)
    if missing[0] or missing.mean() >= _TAIL:
        return None
    low = np.quantile(np.where(missing, -np.inf, series)[1:], _TAIL, method="higher")
    high = np.quantile(np.where(missing, np.inf, series)[1:], 1 - _TAIL, method="lower")
    return Estimate(float(series[0]), float(low), float(high)) if high - low < np.inf else None


def _cost(series: Floats, reason: str) -> Estimate | str:
    estimate = _interval(series)
    if estimate and estimate.low <= 0:
        return f"not told apart from zero ({estimate.low:.1f} to {estimate.high:.1f})"
    return estimate or reason


def _ratio(part: Floats, whole: Floats) -> Estimate | str:
    estimate = _interval(part / np.where(whole > 0, whole, np.nan))
    return estimate or "the times that it compares are not determined well enough"
