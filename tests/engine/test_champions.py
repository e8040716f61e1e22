"""A champion is known by its behaviour, and can be returned to."""

import shutil

import pytest
from workbench import NAMES, edit, gold_records, record, write_jsonl

from piigate.project import Project

SAME = {"misses": [1, 2]}  # as the champion `first`
HEAVY = "import os\nHEAVY = True"
DRIFTS = "return [[] if os.environ.get('DRIFT', '?') in t else find(t) for t in texts]"
LOST = "test_no_direct_identifier_is_lost"
OTHER_PHONE = record("new", "{PHONE:090-12-3}へ。")
NARROWER = r"090-\d{4}-\d+"  # the same on `gold`


@pytest.fixture
def heavy(bench):
    bench.detector("first", **SAME, extra=HEAVY, body=DRIFTS, predict=False)
    bench.run("promote", "first")
    return bench


@pytest.mark.parametrize("name", ["gold", "more"])
def test_an_edit_that_shows_only_in_added_documents_is_caught(bench, name):
    bench.add(name, [*gold_records(), OTHER_PHONE])
    bench.detector("first", **SAME, phone=NARROWER)
    assert "lost: new PHONE" in bench.gates("--live").failed[f"{LOST}[first-{name}-direct]"]


def test_an_edit_that_shows_only_in_a_validation_set_needs_a_promotion(bench):
    bench.add("more", [*gold_records(), OTHER_PHONE], "--partition", "validation")
    bench.detector("first", **SAME, phone=NARROWER)
    run = bench.gates("--live")
    assert list(run.failed) == [f"{LOST}[first-more-direct]"]
    assert "piigate promote first" in run.output
    assert "piigate waive" not in run.output
    bench.run("report")
    bench.run("promote", "first")
    assert not bench.gates("--live").failed


def test_so_it_is_if_the_champion_never_predicted_them(heavy):
    assert "piigate predict first" in heavy.add("more", [OTHER_PHONE])
    heavy.detector("first", **SAME, phone=NARROWER, extra=HEAVY, body=DRIFTS)
    heavy.add("most", gold_records())
    heavy.run("predict", "first")
    assert "With first as it was when promoted" in heavy.gates("--live").output
    heavy.detector("first", **SAME, extra=HEAVY, body=DRIFTS)
    assert not heavy.gates("--live").failed


def test_a_new_fingerprint_with_the_same_spans_is_the_same_champion(bench, workers):
    bench.add("hard", [record("h", "{PERSON:難}")])
    bench.detector("first", **SAME, extra="# a comment", predict=False)
    before = bench.files()
    run = bench.gates(*workers)
    assert (run.failed, bench.files()) == ({}, before)
    assert "gives the spans of first@1" in run.output
    assert "Before you change" not in bench.add("more", [OTHER_PHONE])
    bench.detector("next", phone=NARROWER, also=["難"], predict=False)
    assert "lost: new PHONE" in bench.run("promote", "next", status=1)


def test_a_heavy_one_is_recognised_live_and_predicts_later_additions(heavy):
    heavy.detector("first", **SAME, extra=f"{HEAVY}  # a comment", body=DRIFTS, predict=False)
    assert "stale" in heavy.gates().output
    assert not heavy.gates("--live").failed
    heavy.add("more", [OTHER_PHONE])
    assert "has changed" not in heavy.run("predict", "first")
    assert heavy.run("diff", "first", "first") == "No span changes.\n"


def test_promote_does_not_trust_the_cache(heavy, monkeypatch):
    heavy.criteria("[contract]", "[contract]\nheavy_characters = 1")
    heavy.detector("next", **SAME, extra=HEAVY, body=DRIFTS)
    monkeypatch.setenv("DRIFT", NAMES[20])
    assert "lost: doc-20 PERSON" in heavy.run("promote", "next", status=1)


SERVICE = """
from piigate.detection.remote import per_text
answer = detect
detect = per_text(lambda text: answer([text])[0], concurrency=1)
"""


def as_service(bench, name, **options):
    bench.detector(name, **options, predict=False)
    with (bench.root / "detectors" / f"{name}.py").open("a", encoding="utf-8") as file:
        file.write(SERVICE)
    bench.run("predict", name)


def test_nor_that_of_a_service_which_piigate_calls(heavy, monkeypatch):
    heavy.criteria("[contract]", "[contract]\nheavy_characters = 1")
    as_service(heavy, "next", **SAME, extra=HEAVY, body=DRIFTS)
    monkeypatch.setenv("DRIFT", NAMES[20])
    assert "lost: doc-20 PERSON" in heavy.run("promote", "next", status=1)


@pytest.mark.parametrize("drifts", [False, True])
def test_a_noisy_service_is_promoted_as_reviewed_unless_a_span_is_gone(bench, monkeypatch, drifts):
    bench.criteria("tolerance = 0.0", "tolerance = 0.1")
    # The cache lacks a name that most runs find, and every seventh answer lacks its last span.
    noisy = (
        "return [find(t)[: -1 if os.environ.get('NOISE') and next(CALLS) % 7 == 0 else None] "
        "if os.environ['DRIFT'] not in t else find(t)[1:] for t in texts]"
    )
    monkeypatch.setenv("DRIFT", NAMES[1])
    as_service(bench, "next", extra=f"{HEAVY}\nCALLS = iter(range(10**9))", body=noisy)
    bench.review("next")
    monkeypatch.setenv("NOISE", "1")
    monkeypatch.setenv("DRIFT", NAMES[20] if drifts else "?")
    output = bench.run("promote", "next", status=int(drifts))
    assert ("lost: doc-20 PERSON" in output) == drifts


def test_an_edit_is_caught_although_the_documents_that_show_it_are_rewritten(bench):
    bench.detector("first", misses=[1, 2, 3], predict=False)
    records = gold_records()
    records[3]["text"] += "以上。"
    bench.add("gold", records)
    bench.run("amend", "--reason", "a sentence was missing")
    assert "as it was when promoted" in bench.run("promote", "first", status=1)


@pytest.mark.parametrize(
    ("misses", "predict", "problem"),
    [
        ([1, 2], True, None),
        ([1, 2, 3], False, "no set can judge first"),
        ([1, 2, 3], True, "no longer gives the spans of first@1 on gold"),
    ],
)
def test_without_the_text_an_edit_passes_only_if_its_cache_shows_no_change(
    bench, misses, predict, problem
):
    bench.detector("first", misses=misses, extra="# edited", predict=predict)
    shutil.rmtree(bench.root / ".piigate")
    run = bench.gates()
    assert problem in run.output if problem else not run.failed


def test_refresh_shows_a_drift_and_leaves_the_champions_predictions(heavy, monkeypatch):
    heavy.add("more", [OTHER_PHONE])
    heavy.run("predict", "first")
    monkeypatch.setenv("DRIFT", "090-12-3")
    assert "reran all 32 documents" in (run := heavy.gates("--live")).output
    assert run.failed_gates == {"test_agrees_with_its_cache"}
    assert "predicted 1 of 1" in heavy.run("predict", "first", "--refresh")
    assert LOST in heavy.gates().failed_gates


def test_a_predictions_file_is_held_to_what_it_gave_for_additions(bench, tmp_path):
    def take(name, records):
        bench.run("predict", "file", "--set", name, "--from", write_jsonl(tmp_path / "p", records))

    take("gold", gold_records())
    bench.promote("file")
    bench.add("more", [OTHER_PHONE])
    take("more", [OTHER_PHONE])
    assert not bench.gates().failed
    take("more", [OTHER_PHONE | {"spans": []}])
    assert LOST in bench.gates().failed_gates


def test_live_fails_if_it_judged_nothing_and_names_the_others(bench):
    bench.detector("next", predict=False)
    [note] = [line for line in bench.gates().output.splitlines() if "Not judged" in line]
    assert "next" in note
    assert "first" not in note
    bench.criteria("[lines.main]", "[lines.other]")
    assert not bench.gates().failed
    run = bench.gates("--live", "-m", "direct")
    assert run.failed
    assert "no detector was judged" in run.output


def test_rollback_returns_a_step_at_a_time(bench):
    bench.detector("first", misses=[1])
    assert "first@2 is now the champion" in bench.promote("first")
    assert "first@2 replaced first@1" in bench.gates().output
    bench.detector("next")
    bench.promote("next")

    assert "first@2, promoted on" in bench.run("rollback", "main", "--reason", "too slow")
    assert bench.ledger[-1]["reason"] == "too slow"
    assert not bench.gates().failed
    bench.run("rollback", "main", "--reason", "still too slow")
    assert "still first@2, which was rolled back" in bench.gates().output
    bench.detector("first", **SAME)
    assert not bench.gates().failed
    assert "no earlier champion" in bench.run("rollback", "main", "--reason", "x", status=2)
    assert "no line named" in bench.run("rollback", "first", "--reason", "x", status=2)


def test_rollback_ends_the_waiver_of_what_it_withdrew(bench):
    bench.detector("next", misses=[3])
    bench.review("next")
    bench.run("waive", "next", "--reason", "a test")
    bench.run("promote", "next")
    bench.run("rollback", "main", "--reason", "that name matters")
    assert "lost: doc-3" in bench.run("promote", "next", status=1)


def test_rollback_freezes_a_champion_again_whose_predictions_are_gone(bench):
    [folder] = (bench.root / "detectors" / "champions" / "main").iterdir()
    bench.detector("next")
    bench.promote("next")
    shutil.rmtree(folder)
    edit(bench.root / "detectors" / "first.py", "import re", "import re  # edited")
    assert "were not kept" in bench.run("rollback", "main", "--reason", "x", status=2)
    bench.detector("first", **SAME)
    bench.run("rollback", "main", "--reason", "x")
    assert Project(bench.root).ledger.champions["main"].detector == "first"
    assert not bench.gates().failed
