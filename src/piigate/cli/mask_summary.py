"""What `mask` says of each file and of the whole run. No line holds the files' text."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from piigate.masking import Masker
from piigate.masking.folders import FileResult
from piigate.masking.headings import shown_names
from piigate.masking.reviewed import Reviewed
from piigate.masking.styles import Fake
from piigate.tables.decisions import DROP, Decision
from piigate.tables.values import plain

_COLUMNS_SHOWN = 60


def of_file(result: FileResult, *, is_check: bool) -> Iterator[str]:
    prefix = f"{result.name}: " if result.name else ""
    if result.error:
        yield f"piigate: {result.error}"
    elif is_check:
        yield from (prefix + line for line in _places(result))
    else:
        yield from (f"{prefix}Dropped {notice}." for notice in sorted(result.findings.notices))


def _places(result: FileResult) -> Iterator[str]:
    findings = result.findings
    if result.has_personal_name:
        yield "its name"
    places = sorted(place for place in findings.places if place.row)
    if len(places) < len(findings.places):
        yield "outside its lines or rows, as in a comment or its properties"
    for sheet, group in groupby(places, lambda place: place.sheet):
        rows = ", ".join(str(place.row) for place in group)
        yield f"sheet {sheet}, row {rows}" if sheet else f"line or row {rows}"
    if more := findings.more_places:
        yield f"{more:,} more lines or rows, which are not listed"


def of_run(masker: Masker, files: int, reviewed: Reviewed | None) -> Iterator[str]:
    counts = ", ".join(f"{label} {count:,}" for label, count in masker.counts.most_common())
    counts = counts or "nothing"
    if masker.is_check:
        yield f"Found in {files:,} files: {counts}" if files > 1 else f"Found: {counts}"
    else:
        yield f"Masked in {files:,} files: {counts}" if files > 1 else f"Masked: {counts}"
        if any(isinstance(style, Fake) for style in (masker.style, *masker.label_styles.values())):
            yield "The values in their place are invented. Tell whoever gets the output."
        yield from of_columns(masker, _in_effect(masker))
    yield from of_unplanned(masker)
    if reviewed:
        checked, unchecked = reviewed.checked, reviewed.unchecked
        yield f"Reviewed rows applied: {checked:,}. Not applied, since unchecked: {unchecked:,}."


def of_unplanned(masker: Masker) -> Iterator[str]:
    if unplanned := masker.finder.unplanned:
        yield f"Not in the plan, so decided as usual: {_listed(masker, unplanned)}"


def of_columns(masker: Masker, decisions: Sequence[Decision]) -> Iterator[str]:
    hiding = [decision for decision in decisions if decision.hides and decision.action != DROP]
    if sure := [decision for decision in hiding if not decision.in_doubt]:
        yield f"Columns hidden: {_listed(masker, sure)}"
    if doubtful := [decision for decision in hiding if decision.in_doubt]:
        yield f"Columns hidden in doubt, which a plan can keep: {_listed(masker, doubtful)}"
    if dropped := [decision for decision in decisions if decision.action == DROP]:
        yield f"Columns emptied: {_listed(masker, dropped)}"


def _in_effect(masker: Masker) -> list[Decision]:
    """The decisions that the options have not set aside."""
    finder = masker.finder
    decisions = list(finder.decisions.values())
    if finder.labels is not None:
        decisions = [one for one in decisions if one.action in (DROP, *finder.labels)]
    if finder.columns or finder.skip_columns:
        hidden = set(map(plain, masker.hidden_columns))
        decisions = [one for one in decisions if {one.name, one.name.split("/")[-1]} & hidden]
    return decisions


def _listed(masker: Masker, decisions: Sequence[Decision]) -> str:
    shown = decisions[:_COLUMNS_SHOWN]
    names = shown_names(masker, (one.name for one in shown))
    listed = ", ".join(f"{name} ({one.action})" for name, one in zip(names, shown, strict=True))
    more = len(decisions) - _COLUMNS_SHOWN
    return f"{listed}, and {more:,} more" if more > 0 else listed
