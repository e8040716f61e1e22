"""No tracked file holds a hash from which private text can be guessed."""

import shutil

from workbench import NAMES, gold_records, plain_hashes, record, write_jsonl

from piigate.project import Project

CELL = [record("cell", f"{{PERSON:{NAMES[9]}}}")]


def leaked(bench, name):
    tracked = b"".join(bytes(path) + data for path, data in bench.files().items())
    return [h for h in plain_hashes(Project(bench.root).set(name)) if h.encode() in tracked]


def test_a_private_set_leaves_no_plain_hash(bench, tmp_path):
    bench.add("cell", CELL)
    bench.run("predict", "file", "--set", "cell", "--from", write_jsonl(tmp_path / "p", CELL))
    assert leaked(bench, "cell") + leaked(bench, "gold") == []


def test_the_secret_comes_and_goes_with_privacy_and_the_champion_stays(bench):
    for option, is_plain in (("--shareable", True), ("--no-shareable", False)):
        assert "amend" not in bench.add("gold", gold_records(), option)
        assert bool(leaked(bench, "gold")) == is_plain
        assert bench.run("diff", "first", "first") == "No span changes.\n"
    assert "test_recall[first-gold-PERSON]" in (run := bench.gates("--live")).passed
    assert not run.failed


def test_a_clone_without_the_secret_cannot_discard_the_champions_predictions(bench, tmp_path):
    shutil.rmtree(bench.root / ".piigate")
    before = bench.files()
    file = write_jsonl(tmp_path / "gold.jsonl", gold_records())
    assert "--new-secret" in bench.run("add", file, "--name", "gold", status=2)
    assert bench.files() == before


def test_an_edited_detector_does_not_become_the_champion_under_a_new_secret(bench):
    bench.add("more", [record("more", f"{{PERSON:{NAMES[9]}}}")], "--shareable")
    shutil.rmtree(bench.root / ".piigate")
    bench.detector("first", misses=[1, 2, 3], predict=False)
    bench.add("gold", gold_records(), "--new-secret")
    bench.run("amend", "--reason", "the secret was lost")
    assert "as it was when promoted" in bench.run("promote", "first", status=1)


def test_ci_needs_the_folder_of_the_text_with_its_secret(bench, tmp_path, monkeypatch):
    outside = shutil.move(bench.root / ".piigate" / "external", tmp_path / "outside")
    monkeypatch.setenv("PIIGATE_EXTERNAL", str(outside))
    assert not bench.gates("--live").failed
    [secret] = outside.glob("*.key")
    secret.unlink()
    assert f"needs its secret, {secret.name}" in bench.gates().output

    assert "piigate amend" in bench.add("gold", gold_records(), "--new-secret")
    bench.run("amend", "--reason", "the secret was lost")
    bench.detector("next", misses=[3], predict=False)
    assert "lost: doc-3" in bench.run("promote", "next", status=1)
