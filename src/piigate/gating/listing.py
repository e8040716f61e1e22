"""Span changes as text: what `piigate diff` prints and the snapshot holds."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from piigate.gating.comparison import Comparison, SetComparison
from piigate.gating.figures import SHOWN, describe_span
from piigate.project.events import WaivedSpan
from piigate.project.manifest import COMPARED
from piigate.scoring.changes import GAINED, Change, count_kinds, span_changes
from piigate.spans import Span


def pair_name(comparison: Comparison) -> str:
    assert comparison.baseline is not None
    return f"{comparison.baseline.name}--{comparison.candidate.name}"


def changes_on(result: SetComparison) -> list[Change]:
    comparison = result.comparison
    assert comparison.baseline is not None
    if not result.rows:
        return []
    return span_changes(result.scores(comparison.baseline), result.scores(comparison.candidate))


def waived_changes(changes: Sequence[Change], waived: Sequence[WaivedSpan]) -> set[int]:
    """The positions of the changes that made these spans worse."""
    in_document = defaultdict(list)
    for item in waived:
        in_document[item.document].append(Span(item.start, item.end, item.label))
    return {
        number
        for number, change in enumerate(changes)
        for span in in_document.get(change.document.id, ())
        if span in (*change.lost, change.after)
        or (change.distance(span) < 0 and change.kinds != (GAINED,))
    }


def tally(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {kind}" for kind, count in counts.items()) or "no changes"


def some(items: Sequence[object], joint: str = "; ") -> str:
    """The first few, on one line."""
    more = [f"and {len(items) - SHOWN:,} more"] if len(items) > SHOWN else []
    return joint.join([*map(str, items[:SHOWN]), *more])


def section(result: SetComparison, *, text: bool, waived: Sequence[WaivedSpan] = ()) -> str:
    """A heading, then a line for each change. Empty if nothing changed."""
    if not (changes := changes_on(result)):
        return ""
    marked = waived_changes(changes, waived)
    lines = [f"## {result.gold.name}: {tally(count_kinds(changes))}"]
    for number, change in enumerate(changes):
        spans = (span for span in (change.before, change.after) if span)
        shown = " -> ".join(describe_span(change.document, span, text=text) for span in spans)
        for gold in change.lost:
            if not change.before or change.before.label != gold.label:
                shown += f"  (loses {describe_span(change.document, gold, text=text)})"
        if number in marked:
            shown += "  [waived]"
        lines.append(f"{change.document.id}  {', '.join(change.kinds)}  {shown}")
    return "\n".join(lines)


def title(comparison: Comparison) -> str:
    assert comparison.baseline is not None
    return f"# Span changes from {comparison.baseline.version} to {comparison.candidate.version}"


def listing(heading: str, sections: list[str]) -> str:
    """Empty if nothing changed."""
    return "\n\n".join([heading, *filter(None, sections)]) + "\n" if any(sections) else ""


def reviewable(comparison: Comparison, reviewed: str) -> str:
    """The listing for a snapshot: private text never shows, and absent sets stay as reviewed."""
    heading, *old = reviewed.strip().split("\n\n")
    unversioned = f"# Span changes from {pair_name(comparison).replace('--', ' to ', 1)}"
    if comparison.is_unchanged or heading not in (title(comparison), unversioned):
        heading, old = title(comparison), []  # that review was against an earlier champion
    kept = {text.removeprefix("## ").partition(":")[0]: text for text in old}
    results = sorted(comparison.results, key=lambda result: result.gold.name)
    sections = [
        kept.get(r.gold.name, "") if r.gold.absent else section(r, text=r.gold.entry.shareable)
        for r in results
        if r.gold.entry.stage in COMPARED
    ]
    return listing(heading, sections)
