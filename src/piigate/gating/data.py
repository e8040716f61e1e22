"""The cases of the `data` family."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import combinations

from piigate.errors import InputError
from piigate.files import read_text
from piigate.gating.case import Check
from piigate.gating.figures import Figure, faults
from piigate.gating.separation import Features
from piigate.gating.standing import check_labels
from piigate.project import GoldSet, Project, terms
from piigate.project.champions import PENDING, folder_of, line_baseline
from piigate.project.manifest import SCORED, Stage

Cases = Iterator[Check]
APART = "Take it out of the set that is trained on or generated, and run piigate add again."


class DataCases:
    def __init__(self, project: Project, required: Callable[[GoldSet], bool]) -> None:
        self.project = project
        self.required = required

    def manifest(self) -> Cases:
        for gold in self._sets:
            yield _check(gold.name, partial(self._compare, gold))

    def terms(self) -> Cases:
        yield _check("ledger", self._unrecorded)
        if missing := self._ungated():
            yield _check("gates", lambda: faults("gates/", "criteria without a gate", missing))

    def labels(self) -> Cases:
        yield _check("criteria", self._unheld)

    def baselines(self) -> Cases:
        for line in self.project.criteria.lines:
            yield _check(line, partial(self._baseline, line))

    def texts(self) -> Cases:
        training = [f for f in self._features if f.gold.entry.partition == "train"]
        for features in self._features:
            if training and features not in training:
                pairs = [(features, other) for other in training]
                yield _check(features.gold.name, partial(_shared, "texts", pairs))

    def generated(self) -> Cases:
        generated = [f for f in self._features if f.gold.entry.generated]
        pairs = [
            (one, other)
            for one, other in combinations(generated, 2)
            if one.gold.entry.partition != other.gold.entry.partition
        ]
        if not pairs:
            return
        for kind in ("values", "parts", "frames"):
            yield _check(kind, partial(_shared, kind, pairs))

    @property
    def _sets(self) -> list[GoldSet]:
        return [gold for gold in self.project.sets.values() if gold not in self.project.analysis]

    @cached_property
    def _features(self) -> list[Features]:
        return [Features(gold) for gold in self._sets if not gold.absent]

    def _compare(self, gold: GoldSet) -> Figure:
        if gold.absent and self.required(gold):
            raise InputError(f"{gold.whereabouts}; this run requires it")
        found = [gold.mismatch] if gold.mismatch else []
        return faults(f"set {gold.name}", "differences from the manifest", found)

    def _unrecorded(self) -> Figure:
        changes = terms.describe(terms.unrecorded(self.project))
        advice = "Undo them, or record them with: piigate amend --reason TEXT"
        return faults("the ledger", "unrecorded changes of terms", changes, advice)

    def _ungated(self) -> list[str]:
        """Gate files from before a key of the criteria existed would ignore it."""
        criteria = [self.project.criteria.of_line(line) for line in self.project.criteria.lines]
        code = "".join(map(read_text, self.project.gates.rglob("*.py"))).replace("'", '"')
        return [
            f'[{family}] exposed_documents needs a test marked {family}("exposed documents"). '
            f"Copy gates/test_{family}.py from a new project, and run piigate amend."
            for family in ("leak", "regression")
            if any(getattr(own, family).exposed_documents is not None for own in criteria)
            and f'{family}("exposed documents")' not in code
        ]

    def _unheld(self) -> Figure:
        entries = [gold.entry for gold in self.project.sets.values() if gold.entry.stage in SCORED]
        labels = [x for x in self.project.scheme.all if not any(x in e.spans for e in entries)]
        advice = (
            "Run piigate add with a set that holds them, or take them out of [labels] in "
            "gates/criteria.toml and run piigate amend."
        )
        return faults("the criteria", "labels that no judging set holds", labels, advice)

    def _baseline(self, line: str) -> Figure:
        self.project.ledger.check_unforked(line)
        check_labels(self.project, line, line_baseline(self.project, line))
        # A merge that kept only one side of the ledger leaves the other's champion behind.
        steps = self.project.ledger.succession(line).steps.values()
        recorded = {folder_of(self.project, line, step.frozen) for step in steps if step.frozen}
        folders = {file.parent for file in (self.project.champions / line).glob("*/*.txt")}
        unknown = sorted(f.name for f in folders - recorded if not (f / PENDING).exists())
        advice = (
            "Restore the ledger with: git restore reports/ledger.jsonl\n"
            "If a merge dropped some of its lines, put them back: it must keep both sides'."
        )
        return faults(f"line {line}", "frozen champions missing from the ledger", unknown, advice)


def _check(name: str, search: Callable[[], Figure]) -> Check:
    return Check(id=name, stage=Stage.DATA, search=search)


def _shared(kind: str, pairs: list[tuple[Features, Features]]) -> Figure:
    found = []
    for one, other in pairs:
        for key, (first, second) in one.shared(kind, other).items():
            quote = ""
            if one.gold.entry.shareable and other.gold.entry.shareable:
                quote = f": {key[:40].replace(chr(0), '_')}"
            found.append(f"{one.gold.name} {first} and {other.gold.name} {second}{quote}")
    return faults("partitions", f"shared {kind}", sorted(found), APART)
