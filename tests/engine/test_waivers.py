"""A better candidate may lose the spans that were waived for it, and no others."""

import pytest
from workbench import NAMES, gold_records, record

LOST = "test_no_direct_identifier_is_lost"
WAIVE = ("waive", "next", "--reason", "two names gained for one")


def waived(bench, **faults):
    bench.detector("next", **faults)
    bench.review("next")
    return bench.run(*WAIVE)


def test_a_usual_retrain_ships_with_its_waiver_on_record(bench):
    bench.detector("next", misses=[3], also=["橋本"])
    assert "piigate waive next" in bench.run("promote", "next", status=1)
    assert "awaiting review" in bench.run(*WAIVE, status=1)
    bench.review("next")
    assert "Missed direct identifiers: 2 -> 1" in bench.run(*WAIVE)
    assert bench.ledger[-1]["spans"] == {
        "gold": [["doc-3", "lost", "PERSON", 5, 9], ["none", "new false positive", "PERSON", 0, 2]]
    }
    listed = bench.run("diff", "first", "next")
    assert "doc-3  lost  PERSON 5-9  [waived]" in listed
    assert listed.count("[waived]") == 2
    assert "Waived on gold: lost: doc-3 PERSON 5-9" in bench.run("promote", "next")
    assert "promoted with 2 spans waived: two names gained for one" in bench.gates().output
    assert bench.run("diff", "first@1", "next@1").count("[waived]") == 2


@pytest.mark.parametrize("faults", [{"misses": [3, 4, 5]}, {"misses": [3, 4]}])
def test_a_candidate_that_is_no_better_is_refused(bench, faults):
    bench.detector("next", **faults)
    bench.review("next")
    before = bench.ledger
    assert "A waiver needs fewer misses" in bench.run(*WAIVE, status=1)
    assert bench.ledger == before


def test_as_few_misses_need_fewer_false_positives_over_all_sets(bench):
    bench.add("prose", [{"text": NAMES[3] + "。" * 3000}], "--role", "negatives")
    assert "False positives: 1 -> 0" in waived(bench, misses=[1, 3])


def test_it_covers_no_other_span(bench):
    waived(bench, misses=[3])
    bench.add("more", [record("new", f"{{PERSON:{NAMES[3]}}}、{{PERSON:{NAMES[1]}}}")])
    bench.add("gold2", [record("a", f"{{PERSON:{NAMES[1]}}}")])
    bench.run("predict", "next")
    run = bench.gates("--candidate", "next", "-m", "regression")
    assert set(run.failed) == {f"{LOST}[next-more-direct]"}


def test_it_lapses_when_the_candidate_is_edited(bench):
    waived(bench, misses=[3])
    bench.detector("next", misses=[1, 2, 3])  # the waived loss, without the gains
    run = bench.gates("--candidate", "next")
    assert LOST in run.failed_gates
    assert "has lapsed" in run.output


def test_it_lapses_when_the_gains_vanish_behind_the_fingerprint(bench, monkeypatch):
    body = "return [[] if os.environ.get('GONE', '?') in t else find(t) for t in texts]"
    waived(bench, misses=[3], extra="import os", body=body)
    monkeypatch.setenv("GONE", NAMES[1])
    assert "spans lost since the baseline is 2" in bench.run("promote", "next", status=1)


def test_it_lifts_no_floor(bench):
    waived(bench, misses=[3], also=["電話"])
    run = bench.gates("--candidate", "next")
    assert "test_precision" in run.failed_gates
    assert "test_false_positives" not in run.failed_gates
    assert "precision" in bench.run("promote", "next", status=1)


def test_a_failure_says_what_was_waived(bench):
    waived(bench, misses=[3])
    added = record("new", f"{{PERSON:{NAMES[3]}}}、{{PERSON:{NAMES[1]}}}")
    bench.add("gold", [*gold_records(), added])
    bench.run("predict", "next")
    message = bench.gates("--candidate", "next", "-k", "lost").failed[f"{LOST}[next-gold-direct]"]
    assert "baseline is 1" in message
    assert "lost: new PERSON 0-4" in message
    assert "Not counted, as waived: lost: doc-3 PERSON 5-9" in message


def test_moved_boundaries_can_be_waived_too(bench):
    moved = "(a - (k == 'PHONE' and '3日' in t), b - (k == 'DATE'), k)"
    body = f"return [[{moved} for a, b, k in find(t)] for t in texts]"
    output = waived(bench, body=body)
    assert "30 less covered" in output
    assert "3 masks more" in output
    assert not bench.gates("--candidate", "next", "-m", "regression").failed


def test_nothing_to_waive_and_bad_usage_write_nothing(bench):
    bench.detector("next")
    before = bench.ledger
    assert "nothing to waive" in bench.run(*WAIVE)
    assert "give a reason" in bench.run("waive", "next", "--reason", " ", status=2)
    assert "no detector named" in bench.run("waive", "gone", "--reason", "x", status=2)
    assert bench.ledger == before
