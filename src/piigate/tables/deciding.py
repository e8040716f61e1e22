"""Deciding fields: the model first, then the detector where the model is unsure."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate

import numpy as np

from piigate.labels import KNOWN_DIRECT, KNOWN_LABELS
from piigate.spans import Span
from piigate.tables import decisions
from piigate.tables.decisions import KEEP, TEXT, Decision
from piigate.tables.features import evident_label
from piigate.tables.inputs import Sample, representatives
from piigate.tables.model import Floats, table_model
from piigate.tables.network import ACTIONS
from piigate.tables.values import has_name

# A detector's spans for each pair of a text and its caption.
Detect = Callable[[Iterable[tuple[str, str]]], Mapping[tuple[str, str], list[Span]]]

_SURE = 0.9  # above this probability, the detector is not asked
_FEW = 2  # with fewer values, the detector is asked in any case
_DETECTOR_WEIGHT = 4  # how many times likelier a label is if the detector gives it every value
_DIRECT_RISK = 0.3  # a field is hidden if it is this likely to hold direct identifiers,
_ANY_RISK = 0.5  # or this likely to hold personal values of any label
_CLEAR = 0.8  # below this probability, it is hidden in doubt
_SAYS_TEXT = 0.6  # a heading this likely to announce free text is believed, whatever the values
_TEXT_RISK = 0.25  # a field that is not hidden is read if free text has this share of the rest

_YEAR = re.compile(r"(?:19|20)\d\d(?:\.0|年度?)?")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_WEEKDAY = re.compile("[月火水木金土日](?:曜日?)?|(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}")
_BIRTH = re.compile("生|birth|born|dob|yob|seinen", re.IGNORECASE)
_PHRASE = re.compile(r"[^\d!-~]{6,}")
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
        if has_own_labels or overall[at].max() < _SURE or len(sample.values) < _FEW
    }
    found = detect(pair for pairs in asked.values() for pair in pairs)
    decided = [
        _decision(
            sample,
            (overall[at], by_heading[at], by_values[at]),
            _shares([(pair[0], found[pair]) for pair in asked.get(at, ())]),
        )
        for at, sample in enumerate(samples)
    ]
    ends = set(accumulate(map(len, tables)))
    for at, sample in enumerate(samples):
        precedes_month = at + 1 not in ends and decided[at + 1].action == "DATE"
        if decided[at].action == "DATE" and not precedes_month and _are_no_dates(sample):
            decided[at] = Decision("", KEEP, decisions.BY_VALUES)
    return decided


def _are_no_dates(sample: Sample) -> bool:
    """A weekday is no date. Nor is a year alone, unless it is a year of birth."""
    texts = representatives(sample.values) or [""]
    is_birth = _BIRTH.search(sample.heading + sample.upper)
    return all(map(_WEEKDAY.fullmatch, texts)) or (
        not is_birth and all(map(_YEAR.fullmatch, texts))
    )


def _cannot_be(label: str, values: Sequence[str]) -> bool:
    """Whether the values are phrases, or JSON, whatever their heading says."""
    if label in ("ID", "PHONE", "EMAIL", "URL") and all(map(_PHRASE.fullmatch, values)):
        return True
    return all(value.lstrip().startswith(('{"', '["', "[{")) for value in values)


def _decision(
    sample: Sample, judged: tuple[Floats, Floats, Floats], shares: dict[str, float]
) -> Decision:
    overall, by_heading, by_values = judged
    has_heading = bool(sample.heading or sample.upper)
    overall = _without_guesses(overall, by_heading, sample)
    probabilities = overall
    if shares:
        probabilities = overall * _DETECTOR_WEIGHT ** np.array([shares.get(a, 0) for a in ACTIONS])
        probabilities = probabilities / probabilities.sum()
    action = _action(probabilities)
    heading_agrees = has_heading and _action(by_heading) == action and by_heading[action] > 0.5
    if has_heading and by_heading[_TEXT] > _SAYS_TEXT and not heading_agrees:
        return Decision("", TEXT, decisions.BY_HEADING, round(float(by_heading[_TEXT]), 2))
    if action == _KEEP and (label := evident_label(representatives(sample.values))):
        return Decision("", label, decisions.BY_VALUES, 0.5, in_doubt=True)
    if action == _KEEP and shares.keys() - set(ACTIONS):
        return Decision("", TEXT, decisions.BY_DETECTOR)
    hides = action < len(KNOWN_LABELS)
    if hides and sample.values and _cannot_be(ACTIONS[action], representatives(sample.values)):
        return Decision("", TEXT, decisions.BY_VALUES)
    if hides and not heading_agrees and len(sample.values) == 1:
        (value,) = sample.values
        if len(value) == 1 and value.isalpha() and not has_name(value):
            return Decision("", KEEP, decisions.BY_VALUES)
        # A lone number may be anything, and within a phrase the detector's bounds are better.
        is_number = not has_heading and len(value) < 7 and _NUMBER.fullmatch(value)
        is_guess = is_number and by_heading[action] < _DIRECT_RISK
        if is_guess or 0 < sum(shares.values()) < _CLEAR:
            return Decision("", TEXT, decisions.BY_DETECTOR)
    if shares and action != _action(overall):
        reason = decisions.BY_DETECTOR
    elif has_heading and heading_agrees == (_action(by_values) == action):
        reason = decisions.BY_BOTH
    else:
        reason = decisions.BY_HEADING if heading_agrees else decisions.BY_VALUES
    confidence = round(float(probabilities[action]), 2)
    in_doubt = hides and confidence < _CLEAR
    return Decision("", ACTIONS[action], reason, confidence, in_doubt)


def _without_guesses(overall: Floats, by_heading: Floats, sample: Sample) -> Floats:
    """Bare numbers are no names, and small ones are nothing personal on their looks alone."""
    if not sample.values or not all(value.isdigit() for value in sample.values):
        return overall
    digits = max(map(len, sample.values))
    most_digits = {
        "SECRET": 6,
        "ID": 3 if sample.heading else 2,
        "DATE": 2,
        "PHONE": 2,
        "ADDRESS": 2,
    }
    overall = overall.copy()
    for at, label in enumerate(KNOWN_LABELS):
        is_guess = digits <= most_digits.get(label, 0) and by_heading[at] < _DIRECT_RISK
        if is_guess or label in ("PERSON", "EMAIL", "ORGANIZATION", "OCCUPATION"):
            overall[_KEEP], overall[at] = overall[_KEEP] + overall[at], 0
    return overall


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
