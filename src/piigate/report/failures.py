"""A failed figure: what it is called, and how bad it is."""

from piigate.gating.outcomes import GateOutcome
from piigate.labels import LabelScheme
from piigate.report.wording import Wording
from piigate.scoring.counts import show

# A gate is named by its marker's argument, except these.
CRITERIA = {
    "negatives targets": "false positives",
    "negatives rate": "false positives per 10,000 characters",
    "regression tp": "spans found",
    "regression fp": "false positives",
    "regression fn": "misses",
    "regression lost": "spans lost since the baseline",
    "leak rate": "leak rate",
}
# These fail for hiding too much, which is the lesser harm.
EXCESS = ("precision", "over-redaction", "fp", "targets", "work saved")
SIGNS = {">=": "≥", "<=": "≤", "==": "="}


def is_figure(fault: GateOutcome) -> bool:
    return bool(fault.scope and fault.compared)


def worst_first(faults: list[GateOutcome], scheme: LabelScheme) -> list[GateOutcome]:
    """Direct identifiers left readable, then quasi-identifiers, then needless masking.

    Within each, the figure furthest from its bound comes first, and then the one with more spans.
    """

    def rank(fault: GateOutcome) -> tuple[bool, bool, float, int]:
        family, _, figure = fault.gate.partition(" ")
        hides_too_much = family == "negatives" or figure in EXCESS
        is_quasi = set(scheme.select(fault.scope)).isdisjoint(scheme.direct)
        return hides_too_much, is_quasi, -_shortfall(fault), -len(fault.counted)

    return sorted(filter(is_figure, faults), key=rank)


def key(fault: GateOutcome) -> str:
    """Names the failure in a link."""
    parts = [fault.gate, fault.set, fault.scope, fault.domain]
    return "/".join(filter(None, parts))


def criterion(fault: GateOutcome, say: Wording) -> str:
    name = say(CRITERIA.get(fault.gate, fault.gate.partition(" ")[2]))
    if fault.lower_bound:
        name = say("lower bound of {figure}", figure=name)
    return say("{scope}: {figure}", scope=say.scope(fault.scope, fault.domain), figure=name)


def figure_and_bound(fault: GateOutcome) -> tuple[str, str]:
    """With enough digits to tell them apart."""
    assert fault.compared is not None
    value, operator, bound = fault.compared
    digits = next((n for n in range(3, 9) if show(value, n) != show(bound, n)), 3)
    return show(value, digits), f"{SIGNS.get(operator, operator)} {show(bound, digits)}"


def _shortfall(fault: GateOutcome) -> float:
    """The gap between the figure and its bound, as a share of the larger."""
    assert fault.compared is not None
    value, _, bound = fault.compared
    if value is None:
        return 1
    return abs(value - bound) / (max(abs(value), abs(bound)) or 1)
