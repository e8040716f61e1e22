"""One plan does the same in every kind of file that has columns."""

import json
import tomllib
from datetime import datetime
from pathlib import Path

import docx
import openpyxl
import pandas as pd
import pytest
import word_files
from office_files import everything

import piigate
from piigate.cli import main

PLAN = """\
version = 1
[columns]
"患者ID" = "keep"
"氏名" = "drop"
"病室" = "ROOM"
"費用" = "drop"
"備考" = "text"
[styles]
PERSON = "number"
[labels]
ROOM = "quasi"
[patterns]
STAFF = 'S-[0-9]{5}'
"""
HEADINGS = ["患者ID", "氏名", "病室", "費用", "備考"]
ROWS = [
    [10231, "山田太郎", 301, 98761, "髙橋花子さんに説明した。"],
    [10232, "森健", 302, 98762, "担当はS-12345。"],
    [10233, "橋本一郎", 305, 98763, "山田太郎さんと同室。"],
]
PLANNED = [
    [10231, "", "[ROOM]", "", "[PERSON_1]さんに説明した。"],
    [10232, "", "[ROOM]", "", "担当は[STAFF]。"],
    [10233, "", "[ROOM]", "", "[PERSON_2]さんと同室。"],
]


@pytest.fixture(autouse=True)
def plan(command):
    Path("plan.toml").write_text(PLAN, "utf-8")


def records(rows):
    return [dict(zip(HEADINGS, row, strict=True)) for row in rows]


def as_text(rows):
    return [list(map(str, row)) for row in rows]


def test_json(masked):
    output = masked("a.json", json.dumps(records(ROWS)), "--plan", "plan.toml")
    assert json.loads(output) == records(PLANNED)


def test_json_by_a_path_of_keys(masked, listed):
    visits = [{"担当": {"区分": "夜勤"}, "患者": {"区分": "外来"}}] * 3
    Path("a.json").write_text(json.dumps(visits), "utf-8")
    assert main(["plan", "a.json", "-o", "new.toml", "--detector", listed]) == 0
    assert tomllib.loads(Path("new.toml").read_text("utf-8"))["columns"].keys() == {
        "担当.区分",
        "患者.区分",
    }
    Path("plan.toml").write_text('version = 1\n[columns]\n"担当.区分" = "drop"', "utf-8")
    output = masked("a.json", json.dumps(visits), "--plan", "plan.toml")
    assert json.loads(output) == [{"担当": {"区分": ""}, "患者": {"区分": "外来"}}] * 3


@pytest.mark.parametrize("value", [True, ["甲", "乙"], {"内訳": "甲"}, '{"内訳": "甲"}'])
def test_json_drops_a_value_of_any_type(masked, value):
    output = masked("a.json", json.dumps([{"費用": value}] * 3), "--plan", "plan.toml")
    assert not any(word in str(json.loads(output)) for word in ("True", "甲", "乙"))


def test_a_word_table(command):
    word_files.write("a.docx", word_files.table(HEADINGS, *as_text(ROWS)))
    assert command("a.docx", "-o", "b.docx", "--plan", "plan.toml").status == 0
    (table,) = docx.Document("b.docx").tables
    rows = [[cell.text for cell in row.cells] for row in table.rows]
    assert rows == [HEADINGS, *as_text(PLANNED)]


def mask_workbook(command, *sheets):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet() if number else book.active
        for row in [HEADINGS, *rows]:
            sheet.append(row)
    book.save("a.xlsx")
    assert command("a.xlsx", "-o", "b.xlsx", "--plan", "plan.toml").status == 0
    return [list(map(list, sheet.values)) for sheet in openpyxl.load_workbook("b.xlsx")]


def test_every_sheet_of_a_workbook(command):
    with_empty_cells = [[value or None for value in row] for row in PLANNED]
    assert mask_workbook(command, ROWS, ROWS) == [[HEADINGS, *with_empty_cells]] * 2
    assert "9876" not in everything("b.xlsx")


@pytest.mark.parametrize("value", [True, datetime(2024, 3, 5), "なし", 0, "=98761*2"])
def test_a_workbook_drops_a_value_of_any_type(command, value):
    (rows,) = mask_workbook(command, [*ROWS, [10234, "森健", 306, value, "なし"]])
    assert [row[3] for row in rows] == ["費用", None, None, None, None]


def test_a_column_of_truth_values_is_dropped_and_its_neighbour_stays(command):
    rows = [[*row[:3], number == 1, True] for number, row in enumerate(ROWS)]
    (masked,) = mask_workbook(command, rows)
    assert [row[3:] for row in masked[1:]] == [[None, True]] * 3


def test_a_transcripts_text_is_dropped(masked):
    Path("plan.toml").write_text('version = 1\n[columns]\n"segments.text" = "drop"', "utf-8")
    speech = json.dumps({"segments": [{"start": 0.5, "text": "おはようございます"}]})
    output = masked("a.json", speech, "--plan", "plan.toml")
    assert json.loads(output) == {"segments": [{"start": 0.5, "text": ""}]}


def test_a_dropped_label_still_names_its_value(masked):
    plan = 'version = 1\n[columns]\n"label" = "drop"\n"value.氏名" = "PERSON"'
    Path("plan.toml").write_text(plan, "utf-8")
    output = masked("a.json", '[{"label": "氏名", "value": "甲"}]', "--plan", "plan.toml")
    assert json.loads(output) == [{"label": "", "value": "[PERSON]"}]


def test_a_dropped_name_is_still_hidden_in_the_rest_of_its_row(command, masked, listed):
    """The detector does not know the name."""
    rows = [[*row[:1], "甲斐乙彦", *row[2:4], "甲斐乙彦より連絡あり。"] for row in ROWS]
    expected = ["[PERSON_1]より連絡あり。"] * 3
    (sheet,) = mask_workbook(command, rows)
    assert [row[4] for row in sheet[1:]] == expected
    output = masked("a.json", json.dumps(records(rows)), "--plan", "plan.toml")
    assert [record["備考"] for record in json.loads(output)] == expected
    frame = piigate.mask_table(pd.DataFrame(records(rows)), plan="plan.toml", detector=listed)
    assert list(frame["備考"]) == expected


def test_a_label_hides_even_what_looks_like_a_plain_word(masked):
    values = ["山田太郎", "丙野丁子", "会議室", "本日は晴れていたので歩いて来た"]
    table = "氏名,備考\n" + "".join(f"{value},なし\n" for value in values)
    Path("plan.toml").write_text('version = 1\n[columns]\n"氏名" = "PERSON"', "utf-8")
    assert masked("a.csv", table, "--plan", "plan.toml") == "氏名,備考\n" + "[PERSON],なし\n" * 4
