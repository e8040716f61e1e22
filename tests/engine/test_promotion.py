import shutil

import pytest
from workbench import NAMES, edit, gold_records, record, write_jsonl

from piigate.project import Project
from piigate.project.ledger import Ledger

ACCEPT = ("-m", "snapshot", "--candidate", "next", "--snapshot-update")


def champion(bench):
    return Project(bench.root).ledger.champions["main"].detector


def test_a_better_candidate_is_promoted_once_reviewed(bench, workers):
    other = bench.root / "gates" / "__snapshots__" / "some--other.txt"
    other.parent.mkdir()
    other.write_text("kept")
    bench.detector("next", misses=[1], predict=False)
    output = bench.run("promote", "next", status=1)
    assert f"pytest gates {' '.join(ACCEPT)}" in output
    assert (bench.ledger[-1]["awaiting_review"], champion(bench)) == (True, "first")

    assert not bench.gates(*ACCEPT, *workers).failed
    snapshot = (other.parent / "first--next.txt").read_text(encoding="utf-8")
    assert snapshot.endswith("## gold: 1 gained\ndoc-2  gained  PERSON 5-9\n")
    assert snapshot == bench.run("diff", "first", "next")
    bench.run("promote", "next")
    assert champion(bench) == "next"
    run = bench.gates(*workers)
    assert not run.failed
    assert "next@1 replaced first@1" in run.output
    assert other.read_text() == "kept"


def test_a_review_covers_only_the_changes_that_were_read(bench):
    bench.detector("next", misses=[1])
    bench.gates(*ACCEPT)
    bench.detector("next")
    [message] = bench.gates("--candidate", "next").failed.values()
    assert "+ doc-1  gained" in message


@pytest.mark.parametrize("options", ["-k nothing", "-k nothing -n 2", "--snapshot-update -m data"])
def test_the_environment_cannot_shrink_the_run(bench, monkeypatch, options):
    bench.detector("next", misses=[3], predict=False)
    before = bench.files("detectors")
    monkeypatch.setenv("PYTEST_ADDOPTS", options)
    monkeypatch.setenv("PYTHONOPTIMIZE", "1")
    edit(bench.root / "pytest.ini", "testpaths", f"addopts = {options}\ntestpaths")
    bench.run("promote", "next", status=1)
    refusal = bench.ledger[-1]
    assert (refusal["event"], refusal["stage"]) == ("refusal", 5)
    assert "spans lost since the baseline is 1" in refusal["reasons"][0]
    assert bench.files("detectors") == before


@pytest.mark.parametrize("mark", ["skip", "xfail", None])
def test_gate_files_cannot_shrink_the_run(bench, mark):
    bench.detector("next", misses=[3])
    gate = bench.root / "gates" / "test_regression.py"
    if mark:
        edit(gate, "def test_no_direct", f"@pytest.mark.{mark}\ndef test_no_direct")
    else:
        edit(gate, '@pytest.mark.regression("lost")\ndef test_', "def not_")
        (bench.root / "gates" / "test_snapshot.py").unlink()
    bench.run("amend", "--reason", "a test")
    output = bench.run("promote", "next", status=1)
    assert ("skipped or expected to fail" if mark else "did not run in full") in output
    assert champion(bench) == "first"


def test_a_gutted_gate_is_a_change_of_terms(bench):
    edit(bench.root / "gates" / "test_leak.py", "assert case", "assert True or case")
    assert "gates/test_leak.py" in bench.run("promote", "first", status=1)


def test_own_gates_take_part(bench):
    own = "def test_own(suite):\n    assert suite.trials[0].candidate.name != 'first'\n"
    (bench.root / "gates" / "test_own.py").write_text(own)
    bench.run("amend", "--reason", "a test")
    assert "test_own failed" in bench.run("promote", "first", status=1)


def test_the_funnel_predicts_nothing_past_the_first_failure(bench):
    bench.add("basic", [{"text": "橋本という関数"}], "--role", "negatives")
    bench.add("large", [{"text": "関数。" * 100}], "--role", "negatives")
    bench.add("unseen", gold_records()[:3], "--partition", "validation")
    bench.detector("next", also=["橋本"], predict=False)
    bench.run("promote", "next", status=1)
    assert {path.stem for path in bench.files("fixtures/predictions/next")} == {"unseen", "basic"}
    assert (bench.ledger[-1]["stage"], *bench.ledger[-1]["sets"]) == (4, "unseen", "basic")
    assert [Project(bench.root).ledger.uses(name) for name in ("basic", "large")] == [1, 0]


def test_additions_bind_the_next_candidate_but_not_the_champion(bench):
    hard = [record(f"new-{n}", f"{{PERSON:難{n}}}と{{PERSON:{NAMES[9]}}}") for n in range(9)]
    assert "amend" not in bench.add("gold", hard + gold_records())
    bench.add("more", hard)
    run = bench.gates()
    assert not run.failed
    assert "9 documents of gold" in run.output
    assert "9 documents of more" in run.output

    bench.detector("next", misses=[9], also=[r"難\d"], predict=False)
    output = bench.run("promote", "next", status=1)
    assert "lost: new-0 PERSON 3-7" in output  # the champion was run on them too
    assert not bench.gates().failed


def test_a_changed_champion_is_not_its_own_baseline_on_new_documents(bench):
    bench.detector("first", misses=[1])
    bench.add("more", [record("new", f"{{PERSON:{NAMES[9]}}}")])
    assert "With first as it was when promoted" in bench.run("promote", "first", status=1)


def test_correcting_gold_needs_an_amendment_that_rescores_the_baseline(bench):
    records = gold_records()
    del records[1]["spans"][1]
    assert "piigate amend" in bench.add("gold", records)
    assert bench.gates("-m", "data").failed_gates == {"test_every_change_of_terms_is_recorded"}
    assert "piigate amend" in bench.add("gold", [*records, record("more", "追加。")])
    assert "1 document replaced or removed, 2 new (doc-1, more)" in bench.run(
        "amend", "--reason", "doc-1 names a ship"
    )
    assert bench.ledger[-1]["baselines"]["first on gold"]["PERSON"] == [28, 0, 1]
    assert not bench.gates().failed
    assert "Nothing has changed" in bench.run("amend", "--reason", "again")


def test_dropping_a_set_needs_an_amendment_that_prunes_it(bench):
    manifest = bench.root / "fixtures" / "manifest.toml"
    before = manifest.read_bytes()
    bench.add("extra", [{"text": "関数"}], "--role", "negatives")
    bench.run("predict", "first")
    manifest.write_bytes(before)
    assert "sets/extra/partition" in bench.gates("-m", "data").output
    bench.run("amend", "--reason", "not needed")
    assert not list(bench.root.rglob("fixtures/**/extra.txt"))


def test_a_starting_baseline_is_not_held_to_the_floors(bench):
    bench.detector("b1", misses=range(20), extra='LABELS = ["PERSON", "PHONE"]')
    bench.criteria("[floor]", '[lines.b]\nbaseline = "b1"\ndetectors = ["b*"]\n[floor]')
    run = bench.gates()
    assert not run.failed
    assert "no champion on line b" in run.output

    bench.detector("b2")
    run = bench.gates("--candidate", "b2")
    assert run.failed_gates == {"test_span_changes_are_reviewed"}
    assert "test_recall[b2-gold-DATE]" in run.passed
    assert "test_false_positives[b2-gold-DATE]" not in run.passed
    assert "PERSON recall" in bench.run("promote", "b1", status=1)


def test_budgets_and_another_baseline(bench):
    bench.criteria("budgets = {}", "budgets = { PERSON = { misses = 1 } }")
    bench.detector("next", misses=[1, 2, 3])
    bench.detector("best")
    labels = ("--candidate", "next", "-k", "_positives or false_negatives or lost")
    assert not bench.gates(*labels).failed
    assert len(bench.gates(*labels, "--baseline", "best").failed) == 3


def test_another_domain_is_judged_on_its_own_labels(bench):
    marked = f"{{NAME:{NAMES[4]}}}は4月1日生まれ。{{OPTIONAL:{NAMES[5]}}}、{{FAC:駅}}。{{NAME:難}}"
    maps = ["--map", "NAME=PERSON", "--map", "OPTIONAL=unscored", "--map", "*=drop"]
    bench.add("wiki", [record("w", marked)], "--role", "other-domain", "--labels", "PERSON", *maps)
    floors = "[floor.sets]\nwiki = { PERSON = { recall = 0.6, precision = 1 } }\n[regression]"
    bench.criteria("[regression]", floors)
    bench.run("predict", "first")
    run = bench.gates("--candidate", "first", "-k", "wiki")
    assert set(run.failed) == {"test_recall[first-wiki-PERSON]"}
    assert {
        "test_precision[first-wiki-PERSON]",
        "test_true_positives[first-wiki-PERSON]",
    } < run.passed
    assert not any("DATE" in name for name in run.passed)


def test_absent_external_sets(bench, tmp_path, monkeypatch):
    outside = tmp_path / "outside"
    monkeypatch.setenv("PIIGATE_EXTERNAL", str(outside))
    published = write_jsonl(outside / "corpus.jsonl", gold_records())
    bench.run(
        "add", published, "--name", "public", "--lines", "3-30", "--optional-in-ci", "--published"
    )
    assert list(outside.iterdir()) == [published]
    bench.run("predict", "first")
    bench.detector("next")
    bench.gates(*ACCEPT)
    snapshot = bench.files("gates/__snapshots__")

    monkeypatch.delenv("PIIGATE_EXTERNAL")
    run = bench.gates("--candidate", "next", "--live", "--snapshot-update")
    assert (run.failed, len(run.skipped)) == ({}, 1)
    assert "Not checked (external; set PIIGATE_EXTERNAL): public" in run.output
    assert bench.files("gates/__snapshots__") == snapshot
    assert "this run requires it" in bench.run("promote", "next", status=1)

    shutil.rmtree(bench.root / ".piigate")
    assert not bench.gates().failed
    assert "no set can judge first" in bench.gates("--live", "-m", "floor").output
    assert len(bench.gates("--live", "-m", "data").failed) == 1
    assert "no set can judge next" in bench.gates("--candidate", "next", "-m", "direct").output


def test_a_version_promoted_in_place_passes_without_the_external_sets(bench, tmp_path, monkeypatch):
    monkeypatch.setenv("PIIGATE_EXTERNAL", str(tmp_path / "outside"))
    bench.add("public", gold_records())
    bench.run("predict", "first")
    bench.detector("first")
    bench.gates("-m", "snapshot", "--candidate", "first", "--snapshot-update")
    assert b"## public" in b"".join(bench.files("gates/__snapshots__").values())
    bench.run("promote", "first")
    monkeypatch.delenv("PIIGATE_EXTERNAL")
    assert not bench.gates().failed


def test_heavy_detectors_run_only_live(bench):
    bench.detector("first", misses=[1, 2], extra="HEAVY = True", predict=False)
    bench.run("promote", "first")
    run = bench.gates()
    assert "passed the contract when promoted" in run.output
    assert len(bench.gates("--live").passed - run.passed) == 6


def test_a_predictions_file_is_a_detector(bench, tmp_path):
    made = [
        {
            "example_id": f"hash-{n}",
            "text": r["text"],
            "predicted_spans": {
                f"{s['label'].lower()}: {r['text'][s['start'] : s['end']]}": [
                    [s["start"], s["end"]]
                ]
                for s in r["spans"]
            },
        }
        for n, r in enumerate(gold_records())
    ]
    file = write_jsonl(tmp_path / "eval.jsonl", made)
    maps = [f"--map={label.lower()}={label}" for label in ("PERSON", "PHONE", "DATE")]
    bench.run("predict", "next", "--set", "gold", "--from", file, *maps)
    assert NAMES[0] not in (bench.root / "detectors" / "next.jsonl").read_text(encoding="utf-8")
    bench.gates(*ACCEPT)
    assert "no contract" in bench.run("promote", "next")

    records = gold_records()
    records[0]["text"] += "追記"
    bench.add("gold", records)
    assert "for another text" in bench.run("predict", "next", status=2)


def test_a_set_with_no_gate_for_a_first_champion_is_frozen_too(bench):
    bench.add("wiki", gold_records()[:2], "--role", "other-domain")
    bench.criteria("[floor]", '[lines.b]\nbaseline = "none"\ndetectors = ["b*"]\n[floor]')
    bench.detector("b1", predict=False)
    bench.run("promote", "b1")
    assert bench.ledger[-1]["frozen"].keys() == {"gold", "wiki"}


def test_an_interrupted_promotion_changes_nothing_and_can_be_rerun(bench, monkeypatch):
    def fail(*_):
        raise OSError("No space left on device")

    bench.criteria("[floor]", '[lines.b]\nbaseline = "none"\ndetectors = ["b*"]\n[floor]')
    bench.detector("b1")
    with monkeypatch.context() as patch:
        patch.setattr(Ledger, "append", fail)
        bench.run("promote", "b1", status=2)
    assert "b" not in Project(bench.root).ledger.champions
    bench.run("promote", "b1")


def test_a_champion_cannot_be_forgotten_with_the_ledger(bench):
    (bench.root / "reports" / "ledger.jsonl").unlink()
    bench.run("amend", "--reason", "a test")
    assert bench.gates().failed_gates == {"test_line_has_its_baseline"}


def test_a_new_label_does_not_cut_the_champion_off_from_new_sets(bench):
    bench.criteria('quasi = ["DATE"]', 'quasi = ["DATE", "AGE"]')
    bench.add("ages", [record("a", f"{{PERSON:{NAMES[9]}}}、{{AGE:72歳}}")])
    body = "return [find(t) + [(5, 8, 'AGE')] * ('歳' in t) for t in texts]"
    bench.detector("next", misses=[1, 2], body=body, predict=False)
    assert "awaiting review" in bench.run("promote", "next", status=1)
    assert bench.ledger[-1]["awaiting_review"]


def test_debugging_a_detector_keeps_its_exception_out_of_the_ledger(bench, monkeypatch):
    monkeypatch.setenv("PIIGATE_DEBUG", "1")
    bench.detector("next", body="return {}[texts[0]]", predict=False)
    assert NAMES[0] in bench.run("promote", "next", status=1)
    assert "raised KeyError" in bench.ledger[-1]["reasons"][0]
    assert NAMES[0] not in str(bench.ledger)
