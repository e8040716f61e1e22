"""The summary's notes: what a run did not check, and what it allowed."""

from collections.abc import Iterator

from piigate.gating import scored
from piigate.gating.comparison import Comparison
from piigate.gating.listing import some, tally
from piigate.gating.outcomes import GateOutcome
from piigate.gating.suite import Suite
from piigate.gold import misreadings
from piigate.project import predictors, upgrading
from piigate.project.cached import Cached
from piigate.project.champions import Champion
from piigate.project.manifest import COMPARED, SCORED, Stage
from piigate.wording import counted


def project_notes(suite: Suite) -> Iterator[str]:
    project = suite.project
    if absent := [name for name, gold in project.sets.items() if gold.absent]:
        yield f"Not checked (external; set PIIGATE_EXTERNAL): {', '.join(absent)}."
    if plain := [gold.name for gold in upgrading.unkeyed(project)]:
        yield (
            f"Tracked files hold plain hashes of the private sets {', '.join(plain)}, from which "
            "short documents can be guessed. To key them, run where their text is: piigate amend "
            "--reason TEXT"
        )
    if suite.candidate:
        return
    champions = project.ledger.champions
    for line in project.criteria.lines:
        if line not in champions:
            yield f"There is no champion on line {line}. Make one with `piigate promote NAME`."
    judged = {champions[line].detector for line in project.criteria.lines if line in champions}
    if others := [name for name in predictors.names(project) if name not in judged]:
        yield f"Not judged (use --candidate NAME): {', '.join(others)}."


def comparison_notes(
    suite: Suite, comparison: Comparison, outcomes: list[GateOutcome]
) -> Iterator[str]:
    if comparison.standing:
        yield from _standing(comparison.standing, comparison)
    elif not suite.candidate:
        name = comparison.candidate.name
        yield f"{name} may have changed since promotion, so every document binds it."
    yield from _contract(suite, comparison)
    yield from _waivers(comparison, outcomes)
    yield from _scope(comparison)


def _standing(champion: Champion, comparison: Comparison) -> Iterator[str]:
    record, ledger, now = champion.record, champion.project.ledger, comparison.candidate
    if record.span_changes:
        yield (
            f"{champion.version} replaced {ledger.replaced_name(record)} on {record.time[:10]}: "
            f"{tally(record.span_changes)} (gates/__snapshots__/{record.baseline}--{now.name}.txt)."
        )
    for waiver in ledger.waivers:
        if waiver.id in record.waivers:
            count = counted(sum(map(len, waiver.spans.values())), "span")
            yield f"It was promoted with {count} waived: {waiver.reason}"
    if record.fingerprint != now.fingerprint:
        absent = any(result.gold.absent for result in comparison.results)
        where = " on the sets at hand" if absent else ""
        yield (
            f"{now.name} has another fingerprint, but gives the spans of {champion.version}{where}."
        )
    if isinstance(now, Cached) and now.rerun:
        yield f"Its cache is stale, so it was rerun. To save the time: piigate predict {now.name}"


def _contract(suite: Suite, comparison: Comparison) -> Iterator[str]:
    candidate = comparison.candidate
    if not isinstance(candidate, Cached):
        yield f"{candidate.name} is a predictions file, so it has no contract."
    elif not suite.runs_live(comparison):
        promoted = comparison.project.ledger.champions.get(comparison.line or "")
        passed = "the ledger has no live run of this version"
        if promoted and candidate.is_as_promoted(promoted):
            passed = f"it passed the contract when promoted, on {promoted.time[:10]}"
        yield f"{candidate.name} is heavy and was not rerun (use --live); {passed}."
    for contract in suite.contracts:
        if contract.comparison is comparison and contract.coverage:
            yield f"{candidate.name}: {contract.coverage}."


def _waivers(comparison: Comparison, outcomes: list[GateOutcome]) -> Iterator[str]:
    name = comparison.candidate.name
    own = [o for o in outcomes if o.detector == name and o.gate.startswith("regression")]
    if not own:  # the funnel stopped earlier, so the sets may have no predictions
        return
    for waiver in comparison.waivers:
        yield f"Waiver of {waiver.time[:10]}: {waiver.reason}"
    for result in comparison.at_hand(COMPARED):
        if result.waived:
            yield f"Waived on {result.gold.name}: {some(result.waived)}."
    stages = {outcome.stage for outcome in own if outcome.status == "failed" and outcome.compared}
    if Stage.VALIDATION in stages:
        yield f"What {name} loses on a validation set passes only with: piigate promote {name}"
    if not stages & set(COMPARED):
        return
    ledger = comparison.project.ledger
    tips = ledger.succession(comparison.line or "").tips
    if not comparison.waivers and any(
        (w.detector, w.follows) == (name, tips) for w in ledger.waivers
    ):
        yield f"The waiver for {name} has lapsed: it, its baseline or their totals have changed."
    yield (
        f"If {name} is better overall, review its changes and accept what it loses with: "
        f"piigate waive {name} --reason TEXT"
    )


def _scope(comparison: Comparison) -> Iterator[str]:
    project, baseline = comparison.project, comparison.baseline
    judged = project.criteria.labels_of(comparison.line)
    bound = [result.gold for result in comparison.results]
    left_out = [g.name for g in project.judging() if g not in bound and not g.entry.line]
    left_out += [label for label in project.scheme.all if label not in judged]
    if left_out:
        yield f"The criteria leave out of line {comparison.line}: {', '.join(left_out)}."
    if baseline and (new := [label for label in judged if label not in baseline.labels]):
        yield f"Floors only, as {baseline.version} cannot emit them: {', '.join(new)}."
    for result in comparison.at_hand():
        gold = result.gold
        if merged := misreadings.merged(gold.documents):
            yield f"In {gold.name}, {merged}."
        if comparison.standing and (added := len(gold.documents) - len(result.rows)):
            version, documents = comparison.standing.version, counted(added, "document")
            yield f"Added since {version}, to bind its successor: {documents} of {gold.name}."
        if result.rows and gold.entry.stage in SCORED:
            select = project.scheme.select
            if unheld := [s for s in scored.floors(result) if not result.holds(select(s))]:
                yield f"No floor on {gold.name}, which holds none, for: {', '.join(unheld)}."
