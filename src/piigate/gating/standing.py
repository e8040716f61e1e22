"""Whether a comparison can be trusted: is the champion still itself, and the baseline usable?"""

from piigate.errors import InputError
from piigate.labels import KNOWN_LABELS, LABELS
from piigate.project import Project
from piigate.project.cached import Cached
from piigate.project.champions import Champion
from piigate.project.predictors import Predictor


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
