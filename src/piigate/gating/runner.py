"""Running the gate files in a process that the caller's environment cannot configure."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Collection
from pathlib import Path

from piigate.gating.outcomes import GateOutcome
from piigate.gating.suite import Suite
from piigate.project import Project
from piigate.project.manifest import Stage

# No third-party plugin takes part, and the configuration file is an empty one.
PYTEST = [
    *("-q", "--capture=no"),
    *("-p", "no:cacheprovider", "-p", "syrupy", "-p", "piigate.gating.plugin"),
    *("-o", "truncation_limit_lines=0", "-o", "truncation_limit_chars=0"),
]


def run_gates(
    root: Path, name: str | None, mode: str, *options: str
) -> tuple[list[GateOutcome], str]:
    """The outcomes and summary for a candidate, or the champions. `mode` names the results file."""
    unwanted = ("PYTEST_", "PYTHONOPTIMIZE")
    environment = {key: value for key, value in os.environ.items() if not key.startswith(unwanted)}
    candidate = ["--candidate", name] if name else []
    with tempfile.TemporaryDirectory(prefix="piigate-") as folder:
        path = Path(folder) / "outcomes.json"
        (empty := path.with_name("pytest.ini")).touch()
        # With a pytest.ini in gates/, a conftest.py above it is the repository's own.
        top = root / "gates" if (root / "gates" / "pytest.ini").is_file() else root
        places = ["-c", str(empty), f"--rootdir={root}", f"--confcutdir={top}", f"{mode}={path}"]
        run = subprocess.run(
            [sys.executable, "-P", "-m", "pytest", "gates", *PYTEST, *places, *options, *candidate],
            cwd=root,
            env=environment | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
            stdout=subprocess.DEVNULL,
            check=False,
        )
        results = json.loads(path.read_bytes()) if path.exists() else {}
    outcomes = [GateOutcome(**outcome) for outcome in results.get("outcomes", ())]
    if run.returncode and all(outcome.status == "passed" for outcome in outcomes):
        live = ["--live"] if "--live" in options else []
        command = " ".join(["pytest gates", *candidate, *live])
        outcomes.append(run_fault(f"pytest ended with status {run.returncode}; see: {command}"))
    return outcomes, results.get("summary", "")


def not_run(
    suite: Suite, outcomes: list[GateOutcome], spared: Collection[str] = ()
) -> list[GateOutcome]:
    """The engine, not the gate files, says which gates there are. `spared` names families."""
    ran = {(outcome.gate, outcome.case) for outcome in outcomes}
    return [
        run_fault(f"the gate {gate[0]}({gate[1]!r}) did not run in full; restore it in gates/")
        for gate in suite.gates
        if gate[0] not in spared
        and any((" ".join(gate), case.id) not in ran for case in suite.cases(gate))
    ]


def run_fault(message: str) -> GateOutcome:
    """A failure of the run itself."""
    return GateOutcome(gate="", case="", stage=int(Stage.DATA), status="failed", message=message)


def reason(project: Project, fault: GateOutcome) -> str:
    """For the ledger and the report: no document text, and no path of this machine."""
    if fault.status == "skipped":
        return f"the gate {fault.gate} [{fault.case}] was skipped or expected to fail"
    said = f"the gate {fault.case} failed" if fault.gate == "own" else fault.headline
    for folder in (*project.external_folders, project.root):
        said = said.replace(f"{folder}{os.sep}", "")
    return said
