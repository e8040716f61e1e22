"""Lines with their own criteria, sets and labels, and their starting baselines."""

import pytest
from workbench import NAMES, gold_records, record

from piigate.project import Project


def add_line(bench, keys="", baseline="none", amend=True):
    line = f'[lines.b]\nbaseline = "{baseline}"\ndetectors = ["b*"]\n{keys}\n[floor]'
    bench.criteria("[floor]", line, amend=amend)


def test_a_line_has_its_own_thresholds(bench):
    add_line(bench, "floor.direct.recall = 0.99")
    bench.detector("b1", misses=[1])
    run = bench.gates("--candidate", "b1", "-m", "floor")
    assert "must be at least 0.99" in run.failed["test_recall[b1-gold-PERSON]"]
    assert run.failed_gates == {"test_recall"}
    assert not bench.gates().failed


@pytest.mark.parametrize("key", ['sets = ["go*"]', 'skip_sets = ["hard"]'])
def test_a_line_names_the_sets_that_bind_it(bench, key):
    bench.add("hard", [record("h", "{PERSON:難}")])
    add_line(bench, key)
    bench.detector("b1")
    assert "leave out of line b: hard" in bench.run("promote", "b1")
    assert "first on hard" in bench.run("promote", "first", status=1)


def test_a_declared_label_binds_neither_older_sets_nor_lines_without_it(bench):
    add_line(bench, 'labels = ["PERSON", "PHONE", "quasi"]')
    bench.criteria('"PHONE"]', '"PHONE", "SECRET"]', amend=False)
    bench.add("rough", [record("r", f"{{PERSON:{NAMES[9]}}}の鍵は{{SECRET:abc}}")])
    assert "labelled earlier: gold" in bench.run("amend", "--reason", "secrets")
    assert "SECRET" not in Project(bench.root).set("gold").labels
    assert not bench.gates().failed

    bench.detector("b1")
    bench.run("promote", "b1")
    secrets = "[(*m.span(), 'SECRET') for m in re.finditer('abc|電話', t)]"
    body = f"return [find(t) + {secrets} for t in texts]"
    bench.detector("next", misses=[1, 2], body=body)
    bench.promote("next")
    assert "SECRET recall" in bench.run("promote", "first", status=1)


@pytest.mark.parametrize(
    ("key", "cause"),
    [
        ('sets = ["glod"]', "names no set by 'glod'"),
        ('labels = ["NAME"]', "unknown label"),
        ("leak.rat = 0.1", "unknown field `rat`"),
        ("leak.rate = 2", "in [lines.b]"),
        ("negatives.sets.gold = 1", "not a set of stage 4"),
        ('skip_sets = ["gold"]\nworkflow.sets = ["gold"]', "which it leaves out"),
    ],
)
def test_a_line_cannot_name_what_does_not_exist(bench, key, cause):
    add_line(bench, key, amend=False)
    assert cause in bench.run("amend", "--reason", "a test", status=2)


@pytest.mark.parametrize("labels", ["['PERSON']", "['PERSON', 'PHONE', 'DATE']"])
def test_a_baseline_with_other_names_for_the_labels_is_refused_until_mapped(bench, labels):
    bench.criteria('["PERSON", ', '["PER", ', amend=False)
    bench.add("gold", gold_records(), "--map", "PERSON=PER")
    add_line(bench, baseline="b0")
    rename = "RENAME = {'PERSON': 'PER'}"
    bench.detector("b0", extra=f"LABELS = {labels}")
    bench.detector("b1", misses=[1], extra=rename)
    assert 'RENAME = {"PERSON": "PER"}' in bench.run("promote", "b1", status=1)
    bench.detector("b0", extra=f"LABELS = {labels}\n{rename}")
    assert "spans lost since the baseline is 1" in bench.run("promote", "b1", status=1)


def test_a_threshold_that_no_gate_file_reads_fails(bench):
    (bench.root / "gates" / "test_leak.py").unlink()
    bench.run("amend", "--reason", "a test")
    assert 'needs a test marked leak("exposed documents")' in bench.gates("-m", "data").output
