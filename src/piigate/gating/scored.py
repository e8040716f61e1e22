"""The cases of the families that read scores: floor, regression, leak, workflow and negatives."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from piigate.gating.case import Scored
from piigate.gating.comparison import SetComparison
from piigate.project.criteria import Budget, Floor
from piigate.project.manifest import COMPARED, SCORED, Stage

Cases = Iterator[Scored]
FIXED = (Stage.REGRESSION,)


def floors(result: SetComparison) -> dict[str, Floor]:
    """The floor of each label or group that the set annotates. Other domains have no defaults."""
    scheme, floor = result.comparison.project.scheme, result.comparison.criteria.floor
    found = {}
    if result.gold.entry.stage != Stage.OTHER_DOMAINS:
        found = dict.fromkeys(["direct", *scheme.direct], floor.direct)
        found |= dict.fromkeys(scheme.quasi, floor.quasi) | floor.labels
    found |= floor.sets.get(result.gold.name, {})
    return {scope: bound for scope, bound in found.items() if _labels(result, scope)}


def recall(result: SetComparison) -> Cases:
    return _floor_cases(result, lambda floor: floor.recall)


def precision(result: SetComparison) -> Cases:
    return _floor_cases(result, lambda floor: floor.precision)


def character_recall(result: SetComparison) -> Cases:
    return _direct(result, bound=result.comparison.criteria.floor.character_recall)


def misses(result: SetComparison) -> Cases:
    return _label_cases(result, lambda budget: budget.misses)


def false_positives(result: SetComparison) -> Cases:
    return _label_cases(result, lambda budget: budget.false_positives)


def lost(result: SetComparison) -> Cases:
    """Candidates are chosen on validation sets, so only floors bind them there.

    An edit of the champion ships without a promotion, so it may lose nothing on those either.
    """
    if result.gold.entry.stage in COMPARED or result.comparison.is_edited_champion:
        yield from _against_baseline(result, 0)


def leak_rate_change(result: SetComparison) -> Cases:
    return _against_baseline(result, result.comparison.criteria.regression.leak_rate)


def exposed_documents_change(result: SetComparison) -> Cases:
    if (budget := result.comparison.criteria.regression.exposed_documents) is not None:
        yield from _against_baseline(result, budget)


def exposed_change(result: SetComparison) -> Cases:
    return _against_baseline(result, result.comparison.criteria.regression.exposed_characters)


def over_redaction_change(result: SetComparison) -> Cases:
    if labels := result.shared_labels:
        budget = result.comparison.criteria.regression.over_redaction
        yield _case(result, "all", labels, budget=budget)


def leak_rate(result: SetComparison) -> Cases:
    return _direct(result, bound=result.comparison.criteria.leak.rate)


def exposed_documents(result: SetComparison) -> Cases:
    if (bound := result.comparison.criteria.leak.exposed_documents) is not None:
        yield from _direct(result, bound=bound)


def over_redaction(result: SetComparison) -> Cases:
    if result.labels:
        yield _case(result, "all", bound=result.comparison.criteria.leak.over_redaction)


def work_saved(result: SetComparison) -> Cases:
    workflow = result.comparison.criteria.workflow
    if result.gold.name in workflow.sets:
        yield _case(result, "direct", bound=workflow.work_saved)


def residual_miss_rate(result: SetComparison) -> Cases:
    workflow = result.comparison.criteria.workflow
    if result.gold.name in workflow.sets:
        yield _case(result, "direct", bound=workflow.residual_miss_rate)


def targets(result: SetComparison) -> Cases:
    yield _case(result, "all")


def negative_rate(result: SetComparison) -> Cases:
    negatives = result.comparison.criteria.negatives
    if _labels(result, "direct"):
        yield _case(result, "direct", bound=negatives.sets.get(result.gold.name, negatives.per_10k))


# (marker, its argument): the stages at which the gate applies, and its cases on one set
GATES: dict[tuple[str, str], tuple[Sequence[Stage], Callable[[SetComparison], Cases]]] = {
    ("negatives", "targets"): ([Stage.TARGETS], targets),
    ("negatives", "rate"): ([Stage.NEGATIVES], negative_rate),
    ("floor", "recall"): (SCORED, recall),
    ("floor", "precision"): (SCORED, precision),
    ("floor", "character recall"): ([Stage.VALIDATION, *FIXED], character_recall),
    ("regression", "tp"): (COMPARED, misses),
    ("regression", "fp"): (COMPARED, false_positives),
    ("regression", "fn"): (COMPARED, misses),
    ("regression", "lost"): (SCORED, lost),
    ("regression", "leak rate"): (COMPARED, leak_rate_change),
    ("regression", "exposed documents"): (COMPARED, exposed_documents_change),
    ("regression", "exposed characters"): (COMPARED, exposed_change),
    ("regression", "over-redaction"): (COMPARED, over_redaction_change),
    ("leak", "rate"): (FIXED, leak_rate),
    ("leak", "exposed documents"): (FIXED, exposed_documents),
    ("leak", "over-redaction"): (FIXED, over_redaction),
    ("workflow", "work saved"): (FIXED, work_saved),
    ("workflow", "residual miss rate"): (FIXED, residual_miss_rate),
}


def _floor_cases(result: SetComparison, bound: Callable[[Floor], float]) -> Cases:
    for scope, floor in floors(result).items():
        labels = _labels(result, scope)
        domains = sorted({d for _, d in result.held if d}) if scope == "direct" else []
        for domain in (None, *domains):
            if result.holds(labels, domain):
                limits = {"bound": bound(floor), "lower_bound": floor.lower_bound}
                yield _case(result, scope, None, domain, **limits)


def _label_cases(result: SetComparison, budget: Callable[[Budget], int]) -> Cases:
    budgets = result.comparison.criteria.regression.budgets
    for label in result.shared_labels:
        yield _case(result, label, budget=budget(budgets.get(label, Budget())))


def _direct(result: SetComparison, **limits: float) -> Cases:
    if result.holds(_labels(result, "direct")):
        yield _case(result, "direct", None, None, **limits)


def _against_baseline(result: SetComparison, budget: float) -> Cases:
    if result.comparison.baseline:
        yield from _direct(result, budget=budget)


def _labels(result: SetComparison, scope: str) -> tuple[str, ...]:
    return tuple(x for x in result.comparison.project.scheme.select(scope) if x in result.labels)


def _case(
    result: SetComparison,
    scope: str,
    labels: tuple[str, ...] | None = None,
    domain: str | None = None,
    **limits: Any,
) -> Scored:
    comparison, gold, scheme = result.comparison, result.gold, result.comparison.project.scheme
    labels = labels or _labels(result, scope)
    assert gold.entry.stage is not None
    return Scored(
        id="-".join(filter(None, [comparison.candidate.name, gold.name, scope, domain])),
        stage=gold.entry.stage,
        comparison=comparison,
        set=gold.name,
        groups=tuple(g for g in ("direct", "quasi") if set(labels) & set(scheme.select(g))),
        result=result,
        scope=scope,
        labels=labels,
        domain=domain,
        **limits,
    )
