import subprocess
import sys
from pathlib import Path

import pytest

from piigate import Span, load_detector
from piigate.gating.contract_texts import UNUSUAL
from piigate.pieces import in_pieces, pieces

DETECTORS = Path(__file__).parents[2] / "detectors"
NOTE = "山田太郎さんは東京都に住んでいる。"


def peer(name):
    return load_detector(DETECTORS / f"{name}.py")


def marked(detector, text):
    return [(text[span.start : span.end], span.label) for span in detector([text])[0]]


@pytest.fixture(scope="module")
def presidio():
    return peer("presidio")


@pytest.fixture(scope="module")
def ginza():
    return peer("ginza")


def test_pieces_end_at_the_best_break_and_lose_nothing():
    parts = [piece for _, piece in pieces("あいう。え お、かきくけこさしすせそ", 8)]
    assert parts == ["あいう。", "え お、", "かきくけこさしす", "せそ"]
    found = in_pieces(lambda texts: [[Span(0, 1, "ID")] for _ in texts], ["", "ab  cd"], 2)
    assert found == [[], [Span(0, 1, "ID"), Span(4, 5, "ID")]]


def test_loading_a_peer_imports_no_model_library():
    code = (
        "import piigate, sys\n"
        "for name in 'ginza presidio union gliner huggingface'.split():\n"
        "    piigate.load_detector(name).fingerprint\n"
        "assert not {'torch', 'spacy', 'ginza', 'gliner', 'transformers'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=DETECTORS.parent, check=True)


def test_ginza_gives_offsets_in_the_original_text(ginza):
    found = marked(ginza, f" \r\n𠮷\u3000\t  \ud800。\n\n{NOTE}")
    assert found[-2:] == [("山田太郎", "PERSON"), ("東京都", "REGION")]
    assert Path(sys.modules["ginza"].__file__).parent != DETECTORS
    assert set(ginza.module.LABEL_MAP) <= set(ginza.module.pipeline().get_pipe("ner").labels)


def test_ginza_reads_past_sudachis_limits(ginza):
    assert ("山田太郎", "PERSON") in marked(
        ginza, "\u3000" * 17_000 + "\ufdfa" * 2_000 + f"。{NOTE}"
    )


@pytest.mark.parametrize("name", ["ginza", "presidio"])
def test_unusual_text_is_survived(name, request):
    texts = [*UNUSUAL["empty"], *UNUSUAL["unicode"]]
    found = request.getfixturevalue(name)(texts)
    assert (len(found), found[:3]) == (len(texts), [[], [], []])


def test_presidios_patterns_work_among_kana_and_offline(presidio, monkeypatch):
    monkeypatch.setattr("requests.Session.send", lambda *_, **__: pytest.fail("a request"))
    text = f"{NOTE}電話は090-1234-5678で、メールはtaro@example.jpへ。カードは4111111111111111です。"
    assert set(marked(presidio, text)) >= {
        ("山田太郎", "PERSON"),
        ("090-1234-5678", "PHONE"),
        ("taro@example.jp", "EMAIL"),
        ("4111111111111111", "ID"),
    }


def test_the_union_covers_what_either_member_finds():
    opf = [Span(0, 2, "PERSON"), Span(5, 12, "ADDRESS"), Span(20, 30, "URL")]
    ginza = [Span(1, 4, "PERSON"), Span(5, 8, "REGION"), Span(14, 16, "AGE"), Span(22, 24, "ID")]
    union = peer("union")
    union.module.MEMBERS[:] = [lambda texts: [opf], lambda texts: [ginza]]
    assert union(["あ" * 30]) == [[Span(0, 4, "PERSON"), opf[1], ginza[2], opf[2], ginza[3]]]


def test_the_hugging_face_file_applies_its_label_map(classifier):
    detector = peer("huggingface")
    folder = classifier({"山": "PER", "田": "PER", "京": "INS", "様": "PRD"})
    detector.module.SETTINGS["model"] = str(folder)
    assert marked(detector, "山田様は京") == [("山田", "PERSON"), ("京", "ORGANIZATION")]
