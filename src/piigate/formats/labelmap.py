"""Turning a file's own labels into a project's."""

from collections.abc import Collection, Iterable, Mapping

from piigate.spans import Span

DROP = "drop"  # as if the span were not there
UNSCORED = "unscored"  # a prediction there is neither right nor wrong
OTHERS = "*"  # every label that is neither mapped nor known

# Understood without a map: OpenAI Privacy Filter's categories, and the two it adds to ours.
BUILT_IN = {
    "private_person": "PERSON",
    "private_address": "ADDRESS",
    "private_phone": "PHONE",
    "private_email": "EMAIL",
    "private_date": "DATE",
    "account_number": "ID",
    **dict.fromkeys(["private_url", "secret", "URL", "SECRET"], DROP),
}


def map_labels(
    spans: Iterable[Span], label_map: Mapping[str, str], known: Collection[str] | None
) -> tuple[tuple[Span, ...], tuple[Span, ...]]:
    """The spans to score and the regions to leave unscored, each in order.

    With `known` as None, every label is accepted.
    """
    scored, unscored = [], []
    for span in spans:
        label = label_map.get(span.label)
        if label is None and known is not None and span.label in known:
            label = span.label
        label = label or BUILT_IN.get(span.label) or label_map.get(OTHERS, span.label)
        if label == UNSCORED:
            unscored.append(span)
        elif known is None or label in known:
            if label != DROP:
                scored.append(span if label == span.label else span._replace(label=label))
        elif label != DROP:
            raise ValueError(
                f"unknown label {label[:40]!r}; the labels are {', '.join(known)}. "
                "Map it with --map LABEL=OURS, or --map LABEL=drop."
            )
    return tuple(sorted(scored, key=_position)), tuple(sorted(unscored, key=_position))


def _position(span: Span) -> tuple[int, int, str]:
    return span[:3]
