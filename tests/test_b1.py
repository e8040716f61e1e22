from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from piigate import Span, load_detector

DETECTORS = Path(__file__).parents[1] / "detectors"
b1 = load_detector(DETECTORS / "b1.py").module


def surfaces(text, found=()):
    return [(span.label, text[span.start : span.end]) for span in b1.apply_rules(text, found)]


@pytest.mark.parametrize(
    ("found", "name"),
    [
        ("申請者：鳥居一馬", "鳥居一馬"),
        ("受付 鳥居一馬", "鳥居一馬"),
        ("鳥居一馬（40歳）が", "鳥居一馬"),
        ("鳥居一馬40歳", "鳥居一馬"),
        ("「鳥居」", "鳥居"),
        ("鳥居さんから電話", "鳥居"),
        ("鳥居氏は", "鳥居"),
        ("鳥居一馬より", "鳥居一馬"),
        ("鳥居：", "鳥居"),
        ("鳥居あやの", "鳥居あやの"),
        ("氏家君子", "氏家君子"),
        ("アナ・シルバ様", "アナ・シルバ"),
    ],
)
def test_a_name_loses_its_context(found, name):
    assert surfaces(f"…{found}…", [Span(1, 1 + len(found), "PERSON")]) == [("PERSON", name)]


@pytest.mark.parametrize(
    "date",
    ["2021年3月9日", "令和元年5月1日", "昭和40年12月", "H30.10.31", "2021/03/09", "１２月３日"],
)
def test_a_missed_date_is_added(date):
    assert surfaces(f"期限は{date}です") == [("DATE", date)]


@pytest.mark.parametrize("text", ["v1.2.3", "HDR10.1.2", "2021/13/01", "03-2021-1-123", "3か月"])
def test_other_numbers_are_not_dates(text):
    assert surfaces(text) == []


def test_a_date_is_added_unless_a_date_overlaps_it():
    text = "R3.4.5に本町 1-2"
    assert surfaces(text, [Span(0, 4, "DATE")]) == [("DATE", "R3.4")]
    assert surfaces(text, [Span(0, 13, "ADDRESS")]) == [("DATE", "R3.4.5"), ("ADDRESS", text)]


@settings(derandomize=True, database=None)
@given(st.text("鳥居あの様さん：（）、 \n7歳", min_size=1))
def test_trimming_leaves_a_part_of_the_span_or_nothing(text):
    spans = b1.apply_rules(f"前{text}後", [Span(1, 1 + len(text), "PERSON")])
    assert len(spans) <= 1
    assert all(1 <= span.start < span.end <= 1 + len(text) for span in spans)


def test_b1_follows_b0(tmp_path):
    (tmp_path / "b1.py").write_bytes((DETECTORS / "b1.py").read_bytes())
    fingerprints = set()
    for label in ("ID", "PHONE"):
        stand_in = f"def detect(texts): return [[(0, 2, {label!r})] for _ in texts]"
        (tmp_path / "b0.py").write_text(stand_in, encoding="utf-8")
        detector = load_detector(tmp_path / "b1.py")
        assert detector(["12 4月1日"]) == [[Span(0, 2, label), Span(3, 7, "DATE")]]
        fingerprints.add(detector.fingerprint)
    assert len(fingerprints) == 2
    assert b1.b0().module.LABELS == b1.LABELS
