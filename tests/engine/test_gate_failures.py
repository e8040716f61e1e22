"""Every family of gates can fail, and says why."""

import subprocess
import sys

import pytest
from workbench import NAMES, SECRET, edit, gold_records, record

REVIEW = "test_span_changes_are_reviewed"


def test_the_champion_passes(bench, workers):
    run = bench.gates(*workers)
    assert not run.failed
    assert {
        "test_recall[first-gold-direct-医療]",
        "test_work_saved[first-gold-direct]",
    } < run.passed
    assert "28/0/2" in run.output
    assert "test_agrees_with_its_cache[first-cache]" in run.passed


def test_better_overall_but_one_name_lost(bench, workers):
    bench.detector("next", misses=[3])
    run = bench.gates("--candidate", "next", *workers)
    assert run.failed_gates == {"test_no_direct_identifier_is_lost", REVIEW}
    assert (
        "lost: doc-3 PERSON 5-9"
        in run.failed["test_no_direct_identifier_is_lost[next-gold-direct]"]
    )
    assert "29/0/1 (+1/+0/-1)" in run.output


def test_one_hit_swapped_for_another(bench, workers):
    bench.detector("next", misses=[1, 3])
    run = bench.gates("--candidate", "next", "-m", "direct", *workers)
    assert run.failed_gates == {"test_no_direct_identifier_is_lost"}
    assert not any("DATE" in name for name in run.passed)


def test_one_extra_false_positive(bench, workers):
    bench.detector("next", also=["橋本"])
    run = bench.gates("--candidate", "next", *workers)
    assert run.failed_gates == {"test_false_positives", "test_over_redaction_is_no_worse", REVIEW}
    message = run.failed["test_false_positives[next-gold-PERSON]"]
    assert "PERSON FP is 1, must be at most 0" in message
    assert "false positive: none PERSON 0-2" in message


def test_half_of_each_phone_number(bench, workers):
    bench.detector("next", misses=[1, 2], phone=r"090-\d\d\d")
    run = bench.gates("--candidate", "next", *workers)
    assert "test_recall[next-gold-PHONE]" in run.passed  # 7 of 13 characters still match
    assert run.failed_gates == {
        "test_character_recall",
        "test_exposed_documents",
        "test_exposed_documents_are_no_more",
        "test_exposed_characters_are_no_more",
        "test_no_direct_identifier_is_lost",
        REVIEW,
    }


def test_champion_edited_in_place(bench, workers):
    bench.detector("first", misses=[1, 2, 3])
    run = bench.gates(*workers)
    assert {"test_true_positives", "test_leak_rate_is_no_worse"} < run.failed_gates
    assert "TP is 27, must be at least 28" in run.failed["test_true_positives[first-gold-PERSON]"]


def test_stale_cache(bench, workers):
    bench.detector("first", predict=False)
    run = bench.gates(*workers)
    assert "stale" in run.failed["test_recall[first-gold-direct]"]
    assert all("Run: piigate predict first" in message for message in run.failed.values())
    assert not any(name.startswith(("test_recall", "test_true")) for name in run.passed)


def test_edited_gold(bench, workers):
    [file] = (bench.root / ".piigate" / "external").glob("*.jsonl")
    edit(file, '"end":9', '"end":8')
    run = bench.gates(*workers)
    assert "piigate add" in run.failed["test_set_matches_its_recorded_count_and_hash[gold]"]
    assert "test_recall[first-gold]" in run.failed


def test_loosened_threshold(bench, workers):
    bench.criteria("recall = 0.90", "recall = 0.50", amend=False)
    run = bench.gates(*workers)
    [message] = run.failed.values()
    assert "criteria.floor.direct.recall: 0.9 -> 0.5" in message
    assert "piigate amend" in message


def test_floors_leak_and_workflow(bench):
    bench.detector("weak", misses=range(12), also=["電話。"])
    run = bench.gates("--candidate", "weak", "-m", "floor or leak or workflow")
    assert run.failed_gates >= {
        *("test_recall", "test_precision", "test_leak_rate"),
        *("test_over_redaction", "test_residual_miss_rate"),
    }
    lines = run.failed["test_recall[weak-gold-PERSON]"].splitlines()
    assert lines[0] == "weak on gold: PERSON recall is 0.600 (18 / 30), must be at least 0.9"
    assert [line.strip() for line in (lines[1], lines[-1])] == [
        "missed: doc-0 PERSON 5-9",
        "and 7 more",
    ]


def test_work_saved_shows_its_ceiling_and_an_undefined_ratio_fails(bench):
    bench.criteria("work_saved = 0.50", "work_saved = 0.70")
    bench.detector("next", extra='LABELS = ["PERSON", "PHONE"]')
    run = bench.gates("--candidate", "next", "-m", "workflow or floor")
    assert "perfect predictions save 0.642" in run.failed["test_work_saved[next-gold-direct]"]
    assert "is — (0 / 0)" in run.failed["test_precision[next-gold-DATE]"]


def test_negatives(bench):
    bench.add("faults", [{"text": "4月1日という変数"}], "--role", "targets")
    bench.add("rare", [{"text": NAMES[5] + "。" * 1996}], "--role", "negatives")
    bench.add("common", [{"text": NAMES[5] + "、" * 1995}], "--role", "negatives")
    bench.run("predict", "first")
    run = bench.gates("--candidate", "first", "-m", "negatives")
    assert run.passed == {"test_false_direct_identifiers_are_rare[first-rare-direct]"}
    assert len(run.failed) == 2


@pytest.mark.parametrize(
    ("body", "failing"),
    [
        ("return [find(t) if i else [] for i, t in enumerate(texts)]", "batches"),
        ("return [find(t[:512]) for t in texts]", "long"),
        ("return [find(t) for t in texts if t]", "empty"),
        (
            "return [find(t) + [(0, len(t.encode()), 'DATE')] * ('㈱' in t) for t in texts]",
            "unicode",
        ),
    ],
)
def test_contract(bench, body, failing):
    bench.detector("next", body=body)
    run = bench.gates("--candidate", "next", "-m", "contract", "-k", "not cache")
    assert [name.partition("[")[2] for name in run.failed] == [f"next-{failing}]"]


def test_contract_loads_the_model_once_and_notices_a_drift(bench, monkeypatch):
    extra = """
import functools, os
@functools.cache
def load():
    with open("loads", "a") as log:
        log.write("x")
"""
    body = "load(); return [find(t)[int(os.environ.get('DRIFT', 0)):] for t in texts]"
    bench.detector("next", extra=extra, body=body)
    monkeypatch.setenv("DRIFT", "1")
    run = bench.gates("--candidate", "next", "-m", "contract", "-n", "2")
    assert run.failed_gates == {"test_agrees_with_its_cache"}
    assert (bench.root / "loads").read_text() == "xx"  # `predict`, and one worker


def test_training_text_in_an_evaluation_set(bench):
    copied = gold_records()[4]["text"].replace("電話", " 電話 ").replace("4", "４")
    bench.add("train", [record("t", copied)], "--partition", "train")
    run = bench.gates("-m", "data")
    assert "gold doc-4 and train t" in run.failed["test_set_shares_no_text_with_training[gold]"]


def test_generated_partitions_must_be_apart(bench):
    def generate(partition, marked, frame, part):
        records = [record(partition, marked, frames=[frame], parts=[part])]
        bench.add(partition, records, "--partition", partition)

    generate("train", "担当の{PERSON:甲野}がfooを確認して終了しました。", "a", "foo")
    generate("dev", "{PERSON:乙野}とbarの話をした。", "b", "bar")
    assert len(bench.gates("-k", "generated").passed) == 3
    generate("dev", "担当の{PERSON:甲野}がＦＯＯを確認して終了しました。", "renamed", "ＦＯＯ")
    assert len(bench.gates("-k", "generated").failed) == 3


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("character_recall", "character_recal", "unknown field `character_recal`"),
        ("budgets = {}", "budgets = { PRESON = {} }", "unknown label 'PRESON'"),
        ('sets = ["gold"]', 'sets = ["glod"]', "names 'glod'"),
        ("version = 1", "version = 2", "Upgrade piigate"),
    ],
)
def test_unusable_criteria_fail_any_selection(bench, old, new, cause):
    bench.criteria(old, new, amend=False)
    run = bench.gates("-m", "direct")
    assert not run.passed
    assert run.output.count(cause) == 1
    assert cause in bench.run("amend", "--reason", "a test", status=2)


def test_unheld_label_and_missing_baseline(bench):
    bench.criteria('quasi = ["DATE"]', 'quasi = ["DATE", "AGE"]')
    bench.criteria(
        "[floor]", '[lines.b]\nbaseline = "gone"\ndetectors = ["b*"]\n[floor]', amend=False
    )
    run = bench.gates("-m", "data")
    assert "AGE" in run.failed["test_every_label_is_held_by_some_set[criteria]"]
    assert "no detector named 'gone'" in run.failed["test_line_has_its_baseline[b]"]
    assert "criteria.lines.b" in run.failed["test_every_change_of_terms_is_recorded[ledger]"]


def test_edited_frozen_predictions(bench):
    [frozen] = (bench.root / "detectors" / "champions").rglob("gold.txt")
    edit(frozen, " 5-9:PERSON", "")
    assert "not the file that was frozen" in bench.gates("-m", "regression").output


def test_private_text_appears_nowhere_unless_asked_for(bench):
    talkative = "print(texts); __import__('warnings').warn(texts[0]); "
    crashes = "return [find(t) if t else {}[__import__('builtins').seen] for t in texts]"
    remembers = "__import__('builtins').__dict__.setdefault('seen', str(texts)); "
    bench.detector("next", misses=[0], body=talkative + remembers + crashes, predict=False)
    with pytest.warns(UserWarning):
        bench.run("predict", "next")
    summary = bench.root.parent / "job" / "summary.md"
    options = ["--candidate", "next", "--snapshot-update", f"--summary-file={summary}"]
    run = bench.gates(
        *options, "--tb=long", "--showlocals", "-vv", "-rA", "-o", "junit_logging=all"
    )
    assert "raised KeyError" in run.failed["test_survives_unusual_text[next-empty]"]
    assert "Verdict: FAILED" in summary.read_text(encoding="utf-8")

    outputs = [
        run.output,
        bench.run("diff", "first", "next"),
        bench.run("promote", "next", status=1),
    ]
    written = {path: data for path, data in bench.files("..").items() if path.suffix != ".py"}
    assert bench.root / ".." / "project/gates/__snapshots__/first--next.txt" in written
    assert not any(SECRET in text for text in outputs)
    assert not [path for path, data in written.items() if SECRET.encode() in data]
    assert SECRET in bench.gates("--candidate", "next", "-m", "direct", "--show-text").output
    assert SECRET in bench.run("diff", "first", "next", "--show-text")


def test_one_name_lost_through_a_file_that_the_fingerprint_lacks(bench):
    stop = bench.root / "stop.txt"
    stop.write_text("none")
    body = "stop = open('stop.txt').read(); return [[] if stop in t else find(t) for t in texts]"
    many = [record(f"m{n}", f"{{PERSON:{NAMES[9]}}}({n})") for n in range(200)]
    bench.add("many", many)
    bench.run("predict", "first")
    bench.detector("first", misses=[1, 2], body=body, predict=False)
    bench.run("promote", "first")
    stop.write_text("(7)")
    [message] = bench.gates().failed.values()
    assert "only cached: many m7 PERSON 0-4" in message
    bench.criteria("tolerance = 0.0", "tolerance = 0.01")
    assert not bench.gates().failed


def test_a_broken_gate_of_ones_own_says_where_and_why(bench, workers):
    own = bench.root / "gates" / "test_own.py"
    own.write_text("def test_mine():\n    {}['x']\n")
    assert "FAILED test_mine: KeyError: 'x'" in bench.gates(*workers).output
    own.write_text("def test_mine(:\n")
    command = [sys.executable, "-m", "pytest", "gates", *workers]
    assert b"SyntaxError" in subprocess.run(command, cwd=bench.root, capture_output=True).stdout
