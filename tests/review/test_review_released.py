"""The sheets in data/ were drawn by 0.3.0 from the notes beside them. Never make them again."""

import shutil
from pathlib import Path

import pytest
from review_desk import Sheet, marked

from piigate.project import Project

DATA = Path(__file__).parent / "data"
GOLD = {
    "{PERSON:梶}さんと{PERSON:佐藤}さんが来院した。",
    "橋本病の既往がある。",
    "{PERSON:𠮷田}さんに電話した。\n番号は{PHONE:090-1234-5678}である。",
}


@pytest.fixture(params=["csv", "txt"])
def kind(request):
    return request.param


@pytest.fixture
def sheet(desk, kind):
    """Filled in, with one miss and one wrong hit."""
    drawn = Sheet(Path(shutil.copy(DATA / f"{kind}-0.3.0.xlsx", desk.folder))).check_all()
    drawn.fill("佐藤", 見落とし1="梶", 種類1="氏名")
    drawn.fill("橋本病", 隠さなくてよい語="橋本")
    return drawn.save()


def test_it_is_audited(desk, sheet):
    said = desk.run("audit", sheet)
    assert "1 had a direct identifier still readable" in said
    assert "Over-masking: 1 in the sample" in said
    assert sheet.with_suffix(".audit.html").is_file()


def test_it_becomes_a_gold_set(desk, project, kind, sheet):
    desk.run("add", sheet, "--name", "ward")
    documents = Project.nearest().sets["ward"].documents
    other_cells = {"区分", "記録", "新規", "再診"} if kind == "csv" else set()
    assert {marked(document) for document in documents} == GOLD | other_cells


def test_its_corrections_are_applied(desk, kind, sheet):
    notes, output = DATA / f"notes.{kind}", desk.folder / f"masked.{kind}"
    desk.run("mask", notes, "-o", output, "--detector", "words.py", "--reviewed", sheet)
    expected = notes.read_text("utf-8").replace("090-1234-5678", "[PHONE]")
    for name in ("梶", "佐藤", "𠮷田"):
        expected = expected.replace(name, "[PERSON]")
    assert output.read_text("utf-8") == expected
