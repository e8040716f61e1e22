"""Scores as plain-text tables."""

from collections.abc import Iterable, Sequence

from tabulate import tabulate

from piigate.scoring.counts import Counts, show
from piigate.scoring.scores import Scores


def table(headers: Sequence[str], rows: Iterable[Sequence[object]], *, left: int = 1) -> str:
    """The first `left` columns are aligned left, and the others right."""
    align = ["left"] * left + ["right"] * (len(headers) - left)
    return tabulate(rows, headers, colalign=align, disable_numparse=True)


def counts_table(scores: Scores, baseline: Scores | None = None, *, labels: Sequence[str]) -> str:
    """Typed counts of each label and untyped counts of their groups, with changes in brackets."""
    selections = {label: [label] for label in labels}
    for group, members in scores.labels.named.items():
        if len(held := [label for label in members if label in labels]) > 1:
            selections[f"{group} (untyped)"] = held
    rows = [
        [name, *_cells(scores.untyped(held), baseline.untyped(held) if baseline else None)]
        for name, held in selections.items()
    ]
    return table(["label", "TP", "FP", "FN", "recall", "precision"], rows)


def domain_table(scores: Scores) -> str:
    rows = [[name, *_cells(part.untyped("direct"))] for name, part in scores.domains.items()]
    return table(["direct, by domain", "TP", "FP", "FN", "recall", "precision"], rows)


def privacy_line(scores: Scores) -> str:
    return (
        f"leak rate {scores.leak_rate}, exposed characters {scores.exposed_characters:,}, "
        f"over-redaction {scores.over_redaction()}"
    )


def _cells(now: Counts, before: Counts | None = None) -> list[str]:
    before = before or now
    pairs = [(now.tp, before.tp), (now.fp, before.fp), (now.fn, before.fn)]
    counts = [f"{new:,}" if new == old else f"{new:,} ({new - old:+,})" for new, old in pairs]
    return [*counts, show(now.recall), show(now.precision)]
