import json

import pytest
from workbench import piigate, record, write_jsonl

from piigate import InputError, Span, files, read_gold
from piigate.gold import View, read_predictions
from piigate.gold.markup import parse_inline

GOOD = record("a", "上の{PERSON:髙橋}様")  # 上 holds the byte 0x0A in UTF-16
LINE = json.dumps(GOOD, ensure_ascii=False)
SPANS = (Span(2, 4, "PERSON"),)


@pytest.mark.parametrize(
    "fields",
    [
        {"label": [{"category": "PERSON", "start": 2, "end": 4}]},
        {"spans": {"PERSON: 髙橋": [[2, 4]]}},
        {"spans": {"private_person: 髙橋": [[2, 4]], "secret: 上": [[0, 1]]}},
        {"spans": [[2.0, 4.0, "PERSON"]]},
    ],
)
def test_the_opf_forms(tmp_path, fields):
    records = [{"text": GOOD["text"], "info": {"id": 7, "domain": "医療"}, **fields}]
    [document] = read_gold(write_jsonl(tmp_path / "gold.jsonl", records))
    assert (document.id, document.domain, document.spans) == ("7", "医療", SPANS)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
@pytest.mark.parametrize(
    ("name", "content"),
    [("a.jsonl", f"\n{LINE}\n\n"), ("a.txt", "%%% a\n上の{PERSON:髙橋}様\n\n")],
)
def test_files_as_people_save_them(tmp_path, name, content, encoding, ending):
    (tmp_path / name).write_bytes(content.replace("\n", ending).encode(encoding))
    view = View()
    [document] = read_gold(tmp_path, view=view)
    assert (document.id, document.text, document.spans) == ("a", GOOD["text"], SPANS)


def spoilt(**fields):
    return json.dumps(GOOD | {"id": "b"} | fields, ensure_ascii=False)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (LINE[:-9], "broken JSON"),
        (f"[{LINE}]", "one JSON object"),
        (LINE, "duplicate id 'a'"),
        (spoilt(spans=[[2, 6, "PERSON"]]), "offsets 2-6 are out of range"),
        (spoilt(spans=[[2, 2, "PERSON"]]), "empty"),
        (spoilt(spans=[[2, "髙橋", "PERSON"]]), "whole-number"),
        (spoilt(spans=[[2, 4, "PER"]]), "unknown label 'PER'"),
        (spoilt(spans={"髙橋": [[2, 4]]}), "unknown label at 2-4"),
        (spoilt(spans=[[2, 4, "ID"], [0, 3, "AGE"]]), "gold spans overlap"),
        (spoilt(spans=[GOOD["spans"][0] | {"text": "橋様"}]), "code points"),
        (spoilt(spans=None, found=[]), 'no "spans" field'),
        (spoilt(text=None), '"text" is missing'),
        (spoilt(piigate_version=2), "Upgrade piigate"),
    ],
)
def test_bad_gold_gets_one_message_with_file_line_and_cause(tmp_path, line, cause):
    gold = tmp_path / "gold.jsonl"
    gold.write_bytes(f"{LINE}\n{line}".encode())
    run = piigate("score", gold, gold)
    [message] = run.output.splitlines()
    assert run.status == 2
    assert message.startswith(f"piigate: {gold}, line 2")
    assert cause in message
    assert "髙橋" not in message


def test_markup_typed_in_full_width_is_never_taken_for_plain_text(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("%%% a\n上の{PERSON：髙橋}\n%%% b\n｛PERSON：髙橋｝", encoding="utf-8")
    documents = read_gold(path)
    assert next(documents).spans == SPANS
    with pytest.raises(InputError, match=r"line 3: .* full-width braces"):
        next(documents)


def test_an_endless_line_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "LONGEST_LINE", 20)
    with pytest.raises(InputError, match="more than 20 characters"):
        list(read_gold(write_jsonl(tmp_path / "gold.jsonl", [GOOD])))


def test_predictions_join_by_id_or_else_by_text_and_order(tmp_path):
    documents = list(read_gold(write_jsonl(tmp_path / "gold.jsonl", [GOOD, GOOD | {"id": "b"}])))

    def read(*records):
        return read_predictions(write_jsonl(tmp_path / "found.jsonl", records), documents)

    assert read({"id": "b", "spans": []}, {"id": "c", "spans": []}, GOOD) == [list(SPANS), []]
    by_text = [{"text": GOOD["text"], "predicted_spans": s} for s in ({}, {"PERSON: ": [[2, 4]]})]
    assert read(*by_text) == [[], list(SPANS)]
    with pytest.raises(InputError, match="1 of 2 documents, first 'b'"):
        read(GOOD)
    with pytest.raises(InputError, match="line 2: duplicate id"):
        read(GOOD, GOOD)


def test_score_prints_json_with_own_labels(tmp_path):
    gold = write_jsonl(tmp_path / "gold.jsonl", [record("a", "{NAME:甲乙丙}", domain="x")])
    found = write_jsonl(tmp_path / "found.jsonl", [{"id": "a", "spans": [[0, 2, "PER"]]}])
    options = ["score", gold, found, "--direct", "NAME", "--map", "PER=NAME", "--json"]
    assert json.loads(piigate(*options).output)["domains"]["x"]["labels"]["NAME"]["tp"] == 1
    assert json.loads(piigate(*options, "--iou", "0.7").output)["leak_rate"]["value"] == 1


def test_markup_after_a_backslash_is_still_a_span():
    text, spans = parse_inline(r"C:\Users\{PERSON:ono} ${PORT\:-80}")
    assert text == r"C:\Users\ono ${PORT:-80}"
    assert [span[:3] for span in spans] == [(9, 12, "PERSON")]


def test_gold_in_two_encodings_is_refused(tmp_path):
    gold = tmp_path / "gold.jsonl"
    gold.write_bytes(f"{LINE}\n".encode() + spoilt().encode("cp932"))
    run = piigate("score", gold, gold)
    assert run.status == 2
    assert "--encoding cp932" in run.output
