"""Deciding fields: the model first, then the detector where the model is unsure."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from piigate.labels import KNOWN_DIRECT, KNOWN_LABELS
from piigate.spans import Span
from piigate.tables import decisions
from piigate.tables.decisions import KEEP, TEXT, Decision
from piigate.tables.inputs import Sample, representatives
from piigate.tables.model import Floats, table_model
from piigate.tables.network import ACTIONS

# A detector's spans for each pair of a text and its caption.
Detect = Callable[[Iterable[tuple[str, str]]], Mapping[tuple[str, str], list[Span]]]

_SURE = 0.9  # above this probability, the detector is not asked
_DETECTOR_WEIGHT = 4  # how many times likelier a label is if the detector gives it every value
_DIRECT_RISK = 0.3  # a field is hidden if it is this likely to hold direct identifiers,
_ANY_RISK = 0.5  # or this likely to hold personal values of any label
_CLEAR = 0.8  # below this probability, it is hidden in doubt
_TEXT_RISK = 0.25  # a field that is not hidden is read if free text has this share of the rest

_KEEP, _TEXT = ACTIONS.index(KEEP), ACTIONS.index(TEXT)
_DIRECT = [ACTIONS.index(label) for label in KNOWN_DIRECT]


def decide(
    tables: Sequence[Sequence[Sample]], detect: Detect, *, has_own_labels: bool
) -> list[Decision]:
    """A nameless decision for each field of each table, in order.

    Args:
        has_own_labels: The detector may give labels that the model does not know. It is then
            asked about every field, and reads all of one in which it finds any.
    """
    samples = [sample for table in tables for sample in table]
    overall, by_heading, by_values = table_model().actions(tables)
    asked = {
        at: [(value, sample.heading) for value in representatives(sample.values)]
        for at, sample in enumerate(samples)
        if has_own_labels or overall[at].max() < _SURE
    }
    found = detect(pair for pairs in asked.values() for pair in pairs)
    result = []
    for at, sample in enumerate(samples):
        shares = _shares([(pair[0], found[pair]) for pair in asked.get(at, ())])
        probabilities = overall[at]
        if shares:
            probabilities = probabilities * _DETECTOR_WEIGHT ** np.array([shares[a] for a in ACTIONS])
            probabilities = probabilities / probabilities.sum()
        action = _action(probabilities)
        if action == _KEEP and shares.keys() - set(ACTIONS):
            result.append(Decision("", TEXT, decisions.BY_DETECTOR))
            continue
        heading_agrees = bool(sample.heading or sample.upper) and _action(by_heading[at]) == action
        if shares and action != _action(overall[at]):
            reason = decisions.BY_DETECTOR
        elif heading_agrees == (_action(by_values[at]) == action) and sample.heading:
            reason = decisions.BY_BOTH
        else:
            reason = decisions.BY_HEADING if heading_agrees else decisions.BY_VALUES
        in_doubt = action < len(KNOWN_LABELS) and probabilities[action] < _CLEAR
        confidence = round(float(probabilities[action]), 2)
        result.append(Decision("", ACTIONS[action], reason, confidence, bool(in_doubt)))
    return result


def _shares(verdicts: list[tuple[str, list[Span]]]) -> dict[str, float]:
    """For each label, the share of the values that it covers."""
    shares: dict[str, float] = defaultdict(float)
    for text, spans in verdicts:
        for span in spans:
            shares[span.label] += (span.end - span.start) / len(text) / len(verdicts)
    return shares


def _action(probabilities: Floats) -> int:
    shares: list[float] = probabilities.tolist()
    labels = shares[: len(KNOWN_LABELS)]
    if sum(labels) > _ANY_RISK or sum(shares[at] for at in _DIRECT) > _DIRECT_RISK:
        return labels.index(max(labels))
    return _TEXT if shares[_TEXT] > _TEXT_RISK * (shares[_TEXT] + shares[_KEEP]) else _KEEP
