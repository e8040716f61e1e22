"""A line's history in the report: promotions, waivers, rollbacks and ablations."""

import json
import re
import shutil

import pytest
from workbench import Bench, edit, gold_records, record

DESCRIPTIONS = """\
version = 1
sets.gold.about = { en = "Calls to the front desk.", ja = "受付への電話。" }
detectors.plain = { ablation_of = "alpha", about = "alpha without its list of names" }
"""


def ship(bench, name, *, waive=False):
    bench.gates("-m", "snapshot", "--candidate", name, "--snapshot-update")
    if waive:
        bench.run("waive", name, "--reason", "<b>read</b> by the team")
    bench.run("promote", name)


def written(bench, name="report.md"):
    return (bench.root / "reports" / name).read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def shipped(crowned, tmp_path_factory):
    """`first` misses two names. `zeta` finds both and loses another, and `alpha` finds all."""
    bench = Bench(shutil.copytree(crowned.root, tmp_path_factory.mktemp("lines") / "project"))
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PIIGATE_EXTERNAL", raising=False)
        bench.detector("zeta", misses=[7])
        ship(bench, "zeta", waive=True)
        bench.detector("alpha")
        ship(bench, "alpha")
        bench.detector("plain", misses=range(12))
        (bench.root / "reports" / "descriptions.toml").write_text(DESCRIPTIONS, encoding="utf-8")
        bench.run("report")
    return bench


@pytest.fixture
def bench(shipped, tmp_path):
    return Bench(shutil.copytree(shipped.root, tmp_path / "project"))


def test_a_line_is_charted_in_the_ledgers_order_with_what_was_waived(shipped):
    text = written(shipped)
    assert "![first → zeta → alpha](figures/line-main.svg)" in text
    assert "| zeta replaced first | 1 lost, 2 gained |" in text
    assert re.search(r"Waiver for zeta \(.*missed 2 → 1.*\| 1 lost \| \\<b\\>read", text)
    assert "reviewed for the promotion of" in text
    assert "| gold | 1 | 2 | 0 | 0 | 0 | 0 | 1 |" in text  # first → zeta, and the one waived
    assert "<b>read" not in written(shipped, "report.html")


def test_an_ablation_stands_beside_its_detector(shipped):
    text = written(shipped)
    assert "alpha beside its ablation plain" in text
    assert "plain: alpha without its list of names" in text
    assert "| gold | recall | 0.800 | 1.000 | +0.200 better" in text
    assert "| gold | exposed documents | 0.400 | 0.000 | -0.400 better" in text


def test_sets_and_detectors_are_explained(shipped):
    text = written(shipped)
    assert "Calls to the front desk. (Marked text that is never trained on." in text
    assert "| main | champion, as alpha@1 |" in text
    assert "| main | former champion |" in text


def test_a_rollback_is_charted_and_leaves_no_candidate(bench):
    bench.run("rollback", "main", "--reason", "too slow")
    bench.run("report")
    text = written(bench)
    assert "![first → zeta → alpha → zeta]" in text
    assert "| Rolled back to zeta |  | too slow |" in text
    assert "The line was rolled back from alpha." in text
    [verdict] = json.loads(written(bench, "report.json"))["verdicts"]
    assert (verdict["detector"], verdict["status"]) == ("zeta", "champion")
    assert [waiver["detector"] for waiver in verdict["waivers"]] == ["zeta"]
    assert "| Waived | Reason |" in written(bench, "summary.md")


def test_versions_of_one_detector_have_names_of_their_own(bench):
    bench.detector("alpha", also=["誰でもない"], phone=r"090-\d+-\d+へ")
    bench.run("report")
    assert "![first → zeta → alpha@1 → alpha]" in written(bench)
    assert "alpha@1 → alpha: span changes" in written(bench)


def test_a_damaged_cache_is_not_called_unmeasured(bench):
    (bench.root / "fixtures" / "predictions" / "plain" / "gold.txt").write_text("<<<<<<< HEAD\n")
    bench.detector("broken")
    (bench.root / "detectors" / "broken.py").write_text("def detect(:\n")
    bench.detector("stale")
    bench.detector("stale", misses=[3], predict=False)
    output = bench.run("report")
    assert "Cannot be read: fixtures/predictions/plain/gold.txt is damaged" in output
    text = written(bench)
    assert "Some files cannot be read" in written(bench, "summary.md")
    assert "| plain | **cannot be read** |" in text
    assert "| broken | **cannot be read** |" in text
    assert "| stale | not measured |" in text
    assert len(json.loads(written(bench, "report.json"))["damaged"]) == 2


def test_the_gates_messages_are_translated(bench):
    bench.detector("weak", misses=range(9))
    bench.run("promote", "weak", status=1)
    bench.detector("weak", misses=range(8), predict=False)
    bench.criteria("recall = 0.90", "recall = 0.91", amend=False)
    (bench.root / "fixtures" / "predictions" / "plain" / "gold.txt").write_text("?\n")
    bench.run("report", "--lang", "ja")
    page = written(bench, "report.ja.html")
    assert "に対する weak の予測は古くなっています" in page
    assert "記録されていない判定条件の変更の数は 1 です" in page
    assert "再現率は 0.700 (21 / 30) です" in page or "再現率は 0.850 (51 / 60) です" in page
    assert "gold.txt が壊れています" in page
    prose = re.sub(r"<(script|style|code)\b.*?</\1>|<[^>]*>", " ", page, flags=re.DOTALL)
    prose = prose.replace("alpha without its list of names", "").replace("by the team", "")
    assert re.findall(r"[a-z]+ [a-z]+ [a-z]+", prose) == []


def test_a_former_champion_is_compared_on_the_documents_that_it_predicted(bench):
    added = record("new", "{PERSON:紫式部}様から。")
    bench.add("gold", [*gold_records(), added])
    bench.run("predict", "alpha")
    bench.run("report")
    text = written(bench)
    assert "![first → zeta → alpha]" in text
    assert "| gold (on the 31 documents that both have predicted) | 0 | 1 |" in text
    assert "cannot be read" not in text


def test_damaged_frozen_predictions_are_named(bench):
    for file in (bench.root / "detectors" / "champions").rglob("gold.txt"):
        edit(file, ":DATE", ":PHONE")
    named = r"champions/main/\w+/gold.txt is not the file that was frozen when its champion"
    assert re.search(named, bench.run("report"))
    assert "alpha may not ship" in written(bench)


def test_a_forked_line_is_reported(bench):
    ledger = bench.root / "reports" / "ledger.jsonl"
    twin = bench.ledger[-1] | {"id": "other", "detector": "plain"}
    ledger.write_bytes(ledger.read_bytes() + json.dumps(twin).encode() + b"\n")
    bench.run("report", "--lang", "ja")
    assert "系列 main が分岐しています" in written(bench, "summary.ja.md")


def test_a_detector_is_scored_on_the_labels_of_its_line(bench):
    bench.criteria('baseline = "none"', 'baseline = "none"\nlabels = ["PERSON", "DATE"]')
    bench.detector("plain", phone="no phone")
    bench.run("report", "--candidate", "plain")
    assert "The detectors of line main are not scored on PHONE." in written(bench)
    assert "| gold | 0.000 (0 / 30, " in written(bench, "summary.md")
