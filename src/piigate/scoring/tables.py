"""Scores as plain-text tables."""

from collections.abc import Iterable, Sequence

from tabulate import tabulate

from piigate.scoring.counts import Counts, show
from piigate.scoring.scores import Scores


def table(headers: Sequence[str], rows: Iterable[Sequence[object]], *, left: int = 1) -> str:
    """The first `left` columns are aligned left, and the others right."""
    align = ["left"] * left + ["right"] * (len(headers) - left)
    return tabulate(rows, headers, colalign=align, disable_numparse=True)


def counts_table(scores: Scores, *, labels: Sequence[str]) -> str:
    """Typed counts of each label and untyped counts of their groups."""
    selections = {label: [label] for label in labels}
    for group, members in scores.labels.named.items():
        if len(held := [label for label in members if label in labels]) > 1:
            selections[f"{group} (untyped)"] = held
    rows = [[name, *_cells(scores.untyped(held))] for name, held in selections.items()]
    return table(["label", "TP", "FP", "FN", "recall", "precision"], rows)


def domain_table(scores: Scores) -> str:
    rows = [[name, *_cells(part.untyped("direct"))] for name, part in scores.domains.items()]
    return table(["direct, by domain", "TP", "FP", "FN", "recall", "precision"], rows)


def privacy_line(scores: Scores) -> str:
    return (
        f"exposed documents {scores.exposed_documents}, leak rate {scores.leak_rate}, "
        f"exposed characters {scores.exposed_characters:,}, "
        f"over-redaction {scores.over_redaction()}"
    )


def _cells(counts: Counts) -> list[str]:
    return [show(n) for n in (counts.tp, counts.fp, counts.fn, counts.recall, counts.precision)]
