import os
import subprocess
import sys
import zipfile
from pathlib import Path

import msgspec
import pytest
from hatchling.builders.wheel import WheelBuilder
from workbench import Bench, gold_records, piigate, record, write_jsonl

from piigate.project import Project
from piigate.project.criteria import Criteria, Leak, Regression

REPOSITORY = Path(__file__).parents[2]
WORKFLOW = ".github/workflows/gates.yml"


def test_a_new_project_runs_at_once_on_the_default_criteria(tmp_path):
    bench = Bench(tmp_path / "new")
    assert piigate("init", bench.root).status == 0
    run = bench.gates()
    assert run.passed
    assert not run.failed
    assert "no champion" in run.output
    criteria = Project(bench.root).criteria
    workflow = msgspec.structs.replace(criteria.workflow, sets=())
    assert msgspec.structs.replace(criteria, workflow=workflow) == Criteria(
        version=1,
        lines=criteria.lines,
        # These two gates apply only where the criteria name them.
        regression=Regression(exposed_documents=0.0),
        leak=Leak(exposed_documents=0.25),
    )


def test_init_from_a_built_wheel_equals_init_from_the_repository(tmp_path):
    [built] = WheelBuilder(str(REPOSITORY)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(built) as wheel:
        wheel.extractall(tmp_path / "site")
    subprocess.run(
        [sys.executable, "-m", "piigate", "init", "from-wheel"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path / "site")},
        check=True,
    )
    piigate("init", tmp_path / "from-source")

    def contents(root):
        files = {str(path.relative_to(root)): data for path, data in Bench(root).files().items()}
        [vendored] = (root / "vendor").iterdir()
        assert f"./vendor/{vendored.name}" in (root / "gates" / "requirements.txt").read_text()
        with zipfile.ZipFile(vendored) as wheel:
            packed = {name for name in wheel.namelist() if name.startswith("piigate/")}
        return packed, {k: v for k, v in files.items() if not k.startswith(("vendor", "reports"))}

    packed, files = contents(tmp_path / "from-wheel")
    assert (packed, files) == contents(tmp_path / "from-source")
    assert files[str(Path(WORKFLOW))] == (REPOSITORY / WORKFLOW).read_bytes()
    assert "piigate/template/gates/test_floor.py" in packed
    assert any(name.startswith("piigate/template/training/corpus/train/") for name in packed)


def test_own_labels_and_the_gates_that_fit_them(tmp_path):
    dense = record("a", "{NAME:甲}" * 9 + "{URL:乙}{DATE:丙}")
    gold = write_jsonl(tmp_path / "gold.jsonl", [dense])
    assert piigate("init", tmp_path / "new", "--from-gold", gold, "--quasi", "URL").status == 0
    project = Project(tmp_path / "new")
    assert (project.scheme.direct, project.scheme.quasi) == (("NAME",), ("DATE", "URL"))
    assert project.criteria.workflow.sets == ()  # perfect predictions would save only 0.41
    assert not project.set("gold").entry.shareable


def test_init_overwrites_nothing_and_writes_nothing_from_bad_gold(tmp_path):
    mine = tmp_path / "gates" / "conftest.py"
    mine.parent.mkdir()
    mine.write_text("mine")
    assert "conftest.py exists" in piigate("init", tmp_path).output
    assert piigate("init", tmp_path / "new", "--from-gold", mine).status == 2
    assert sorted(tmp_path.rglob("*")) == [mine.parent, mine]


def test_an_init_that_fails_late_leaves_only_what_was_there(tmp_path, monkeypatch):
    gold = write_jsonl(tmp_path / "fixtures" / "notes.jsonl", [record("a", "{PERSON:甲}")])
    monkeypatch.setenv("PIIGATE_EXTERNAL", "inside")
    for root in (tmp_path, tmp_path / "new"):
        assert "must lie outside" in piigate("init", root, "--from-gold", gold).output
        assert sorted(tmp_path.rglob("*")) == [gold.parent, gold]


def test_dropping_all_other_labels_keeps_piigates_own_and_the_named(tmp_path):
    marked = "{PERSON:甲}{TEL:1}{MISC:乙}{MISC:丙}{WARD:丁}"
    gold = write_jsonl(tmp_path / "gold.jsonl", [record("a", marked)])
    options = ["--map", "*=drop", "--map", "TEL=PHONE", "--quasi", "WARD"]
    run = piigate("init", tmp_path / "new", "--from-gold", gold, *options)
    assert "not scored, by '*': MISC (2)\n" in run.output
    project = Project(tmp_path / "new")
    assert (project.scheme.direct, project.scheme.quasi) == (("PERSON", "PHONE"), ("WARD",))
    assert project.set("gold").entry.spans == {"PERSON": 1, "PHONE": 1, "WARD": 1}


TEAM = {
    "pyproject.toml": '[tool.pytest.ini_options]\naddopts = "--env=ci"\n{testpaths}',
    "conftest.py": "def pytest_addoption(parser):\n"
    "    parser.addoption('--env')\n    parser.addoption('--live')\n",
    "tests/test_data.py": "def test_ours():\n    assert 1 + 1 == 2\n",
    "src/clinic/__init__.py": "",
    ".github/workflows/gates.yml": "theirs",
    ".gitignore": "vendor/",
}


@pytest.mark.parametrize(
    ("folder", "testpaths"), [(".", 'testpaths = ["tests"]'), (".", ""), ("qa/pii", "")]
)
def test_init_fits_an_existing_repository(tmp_path, monkeypatch, folder, testpaths):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    top = tmp_path / "team"
    for name, text in TEAM.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text(text.replace("{testpaths}", testpaths))
    subprocess.run(["git", "init", "-q", top], check=True)
    bench = Bench(top / folder)
    gold = write_jsonl(tmp_path / "gold.jsonl", gold_records())
    assert "git ignores vendor/piigate-" in piigate("init", bench.root, "--from-gold", gold).output

    def pytest_at_top(*arguments):
        command = [sys.executable, "-m", "pytest", "-q", *arguments]
        run = subprocess.run(command, cwd=top, capture_output=True, encoding="utf-8")
        assert run.returncode == 0, run.stdout + run.stderr
        return run.stdout.splitlines()[-1]

    assert pytest_at_top().startswith("1 passed in")
    assert (top / WORKFLOW).read_text() == "theirs"
    assert (top / ".gitignore").read_text().splitlines()[0] == "vendor/"
    [ours] = (top / ".github" / "workflows").glob("*-*.yml")
    assert (f'working-directory: "{folder}"' in ours.read_text()) == (folder != ".")
    assert (
        not (top / ".gitattributes").exists()
        or "* " not in (top / ".gitattributes").read_text()[:2]
    )

    bench.detector("ours", predict=False)
    rules = top / "src" / "clinic" / "rules.py"
    (bench.root / "detectors" / "ours.py").rename(rules)
    (bench.root / "detectors" / "ours.py").write_text("from clinic.rules import detect\n")
    bench.run("promote", "ours")
    assert " passed in" in pytest_at_top(f"{folder}/gates", "--live")
    rules.write_text(rules.read_text("utf-8").replace("090-", "080-"), "utf-8")
    assert bench.gates().failed
