"""What must work for every text format: folders, review sheets and the pre-commit hook."""

import re
from pathlib import Path

import openpyxl
import pytest
from mask_desk import NAME

from piigate.cli import main
from piigate.documents.formats import SUFFIXES

FILES = {
    "a.json": '{"data": [{"memo": "%s様より入電"}]}',
    "a.html": "<p><b>%s</b>様より入電</p>",
    "a.xml": "<all><memo>%s様より入電</memo></all>",
    "a.vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\n%s様より入電\n",
    "a.srt": "1\n00:00:01,000 --> 00:00:02,000\n%s様より入電\n",
    "a.eml": 'Subject: Hello\nMIME-Version: 1.0\nContent-Type: text/plain; charset="utf-8"\n'
    "Content-Transfer-Encoding: 8bit\n\n%s様より入電\n",
}


def test_a_folder(desk):
    Path("in").mkdir()
    for name, text in FILES.items():
        Path("in", name).write_bytes((text % NAME).encode())
    assert main(["mask", "in", "-o", "out"]) == 0
    for name, text in FILES.items():
        assert Path("out", name).read_bytes().decode() == text % "[PERSON]"
    assert (main(["mask", "--check", "in"]), main(["mask", "--check", "out"])) == (1, 0)


@pytest.mark.parametrize("name", FILES)
def test_a_review_sheet_shows_the_text(desk, name):
    Path(name).write_bytes((FILES[name] % NAME).encode())
    assert main(["review", name, "-o", "sheet.xlsx"]) == 0
    book = openpyxl.load_workbook("sheet.xlsx")
    values = [str(value) for sheet in book for row in sheet.values for value in row]
    assert any(NAME in value and "様より入電" in value for value in values)


def test_the_hook_takes_every_suffix_but_those_of_notes_and_logs():
    hooks = Path(__file__).parents[2] / ".pre-commit-hooks.yaml"
    pattern = re.search(r"files: (.+)", hooks.read_text(encoding="utf-8"))[1]
    left_out = {suffix for suffix in SUFFIXES if not re.search(pattern, f"a{suffix}")}
    assert left_out == {"", ".text", ".md", ".log", ".tab"}


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("a.json", '{\n"a": 1,\n"b": {\n"memo": "%s様より"}}', 4),
        ("a.xml", "<all>\n<a>1</a>\n<memo>本日、\n%s様より</memo></all>", 4),
        ("a.html", "<p>本日、<br\n>\n<b\n>%s</b>様より", 4),
        ("a.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\nはい\n\n00:02.000 --> 00:03.000\n%s様", 7),
    ],
)
def test_a_check_gives_the_line_of_the_value(desk, name, text, line):
    report = desk.run(name, text % NAME, "--check").err.splitlines()[0]
    assert re.findall(r"\d+", report) == [str(line)]
