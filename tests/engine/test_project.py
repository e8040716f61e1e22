"""Registering sets, and the cache."""

import json
import os
import subprocess
import sys
from collections import Counter
from contextlib import nullcontext

import pytest
from workbench import SECRET, edit, gold_records, record, write_jsonl

from piigate.project import Project, predictors
from piigate.project.registry import add_set

LOGGING = "open('seen', 'a').write('x' * len(texts)); return [find(t) for t in texts]"
pytestmark = pytest.mark.filterwarnings("ignore::ResourceWarning")


def seen(bench):
    log = bench.root / "seen"
    count = len(log.read_text())
    log.write_text("")
    return count


def test_ten_new_documents_predict_ten_and_dropped_ones_are_pruned(bench):
    bench.detector("next", body=LOGGING)
    assert seen(bench) == 31
    bench.add("gold", gold_records()[5:] + [record(f"new-{n}", f"文{n}") for n in range(10)])
    bench.run("predict", "next")
    assert seen(bench) == 10
    cache = bench.root / "fixtures" / "predictions" / "next" / "gold.txt"
    assert len(cache.read_bytes().splitlines()) == 1 + 36
    (bench.root / "detectors" / "next.py").unlink()
    bench.run("predict", "first")
    assert not cache.parent.exists()


def test_a_killed_run_resumes(bench):
    dies = "len(texts) > 2 and texts[-1][0] == '橋' and os.environ.get('DIE') and os._exit(9); "
    bench.detector("next", extra="import os", body=dies + LOGGING, predict=False)
    command = [sys.executable, "-m", "piigate", "predict", "next"]
    assert subprocess.run(command, cwd=bench.root, env=os.environ | {"DIE": "1"}).returncode == 9
    done = seen(bench)
    cache = bench.root / "fixtures" / "predictions" / "next" / "gold.txt"
    cache.write_bytes(cache.read_bytes()[:-9])  # and its last line was cut short
    bench.run("predict", "next")
    assert 0 < done < 31
    assert seen(bench) == 31 - done + 1
    assert bench.run("diff", "first", "next").count("  gained") == 2


def test_a_detector_that_cannot_run_leaves_the_old_cache(bench):
    before = bench.files("fixtures")
    bench.detector("first", body="import no_such_model", predict=False)
    assert "No module named 'no_such_model'" in bench.run("predict", "first", status=2)
    assert bench.files("fixtures") == before


def test_labels_outside_the_project_must_be_declared(bench):
    body = "return [[(0, 1, 'LINK'), *find(t)] for t in texts]"
    bench.detector("next", misses=[1, 2], body=body, predict=False)
    assert "List such labels in its LABELS" in bench.run("predict", "next", status=2)
    labels = "LABELS = ['LINK', 'PERSON', 'PHONE', 'DATE']"
    bench.detector("next", misses=[1, 2], body=body, extra=labels)
    assert bench.run("diff", "first", "next") == "No span changes.\n"


def test_a_shareable_folder_is_registered_in_place(bench):
    folder = bench.root / "corpus"
    folder.mkdir()
    (folder / "a.txt").write_text("%%% a | 医療\n{PERSON:甲}さん\n", encoding="utf-8")
    bench.run("add", "corpus", "--name", "corpus", "--partition", "train", "--shareable")
    (folder / "a.txt").write_text("%%% a\n{PERSON:乙}さん\n%%% b\nなし\n", encoding="utf-8")
    assert "amend" not in bench.run("add", "corpus", "--name", "corpus")
    entry = Project(bench.root).set("corpus").entry
    assert (entry.path, entry.partition, entry.documents) == ("corpus", "train", 2)
    assert not list((bench.root / "fixtures").glob("*.jsonl"))


def test_a_new_file_under_a_shareable_name_is_private(bench):
    bench.add("open", [record("a", "{PERSON:甲}")], "--shareable")
    assert (bench.root / "fixtures" / "open.jsonl").exists()
    bench.add("open", gold_records())
    assert not any(SECRET.encode() in data for data in bench.files("fixtures").values())
    assert (bench.root / ".piigate" / ".gitignore").read_text() == "*\n"


def test_a_copy_keeps_what_the_view_selected(bench):
    records = [
        record("a", "{PER:甲}と{MAYBE:乙}", caption="氏名", info={"split": "test"}),
        record("b", "{PER:丙}", info={"split": "dev"}),
    ]
    maps = ["--map", "PER=PERSON", "--map", "MAYBE=unscored"]
    bench.add("part", records, "--where", "info.split=test", *maps)
    [document] = Project(bench.root).set("part").documents
    assert (document.caption, document.spans[0].label) == ("氏名", "PERSON")
    assert document.unscored[0][:2] == (2, 3)


def test_add_leaves_out_named_documents(bench):
    records = [record("plain", "晴れ。"), record("named", "著者は青木。")]
    bench.add("prose", records, "--role", "negatives", "--skip", "named")
    assert [d.id for d in Project(bench.root).set("prose").documents] == ["plain"]


@pytest.mark.parametrize(
    ("records", "options", "cause"),
    [
        (gold_records() * 2, [], "line 32: duplicate id 'doc-0'"),
        ([], [], "no documents"),
        ([record("a", "なし")], [], "--role negatives"),
        (gold_records(), ["--name", "../up"], "cannot be a name"),
        (gold_records(), ["--name", "GOLD"], "already a set"),
        (gold_records(), ["--labels", "NAME"], "unknown label"),
        (gold_records(), ["--role", "targets", "--partition", "regression"], "must be train"),
    ],
)
def test_a_bad_set_writes_nothing(bench, tmp_path, records, options, cause):
    file = write_jsonl(tmp_path / "bad.jsonl", records)
    before = bench.files()
    assert cause in bench.run("add", file, "--name", "bad", "--shareable", *options, status=2)
    assert bench.files() == before


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("fixtures/manifest.toml", "version = 2", "version = 3"),
        ("fixtures/predictions/first/gold.txt", '"version": 1', '"version": 2'),
        ("reports/ledger.jsonl", '"version":2', '"version":3'),
    ],
)
def test_newer_formats_are_refused(bench, path, old, new):
    edit(bench.root / path, old, new)
    assert "Upgrade piigate" in bench.run("predict", "first", status=2)


def test_a_checkout_with_crlf_passes(bench):
    for path, data in bench.files().items():
        path.write_bytes(data.replace(b"\n", b"\r\n"))
    assert not bench.gates().failed


def test_the_plugin_leaves_other_tests_alone(bench):
    (bench.root / "gates" / "criteria.toml").write_text("broken")
    (bench.root / "tests").mkdir()
    (bench.root / "tests" / "test_other.py").write_text(
        "import sys\ndef test_it():\n    assert 'piigate.project' not in sys.modules\n"
    )
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "tests"], cwd=bench.root, capture_output=True
    )
    assert run.returncode == 0
    assert b"Verdict" not in run.stdout


def test_git_takes_no_private_file_that_lies_in_the_project(bench, monkeypatch):
    def offered():
        command = ["git", "ls-files", "-z", "--others", "--exclude-standard"]
        names = subprocess.check_output(command, cwd=bench.root).decode().split("\0")[:-1]
        return {name for name in names if SECRET.encode() in (bench.root / name).read_bytes()}

    subprocess.run(["git", "init", "-q"], cwd=bench.root, check=True)
    code = offered()
    name = "notes [1].jsonl"
    write_jsonl(bench.root / name, gold_records())
    assert ".gitignore" in bench.run("add", name, "--name", "notes")
    bench.add("slip", gold_records(), "--shareable")
    bench.add("slip", gold_records(), "--no-shareable")
    monkeypatch.setenv("PIIGATE_EXTERNAL", "data")
    bench.run("add", write_jsonl(bench.root / "data" / "in.jsonl", gold_records()), "--name", "in")
    assert offered() == code
    bench.run("add", name, "--name", "notes", "--shareable")
    assert offered() == code | {name}


def test_add_reports_its_progress(bench, tmp_path):
    done = Counter()

    def progress(title, total):
        return nullcontext(lambda size: done.update({title: size}))

    file = write_jsonl(
        tmp_path / "new.jsonl", [record("a", "{PERSON:甲}さん"), record("b", "なし")]
    )
    add_set(bench.root, file, "new", progress=progress)
    assert done == {"read new": 5, "copy new": 5}


def test_score_follows_the_criteria(bench, tmp_path):
    gold = write_jsonl(tmp_path / "one.jsonl", [record("a", "{PERSON:甲乙丙}")])
    found = write_jsonl(tmp_path / "found.jsonl", [{"id": "a", "spans": [[0, 2, "PERSON"]]}])
    assert "work saved 0.687" in bench.run("score", gold, found)  # 1 - (9 + 7 + 20) / 115
    bench.criteria("iou = 0.5", "iou = 0.7")
    figures = json.loads(bench.run("score", gold, found, "--json"))
    assert (figures["labels"]["PERSON"]["tp"], figures["workflow"]["residual_miss_rate"]) == (
        0,
        0.5,
    )


def test_a_predictions_file_in_the_project_may_not_hold_private_text(bench):
    write_jsonl(bench.root / "detectors" / "next.jsonl", gold_records())
    assert "line 1: it holds private text" in bench.run("predict", "next", status=2)
    bench.add("gold", gold_records(), "--shareable")
    bench.run("predict", "next")


@pytest.mark.parametrize(
    ("written", "status"),
    [
        (lambda span, word: [span], 0),
        (lambda span, word: [span | {"text": word}], 2),
        (lambda span, word: [span | {"word": word}], 2),
        (lambda span, word: {f"{span['label']}: {word}": [[span["start"], span["end"]]]}, 2),
    ],
)
def test_nor_may_its_spans_quote_private_text(bench, written, status):
    first, *others = gold_records()
    span = first["spans"][0]
    spans = written(span, first["text"][span["start"] : span["end"]])
    records = [{"id": first["id"], "spans": spans}, *({"id": r["id"], "spans": []} for r in others)]
    write_jsonl(bench.root / "detectors" / "next.jsonl", records)
    said = bench.run("predict", "next", "--set", "gold", status=status)
    assert ("line 1: it holds private text" in said) == bool(status)


@pytest.mark.parametrize("damage", [b"", b"\xff"])
def test_damaged_digests_only_cost_an_amendment(bench, damage):
    (bench.root / "fixtures" / "digests" / "gold.txt").write_bytes(damage)
    assert "piigate amend" in bench.add("gold", [*gold_records(), record("new", "なし")])


def test_a_marked_table_is_predicted_as_it_would_be_masked(bench, tmp_path):
    """The detector knows neither name; the column's heading gives them away."""
    table = tmp_path / "staff.csv"
    rows = "氏名,区分\n{PERSON:佐藤 一郎},常勤\n{PERSON:鈴木 恵},非常勤\n"
    table.write_text(rows, encoding="utf-8")
    bench.run("add", table, "--name", "staff")
    project = Project(bench.root)
    [document] = (staff := project.set("staff")).documents
    [spans] = predictors.load(project, "first").predictions(staff, [0])
    assert [document.text[s.start : s.end] for s in spans] == ["佐藤 一郎", "鈴木 恵"]
