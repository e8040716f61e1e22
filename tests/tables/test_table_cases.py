"""The reported tables, in every form in which a user may hold them."""

import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import piigate
from piigate.masking import Masker, Source

LINES = (Path(__file__).parents[1] / "data" / "reported-cases.jsonl").read_text("utf-8")
CASES = [
    case
    for case in map(json.loads, LINES.splitlines())
    if case.get("format") == "csv" or case["kind"] == "table on standard input"
]


def as_text(rows):
    return "".join(",".join("" if v is None else str(v) for v in row) + "\n" for row in rows)


def stored(text):
    """As Excel would store what is typed."""
    return int(text) if text.isdigit() and text[0] != "0" else text or None


def through_workbook(text, folder):
    book = openpyxl.Workbook()
    for row in csv.reader(io.StringIO(text)):
        book.active.append([stored(value) for value in row])
    book.save(folder / "a.xlsx")
    output = io.BytesIO()
    list(Source(folder / "a.xlsx").process(Masker(), output))
    return as_text(openpyxl.load_workbook(output).active.values)


def through_frame(text):
    frame = pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)
    return piigate.mask_table(frame).to_csv(index=False)


@pytest.mark.parametrize("form", ["csv", "nameless", "xlsx", "frame"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_reported_table(masked, tmp_path, case, form):
    text = case["text"]
    output = {
        "csv": lambda: masked(text),
        "nameless": lambda: masked(text, "a"),
        "xlsx": lambda: through_workbook(text, tmp_path),
        "frame": lambda: through_frame(text),
    }[form]()
    assert [value for value in case["hide"] if value in output] == []
    assert [value for value in case["keep"] if value not in output] == []


def test_standard_input_is_masked_as_a_file_is(masked):
    table = "名字,名\n東,光\n南,愛\n"
    command = [sys.executable, "-m", "piigate", "mask"]
    piped = subprocess.run(command, input=table.encode(), capture_output=True, check=True).stdout
    assert piped.decode() == masked(table) == "名字,名\n" + "[PERSON],[PERSON]\n" * 2
