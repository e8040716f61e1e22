"""Deciding fields: the model first, then the detector where the model is unsure."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import numpy as np

from piigate.labels import KNOWN_DIRECT, KNOWN_LABELS
from piigate.spans import Span
from piigate.tables import decisions, evidence
from piigate.tables.decisions import KEEP, TEXT, Decision
from piigate.tables.evidence import SEVERAL
from piigate.tables.features import CLOCK, evident_label
from piigate.tables.inputs import Sample, representatives
from piigate.tables.model import Floats, table_model
from piigate.tables.network import ACTIONS
from piigate.tables.values import has_digit, has_name, is_blank, plain

# A detector's spans for each pair of a text and its caption.
Detect = Callable[[Iterable[tuple[str, str]]], Mapping[tuple[str, str], list[Span]]]

_SURE = 0.9  # above this probability, the detector is not asked
_FEW = 2  # with fewer values, the detector is asked in any case
_DETECTOR_WEIGHT = 4  # how many times likelier a label is if the detector gives it every value
_DIRECT_RISK = 0.3  # a field is hidden if it is this likely to hold direct identifiers,
_ANY_RISK = 0.5  # or this likely to hold personal values of any label
_CLEAR = 0.8  # below this probability, it is hidden in doubt
_SAYS_TEXT = (
    0.6  # a heading this likely to announce free text is believed, unless the values are sure
)
_SAYS_KEEP = 0.95  # a heading this likely to be harmless is believed, whatever the codes under it
_TEXT_RISK = 0.25  # a field that is not hidden is read if free text has this share of the rest

_DAY = re.compile("(0?[1-9]|1[0-2])/(0?[1-9]|[12][0-9]|3[01])")
_PADDED = re.compile("0+[1-9][0-9]{5,}")
_SPREAD_DATE = re.compile(r"\d\|(?:年\|\d\d?\|月|月\|\d\d?\|日)")  # with bars between the cells
_KEEP, _TEXT, _ID, _DATE, _AGE = map(ACTIONS.index, (KEEP, TEXT, "ID", "DATE", "AGE"))
_OF_PEOPLE = (*KNOWN_DIRECT, "AGE", "OCCUPATION")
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
    revised: list[Decision] = []
    for table in tables:
        part = slice(len(revised), len(revised) + len(table))
        revised += _beside_each_other(table, decided[part], by_heading[part], by_values[part])
    for at, decision in _second_opinions(tables, revised):
        revised[at] = decision
    return revised


def _hidden_in_doubt(label: str, reason: str) -> Decision:
    """For a field that a rule hides though the model would keep it."""
    return Decision("", label, reason, 0.5, in_doubt=True)


def _second_opinions(
    tables: Sequence[Sequence[Sample]], decided: Sequence[Decision]
) -> Iterator[tuple[int, Decision]]:
    """Kept fields that are likely to be direct identifiers when they are judged alone.

    A table about things may end in 担当 and a name. And an upper heading that has one column to
    itself is its real heading, while the lower one may be a type or a unit.
    """
    alone: dict[int, Sample] = {}
    start = 0
    for table in tables:
        uppers = Counter(sample.upper for sample in table)
        for at, (heading, upper, values) in enumerate(table, start):
            if decided[at].action != KEEP or not values:
                continue
            if upper and uppers[upper] == 1:
                alone[at] = Sample(upper, "", values)
            elif heading and len(values) == 1 and len(values[0]) == 1 and values[0].isalpha():
                alone[at] = Sample(heading, "", values)
        start += len(table)
    if alone:
        judged = zip(*table_model().actions([[sample] for sample in alone.values()]), strict=True)
        for (at, sample), verdicts in zip(alone.items(), judged, strict=True):
            if (label := _decision(sample, verdicts, {}).action) in KNOWN_DIRECT:
                yield at, _hidden_in_doubt(label, decisions.BY_BOTH)


def _beside_each_other(
    table: Sequence[Sample], decided: list[Decision], by_heading: Floats, by_values: Floats
) -> Iterator[Decision]:
    """One table's decisions, revised where a field means something only with the others."""
    has_people = any(one.action in _OF_PEOPLE and not one.in_doubt for one in decided)
    known_ids = {
        value
        for sample, decision in zip(table, decided, strict=True)
        for value in (sample.values if decision.action == "ID" else ())
        if len(value) > 3
    }
    is_date = [False, *(one.action == "DATE" for one in decided), False]
    for at, (sample, decision) in enumerate(zip(table, decided, strict=True)):
        follows_date, precedes_date = is_date[at], is_date[at + 2]
        if decision.action == "DATE" and (
            evidence.are_millimetres(sample) or evidence.are_scores(sample.values)
        ):
            decision = Decision("", KEEP, decisions.BY_VALUES)
        elif decision.action == "DATE" and not precedes_date:
            is_guess = not follows_date and by_heading[at, _DATE] < _SURE
            ends_date = follows_date and evidence.are_small_numbers(table[at - 1].values)
            is_no_date = evidence.are_no_dates(sample) and not ends_date
            if is_no_date or (is_guess and evidence.are_small_numbers(sample.values)):
                decision = Decision("", KEEP, decisions.BY_VALUES)
        elif decision.action == KEEP and has_people:
            harmless = by_heading[at, _KEEP]
            if evidence.refer_to(sample.values, known_ids) or _may_be_ids(
                sample, harmless, by_values[at]
            ):
                decision = _hidden_in_doubt("ID", decisions.BY_VALUES)
            elif not sample.heading and _may_be_ages(sample.values, by_values[at]):
                decision = _hidden_in_doubt("AGE", decisions.BY_VALUES)
        yield decision


def _may_be_ids(sample: Sample, harmless_heading: float, by_values: Floats) -> bool:
    if harmless_heading < _SAYS_KEEP and _are_own_codes(sample.values, by_values[_KEEP]):
        return True
    is_padded = len(sample.values) < SEVERAL and any(map(_PADDED.fullmatch, sample.values))
    return harmless_heading < _CLEAR and (is_padded or evidence.are_lettered_codes(sample.values))


def _may_be_ages(values: Sequence[str], by_values: Floats) -> bool:
    return (
        len(values) >= SEVERAL
        and evidence.are_small_numbers(values)
        and by_values[_AGE] > _DIRECT_RISK
    )


def _are_days(values: Sequence[str], harmless: float) -> bool:
    """Whether all figures read as month/day. If they seem harmless, they must also vary so."""
    days = [_DAY.fullmatch(plain(value)) for value in set(values) if has_digit(value)]
    if not days or not all(days):
        return False
    pairs = [(int(day[1]), int(day[2])) for day in days if day]
    if harmless < _CLEAR and len(pairs) > 1:
        return True
    # Scores share their denominator, and paired measurements are near each other.
    is_spread = len({day for _, day in pairs}) > 3 and any(day > month + 9 for month, day in pairs)
    return is_spread and any(day < month for month, day in pairs)


def _are_own_codes(values: Sequence[str], harmless_values: float) -> bool:
    """Whether each row has digits of its own, and a leading zero or the model says no quantity."""
    codes = [value for value in values if not is_blank(value)]
    if (
        not evidence.are_varied_digits(codes)
        or len(codes[0]) < 4
        or all(map(CLOCK.fullmatch, codes))
    ):
        return False
    return harmless_values < 1 - _CLEAR or any(code.startswith("0") for code in codes)


def _decision(
    sample: Sample, judged: tuple[Floats, Floats, Floats], shares: dict[str, float]
) -> Decision:
    overall, by_heading, by_values = judged
    has_heading = bool(sample.heading or sample.upper)
    overall = _without_guesses(overall, by_heading, sample)
    probabilities = overall
    # A detector takes any number for an ID.
    if shares and not evidence.are_quantities(sample.values):
        probabilities = overall * _DETECTOR_WEIGHT ** np.array([shares.get(a, 0) for a in ACTIONS])
        probabilities = probabilities / probabilities.sum()
    action = _action(probabilities)
    announced = _action(by_heading)
    heading_agrees = has_heading and announced == action and by_heading[action] > 0.5
    are_enough = len(sample.values) >= (_FEW if by_values[action] > _SURE else SEVERAL)
    are_values = are_enough and overall[_KEEP] + overall[_TEXT] < _DIRECT_RISK
    if has_heading and by_heading[_TEXT] > _SAYS_TEXT and not (heading_agrees or are_values):
        return Decision("", TEXT, decisions.BY_HEADING, round(float(by_heading[_TEXT]), 2))
    if action == _KEEP and has_heading and by_heading[announced] > _ANY_RISK:
        each_says_direct = announced in _DIRECT and _action(by_values) in _DIRECT
        if each_says_direct and not evidence.are_small_numbers(sample.values):
            return _hidden_in_doubt(ACTIONS[announced], decisions.BY_BOTH)
    if action == _KEEP and (label := evident_label(representatives(sample.values))):
        return _hidden_in_doubt(label, decisions.BY_VALUES)
    if action == _KEEP and (
        _are_days(sample.values, max(by_heading[_KEEP], overall[_KEEP]))
        or _SPREAD_DATE.search("|".join(sample.values[:8]))
    ):
        return _hidden_in_doubt("DATE", decisions.BY_VALUES)
    if action == _KEEP and shares.keys() - set(ACTIONS):
        return Decision("", TEXT, decisions.BY_DETECTOR)
    hides = action < len(KNOWN_LABELS)
    if (
        hides
        and sample.values
        and evidence.cannot_be(ACTIONS[action], representatives(sample.values))
    ):
        return Decision("", TEXT, decisions.BY_VALUES)
    if hides and not heading_agrees and len(sample.values) == 1:
        (value,) = sample.values
        if len(value) == 1 and value.isalpha() and overall[action] < _CLEAR and not has_name(value):
            return Decision("", KEEP, decisions.BY_VALUES)
        # A lone number may be anything, and within a phrase the detector's bounds are better.
        is_number = not has_heading and len(value) < 7 and evidence.NUMBER.fullmatch(value)
        is_guess = is_number and by_heading[action] < _DIRECT_RISK
        is_address = ACTIONS[action] == "ADDRESS" and overall[action] > _SURE
        if is_guess or (0 < sum(shares.values()) < _CLEAR and not is_address):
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
    are_rounded = evidence.are_quantities(sample.values) and all(
        v[-1] == "0" for v in sample.values
    )
    are_codes = digits > 2 and evidence.are_varied_digits(sample.values)
    is_long_code = are_codes or (digits > 4 and not are_rounded)
    most_digits = {
        "SECRET": 6,
        "ID": 3 if sample.heading and not are_codes else 2,
        "DATE": 2,
        "PHONE": 2,
        "ADDRESS": 2,
    }
    overall = overall.copy()
    for at, label in enumerate(KNOWN_LABELS):
        says_little = are_rounded or digits <= most_digits.get(label, 0)
        is_doubted = by_heading[at] < _DIRECT_RISK or (digits < 3 and overall[at] < _ANY_RISK)
        is_guess = says_little and label in most_digits and is_doubted
        if is_guess or label in ("PERSON", "EMAIL", "ORGANIZATION", "OCCUPATION"):
            # What looks like a long PIN is a code of some kind.
            instead = _ID if label == "SECRET" and is_long_code else _KEEP
            overall[instead], overall[at] = overall[instead] + overall[at], 0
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
