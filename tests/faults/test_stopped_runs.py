"""Killed or out of room at any point, a job leaves each file old or new, and can be rerun."""

import contextlib
import subprocess
import sys
from functools import cache

import pytest
from mishaps import contents, killed, starved
from workbench import NAMES, Bench, gold_records, piigate, record, write_jsonl

from piigate import files
from piigate.gating import promotion
from piigate.project import Project, champions, events
from piigate.training import candidates


@pytest.fixture
def bench(bench):
    bench.run("amend", "--reason", "so that its secret is the same in every copy")
    return bench


@pytest.fixture(params=[killed, starved])
def stopped(request):
    def states(folder, job):
        copies = request.param(folder, job)
        assert len(copies) > 1
        files._remove_abandoned.cache_clear()  # a rerun is a new process
        return copies

    return states


def command(*args, inside="."):
    def run(folder):
        with contextlib.chdir(folder / inside):
            return piigate(*args)

    return run


def check(stopped, folder, job, appended=()):
    before = contents(folder)
    copies = stopped(folder, job)
    after = contents(folder)
    assert after != before
    for copy in copies:
        left = contents(copy)
        assert before.keys() & after.keys() <= left.keys()
        for name, data in left.items():
            if name in appended:
                assert data == before.get(name) or after[name].startswith(data)
            elif not name.endswith((".partial", ".piigate-unfinished")):
                assert data in (before.get(name), after.get(name)), name
        if left != after:
            assert (run := job(copy)).status == 0, run.output
        # A cache that is already whole is not written again, so its partial copy may stay.
        ended = contents(copy).items()
        assert {n: d for n, d in ended if not (appended and n.endswith(".partial"))} == after


def test_predict(bench, stopped):
    bench.add("gold", gold_records())
    bench.detector("next", predict=False)
    caches = [f"fixtures/predictions/next/{name}.txt" for name in ("gold", "more")]
    check(stopped, bench.root, command("predict", "next"), caches)


@pytest.fixture
def still_clock(monkeypatch):
    class Still(events.datetime):
        @classmethod
        def now(cls, zone):
            return cls(2030, 1, 1, tzinfo=zone)

    monkeypatch.setattr(events, "datetime", Still)


def test_add(bench, stopped, tmp_path, still_clock):
    file = write_jsonl(tmp_path / "grown.jsonl", gold_records())
    caches = ["fixtures/predictions/second/gold.txt"]  # the champion predicts the new documents
    check(stopped, bench.root, command("add", file, "--name", "gold"), caches)


@pytest.mark.parametrize("source", ["notes/a.txt", "notes"])
def test_mask(bench, stopped, source):
    for name in ("a.txt", "b.txt", "ward/c.txt"):
        files.write_text(bench.root / "notes" / name, f"{NAMES[0]}様へ。\n")
    check(stopped, bench.root, command("mask", source, "-o", "masked", "--detector", "first"))


def test_an_unfinished_folder_that_holds_other_files_is_left_alone(bench):
    for name in ("a.txt", "b.txt"):
        files.write_text(bench.root / "notes" / name, "晴れ。\n")
    job = command("mask", "notes", "-o", "masked", "--detector", "first")
    copy = next(c for c in killed(bench.root, job) if (c / "masked" / "a.txt").exists())
    files.write_text(copy / "masked" / "mine.txt", "")
    before = contents(copy)
    assert "not an empty folder" in job(copy).output
    assert contents(copy) == before


def test_promote(bench, stopped, monkeypatch):
    bench.detector("next", also=["乙野", "丁"])
    real = cache(lambda *args, run=promotion.run_gates: run(bench.root, *args))
    real("next", "--funnel", *promotion.FUNNEL)  # the gates run once, in a process of their own
    monkeypatch.setattr(promotion, "run_gates", lambda _, *args: real(*args))
    for copy in stopped(bench.root, command("promote", "next")):
        [champion] = champions.current(Project(copy)).values()
        assert champion.name in ("second", "next")
        assert Bench(copy).run("diff", champion.name, "next") == "No span changes.\n"
        if champion.name == "second":
            Bench(copy).run("promote", "next")
            assert contents(copy / "detectors") == contents(bench.root / "detectors")
        assert not list(copy.rglob("*.partial"))


@pytest.mark.parametrize("replaces", [False, True])
def test_saving_what_train_or_repair_made(bench, stopped, replaces):
    def save(root, label="PHONE"):
        def weights(folder):
            for name in ("config.json", "model.safetensors"):
                files.write_text(folder / name, label)

        candidates.save_candidate(Project(root), "ward", weights)

    if replaces:
        save(bench.root, "PERSON")
        files.write_text(bench.root / "detectors" / "ward" / "notes.md", "mine")
    before = contents(bench.root / "detectors")
    copies = stopped(bench.root, save)
    after = contents(bench.root / "detectors")
    assert ("ward/notes.md" in after) == replaces
    for copy in copies:
        if (copy / "detectors" / "ward").exists():
            assert contents(copy / "detectors") in (before, after)
        candidates.check_name(Project(copy), "ward")  # how both commands begin
        assert contents(copy / "detectors") in (before, after)
        save(copy)
        assert contents(copy) == contents(bench.root)


def test_a_file_that_another_run_is_writing_is_not_taken_for_abandoned(tmp_path):
    path = tmp_path / "out"
    with files.atomic_write(path) as slow:
        files._remove_abandoned.cache_clear()
        files.write_text(path, "quick")
        slow.write(b"slow")
    assert contents(tmp_path) == {"out": b"slow"}


def test_runs_at_once_lose_nothing(bench, tmp_path):
    bench.detector("next", predict=False)
    commands = [["predict", "next", "--set", "gold"]] * 2
    for name in ("a", "b"):
        file = write_jsonl(tmp_path / f"{name}.jsonl", [record(name, f"{{PERSON:{name}}}")])
        commands.append(["add", file, "--name", name])
    runs = [
        subprocess.Popen([sys.executable, "-m", "piigate", *args], cwd=bench.root)
        for args in commands
    ]
    assert [run.wait() for run in runs] == [0] * 4
    assert {"a", "b"} < Project(bench.root).sets.keys()
    assert "Nothing has changed" in bench.run("amend", "--reason", "a test")
    assert "predicted 0 of 4" in bench.run("predict", "next", "--set", "gold")


def test_gates_that_cannot_write_their_outcomes_say_so(bench):
    options = ["-m", "data", "--outcomes=ward.toml/outcomes.json", "-p", "no:cacheprovider"]
    command = [sys.executable, "-m", "pytest", "gates", *options]
    run = subprocess.run(command, cwd=bench.root, capture_output=True)
    assert run.returncode
    assert run.stderr.startswith(b"Exit: cannot write")


def test_a_dead_worker_is_in_the_verdict(bench):
    own = bench.root / "gates" / "test_own.py"
    own.write_text("import os\ndef test_dies():\n    os._exit(9)\n", encoding="utf-8")
    options = ["-n1", "-k", "dies", "--max-worker-restart=0", "-p", "no:cacheprovider"]
    command = [sys.executable, "-m", "pytest", "gates", *options]
    run = subprocess.run(command, cwd=bench.root, capture_output=True)
    assert b"crashed while running 'gates/test_own.py::test_dies'" in run.stdout
    assert b"Verdict: FAILED" in run.stdout
