"""JSON of any shape, read back with the standard library."""

import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mask_desk import EMAIL, NAME, PHONE

from piigate.documents import Source
from piigate.documents.json.embedded import keeping_json_valid
from piigate.text.edits import Edit, edited

PEOPLE = ["森 薫", "東 誠", "林 葵", "原 光", "南 翼", "岡 望"]
EVERYWHERE = {
    "氏名": NAME,
    "会員番号": 48291736,
    NAME: {"notes": [f"{NAME}様より入電", [[f"電話は{PHONE}です"]]]},
    "payload": json.dumps({"patient_id": 10293847, "mail": EMAIL}),
    "fields": [{"label": "氏名", "value": "森 薫"}],
    "count": 3,
    "ok": True,
}


@pytest.mark.parametrize("name", ["a.json", "a.txt", "-"])
@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("ensure_ascii", [False, True])
def test_values_are_hidden_everywhere_and_the_rest_stays(desk, name, indent, ensure_ascii):
    text = json.dumps([EVERYWHERE], indent=indent, ensure_ascii=ensure_ascii)
    (record,) = json.loads(desk.masked(name, text))
    shown = json.dumps(record, ensure_ascii=False)
    assert not any(value in shown for value in (NAME, PHONE, "48291736", "森"))
    assert json.loads(record["payload"]) == {"patient_id": "[ID]", "mail": "[EMAIL]"}
    assert (record["count"], record["ok"], record["fields"][0]["label"]) == (3, True, "氏名")


ROWS = [[person, 120 + number, "内科"] for number, person in enumerate(PEOPLE)]
HEADER = ["氏名", "収縮期血圧", "診療科"]


@pytest.mark.parametrize(
    "table",
    [
        [dict(zip(HEADER, row, strict=True)) for row in ROWS],
        {"data": {"items": [dict(zip(HEADER, row, strict=True)) for row in ROWS]}},
        [HEADER, *ROWS],
        {"values": [HEADER, *ROWS]},
        {"columns": HEADER, "data": ROWS},
        {key: {str(n): row[at] for n, row in enumerate(ROWS)} for at, key in enumerate(HEADER)},
        {key: [row[at] for row in ROWS] for at, key in enumerate(HEADER)},
    ],
)
def test_tables_are_decided_by_column(desk, table):
    text = expected = json.dumps(table, ensure_ascii=False, indent=1)
    for person in PEOPLE:
        expected = expected.replace(person, "[PERSON]")
    assert desk.masked("a.json", text) == expected


def test_each_record_is_a_row(tmp_path):
    path = tmp_path / "a.json"
    path.write_text(json.dumps({"data": [{"a": 1}, {"a": 2}]}, indent=1), encoding="utf-8")
    rows = [(row.number, [cell.text for cell in row.cells]) for row in Source(path).rows()]
    assert rows == [(2, ["data"]), (4, ["a", "1"]), (7, ["a", "2"])]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_a_transcript_is_one_text(desk, name):
    said = [
        "お電話番号をお願いします",
        "090の",
        "8841の",
        "2937です",
        "会員番号をどうぞ",
        "48291です",
    ]
    call = {
        "segments": [{"start": 1.5 * n, "text": text} for n, text in enumerate(said)],
        "words": [{"word": word} for word in ("柏木", "美", "咲", "です", "090", "8841", "2937")],
    }
    text = desk.masked(name, json.dumps(call, ensure_ascii=False))
    assert not any(part in text for part in ("090", "8841", "2937", "48291", "柏", "咲"))
    segments = json.loads(text)["segments"]
    assert [segment["start"] for segment in segments] == [1.5 * n for n in range(6)]
    assert segments[0]["text"] == said[0]


def test_times_in_a_recording_stay(desk):
    times = [(0.0, 3.52), (3.52, 12.25), (12.25, 14.1), (14.1, 20.12)]
    call = [{"start": start, "end": end, "text": f"{NAME}です"} for start, end in times]
    segments = json.loads(desk.masked("a.json", json.dumps(call)))
    assert [(segment["start"], segment["end"]) for segment in segments] == times


def test_pairs_and_bare_lists(desk):
    pairs = {"form": [["氏名", "森"], ["会員番号", 48291]]}
    assert json.loads(desk.masked("a.json", json.dumps(pairs))) == {
        "form": [["氏名", "[PERSON]"], ["会員番号", "[ID]"]]
    }
    assert json.loads(desk.masked("a.json", json.dumps(PEOPLE))) == ["[PERSON]"] * len(PEOPLE)


def test_comments_and_several_values_are_read(desk):
    text = f'// {NAME}さんの設定\n{{"tel": "{PHONE}", /* {EMAIL} */ }}\n[1,]\n'
    assert desk.masked("a.json", text) == (
        '// [PERSON]さんの設定\n{"tel": "[PHONE]", /* [EMAIL] */ }\n[1,]\n'
    )


def test_hidden_keys_stay_distinct(desk):
    text = desk.masked("a.json", json.dumps({EMAIL: 1, "ken@example.jp": 2}))
    assert sorted(json.loads(text).values()) == [1, 2]


def test_json_in_a_log_line_or_a_cell_stays_valid(desk):
    record = json.dumps({"会員番号": 48291736, "body": json.dumps({"patient_id": 10293847})})
    line = desk.masked("a.log", f"INFO got {record}\n").removeprefix("INFO got ")
    table = io.StringIO()
    csv.writer(table).writerows([["event", "内容"], ["login", record]])
    cell = list(csv.reader(io.StringIO(desk.masked("a.csv", table.getvalue()))))[1][1]
    for text in (line, cell):
        assert json.loads(text)["会員番号"] == "[ID]"
        assert json.loads(json.loads(text)["body"]) == {"patient_id": "[ID]"}


VALUES = st.recursive(
    st.integers() | st.text('a山"\\\n1 '),
    lambda inner: st.lists(inner) | st.dictionaries(st.just("k"), inner) | inner.map(json.dumps),
    max_leaves=6,
)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(VALUES, st.data())
def test_an_edit_within_any_scalar_keeps_json_valid(value, data):
    text = "log " + json.dumps({"k": value})
    places = [at for at, char in enumerate(text) if char.isalnum() and at > 3]
    at = data.draw(st.sampled_from(places))
    edits = keeping_json_valid(text, [Edit(at, at + 1, 'x"\\')])
    assert len(edits) == 1
    json.loads(edited(text, edits)[4:])


def test_brackets_in_a_sentence_are_no_array():
    text = '"控え" の会員番号は[48291736]です'
    edits = [Edit(text.index("4"), text.index("]"), "[ID]")]
    assert keeping_json_valid(text, edits) == edits


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f'{{\n"a": "{NAME}",\n"b": }}', "line 3: broken JSON"),
        (f'{{"a": "{NAME}', "broken JSON"),
        ("[" * 300 + "]" * 300, "200 levels"),
        ("[" * 100_000, "200 levels"),
    ],
    ids=["broken", "cut", "deep", "very deep"],
)
def test_bad_json_is_refused(desk, text, message):
    assert message in desk.refusal("a.json", text)


@pytest.mark.parametrize("name", ["a.json", "a.html", "a.xml", "a.vtt", "a.eml"])
def test_a_file_past_the_limit_is_refused(desk, monkeypatch, name):
    monkeypatch.setattr("piigate.documents.stream.LARGEST_WHOLE", 10)
    assert "is larger than" in desk.refusal(name, "[1, 2, 3, 4, 5]")
