"""Formatted text is stored in runs, and one value may span several."""

from collections.abc import Iterable, Iterator, Sequence

from piigate.text.edits import Edit, edited


def masked_runs(runs: Iterable[str], edits: Sequence[Edit]) -> Iterator[str]:
    """Each run after the edits of their joined text.

    A replacement goes to the run of the first character that it hides, and so takes its font.
    """
    start = first = 0  # the run's offset, and the first edit that is not yet behind it
    for run in runs:
        end = start + len(run)
        while first < len(edits) and edits[first].end <= start:
            first += 1
        inside, at = [], first
        while run and at < len(edits) and edits[at].start < end:
            edit = edits[at]
            replacement = edit.text if edit.start >= start else ""
            inside.append(Edit(max(edit.start - start, 0), edit.end - start, replacement))
            at += 1
        yield edited(run, inside)
        start = end
