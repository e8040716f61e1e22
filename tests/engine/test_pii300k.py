import json

import pytest
from workbench import piigate, record, write_jsonl

from piigate import InputError, read_gold
from piigate.gold import View
from piigate.project import Project


def theirs(marked, name="1A"):
    """The markup's labels may not hold digits, so GIVENNAME stands for GIVENNAME1."""
    ours = record(name, marked)
    text = ours["text"]
    mask = [
        s | {"value": text[s["start"] : s["end"]], "label": s["label"].replace("NAME", "NAME1")}
        for s in ours["spans"]
    ]
    return {
        "source_text": text,
        "target_text": "…",
        "privacy_mask": mask,
        "span_labels": json.dumps([[s["start"], s["end"], s["label"]] for s in mask]),
        "mbert_text_tokens": list(text),
        "mbert_bio_labels": ["O"] * len(text),
        "id": name,
        "language": "Japanese",
        "set": "validation",
    }


def read(tmp_path, item, **label_map):
    (document,) = read_gold(
        write_jsonl(tmp_path / "a.jsonl", [item]), view=View(label_map=label_map)
    )
    return [f"{span.label}:{document.text[span.start : span.end]}" for span in document.spans]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("𠮷{LASTNAME:梶}　{GIVENNAME:花子}、{TEL:03-1}", ["PERSON:梶　花子", "PHONE:03-1"]),
        ("{LASTNAME:梶}{GIVENNAME:花} {LASTNAME:林}", ["PERSON:梶花", "PERSON:林"]),
        ("{GIVENNAME:Ann}, {LASTNAME:Lee}", ["PERSON:Ann", "PERSON:Lee"]),
        ("{BUILDING:4} {STREET:Elm Road}, {CITY:Bath}.", ["ADDRESS:4 Elm Road, Bath"]),
        ("{STATE:奈良県}{CITY:天理市}{STREET:川原町}", ["ADDRESS:奈良県天理市川原町"]),
        ("{CITY:Bath}, {COUNTRY:GB}", ["REGION:Bath", "REGION:GB"]),
        ("{BOD:1/2/90} {TIME:9:00} {EMAIL:a@b.jp}", ["DATE:1/2/90", "EMAIL:a@b.jp"]),
        ("なし", []),
    ],
)
def test_labels_are_mapped_and_parts_joined(tmp_path, marked, expected):
    assert read(tmp_path, theirs(marked)) == expected


def test_a_users_map_comes_first(tmp_path):
    item = theirs("{BOD:1/2/90} {DATE:3/4/20} {IP:10.1} {IBAN:GB1}")
    with pytest.raises(InputError, match="unknown label 'IBAN'"):
        read(tmp_path, item)
    label_map = {"BOD": "DATE", "DATE": "drop", "IP": "ID", "*": "drop"}
    assert read(tmp_path, item, **label_map) == ["DATE:1/2/90", "ID:10.1"]


@pytest.mark.parametrize(
    ("mask", "message"),
    [
        (None, "privacy_mask"),
        ("[{'value': '花子'}]", "privacy_mask"),
        ([{"value": "花子", "start": 0, "end": 1, "label": "TEL"}], "not what stands there"),
        ([{"value": "花子", "label": "TEL"}], "start and end"),
    ],
)
def test_a_bad_record_is_refused_without_its_text(tmp_path, mask, message):
    with pytest.raises(InputError, match=f"line 1: .*{message}") as error:
        read(tmp_path, theirs("花子") | {"privacy_mask": mask})
    assert "花子" not in str(error.value)


def test_the_set_goes_through_detect_score_and_add(bench, tmp_path):
    records = [
        theirs("{LASTNAME:青木}{GIVENNAME:花子}様、{PASS:090-1-2}"),
        theirs("{TEL:03-1111}", "1B") | {"language": "Dutch"},
    ]
    file, found = write_jsonl(tmp_path / "300k.jsonl", records), tmp_path / "found.jsonl"
    bench.run("detect", file, "-o", found, "--detector", "first")
    direct = json.loads(piigate("score", file, found, "--json").output)["groups"]["direct"][
        "untyped"
    ]
    assert (direct["tp"], direct["fp"], direct["fn"]) == (1, 0, 1)

    bench.run("add", file, "--name", "300k", "--where", "language=Japanese")
    (document,) = Project(bench.root).set("300k").documents
    assert (document.id, document.spans[0][:3]) == ("1A", (0, 4, "PERSON"))
    assert [span[:2] for span in document.unscored] == [(6, 13)]
    assert document.meta == {"language": "Japanese", "set": "validation"}
