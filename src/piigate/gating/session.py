"""The hooks of a run that includes `gates/`. Workers judge; the controller gathers and reports."""

import json
import re
import shutil
import sys
import tempfile
import textwrap
import warnings
from collections.abc import Generator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest
from syrupy.assertion import SnapshotAssertion

from piigate import progress
from piigate.errors import InputError
from piigate.files import write_text
from piigate.garbage import collect_rarely
from piigate.gating.case import Case, Scored
from piigate.gating.figures import CountedSpan, Figure
from piigate.gating.listing import some
from piigate.gating.outcomes import GateOutcome
from piigate.gating.runner import run_fault
from piigate.gating.snapshot import SpanChanges
from piigate.gating.suite import FAMILIES, Gate, Suite
from piigate.gating.summary import summarise
from piigate.project import Project
from piigate.project.manifest import Stage
from piigate.project.sets import AbsentError
from piigate.wording import STAND_IN

COLOUR = re.compile(r"\x1b\[[\d;]*m")


class GateSession:
    def __init__(self, config: pytest.Config, root: Path, *, alone: bool) -> None:
        if alone:
            collect_rarely()
        self.config = config
        self.option = option = config.option
        self.worker: dict[str, Any] | None = getattr(config, "workerinput", None)
        self.suite = Suite(
            project=Project(root),
            candidate=option.candidate,
            baseline=option.baseline,
            live=option.live,
            require_external=option.require_external,
            show_text=option.show_text,
            predict=progress.bar if option.funnel else None,
            shared=Path(self.worker["piigate_shared"]) if self.worker else None,
        )
        self.outcomes: dict[str, GateOutcome] = {}
        self.positions: dict[str, int] = {}
        self.compared: tuple[float | None, str, float] | None = None  # by the running gate
        self.counted: list[CountedSpan] = []
        self.summary = ""
        markers = FAMILIES | {g: f"the gate concerns {g} identifiers" for g in ("direct", "quasi")}
        for name, meaning in markers.items():
            config.addinivalue_line("markers", f"{name}: {meaning}")
        # A run reads one pair's snapshot. syrupy would fail on the other pairs', or delete them.
        option.ignore_file_extensions = [*(option.ignore_file_extensions or ()), "txt"]
        # The summary lists failures, merging the many that have one cause. --tb=short undoes this.
        self.lists_failures = alone and option.tbstyle == "auto"
        if self.lists_failures:
            option.tbstyle, option.reportchars = "no", option.reportchars.replace("f", "")

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        if self.suite.shared is None:
            self.suite.shared = shared = Path(tempfile.mkdtemp(prefix="piigate-"))
            self.config.add_cleanup(lambda: shutil.rmtree(shared, ignore_errors=True))
        node.workerinput["piigate_shared"] = str(self.suite.shared)

    @pytest.fixture(name="suite")
    def suite_fixture(self) -> Suite:
        """The project and its trials, for gates of your own."""
        return self.suite

    @pytest.fixture
    def reviewed(self, snapshot: SnapshotAssertion) -> SnapshotAssertion:
        """The syrupy snapshot of the pair's span changes."""
        return snapshot.use_extension(SpanChanges)

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if gate := self._gate(metafunc.definition):
            if gate not in self.suite.gates:
                pytest.fail(f"piigate has no gate {gate[0]}({gate[1]!r})", pytrace=False)
            cases = [
                pytest.param(case, marks=[getattr(pytest.mark, g) for g in case.groups])
                for case in self.suite.cases(gate)
            ]
            metafunc.parametrize("case", cases)

    def pytest_make_parametrize_id(self, val: object) -> str | None:
        """Unlike `id=`, this hook leaves Japanese unescaped."""
        return "".join(filter(str.isprintable, val.id)) if isinstance(val, Case) else None

    @pytest.hookimpl(wrapper=True)
    def pytest_pycollect_makeitem(self) -> Generator[None, Any, Any]:
        """Drop the skipped placeholder that pytest makes for a gate with no cases."""
        made = yield
        return [i for i in made if _case(i) or not self._gate(i)] if type(made) is list else made

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items.sort(key=self._step)
        self.positions = {item.nodeid: position for position, item in enumerate(items)}

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed and self.lists_failures:  # the summary cannot say why a file is broken
            self.option.tbstyle = "short"

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        """A gate fails with its message alone: no traceback, and no local that holds text."""
        if not self._is_gate(item):
            return (yield)
        case = _case(item)
        try:
            with warnings.catch_warnings(record=True):  # a detector's warnings may quote text
                return (yield)
        except (AssertionError, InputError) as error:
            if not case:  # a gate of one's own keeps the traceback of its assertion
                if isinstance(error, AssertionError):
                    raise
                raise pytest.fail.Exception(str(error), pytrace=False) from None
            if isinstance(error, AbsentError):
                raise pytest.skip.Exception(f"not checked: {error}") from None
            message = COLOUR.sub("", str(error)).removeprefix("assert ") or f"{case.id} failed"
            if isinstance(error, AssertionError) and item.get_closest_marker("regression"):
                message += _waived(case)
            raise pytest.fail.Exception(message, pytrace=False) from None

    @pytest.hookimpl(tryfirst=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> None:
        if case := _case(pyfuncitem):
            case.prepare()

    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> list[str] | None:
        if isinstance(left, Figure) and isinstance(right, Figure | int | float):
            self.compared = left.value, op, right.limit if isinstance(right, Figure) else right
            self.counted = left.counted(right) if self.option.outcomes else []
            return left.explain(op, right)
        return None

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if self._is_gate(item):
            if not self.option.show_text:
                report.sections.clear()  # whatever a detector printed or logged may quote text
            position = self.positions.get(item.nodeid, 0)
            outcome = replace(self._outcome(item), status=report.outcome, position=position)
            if error := call.excinfo:
                said = error.errisinstance((AssertionError, pytest.fail.Exception))
                outcome = replace(outcome, message=str(error.value) if said else error.exconly())
            outcome = replace(outcome, compared=self.compared, counted=self.counted)
            vars(report)["piigate"] = vars(outcome)
        self.compared, self.counted = None, []
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, "piigate") and (report.when == "call" or not report.passed):
            self.outcomes[report.nodeid] = GateOutcome(**report.piigate)
        elif report.when not in ("setup", "call", "teardown"):  # xdist's own, for a dead worker
            self.outcomes[report.nodeid] = run_fault(str(report.longrepr))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(
        self, item: pytest.Item, nextitem: pytest.Item | None
    ) -> Generator[None, object, object]:
        result = yield
        ends_step = self.option.funnel and nextitem and self._step(nextitem) != self._step(item)
        if ends_step and any(outcome.status != "passed" for outcome in self.outcomes.values()):
            item.session.shouldfail = "the funnel stops at the first stage that fails"
        return result

    def pytest_sessionfinish(self, exitstatus: int) -> None:
        if self.worker or self.option.collectonly:
            return
        outcomes = sorted(self.outcomes.values(), key=lambda outcome: outcome.position)
        ended = exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED)
        self.summary = summarise(self.suite, outcomes, ended=ended, failures=self.lists_failures)
        if path := self.option.funnel or self.option.outcomes:
            results = {"outcomes": [vars(o) for o in outcomes], "summary": self.summary}
            try:
                write_text(path, json.dumps(results))
            except OSError as error:  # such as a full disk
                pytest.exit(f"cannot write {path}: {error.strerror}", pytest.ExitCode.USAGE_ERROR)
        if self.option.summary_file:
            self.option.summary_file.parent.mkdir(parents=True, exist_ok=True)
            with self.option.summary_file.open("a", encoding="utf-8") as file:
                file.write(f"## Gates\n\n{textwrap.indent(self.summary, '    ')}\n")

    @pytest.hookimpl(trylast=True)
    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self.summary:
            terminalreporter.section("gates")
            encoding = sys.stdout.encoding  # pytest would escape a whole line for one character
            for line in self.summary.encode(encoding, STAND_IN).decode(encoding).split("\n"):
                terminalreporter.line(line)

    def _is_gate(self, item: pytest.Item) -> bool:
        return item.path.resolve().is_relative_to(self.suite.project.gates)

    def _gate(self, item: pytest.Item) -> Gate | None:
        marks = (mark for mark in item.own_markers if mark.name in FAMILIES and mark.args)
        return next(((mark.name, mark.args[0]) for mark in marks), None)

    def _outcome(self, item: pytest.Item) -> GateOutcome:
        gate, case = self._gate(item), _case(item)
        if not gate or not case:  # a gate of the project's own
            return GateOutcome(gate="own", case=item.name, stage=int(Stage.CONTRACT))
        detector = case.comparison.candidate.name if case.comparison else None
        outcome = GateOutcome(
            gate=" ".join(gate),
            case=case.id,
            stage=int(case.stage),
            detector=detector,
            set=case.set,
        )
        if not isinstance(case, Scored):
            return outcome
        return replace(outcome, scope=case.scope, domain=case.domain, lower_bound=case.lower_bound)

    def _step(self, item: pytest.Item) -> tuple[int, int]:
        """The stage. Each negative set is a step of its own, so a large one waits for the rest."""
        if not (case := _case(item)):
            return Stage.CONTRACT, 0
        if case.stage == Stage.NEGATIVES and case.set:
            return case.stage, list(self.suite.project.sets).index(case.set)
        return case.stage, 0


def _case(item: pytest.Item) -> Case | None:
    case = item.callspec.params.get("case") if hasattr(item, "callspec") else None
    return case if isinstance(case, Case) else None


def _waived(case: Case) -> str:
    waived = case.result.waived if isinstance(case, Scored) else []
    return f"\n  Not counted, as waived: {some(waived)}" if waived else ""
