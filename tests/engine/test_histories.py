"""Whatever a team does, on real git branches: if CI is green, nothing is lost unwaived.

The oracle knows only each promoted detector's source code, which it runs itself.
"""

import inspect
import os
import runpy
import shutil
from collections import Counter
from dataclasses import dataclass, replace

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from workbench import NAMES, Bench, gold_records, piigate, record

from piigate.errors import InputError
from piigate.gating import promotion
from piigate.gating.outcomes import GateOutcome
from piigate.gating.suite import Suite
from piigate.progress import silent
from piigate.project import Project

RARE = ["珍名一", "珍名二"]  # they stand only in documents that are added later
DETECTORS = st.sampled_from(["first", "next"])
EXAMPLES = int(os.environ.get("PIIGATE_HISTORIES", "3"))
pytestmark = pytest.mark.filterwarnings("ignore::pytest.PytestUnknownMarkWarning")


def run_gates(root, name, *options):
    """The project's own gate files, called here: a process for each step would take minutes."""
    predict = silent if options else None
    suite = Suite(project=Project(root), candidate=name, live=True, predict=predict)
    outcomes = []
    for file in sorted((root / "gates").glob("test_*.py")):
        for test in filter(inspect.isfunction, runpy.run_path(str(file)).values()):
            [mark] = test.pytestmark
            for case in suite.cases((mark.name, mark.args[0])):
                gate = f"{mark.name} {mark.args[0]}"
                outcome = GateOutcome(gate=gate, case=case.id, stage=int(case.stage), set=case.set)
                try:
                    case.prepare()
                    test(case, case.accepted) if mark.name == "snapshot" else test(case)
                except (AssertionError, InputError):
                    outcome = replace(outcome, status="failed")
                outcomes.append(outcome)
    return outcomes, ""


def found(source, documents):
    detector = {}
    exec(source, detector)
    answers = detector["detect"]([document.text for document in documents])
    pairs = zip(documents, answers, strict=True)
    return {(d.id, span[:3]) for d, spans in pairs for span in d.spans if span[:3] in spans}


@dataclass(frozen=True)
class Branch:
    champions: tuple  # (name, source) of each, the present one last
    steps: int = 0  # promotions and rollbacks
    waived: frozenset = frozenset()  # (steps, source, document id)
    forked: bool = False


class Team(RuleBasedStateMachine):
    def __init__(self, bench, original, counts):
        super().__init__()
        self.bench, self.counts = bench, counts
        self.here = Branch((("first", original), ("first", self.source("first"))))
        self.base = self.side = None  # where a side branch began and ended, until it is merged
        self.added = 0
        bench.detector("next", misses=[1, 2], also=RARE)
        bench.commit()

    def source(self, name):
        return (self.bench.root / "detectors" / f"{name}.py").read_text(encoding="utf-8")

    def succeeds(self, *args):
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(self.bench.root)
            done = piigate(*args).status == 0
        self.counts[args[0], done] += 1
        return done

    def check_no_loss(self, name):
        sets = Project(self.bench.root).sets.values()
        documents = [document for gold in sets for document in gold.documents]
        now = self.source(name)
        lost = found(self.here.champions[-1][1], documents) - found(now, documents)
        assert {(self.here.steps, now, document) for document, _ in lost} <= self.here.waived

    def review(self, name):
        suite = Suite(project=Project(self.bench.root), candidate=name, predict=silent)
        for case in suite.cases(("snapshot", "changes")):
            try:
                case.prepare()
                changes = case.changes
            except InputError:
                continue
            case.path.parent.mkdir(exist_ok=True)
            case.path.write_text(changes, encoding="utf-8")

    @rule(name=st.sampled_from([*RARE, NAMES[3]]), grows=st.booleans())
    def add(self, name, grows):
        self.added += 1
        new = record(f"new-{self.added}", f"{{PERSON:{name}}}様({self.added})")
        ballast = [r | {"id": f"{self.added}-{r['id']}"} for r in gold_records()]
        if grows:
            held = Project(self.bench.root).set("gold").documents
            kept = [
                {"id": d.id, "text": d.text, "domain": d.domain, "spans": [s[:3] for s in d.spans]}
                for d in held
            ]
            self.bench.add("gold", [*kept, new])
        else:
            self.bench.add(f"set{self.added}", [*ballast, new])

    @rule(
        name=DETECTORS,
        misses=st.sampled_from([(1, 2), (1,), (3,), (), (1, 2, 3)]),
        rare=st.sampled_from([RARE, RARE[:1], []]),
        predicts=st.booleans(),
    )
    def edit(self, name, misses, rare, predicts):
        # Rare names are given up only once a document shows them: no gate can see more.
        text = "".join(d.text for g in Project(self.bench.root).sets.values() for d in g.documents)
        known = self.source(name)
        kept = [n for n in RARE if (n in rare if n in text else n in known)]
        self.bench.detector(name, misses=misses, also=kept, predict=predicts)

    @rule(name=DETECTORS, misses=st.sampled_from([(3,), (), (1,), (4,), (1, 2, 3)]))
    def retrain(self, name, misses):
        self.edit(name, misses, RARE, predicts=True)
        self.waive(name)
        self.promote(name)

    @rule(name=DETECTORS)
    def predict(self, name):
        self.succeeds("predict", name)
        self.review(name)

    @rule(name=DETECTORS)
    def waive(self, name):
        self.review(name)
        before = len(self.bench.ledger)
        if self.succeeds("waive", name, "--reason", "a test") and self.bench.ledger[before:]:
            spans = [span for spans in self.bench.ledger[-1]["spans"].values() for span in spans]
            waived = {(self.here.steps, self.source(name), span[0]) for span in spans}
            self.here = replace(self.here, waived=self.here.waived | waived)

    @rule(name=DETECTORS)
    def promote(self, name):
        self.review(name)
        if self.succeeds("promote", name):
            assert not self.here.forked
            self.check_no_loss(name)
            champions = (*self.here.champions, (name, self.source(name), object()))
            self.here = replace(self.here, champions=champions, steps=self.here.steps + 1)

    @precondition(lambda self: self.here.forked or self.here.champions[2:])
    @rule()
    def rollback(self):
        here = self.here
        if self.succeeds("rollback", "main", "--reason", "a test"):
            champions = here.champions if here.forked else here.champions[:-1]
            self.here = replace(here, champions=champions, steps=here.steps + 1, forked=False)

    @initialize()
    def begin_on_a_branch(self):
        self.branch()

    @precondition(lambda self: self.base is None and not self.here.forked)
    @rule()
    def branch(self):
        self.bench.commit()
        self.bench.git("switch", "-qC", "side")
        self.base = self.here

    @precondition(lambda self: self.base and not self.side)
    @rule()
    def switch_to_main(self):
        self.bench.commit()
        self.bench.git("switch", "-q", "main")
        self.side, self.here = self.here, self.base

    @precondition(lambda self: self.side)
    @rule()
    def merge(self):
        base, side, here = self.base, self.side, self.here
        self.base = self.side = None
        self.bench.commit()
        if self.bench.git("merge", "--no-edit", "side", check=False).returncode:
            conflicts = self.bench.git("diff", "--name-only", "--diff-filter=U").stdout.split()
            assert any(name.endswith(".py") or "__snapshots__" in name for name in conflicts)
            self.bench.git("merge", "--abort")
            return
        self.counts["merge", True] += 1
        merged = side if here.steps == base.steps else here
        if base.steps not in (here.steps, side.steps) and here.champions != side.champions:
            shared = tuple(c for c in here.champions if c in side.champions)
            merged = replace(here, champions=shared, forked=True)
        self.here = replace(merged, waived=here.waived | side.waived)

    @invariant()
    def green_means_no_unwaived_loss(self):
        outcomes, _ = run_gates(self.bench.root, None)
        is_green = all(outcome.status == "passed" for outcome in outcomes)
        self.is_green = is_green
        self.counts["ci", is_green] += 1
        if is_green:
            assert not self.here.forked
            self.check_no_loss(self.here.champions[-1][0])


@pytest.fixture
def new_team(bench, tmp_path_factory, monkeypatch):
    monkeypatch.setattr(promotion, "run_gates", run_gates)
    original = (bench.root / "detectors" / "first.py").read_text(encoding="utf-8")
    bench.detector("first", misses=[1, 2], also=RARE)
    bench.run("promote", "first")

    def make(counts):
        root = shutil.copytree(bench.root, tmp_path_factory.mktemp("team") / "project")
        return Team(Bench(root), original, counts)

    return make


def test_green_means_no_unwaived_loss(new_team):
    counts = Counter()
    limits = settings(
        max_examples=EXAMPLES,
        stateful_step_count=20,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: new_team(counts), settings=limits)
    assert counts["ci", True], counts
    print(sorted(counts.items()))  # with -s, how far the histories reached


def test_a_history_that_takes_every_rule(new_team):
    """A few random ones may never reach a waiver or a fork."""
    team = new_team(Counter())

    def is_green():
        team.green_means_no_unwaived_loss()
        return team.is_green

    team.branch()
    team.edit("next", (3,), RARE, True)
    team.waive("next")
    team.promote("next")
    team.switch_to_main()
    team.edit("first", (1,), RARE, True)
    team.promote("first")
    team.add(RARE[1], True)
    assert is_green()
    team.merge()
    assert team.here.forked
    assert not is_green()
    team.rollback()
    team.edit("first", (1, 2), RARE, True)
    team.predict("first")
    assert is_green()
    team.edit("first", (1, 2), [], True)
    assert not is_green()
    assert [team.counts[command, True] for command in ("waive", "promote")] == [1, 2]
