"""Whatever a file holds, a reader gives sound documents or an `InputError` that quotes none."""

import json
from contextlib import suppress
from random import Random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from workbench import piigate, record

from piigate import InputError, read_gold
from piigate.gold import dump_line, gold_record, read_predictions
from piigate.gold.markup import parse_inline
from piigate.project import Project
from piigate.report.inputs import read_published, read_speed
from piigate.spans import Document
from piigate.training.recipe import read_recipe

ROUNDS = 150
SECRET = "鵺塚"
TEXT = f"担当は{SECRET}です。"
SPAN = {"start": 3, "end": 5, "label": "PERSON"}
RECORDS = [
    record("a", f"担当は{{PERSON:{SECRET}}}です。", domain="d", caption="c", unscored=[], row=1),
    {"text": TEXT, "label": [{"category": "PERSON", "start": 3, "end": 5}], "info": {"id": "a"}},
    {"text": TEXT, "spans": {f"PERSON: {SECRET}": [[3, 5]]}},
    {"source_text": TEXT, "privacy_mask": [SPAN | {"value": SECRET, "label": "LASTNAME1"}]},
    {"id": "a", "spans": [SPAN | {"confidence": 0.5, "text": SECRET}], "piigate_version": 1},
]
ODD = [None, True, -1, 0, 4, 2.5, 1e308, 10**30, "", "3", SECRET, "\ud800", [], [[]], [SPAN], {}]
PIECES = [*'{}[]":,=.- \n\r\0\\', "\ufeff", "%%% ", "{ID:", "-1", "1e999", "9" * 30, "inf", "null"]


def mutated(value, rng):
    """One part of a JSON value replaced or removed."""
    if not isinstance(value, dict | list) or not value or rng.random() < 0.1:
        return rng.choice(ODD)
    value = value.copy()
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if rng.random() < 0.15:
        del value[key]
    else:
        value[key] = mutated(value[key], rng)
    return value


def damaged(data, rng):
    at = rng.randrange(len(data))
    piece = rng.choice([rng.choice(PIECES).encode(), rng.randbytes(1), b"", b"7"])
    return data[:at] + piece + data[at + rng.choice([0, 1, 1, 5, len(data)]) :]


def read_soundly(path):
    for read in (
        lambda: list(read_gold(path)),
        lambda: [
            Document("a", TEXT, spans) for spans in read_predictions(path, [Document("a", TEXT)])
        ],
    ):
        try:
            documents = read()
        except InputError as error:
            assert TEXT not in str(error)
            continue
        for document in documents:
            assert all(0 <= s.start < s.end <= len(document.text) for s in document.spans)
            dump_line(gold_record(document))


@pytest.mark.parametrize("sample", RECORDS)
def test_records(tmp_path, sample):
    rng, path = Random(0), tmp_path / "a.jsonl"
    for _ in range(ROUNDS):
        path.write_bytes(json.dumps(mutated(sample, rng)).encode())
        read_soundly(path)
        path.write_bytes(damaged(json.dumps(sample).encode(), rng))
        read_soundly(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp932"])
def test_markup(tmp_path, encoding):
    rng, path = Random(0), tmp_path / "a.txt"
    sample = f"%%% a | d | c\n担当は{{PERSON:{SECRET}}}です。\n\n%%% b\n${{PORT\\:-80}}\n"
    for _ in range(ROUNDS // 3):
        path.write_bytes(damaged(sample.encode(encoding), rng))
        read_soundly(path)


@settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(st.text("a𠮷}:\\%\n", max_size=4), st.text("aA𠮷:\\ \n", min_size=1))))
def test_markup_gives_back_what_was_marked(parts):
    text, spans = parse_inline("".join(f"{plain}{{ID:{value}}}" for plain, value in parts))
    assert text == "".join(plain + value for plain, value in parts)
    assert [text[span.start : span.end] for span in spans] == [value for _, value in parts]


@pytest.mark.parametrize(
    ("field", "cause"),
    [('"id": 123456789012345678901', "in quotes"), (f'"x": {"[" * 300}{"]" * 300}', "nested")],
    ids=["long id", "deep"],
)
def test_what_json_would_garble_is_refused(bench, tmp_path, field, cause):
    path = tmp_path / "a.jsonl"
    path.write_text(f'{{"text": "a", {field}}}', encoding="utf-8")
    assert cause in bench.run("add", path, "--name", "a", "--role", "negatives", status=2)


@pytest.mark.parametrize(
    "pattern",
    [
        "gates/criteria.toml",
        "fixtures/manifest.toml",
        "fixtures/predictions/worse/gold.txt",
        "detectors/champions/*/*/later/more.txt",
        "detectors/vendor.jsonl",
        "reports/ledger.jsonl",
    ],
)
def test_a_projects_files(bench, pattern, monkeypatch):
    monkeypatch.chdir(bench.root)
    [path] = bench.root.glob(pattern)
    candidate = "vendor" if "vendor" in pattern else "worse" if "worse" in pattern else "second"
    sets = [] if candidate == "second" else ["--set", "gold"]
    rng, whole = Random(0), path.read_bytes()
    statuses = set()
    for _ in range(ROUNDS // 5):
        path.write_bytes(damaged(whole, rng))
        statuses.add(piigate("diff", "second", candidate, *sets).status)
    assert {2} <= statuses <= {0, 2}


@pytest.mark.parametrize(
    ("name", "whole", "read"),
    [
        ("ward.toml", None, lambda root: read_recipe(root / "ward.toml")),
        (
            "reports/speed.json",
            b'{"version": 1, "detectors": {"a": {"characters_per_second": 2}}}',
            lambda root: read_speed(Project(root)),
        ),
        (
            "reports/published.toml",
            b'version = 1\ncredit = "c"\n[[tables]]\ntitle = "t"\nset = "gold"\n'
            b'rows = [{figures = ["counts"], published = {a = "1"}, labels = ["DATE"]}]\n',
            lambda root: read_published(Project(root)),
        ),
    ],
    ids=["recipe", "speed", "published"],
)
def test_settings(bench, name, whole, read):
    rng, path = Random(0), bench.root / name
    path.write_bytes(whole := whole or path.read_bytes())
    assert read(bench.root)
    for _ in range(ROUNDS):
        path.write_bytes(damaged(whole, rng))
        with suppress(InputError):
            read(bench.root)
