import json
import subprocess
import sys

import pytest
from workbench import piigate, write_jsonl

from piigate import InputError, Span, detect, load_detector

CAPTIONED = """
def detect(texts, captions):
    print("loading")
    for text, caption in zip(texts, captions):
        yield [{"start": 0, "end": len(text), "label": "ID", "confidence": 0.5}] if caption else []
"""


@pytest.fixture
def write(tmp_path):
    def write(code):
        path = tmp_path / "detectors" / "mine.py"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(code.encode())
        return path

    return write


def test_detect_takes_one_text_or_many_with_captions(write, tmp_path, monkeypatch):
    write(CAPTIONED)
    monkeypatch.chdir(tmp_path)
    assert detect("123", caption="番号", detector="mine") == [Span(0, 3, "ID", 0.5)]
    assert detect(["1", "2"], caption=["", "番号"], detector="mine") == [
        [],
        [Span(0, 1, "ID", 0.5)],
    ]
    with pytest.raises(InputError, match="one of: careful, compact, mine"):
        load_detector("yours")


@pytest.mark.parametrize(
    ("result", "cause"),
    [
        ("[]", "0 lists of spans for 1 texts"),
        ("None", "must return one list of spans"),
        ("[[(0, 9, 'ID')]]", "out of range"),
        ("[[(0.5, 1, 'ID')]]", "whole-number"),
        ("[texts]", "whole-number"),
        ("[[(0, 1, texts[0])]]", "not in its LABELS"),
        ("int(texts[0])", "raised ValueError at mine.py, line 3"),
        ("(", "cannot load"),
    ],
)
def test_a_faulty_detector_gets_a_message_without_text(write, result, cause):
    path = write(f"LABELS = ['ID']\ndef detect(texts):\n    return {result}")
    with pytest.raises(InputError, match=cause) as caught:
        load_detector(path)(["秘密"])
    assert "秘密" not in str(caught.value)


def test_the_fingerprint_follows_code_weights_and_settings_but_not_line_ends(write, monkeypatch):
    code = "import os\nFILES = ['model']\nSETTINGS = {'x': os.environ.get('X')}\n" + CAPTIONED
    path = write(code)
    weights = path.parent / "model" / "weights"
    weights.parent.mkdir()
    weights.write_bytes(b"\0\r\n")
    seen = [load_detector(path).fingerprint]
    assert load_detector(write(code.replace("\n", "\r\n"))).fingerprint == seen[0]
    for change in (
        lambda: weights.write_bytes(b"\0\n"),
        lambda: write(code.replace("0.5", "0.6")),
        lambda: monkeypatch.setenv("X", "1"),
    ):
        change()
        seen.append(load_detector(path, reload=True).fingerprint)
    assert len(set(seen)) == 4


def test_the_command_streams_in_order_and_starts_light(write):
    records = [{"id": 7, "text": "𠮷", "caption": "番号"}, {"text": ""}, {"id": 7, "text": "a"}]
    command = ["-X", "importtime", "-m", "piigate", "detect", "-", "--detector", write(CAPTIONED)]
    lines = "\n".join(map(json.dumps, records)).encode()
    run = subprocess.run([sys.executable, *command], input=lines, capture_output=True, check=True)
    assert [json.loads(line) for line in run.stdout.splitlines()] == [
        {"id": 7, "spans": [{"start": 0, "end": 1, "label": "ID", "confidence": 0.5}]},
        {"id": "2", "spans": []},
        {"id": 7, "spans": []},
    ]
    assert not {b"pandas", b"pytest", b"numpy"} & set(run.stderr.split())


def test_bad_input_leaves_the_output_as_it_was(write, tmp_path):
    source = write_jsonl(tmp_path / "in.jsonl", [{"text": "あ" * 600_000}, {"txet": "い"}])
    output = tmp_path / "out.jsonl"
    output.write_text("before")
    options = ["detect", source, "--detector", write(CAPTIONED), "-o"]
    assert 'line 2: "text" is missing' in piigate(*options, output).output
    assert "would replace the input" in piigate(*options, source).output
    assert output.read_text() == "before"
    assert {path.name for path in tmp_path.iterdir()} == {"detectors", "in.jsonl", "out.jsonl"}


def test_labels_may_be_a_set_but_not_a_single_value(write):
    code = "LABELS = {}\ndef detect(texts): ..."
    assert load_detector(write(code.format("set('FEDCBA')"))).labels == tuple("ABCDEF")
    for value in ("'ID'", "5"):
        with pytest.raises(InputError, match="LABELS must be a list"):
            load_detector(write(code.format(value)))
