"""Figures by name, with their intervals. Each is a ratio of two sums over documents."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pandas as pd

from piigate.labels import Selection
from piigate.project.criteria import Workflow
from piigate.scoring import Scores, bootstrap
from piigate.scoring.bootstrap import Tally
from piigate.scoring.intervals import Flags, Ints

WORKFLOW = Workflow()
ESTIMATE = ["value", "low", "high"]
Wanted = tuple[str, Selection]  # a figure's name and its labels


def _holding(counts: Ints) -> Flags:
    """The documents that hold a gold span."""
    return counts[:, 0] + counts[:, 2] > 0


def _leaks(counts: Ints, _: Workflow) -> Tally:
    return Tally(counts[:, 2] > 0, _holding(counts))


def _misses(counts: Ints, _: Workflow) -> Tally:
    return Tally(counts[:, 2], _holding(counts), most=None)


def _work_saved(counts: Ints, workflow: Workflow) -> Tally:
    saved, manual = workflow.seconds.saving(workflow.rho, _holding(counts), *counts.T)
    return Tally(saved, manual, most=None)


def _residual(counts: Ints, workflow: Workflow) -> Tally:
    uncaught = 1 - workflow.q
    return Tally(counts[:, 2] * uncaught, counts[:, 0] + counts[:, 2], most=uncaught)


def _false_alarms(scores: Scores, labels: Selection) -> Tally:
    sizes = np.array([len(document.text) for document in scores.documents])
    return Tally(scores.per_document(labels)[:, 1], sizes)


_OF_SPANS: dict[str, Callable[[Ints, Workflow], Tally]] = {
    "recall": lambda counts, _: bootstrap.recall(counts),
    "precision": lambda counts, _: bootstrap.precision(counts),
    "leak rate": _leaks,
    "misses per document": _misses,
    "work saved": _work_saved,
    "residual miss rate": _residual,
}
_OF_CHARACTERS: dict[str, Callable[[Scores, Selection], Tally]] = {
    "exposed documents": lambda s, _: Tally(*s.exposed_documents_per_document().T),  # direct only
    "character recall": lambda s, x: bootstrap.recall(s.characters_per_document(x)),
    "character precision": lambda s, x: bootstrap.precision(s.characters_per_document(x)),
    "exposed characters": lambda s, x: Tally(*s.exposed_per_document(x).T),
    "over-redaction": lambda s, x: Tally(*s.over_redaction_per_document(x).T),
    "false positives per character": _false_alarms,
}
FIGURES = (*_OF_SPANS, *_OF_CHARACTERS)
LOWER_IS_BETTER = {
    "exposed documents",
    "leak rate",
    "misses per document",
    "residual miss rate",
    "exposed characters",
    "over-redaction",
    "false positives per character",
}
HEADLINE: list[Wanted] = [
    ("recall", "direct"),
    ("precision", "direct"),
    ("character recall", "direct"),
    ("exposed documents", "direct"),
    ("leak rate", "direct"),
    ("misses per document", "direct"),
    ("exposed characters", "direct"),
    ("over-redaction", "all"),
    ("work saved", "direct"),
    ("residual miss rate", "direct"),
]


def tally(scores: Scores, figure: str, labels: Selection, workflow: Workflow = WORKFLOW) -> Tally:
    if figure in _OF_SPANS:
        return _OF_SPANS[figure](scores.per_document(labels), workflow)
    return _OF_CHARACTERS[figure](scores, labels)


def measure(
    scores: Scores, wanted: Iterable[Wanted], workflow: Workflow = WORKFLOW
) -> pd.DataFrame:
    """A row for each figure: its value, 95% interval, numerator and denominator."""
    wanted = list(wanted)
    tallies = [tally(scores, *one, workflow) for one in wanted]
    estimates = bootstrap.estimates(scores.documents, tallies)
    rows = [
        (figure, scope_name(labels), *estimate, counted.part.sum(), counted.whole.sum())
        for (figure, labels), estimate, counted in zip(wanted, estimates, tallies, strict=True)
    ]
    return frame(rows, ["figure", "scope"], [*ESTIMATE, "part", "whole"])


def paired(
    baseline: Scores,
    candidate: Scores,
    wanted: Sequence[Wanted] = tuple(HEADLINE),
    workflow: Workflow = WORKFLOW,
) -> pd.DataFrame:
    """Each figure's change on the same documents, with its interval and p-value."""
    before, after = ([tally(s, *one, workflow) for one in wanted] for s in (baseline, candidate))
    changes = bootstrap.differences(candidate.documents, before, after)
    rows = [
        (figure, scope_name(labels), old.value, new.value, *change, p)
        for (figure, labels), old, new, (change, p) in zip(
            wanted, before, after, changes, strict=True
        )
    ]
    return frame(rows, ["figure", "scope"], ["before", "after", *ESTIMATE, "p"])


def scope_name(labels: Selection) -> str:
    return labels if isinstance(labels, str) else ", ".join(labels)


def frame(rows: Sequence[Sequence[object]], keys: list[str], numbers: list[str]) -> pd.DataFrame:
    """An undefined number is NaN."""
    columns = list(zip(*rows, strict=True)) or [()] * len(keys + numbers)
    values = [*map(list, columns[: len(keys)]), *(np.array(c, float) for c in columns[len(keys) :])]
    return pd.DataFrame(dict(zip(keys + numbers, values, strict=True)))


def stack(name: str, frames: Iterable[tuple[object, pd.DataFrame]]) -> pd.DataFrame:
    """One frame, with a first column that tells the parts apart."""
    parts = {key: part for key, part in frames if len(part)}
    if not parts:
        return pd.DataFrame()
    return pd.concat(parts, names=[name]).reset_index(level=0).reset_index(drop=True)
