"""The built-in detector with the weights that ship."""

import dataclasses
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import piigate
from piigate import careful
from piigate.compact import features, model
from piigate.compact.detector import WEIGHTS
from piigate.compact.tagger import Tagger
from piigate.project import Project
from piigate.project.predictors import load

ROOT = Path(__file__).parents[2]
NOTE = "4月12日、楠本 桜子さん（84歳）宅を訪問。連絡先は0745-32-8816。"


def found(text, **options):
    return [(s.label, text[s.start : s.end]) for s in piigate.detect(text, **options)]


def test_the_weights_are_the_champions():
    champion = Project(ROOT).ledger.champions.get("compact")
    if champion is None:
        pytest.skip("the line compact has no champion")
    assert load(Project(ROOT), "compact").fingerprint == champion.fingerprint


def test_the_committed_predictions_come_from_the_weights_that_ship():
    cache = (ROOT / "fixtures/predictions/compact/field.txt").read_text(encoding="utf-8")
    assert load(Project(ROOT), "compact").fingerprint in cache


def test_the_weights_fit_their_budget():
    files = [*WEIGHTS.iterdir(), *careful.WEIGHTS.iterdir()]
    assert sum(file.stat().st_size for file in files) <= 32_000_000


def test_spans_have_a_confidence():
    assert found(NOTE) == [
        ("DATE", "4月12日"),
        ("PERSON", "楠本 桜子"),
        ("AGE", "84歳"),
        ("PHONE", "0745-32-8816"),
    ]
    assert all(0.5 < span.confidence <= 1 for span in piigate.detect(NOTE))


def test_a_caption_is_context():
    assert found("00482917", caption="患者番号") == [("ID", "00482917")]
    assert found("482917", caption="売上金額") == []
    assert found("", caption="楠本桜子様") == []


@pytest.mark.parametrize(
    ("caption", "text", "expected"),
    [
        ("患者ＩＤ", "００１２３", [("ID", "００１２３")]),
        ("ｶﾙﾃ番号", " 7 ", [("ID", "7")]),
        ("patient_id", "A-10234", [("ID", "A-10234")]),
        ("入院時年齢(歳)", "74", [("AGE", "74")]),
        ("担当医", "東 先生", [("PERSON", "東")]),
        ("氏名", "林 さくら", [("PERSON", "林 さくら")]),
        ("氏名", "不明", []),
        ("保険証番号", "未提出", []),
        ("患者数", "123", []),
        ("顧客電話番号", "090-4471-2290", [("PHONE", "090-4471-2290")]),
    ],
)
def test_a_caption_settles_a_bare_value(caption, text, expected):
    assert found(text, caption=caption) == expected


@pytest.mark.parametrize("name", ["𠮷岡真帆", "𡈽屋", "高𣘺", "𦚰坂 𥙿子"])
def test_old_forms_of_a_kanji_are_read_as_the_usual_one(name):
    assert found(f"{name}さんが来所") == [("PERSON", name)]


def test_width_and_line_ends_change_nothing():
    wide = NOTE.translate({code: code + 0xFEE0 for code in range(0x21, 0x7F)})
    assert piigate.detect(wide) == piigate.detect(NOTE)
    lines = NOTE.replace("。", "\n")
    assert found(lines.replace("\n", "\r\n")) == found(lines)


@pytest.mark.parametrize("shift", range(0, 40, 3))
def test_no_span_is_lost_at_a_seam(shift):
    assert found(("特に変わりなし。" * 500)[shift:] + NOTE) == found(NOTE)


def test_a_long_dense_text_is_decoded_in_parts_without_loss():
    assert found(NOTE * 3000) == found(NOTE) * 3000


@pytest.mark.parametrize("filler", ["あ", "ア", "a", "1", "0-", "a@", " ", "𠮟", "ﷺ", "㌖", "㌔"])
def test_text_past_sudachis_limit(filler):
    assert found(filler * 20_000 + "\n" + NOTE)[-3:] == found(NOTE)[-3:]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text(max_size=30) | st.text("森田さん㈱ﾀﾞ09-@.a \r\n", max_size=30), max_size=5))
def test_a_text_gives_the_same_valid_spans_in_any_batch(texts):
    together = piigate.detect([NOTE, *texts])[1:]
    assert together == [piigate.detect(text) for text in texts]


def test_it_loads_neither_torch_nor_pandas():
    code = "import piigate, sys; piigate.detect('森'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"torch", "pandas", "spacy"}.isdisjoint(loaded)


def test_onnx_runtimes_telemetry_stays_off(tmp_path):
    """When on, it stores a device id and its queue of events in the user's cache."""
    kept = {k: v for k, v in os.environ.items() if k not in ("CI", "ORT_DISABLE_TELEMETRY")}
    home = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "TMPDIR"], str(tmp_path))
    code = "import piigate; piigate.detect('森')"
    subprocess.run([sys.executable, "-c", code], env=kept | home, check=True)
    assert list(tmp_path.iterdir()) == []


def test_features_survive_a_dictionary_that_renumbers_parts_of_speech():
    lexicon = model.Model.load(WEIGHTS).lexicon
    reordered = dataclasses.replace(lexicon, parts_of_speech=lexicon.parts_of_speech[::-1])
    names = [
        np.take(one.parts_of_speech, features.Featurizer(one)([NOTE])["part_of_speech"][1:] - 1)
        for one in (lexicon, reordered)
    ]
    assert names[0].tolist() == names[1].tolist()
    assert "名詞-固有名詞-人名-姓" in names[0]


def test_another_dictionary_release_is_announced(tmp_path):
    dataclasses.replace(model.Model.load(WEIGHTS), dictionary="20200101").save(tmp_path)
    with pytest.warns(UserWarning, match="trained with SudachiDict-core 20200101"):
        Tagger.load(tmp_path)


def test_unusable_models_are_refused(tmp_path, monkeypatch):
    with pytest.raises(piigate.InputError, match="not a model"):
        model.Model.load(tmp_path)
    shipped = model.Model.load(WEIGHTS)
    with monkeypatch.context() as patch:
        patch.setattr(model, "VERSION", model.VERSION + 1)
        shipped.save(tmp_path)
    with pytest.raises(piigate.InputError, match="Upgrade"):
        model.Model.load(tmp_path)


CASES = [
    json.loads(line) for line in (ROOT / "tests/data/mask-cases.jsonl").read_bytes().splitlines()
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_reported_kinds_of_fault(case):
    left = list(case["text"])
    for span in piigate.detect(case["text"]):
        left[span.start : span.end] = "*" * (span.end - span.start)
    assert [part for part in case["hide"] if part in "".join(left)] == []
    assert [part for part in case["keep"] if part not in "".join(left)] == []
