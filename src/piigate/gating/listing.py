"""Span changes as text: what `piigate diff` prints and the snapshot holds."""

from collections.abc import Mapping

from piigate.gating.comparison import Comparison, SetComparison
from piigate.gating.figures import describe_span
from piigate.project.manifest import COMPARED
from piigate.scoring.changes import Change, count_kinds, span_changes


def pair_name(comparison: Comparison) -> str:
    assert comparison.baseline is not None
    return f"{comparison.baseline.name}--{comparison.candidate.name}"


def changes_on(result: SetComparison) -> list[Change]:
    comparison = result.comparison
    assert comparison.baseline is not None
    if not result.rows:
        return []
    return span_changes(result.scores(comparison.baseline), result.scores(comparison.candidate))


def tally(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {kind}" for kind, count in counts.items()) or "no changes"


def section(result: SetComparison, *, text: bool) -> str:
    """A heading, then a line for each change. Empty if nothing changed."""
    if not (changes := changes_on(result)):
        return ""
    lines = [f"## {result.gold.name}: {tally(count_kinds(changes))}"]
    for change in changes:
        spans = (span for span in (change.before, change.after) if span)
        shown = " -> ".join(describe_span(change.document, span, text=text) for span in spans)
        for gold in change.lost:
            if not change.before or change.before.label != gold.label:
                shown += f"  (loses {describe_span(change.document, gold, text=text)})"
        lines.append(f"{change.document.id}  {', '.join(change.kinds)}  {shown}")
    return "\n".join(lines)


def listing(comparison: Comparison, sections: list[str]) -> str:
    """Empty if nothing changed."""
    assert comparison.baseline is not None
    title = f"# Span changes from {comparison.baseline.name} to {comparison.candidate.name}"
    return "\n\n".join([title, *filter(None, sections)]) + "\n" if any(sections) else ""


def reviewable(comparison: Comparison, reviewed: str) -> str:
    """The listing for a snapshot: private text never shows, and absent sets stay as reviewed."""
    if comparison.is_unchanged:
        reviewed = ""  # that review was of the version which this one replaced
    kept = {s[3:].partition(":")[0]: s for s in reviewed.strip().split("\n\n")[1:]}
    results = sorted(comparison.results, key=lambda result: result.gold.name)
    sections = [
        kept.get(r.gold.name, "") if r.gold.absent else section(r, text=r.gold.entry.shareable)
        for r in results
        if r.gold.entry.stage in COMPARED
    ]
    return listing(comparison, sections)
