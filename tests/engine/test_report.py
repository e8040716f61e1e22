import ast
import json
import re
import shutil
import string
from pathlib import Path

import pytest
from workbench import NAMES, SECRET, edit, gold_records, piigate, record, write_jsonl

from piigate import report as package
from piigate import review
from piigate.analysis.figures import HEADLINE
from piigate.project import Project, terms
from piigate.report import failures, findings
from piigate.report.sections import candidates, comparison, guide, verdict
from piigate.translation import Translator, catalogue, japanese

FLOOR = "direct = { recall = 0.90, precision = 0.85"


def report(bench, *options):
    bench.run("report", *options)
    return json.loads((bench.root / "reports" / "report.json").read_bytes())


def text(bench, name="report.md"):
    return (bench.root / "reports" / name).read_text(encoding="utf-8")


def statuses(result):
    return {found["detector"]: found["status"] for found in result["verdicts"]}


def test_the_verdict_is_that_of_the_gates_and_quotes_no_private_text(bench):
    bench.detector("second", misses=[0, 3, 4, 5])
    bench.run("promote", "second", status=1)
    bench.detector("idle", predict=False)
    result = report(bench)
    assert statuses(result) == {"second": "refused", "first": "champion"}
    run = bench.gates("--candidate", "second")
    failures = result["verdicts"][0]["failures"]
    assert sorted(f["reason"] for f in failures) == sorted(
        message.partition("\n")[0] for message in run.failed.values()
    )
    summary = text(bench, "summary.md")
    assert "| PERSON: recall (gold, stage 5) | **0.867** (26 / 30, " in summary
    assert "| gold | 0.133 (4 / 30, 0.032–0.297) | 0.133 (4 / 30, " in summary
    assert summary.index("second may not ship") < summary.index("second: change from first")
    assert "| idle | not measured | not measured | not measured |" in text(bench)
    assert not any(
        name.encode() in data for data in bench.files("reports").values() for name in NAMES
    )

    [person] = [
        row
        for row in result["tables"]["floors"]
        if (row["detector"], row["scope"], row["figure"]) == ("first", "PERSON", "recall")
    ]
    assert person["passed"] and person["unsettled"]  # 28 of 30 is too few to show 0.9


def test_private_text_is_shown_only_on_request_and_outside_tracked_paths(bench):
    before = bench.files()
    bench.run("report", "--show-text", "--lang", "ja")
    assert bench.files() == before
    folder = bench.root / ".piigate" / "report"
    holders = [f.name for f in folder.rglob("*.*") if NAMES[1] in f.read_text(encoding="utf-8")]
    assert holders == ["report.ja.html"]
    assert "コミットや共有をしないでください" in (folder / holders[0]).read_text(encoding="utf-8")


def test_a_candidate_goes_from_unjudged_through_review_to_champion(bench):
    bench.detector("second", misses=[1], predict=False)
    assert statuses(report(bench, "--candidate", "second")) == {"second": "refused"}
    assert "Some gates cannot be judged" in text(bench)
    assert "Run: piigate predict second" in text(bench)
    assert not (bench.root / "fixtures" / "predictions" / "second").exists()
    bench.run("predict", "second")
    assert statuses(report(bench, "--candidate", "second")) == {"second": "awaiting review"}
    bench.gates("-m", "snapshot", "--candidate", "second", "--snapshot-update")
    assert statuses(report(bench, "--candidate", "second")) == {"second": "ready"}
    bench.run("promote", "second")
    assert statuses(report(bench)) == {"second": "champion"}
    assert "second: change from first" in text(bench)
    assert "![first → second](figures/line-main.svg)" in text(bench)


def test_beating_a_weaker_baseline_than_the_lines_is_not_ready(bench):
    bench.detector("second", misses=[0, 1, 2])
    bench.detector("weak", misses=range(9))
    pair = ["--candidate", "second", "--baseline", "weak"]
    bench.gates("-m", "snapshot", *pair, "--snapshot-update")
    assert statuses(report(bench, *pair)) == {"second": "incomplete"}
    assert "Not judged against first" in text(bench)


def test_a_broken_contract_in_the_ledger_refuses(bench):
    bench.detector("second", misses=[1, 2], body="return [find(t) for t in texts if t[0]]")
    bench.run("promote", "second", status=1)
    [second, _] = report(bench)["verdicts"]
    assert (second["status"], second["failures"][0]["stage"]) == ("refused", 7)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("test_leak.py", "criteria without a gate"), ("test_floor.py", "did not run in full")],
)
def test_a_deleted_gate_is_no_pass(bench, name, cause):
    (bench.root / "gates" / name).unlink()
    bench.run("amend", "--reason", "a test")
    assert statuses(report(bench)) == {"first": "refused"}
    assert cause in text(bench)


def test_check_follows_the_cache_with_or_without_the_external_sets(bench, tmp_path):
    assert "it is missing. Run: piigate report" in bench.run("report", "--check", status=1)
    bench.add("more", [record("x", "{PERSON:黒川花子}です。")], "--partition", "regression")
    report(bench)
    written = bench.files("reports")
    moved = type(bench)(shutil.copytree(bench.root, tmp_path / "elsewhere"))
    moved.run("report")
    assert list(moved.files("reports").values()) == [
        written[bench.root / f.relative_to(moved.root)] for f in moved.files("reports")
    ]
    edit(moved.root / "reports" / "report.md", "may ship", "may sail")
    assert "its text" in moved.run("report", "--check", status=1)

    shutil.rmtree(bench.root / ".piigate" / "external")
    bench.run("report", "--check")
    cache = bench.root / "fixtures" / "predictions" / "first" / "gold.txt"
    intact = cache.read_bytes()
    edit(cache, ":DATE", ":PHONE")
    assert "predictions" in bench.run("report", "--check", status=1)
    assert statuses(report(bench)) == {"first": "refused"}
    assert "first no longer gives the spans of first@1 on gold" in text(bench)
    cache.write_bytes(intact)
    assert statuses(report(bench)) == {"first": "incomplete"}
    assert "| first | not measured |" in text(bench)
    assert not list((bench.root / "reports" / "figures").iterdir())


def test_own_labels_a_predictions_file_and_no_champion(tmp_path, bench):
    domain = "<b>|$x^$\n[a](b)"
    ward = {"spans": [{"start": 0, "end": 2, "label": "病棟"}]}
    gold = [record(f"n{n}", f"東{n}に入院", domain=domain) | ward for n in range(9)]
    file = write_jsonl(tmp_path / "wards.jsonl", gold)
    bench.root = tmp_path / "own"
    assert piigate("init", bench.root, "--from-gold", file).status == 0
    assert report(bench)["verdicts"] == []
    assert "No candidate" in text(bench)
    bench.run("predict", "vendor", "--set", "gold", "--from", file)
    assert statuses(report(bench)) == {"vendor": "ready"}
    assert "| 病棟 | 1.000† / 1.000† (n = 9) |" in text(bench)
    assert r"| \<b\>\|\$x^\$ \[a\](b) |" in text(bench)
    assert "<b>|" not in text(bench, "report.html")


def test_experiments_speed_and_published_figures(bench):
    records = [
        r | {"id": f"c{n}", "clue": ["before", "none"][n % 2], "seed": n // 2}
        for n, r in enumerate(gold_records()[:6])
    ]
    bench.add("trials", records, "--role", "analysis", "--partition", "regression")
    bench.run("predict", "first")
    speed = {"version": 1, "detectors": {"first": {"characters_per_second": 2198, "peak_mb": 950}}}
    (bench.root / "reports" / "speed.json").write_text(json.dumps(speed), encoding="utf-8-sig")
    (bench.root / "reports" / "published.toml").write_text(
        'version = 1\ncredit = "A paper"\n[[tables]]\ntitle = "Theirs"\nset = "gold"\nrows = [\n'
        '{figures = ["recall"], labels = "PERSON", published = {first = "0.9", gone = "0.5"}}]',
        encoding="utf-8",
    )
    report(bench)
    assert "| 2,198 | 950 |" in text(bench)
    assert "| PERSON | 0.9 | 0.933 | 0.5 | not measured |" in text(bench)
    assert "| caption: before | 0.889 / 1.000 " in text(bench)
    assert "| recall | 0.833 ± 0.144 (0.750–1.000) |" in text(bench)


@pytest.mark.parametrize(
    ("name", "contents", "cause"),
    [
        ("speed.json", '{"version": 2}', "Upgrade piigate"),
        ("speed.json", '{"version": 1, "detectors": []}', "detectors"),
        ("speed.json", "{", "speed.json"),
        ("published.toml", "version = 1", "credit"),
        ("descriptions.toml", "version = 1\ndetectors.a.ablation = 'b'", "ablation"),
        ("report.md", "My own notes", "was not written by piigate"),
        ("summary.md", "# Contents", "was not written by piigate"),
        ("report.html", "<title>pytest</title>", "was not written by piigate"),
        ("report.json", '{"version": 1}', "was not written by piigate"),
    ],
)
def test_unusable_files_are_named_and_left_alone(bench, name, contents, cause):
    (bench.root / "reports" / name).write_text(contents, encoding="utf-8")
    before = bench.files()
    assert cause in bench.run("report", status=2)
    assert bench.files() == before


def test_an_unknown_detector_is_refused(bench):
    assert "no detector named 'nobody'" in bench.run("report", "--candidate", "nobody", status=2)


def test_a_floor_may_judge_the_lower_bound(bench):
    assert not any("lower_bound" in key for key in terms.current_terms(Project(bench.root)))
    bench.criteria(FLOOR, f"{FLOOR}, lower_bound = true")
    message = bench.gates("-m", "floor").failed["test_recall[first-gold-PERSON]"]
    [low] = [
        row["low"]
        for row in report(bench)["tables"]["by_label"]
        if (row["scope"], row["figure"]) == ("PERSON", "recall")
    ]
    assert f"the lower bound of PERSON recall is {low:.3f} (28 / 30), must be at least" in message
    assert "lower bound of recall" in text(bench)
    assert SECRET not in message


def test_a_changed_champion_is_judged_on_the_sets_added_since(bench):
    bench.add("codes", [record("code", "内線 090-1-2")], "--role", "targets")
    bench.run("predict", "first")
    assert statuses(report(bench)) == {"first": "champion"}
    edit(bench.root / "detectors/first.py", "import re", "import re  # edited")
    bench.run("promote", "first", status=1)
    bench.run("predict", "first")
    assert statuses(report(bench)) == {"first": "champion"}  # a comment changes no span
    bench.detector("first", misses=[1])
    assert statuses(report(bench)) == {"first": "refused"}


def test_every_phrase_has_its_japanese():
    phrases = set()
    for folder in (Path(package.__file__).parent, Path(review.__file__).parent):
        for node in (n for f in folder.rglob("*.py") for n in ast.walk(ast.parse(f.read_bytes()))):
            match node:
                case ast.Call(args=[ast.Constant(phrase), *_]):
                    phrases |= {phrase} if ast.unparse(node.func).endswith("say") else set()
        for template in folder.rglob("*.html"):
            calls = re.findall(r"""say\((["'])(.*?)\1[,)]""", template.read_text("utf-8"))
            phrases |= {phrase for _, phrase in calls}
    assert len(phrases) > 150
    phrases |= {phrase for _, *own in verdict.STATUSES.values() for phrase in own}
    phrases |= {*failures.CRITERIA.values(), *verdict.PROBLEMS.values(), verdict.UNJUDGED}
    phrases |= {*findings.KINDS, *(figure for figure, _ in HEADLINE), *guide.PURPOSES.values()}
    phrases |= {guide.LOST_MEANS, comparison.ABOUT_EXPOSURE, candidates.ABOUT_CHANGE}
    assert not phrases - japanese().keys()


def test_the_catalogues_agree_with_each_other_and_keep_their_fields():
    def fields(phrase):
        return {field for _, field, _, _ in string.Formatter().parse(phrase) if field}

    for file in (Path(package.__file__).parents[1] / "japanese").glob("*.toml"):
        for english, phrase in catalogue(file.name).items():
            assert japanese()[english] == phrase
            assert fields(english) ^ fields(phrase) <= {"unit", "units", "name_unit"}, english


def test_a_message_is_translated_in_its_parts_and_an_unknown_one_is_kept():
    say = Translator("ja")
    stale = (
        "the baseline of line main: the predictions of b1 on {x} are stale: the detector has "
        "changed since they were made. Run: piigate predict b1"
    )
    assert say.message(stale) == (
        "系列 main の比較元：{x} に対する b1 の予測は古くなっています。"
        "予測のあとで検出器が変更されました。`piigate predict b1` を実行してください。"
    )
    assert say.message("something {new} went wrong") == "something {new} went wrong"
    assert Translator("en").message(stale) == stale
