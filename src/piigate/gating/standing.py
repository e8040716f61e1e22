"""Whether a comparison can be trusted: is the champion still itself, and the baseline usable?"""

from collections.abc import Sequence

from piigate.errors import InputError
from piigate.gating.comparison import Comparison
from piigate.gating.figures import describe_span
from piigate.gating.listing import some
from piigate.labels import KNOWN_LABELS, LABELS
from piigate.project import GoldSet, Project, predictors
from piigate.project.cached import Cached
from piigate.project.champions import Champion
from piigate.project.manifest import COMPARED
from piigate.project.predictors import Predictor
from piigate.spans import Span


def is_still(champion: Champion, now: Predictor, *, may_run: bool) -> bool:
    """Whether a detector behaves as the champion did, whatever its fingerprint.

    With `may_run`, it is run where its cache is stale. Whatever is in doubt counts as a change:
    the detector is then compared on every document, and those gates say what is missing.
    """
    running = now if may_run and isinstance(now, Cached) else None
    try:
        for gold in champion.sets_at_hand:
            if gold.mismatch:  # every gate of this set fails
                continue
            if champion.lacks(gold) and not champion.may_speak_for(now, gold):
                break
            if running:
                running.try_live(gold, champion.known_rows(gold))
            if not champion.is_reproduced(now, gold):
                break
        else:
            return True
    except InputError:
        pass
    if running:
        running.forget_live()
    return False


def check_not_withdrawn(champion: Champion, now: Predictor) -> None:
    """A rollback is not done while the version that it withdrew is in place."""
    ledger = champion.project.ledger
    for record in ledger.succession(champion.record.line).withdrawn:
        if (record.detector, record.fingerprint) == (now.name, now.fingerprint):
            raise InputError(
                f"{now.name} is still {ledger.version_name(record)}, which was rolled back. "
                f"Restore the files of {champion.version} from version control, and run: "
                f"piigate predict {now.name}"
            )


def check_absent_sets(champion: Champion, now: Predictor) -> None:
    """A change that the caches show on an absent set cannot be judged, so it cannot pass."""
    if not isinstance(now, Cached):
        return
    for gold in champion.project.judging(champion.record.line):
        if gold.absent and gold.entry.stage in COMPARED and champion.is_contradicted(now, gold):
            raise InputError(
                f"{now.name} no longer gives the spans of {champion.version} on {gold.name}, "
                f"which is not here to judge it. Where that set is, run: piigate promote {now.name}"
            )


def is_vouched_for(champion: Champion, now: Predictor) -> bool:
    """Whether its fingerprint or caches show, with no text, that a detector is the champion."""
    if not isinstance(now, Cached):
        return now.fingerprint == champion.fingerprint
    if now.is_as_promoted(champion.record):
        return True
    sets = champion.project.judging(champion.record.line)
    return any(map(champion.frozen, sets)) and all(
        now.stored(gold).keys() >= champion.frozen(gold).keys()
        and not champion.is_contradicted(now, gold)
        for gold in sets
    )


def check_merged_documents(champion: Champion) -> None:
    """Refuse a champion that loses spans in documents that its promotion never saw.

    If one branch adds documents while another promotes, the earlier champion has predicted them,
    and only after the merge can the two be compared there.
    """
    project, line = champion.project, champion.record.line
    for earlier in champion.predecessors:
        for result in Comparison(project, line, champion, earlier).at_hand(COMPARED):
            gold, later = result.gold, earlier.later(result.gold)
            if not later or gold.mismatch:
                continue
            unseen = later.keys() - champion.frozen(gold).keys()
            result.rows = [row for row, key in enumerate(gold.keys) if key in unseen]
            if not result.rows:
                continue
            before = result.score_spans([later[gold.keys[row]] for row in result.rows])
            after = result.score_spans(_spans_of(champion, gold, result.rows))
            if lost := after.lost_since(before, "all"):
                places = [f"{d.id} {describe_span(d, span, text=False)}" for d, span in lost]
                raise InputError(
                    f"{champion.version} loses spans that {earlier.version} found in documents of "
                    f"{gold.name} that it was not promoted on ({some(places)}). To judge it on "
                    f"them, run: piigate rollback {line} --reason TEXT, and promote it again"
                )


def _spans_of(champion: Champion, gold: GoldSet, rows: Sequence[int]) -> list[Sequence[Span]]:
    """A light champion that has not predicted these documents yet is run on them."""
    if champion.lacks(gold):
        now = predictors.load(champion.project, champion.name)
        if isinstance(now, Cached) and not now.detector.heavy and champion.may_speak_for(now, gold):
            now.try_live(gold, rows)
            return now.predictions(gold, rows)
    return champion.predictions(gold, rows)


def check_labels(project: Project, line: str | None, baseline: Predictor | None) -> None:
    """Refuse a baseline that may name the gold's labels otherwise: anything would beat it."""
    if baseline is None or isinstance(baseline, Champion):
        return
    wanted = project.criteria.labels_of(line)
    lacking = [label for label in wanted if label not in baseline.labels]
    declared = baseline.detector.labels or () if isinstance(baseline, Cached) else ()
    unused = [label for label in declared if label not in project.scheme.all]
    # Our own labels are never other names for each other, and masking's two need no map.
    if set(lacking) <= set(KNOWN_LABELS):
        unused = [label for label in unused if label not in KNOWN_LABELS]
    unused = [label for label in unused if label in LABELS or label not in KNOWN_LABELS]
    if len(lacking) < len(wanted) and not (lacking and unused):
        return
    problem = f"the baseline {baseline.name} cannot emit {', '.join(lacking)}"
    if not isinstance(baseline, Cached):
        raise InputError(f"{problem}. Import its predictions again, with --map THEIRS=OURS")
    if unused:
        problem += f", and its {', '.join(unused)} would not be scored"
    example = (unused or list(declared) or ["THEIRS"])[0]
    raise InputError(
        f"{problem}, so a worse detector could pass. Map its labels in "
        f'detectors/{baseline.name}.py, as in RENAME = {{"{example}": "{lacking[0]}"}}, with '
        '"drop" for each that the gold does not have'
    )
