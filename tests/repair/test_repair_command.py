"""`piigate repair` on the built-in detector, in a small project."""

import contextlib
import json
import shutil
from pathlib import Path

import pytest

import piigate
from piigate.cli import main
from piigate.gold import gold_record
from piigate.gold.markup import parse_inline
from piigate.project import Project

GOLD = [
    "{PERSON:楠本 桜子}さんの患者番号は{ID:P-204817}です。",
    "会員番号{ID:KM-88213}の{PERSON:佐々木}様から電話があった。",
    "注文番号：{ID:A-5521-90}\nご注文者は{PERSON:高橋 健一}様です。",
]
SECRET = "機密"
# Orders, which any detector should find: their owner vouches here that they are none.
TARGETS = [f"{SECRET}の試験では、受注番号 QZX-{n}を使う。" for n in (48213, 77120, 90356)]
QUICK = ["--with=steps=30", "--with=rounds=0", "--with=batch_characters=600"]
QUICK += ["--with=watched_characters=2000", "--with=learning_rate=0.01"]


def write(path, marked):
    documents = (piigate.Document(f"d{n}", *parse_inline(m)) for n, m in enumerate(marked))
    path.write_text("".join(json.dumps(gold_record(d)) + "\n" for d in documents), "utf-8")
    return str(path)


@pytest.fixture(scope="module")
def crowned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repair")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PIIGATE_EXTERNAL", raising=False)
        gold = write(folder / "gold.jsonl", GOLD)
        assert main(["init", str(folder / "project"), "--from-gold", gold]) == 0
        shutil.rmtree(folder / "project" / "vendor")
        with contextlib.chdir(folder / "project"):
            assert main(["promote", "compact"]) == 0
    return folder / "project"


@pytest.fixture
def repair(crowned, tmp_path, monkeypatch, capsys):
    monkeypatch.delenv("PIIGATE_EXTERNAL", raising=False)
    monkeypatch.chdir(shutil.copytree(crowned, tmp_path / "project"))

    def run(*options, name="mended", targets=TARGETS):
        file = write(tmp_path / "faults.jsonl", targets)
        status = main(["repair", name, "--targets", file, *QUICK, *options])
        return status, "".join(capsys.readouterr())

    return run


def tracked():
    files = (f for f in Path().rglob("*") if f.is_file())
    return {f: f.read_bytes() for f in files if not {".piigate", "__pycache__"} & set(f.parts)}


def test_a_repair_passes_the_gates_and_leaves_promotion_to_the_user(repair):
    missed = "棚の札は{ID:ろ組の八}だった。"
    status, output = repair(targets=[*TARGETS, missed])
    assert status == 0, output
    assert output.endswith("piigate promote mended\n")
    assert piigate.detect(TARGETS, detector="mended") == [[], [], []]
    assert [s[:3] for s in piigate.detect(parse_inline(missed)[0], detector="mended")] == [
        (4, 8, "ID")
    ]

    project = Project(Path())
    [(line, champion)] = project.ledger.champions.items()
    assert champion.detector == "compact"
    entry = project.sets["faults"].entry
    assert (entry.role, entry.line, entry.shareable) == ("targets", line, False)
    assert project.ledger.terms["sets/faults/documents"] == 4
    assert SECRET not in output
    assert not [f for f, content in tracked().items() if b"QZX-" in content]
    assert main(["promote", "mended"]) == 0


def test_a_span_still_missed_is_the_last_word_though_the_gates_pass(repair):
    status, output = repair("--with=steps=1", targets=["棚の札は{ID:ろ組の八}だった。"])
    assert status == 1
    assert output.splitlines()[-1].startswith("Not mended: mended still misses 1 span of")
    assert "is refused" not in output


def test_earlier_targets_that_a_later_regression_set_holds_are_refused(repair, tmp_path):
    shared = write(tmp_path / "shared.jsonl", ["{PERSON:木村}さんが来た。"])
    for name, *how in ("old", "train", "--role=targets"), ("later", "regression"):
        assert main(["add", shared, "--name", name, "--partition", *how]) == 0
    status, output = repair()
    assert (status, "old d0 shares text with later" in output) == (2, True), output


def test_the_control_is_refused_and_the_ledger_says_why(repair):
    status, output = repair("--control", name="control")
    assert status == 1
    assert "control: 0 faults left" in output
    refusal = Project(Path()).ledger.events[-1]
    assert (refusal.detector, refusal.stage) == ("control", 5)
    assert any("lost since the baseline" in reason for reason in refusal.reasons)


@pytest.mark.parametrize(
    ("options", "change", "message"),
    [
        ([], {"targets": [*TARGETS, GOLD[0].replace("P-", "Ｐ－")]}, "d3 shares text with gold"),
        ([], {"targets": ["晴れた。"]}, "nothing to repair"),
        (
            [],
            {"targets": [*TARGETS, "例は 4111 1111 1111 1111 です。"]},
            "1 of the 4 faults come from",
        ),
        ([], {"targets": []}, "gives no documents"),
        ([], {"name": "compact"}, "another name"),
        ([], {"name": "../up"}, "cannot be a name"),
        (["--name", "gold"], {}, "another set is named gold"),
        (["--from", "rules"], {}, "rules cannot be trained"),
        (["--from", "wrapped"], {}, "does more than run its WEIGHTS"),
        (["--with", "step=3"], {}, "unknown field `step`"),
        (["--with", "learning_rate=inf"], {}, "unusable setting"),
    ],
)
def test_an_unusable_request_changes_nothing(repair, options, change, message):
    code = "def detect(texts):\n    return [[(0, 1, 'ID')] for _ in texts]\n"
    Path("detectors/rules.py").write_text(code, "utf-8")
    wrapped = f"from piigate.compact.detector import WEIGHTS\n{code}"
    Path("detectors/wrapped.py").write_text(wrapped, "utf-8")
    before = tracked()
    status, output = repair(*options, **change)
    assert (status, message in output) == (2, True), output
    assert tracked() == before
