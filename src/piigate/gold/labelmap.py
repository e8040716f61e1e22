"""Turning a file's own labels into a project's."""

from collections.abc import Collection, Iterable, Mapping

from piigate import opf
from piigate.labels import DROP, KNOWN_LABELS, LABELS, OTHERS
from piigate.spans import POSITION, Span

UNSCORED = "unscored"  # a prediction there is neither right nor wrong

# Understood without a map: OpenAI Privacy Filter's categories.
BUILT_IN = {theirs: ours if ours in LABELS else DROP for theirs, ours in opf.LABEL_MAP.items()}


def for_predictions(known: Collection[str], extra: Iterable[str] = ()) -> dict[str, str]:
    """Drops what a detector may find for masking's sake although the project does not score it."""
    return {label: DROP for label in ("URL", "SECRET", *extra) if label not in known}


def map_labels(
    spans: Iterable[Span],
    label_map: Mapping[str, str],
    known: Collection[str] | None,
    text: str = "",
) -> tuple[tuple[Span, ...], tuple[Span, ...]]:
    """The spans to score and the regions to leave unscored, each in order.

    With `known` as None, every label is accepted, and `*` spares piigate's own labels and those
    that the map leads to. No error quotes a label found in `text`.
    """
    scored, unscored = [], []
    for span in spans:
        label = label_map.get(span.label)
        if label is None and _is_known(span.label, label_map, known):
            label = span.label
        label = label or BUILT_IN.get(span.label) or label_map.get(OTHERS, span.label)
        if label == DROP:
            continue
        if label == UNSCORED:
            unscored.append(span)
        elif known is None or label in known:
            scored.append(span if label == span.label else span._replace(label=label))
        else:
            shown = f"at {span.start}-{span.end}" if label in text else repr(label[:40])
            raise ValueError(
                f"unknown label {shown}; the labels are {', '.join(known)}. "
                "Map it with --map LABEL=OURS, or --map LABEL=drop."
            )
    return tuple(sorted(scored, key=POSITION)), tuple(sorted(unscored, key=POSITION))


def _is_known(label: str, label_map: Mapping[str, str], known: Collection[str] | None) -> bool:
    if known is None:
        return label in KNOWN_LABELS or label in label_map.values()
    return label in known
