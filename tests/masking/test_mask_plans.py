"""`piigate plan`, and masking by a plan."""

import io
import re
import tomllib
from pathlib import Path

import pandas as pd
import pytest

import piigate
from piigate.cli import main

TABLE = """\
患者ID,氏名,年齢,診療科,病室,体温,備考
10231,山田太郎,72,内科,301,36.5,長女の髙橋花子さんに説明した。
10232,森健,45,外科,302,37.1,担当はS-12345。経過は良好である。
10233,橋本一郎,68,内科,305,36.8,特に変わりなく過ごしている。
"""
PLAN = """\
version = 1
always = ["長女"]
never = ["髙橋花子"]
[columns]
"患者ID" = "keep"
"氏名" = "PERSON"
"年齢" = "AGE"
"診療科" = "drop"
"病室" = "ROOM"
"備考" = "text"
[styles]
PERSON = "number"
AGE = "generalize"
[labels]
ROOM = "quasi"
[patterns]
STAFF = 'S-[0-9]{5}'
"""
PLANNED = """\
患者ID,氏名,年齢,診療科,病室,体温,備考
10231,[PERSON_1],70代,,[ROOM],36.5,[PERSON_2]の髙橋花子さんに説明した。
10232,[PERSON_3],40代,,[ROOM],37.1,担当は[STAFF]。経過は良好である。
10233,[PERSON_4],60代,,[ROOM],36.8,特に変わりなく過ごしている。
"""


@pytest.fixture(autouse=True)
def files(command):
    Path("a.csv").write_text(TABLE, "utf-8")
    Path("edited.toml").write_text(PLAN, "utf-8")


def columns(path):
    return tomllib.loads(Path(path).read_text("utf-8"))["columns"]


def test_a_new_plan_holds_decisions_and_reasons_but_no_values(command):
    assert main(["plan", "a.csv", "-o", "plan.toml"]) == 0
    expected = {"患者ID": "ID", "氏名": "PERSON", "体温": "keep", "備考": "text"}
    assert expected.items() <= columns("plan.toml").items()
    text = Path("plan.toml").read_text("utf-8")
    assert re.search('"氏名" = "PERSON"  # by its', text) and not re.search("山田|1023", text)
    default = command("a.csv", detector=None)
    planned = command("a.csv", "--plan", "plan.toml", detector=None)
    assert planned.out == default.out and "Not in the plan" not in planned.err
    assert "Columns hidden: 患者ID (ID), 氏名 (PERSON)" in default.err


def test_an_edited_plan(command):
    result = command("a.csv", "--plan", "edited.toml")
    assert result.out.decode() == PLANNED
    assert "Not in the plan, so decided as usual: 体温 (keep)" in result.err
    assert "Columns emptied: 診療科" in result.err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp932", "utf-16"])
def test_a_plan_as_notepad_saves_it(command, encoding):
    Path("edited.toml").write_bytes(PLAN.replace("\n", "\r\n").encode(encoding))
    assert command("a.csv", "--plan", "edited.toml").out.decode() == PLANNED


def test_a_frame_follows_the_plan_as_its_file_does(listed):
    with pytest.warns(UserWarning, match="not in the plan.*体温"):
        masked = piigate.mask_table(pd.read_csv("a.csv"), plan="edited.toml", detector=listed)
    expected = pd.read_csv(io.StringIO(PLANNED)).drop(columns="診療科")
    assert masked.to_dict() == expected.to_dict()


def test_own_labels_belong_to_their_group(command):
    direct = command("a.csv", "--plan", "edited.toml", "--labels", "direct").out.decode()
    assert "[STAFF]" in direct and "[ROOM]" not in direct
    quasi = command("a.csv", "--plan", "edited.toml", "--labels", "quasi").out.decode()
    assert "[ROOM]" in quasi and "[STAFF]" not in quasi


def test_the_summary_leaves_out_columns_that_were_skipped(command):
    said = command("a.csv", "--skip-columns", "B").err
    assert "患者ID (ID)" in said and "氏名" not in said


def test_lists_stay_in_their_files(command):
    Path("staff.txt").write_text("長女\n", "utf-8")
    assert main(["plan", "a.csv", "-o", "plans/p.toml", "--always", "staff.txt"]) == 0
    assert "長女" not in Path("plans/p.toml").read_text("utf-8")
    assert "長女" not in command("a.csv", "--plan", "plans/p.toml").out.decode()
    for kept in ("staff.txt", "plans/p.toml"):
        assert "would replace" in command("a.csv", "--plan", "plans/p.toml", "-o", kept).err


def test_a_plan_is_added_to_and_never_replaced():
    assert main(["plan", "a.csv", "-o", "edited.toml"]) == 2
    assert main(["plan", "a.csv", "-o", "edited.toml", "--update"]) == 0
    lines = Path("edited.toml").read_text("utf-8").splitlines()
    assert [line for line in lines if "体温" not in line] == PLAN.splitlines()
    assert columns("edited.toml")["体温"] == "keep"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("version = 1", "version = 2", "Upgrade piigate"),
        ("version = 1", "", "no format version"),
        ("always =", "allways =", "allways"),
        ('["長女"]', '"長女"', "always"),
        ('["長女"]', "[長女]", "line 2"),
        ('= "PERSON"', '= "PRESON"', "PRESON"),
        ('= "keep"', '= "KEEP"', "KEEP"),
        ('PERSON = "number"', 'PERSON = "shift"', "choose from"),
        ('PERSON = "number"', 'NAME = "number"', "NAME"),
        ('PERSON = "number"', 'PERSON = "pseudonym"', "secret key"),
        ("'S-[0-9]{5}'", "'長女('", "pattern 1 of STAFF"),
        ("version = 1", 'version = 1\nfill = "=1"', "formula"),
    ],
)
def test_a_faulty_plan_is_refused(command, old, new, cause):
    Path("edited.toml").write_text(PLAN.replace(old, new), "utf-8")
    result = command("a.csv", "--plan", "edited.toml")
    assert (result.status, result.out) == (2, b"")
    assert cause in result.err and "長女" not in result.err


def test_a_heading_on_the_users_list_is_in_neither_plan_nor_summary(command):
    Path("staff.txt").write_text("体温\n", "utf-8")
    assert main(["plan", "a.csv", "-o", "p.toml", "--always", "staff.txt"]) == 0
    assert "体温" not in columns("p.toml")
    assert "decided as usual: [PERSON] (keep)" in command("a.csv", "--plan", "p.toml").err


@pytest.mark.parametrize("content", ["", "\ufeff\r\n", ",,\n"])
def test_an_empty_file_gives_no_plan(capsysbinary, listed, content):
    Path("a.csv").write_text(content, "utf-8")
    assert main(["plan", "a.csv", "-o", "p.toml", "--detector", listed]) == 2
    assert b"holds no text" in capsysbinary.readouterr().err
    assert not Path("p.toml").exists()


@pytest.mark.parametrize(("language", "said"), [("en", "is in p.toml"), ("ja", "p.toml に保存")])
def test_plan_says_where_it_wrote(capsysbinary, listed, language, said):
    assert main(["plan", "a.csv", "-o", "p.toml", "--detector", listed, "--lang", language]) == 0
    assert said in capsysbinary.readouterr().err.decode()
