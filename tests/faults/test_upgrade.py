"""What release 0.3.0 stored opens whole, and its private hashes are keyed without loss."""

import json
from pathlib import Path

import pytest
from mishaps import killed
from workbench import Bench, plain_hashes

from piigate.project import Project, terms
from piigate.project.upgrading import upgrade


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """`second` succeeded `first`; then the private set `cell` and the file `vendor` came."""
    monkeypatch.delenv("PIIGATE_EXTERNAL", raising=False)
    root = tmp_path / "work" / "project"
    for name, text in json.loads(
        Path(__file__).with_name("released-0.3.0.json").read_bytes()
    ).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())
    return Bench(root)


def check_whole(bench):
    project = Project(bench.root)
    assert not terms.unrecorded(project)
    assert bench.run("diff", "second", "second") == "No span changes.\n"
    assert bench.run("diff", "second", "vendor", "--set", "gold") == "No span changes.\n"
    tracked = b"".join(bytes(path) + data for path, data in bench.files().items())
    hashes = [plain for gold in project.sets.values() for plain in plain_hashes(gold)]
    return [plain for plain in hashes if plain.encode() in tracked]


def test_it_passes_before_and_after_its_hashes_are_keyed(stored):
    files = stored.files()
    before = stored.gates("--live")
    assert (before.failed, stored.files()) == ({}, files)
    assert "second@1 replaced first@1" in before.output
    assert "hold plain hashes" in before.output
    assert check_whole(stored)

    output = stored.run("predict", "second")
    assert "Earlier commits still hold plain hashes" in output
    assert output.count("predicted 0 of") == 2
    assert check_whole(stored) == []
    after = stored.gates("--live")
    assert (after.passed, after.failed) == (before.passed, {})
    assert "first@1, promoted" in stored.run("rollback", "main", "--reason", "a test")


def test_a_killed_upgrade_can_be_run_again(stored):
    for copy in killed(stored.root, upgrade):
        upgrade(copy)
        assert check_whole(Bench(copy)) == []
