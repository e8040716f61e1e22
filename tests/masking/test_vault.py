import base64
import json
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace

import docx
import openpyxl
import pytest

from piigate.cli import main
from piigate.masking.restoring.vault import locked, read_vault

KEY = "a key of enough length"
VAULT = ("--vault", "a.vault", "--key-file", "key")


@pytest.fixture(autouse=True)
def key_file(command):
    Path("key").write_text(f"{KEY}\n", "utf-8")


@pytest.fixture
def restore(capsysbinary):
    def run(*arguments):
        status = main(["restore", *VAULT, *arguments])
        out, err = capsysbinary.readouterr()
        return SimpleNamespace(status=status, out=out, err=err.decode())

    return run


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "山田太郎\r\n\r\n山田 太郎と[PERSON_1]と[PERSON_2]、森健\r\n".encode()),
        ("a.csv", '氏名,記録\n山田太郎,"森健, 090-1234-5678"\n'.encode("cp932")),
        ("a.json", '{"memo": "山田太郎\\n\\"森健\\""}'.encode()),
        ("n.json", '{"name": "山田太郎", "user_id": 48213377, "会員番号": "48213377"}'.encode()),
        ("n.jsonl", json.dumps({"body": json.dumps({"user_id": 48213377})}).encode()),
        ("a.xml", "<addr><postalCode>273-0005</postalCode>千葉県船橋市本町2-7-17</addr>".encode()),
        ("b.json", '{"記録": "山田太郎\\n\\"森健\\""}'.encode()),
        ("c.json", json.dumps({"記録": "山田太郎"}).encode()),
        ("a.html", "<p title='森健'>山田太郎 &amp; 森健</p>".encode()),
    ],
)
def test_a_file_comes_back(masked, restore, name, content):
    hidden = masked(name, content, *VAULT)
    assert not any("山田".encode(codec) in hidden for codec in ("utf-8", "cp932"))
    Path(name).write_bytes(hidden)
    result = restore(name)
    assert (result.status, result.out) == (0, content)


def test_a_mail_gets_its_date_back(masked, restore):
    date = b"Date: Fri, 12 Apr 2024 10:22:00 +0900"
    hidden = masked("a.eml", b"From: mori@example.jp\n" + date + b"\n\nOK\n", *VAULT)
    assert b"2024" not in hidden
    Path("a.eml").write_bytes(hidden)
    assert date in restore("a.eml").out


def test_a_word_file_comes_back(command, restore):
    text = "担当の山田太郎さん（090-1234-5678）"
    document = docx.Document()
    document.add_paragraph(text)
    document.save("a.docx")
    assert command("a.docx", "-o", "masked.docx", *VAULT).status == 0
    assert "山田" not in docx.Document("masked.docx").paragraphs[0].text
    assert restore("masked.docx", "-o", "back.docx").status == 0
    assert docx.Document("back.docx").paragraphs[0].text == text


def test_a_folder_and_its_workbook_come_back(command, restore):
    Path("in").mkdir()
    book = openpyxl.Workbook()
    book.active.title = "森健"
    book.active["A1"] = "山田太郎さん来院"
    book.save("in/山田太郎.xlsx")
    assert command("in", "-o", "masked", *VAULT).status == 0
    assert [path.name for path in Path("masked").iterdir()] == ["[PERSON_2].xlsx"]
    assert restore("masked", "-o", "back").status == 0
    sheet = openpyxl.load_workbook("back/山田太郎.xlsx").active
    assert (sheet.title, sheet["A1"].value) == ("森健", "山田太郎さん来院")


@pytest.mark.parametrize("calendar", [datetime(1899, 12, 30), datetime(1904, 1, 1)])
def test_a_workbook_gets_its_numbers_and_dates_back(command, restore, calendar):
    stored = [
        (10231, "General"),
        ("10231", "General"),
        ("00123", "General"),
        (123, "00000"),
        (-12.5, "General"),
        (1234567, "#,##0"),
        (9012345678, "000-0000-0000"),
        (72, '0"歳"'),
        (datetime(2024, 3, 5), "yyyy/m/d"),
        ("2024/3/5", "yyyy/m/d"),
        (datetime(2024, 3, 5, 10, 22), "yyyy/m/d h:mm"),
        (datetime(1950, 3, 5), 'ggge"年"m"月"d"日"'),
        (datetime(2024, 3, 6), "[$-411]ge.m.d"),
    ]
    book = openpyxl.Workbook()
    book.epoch = calendar
    book.active.append(["番号"])
    for row, (value, code) in enumerate(stored, 2):
        book.active.cell(row, 1, value).number_format = code
    book.save("a.xlsx")
    Path("plan.toml").write_text('version = 1\n[columns]\n"番号" = "ID"', "utf-8")
    assert command("a.xlsx", "-o", "masked.xlsx", "--plan", "plan.toml", *VAULT).status == 0
    assert restore("masked.xlsx", "-o", "back.xlsx").status == 0
    before, hidden, after = (
        [value for (value,) in openpyxl.load_workbook(f"{name}.xlsx").active.values]
        for name in ("a", "masked", "back")
    )
    assert all(value.startswith("[") for value in hidden[1:])
    assert after == before
    Path("answer.json").write_text(json.dumps(hidden[1:2]), "utf-8")
    assert json.loads(restore("answer.json").out) == ["10231"]


def test_a_vault_grows_and_restores_an_answer(masked, restore):
    assert masked("a.txt", "山田太郎", *VAULT) == "[PERSON_1]"
    assert masked("b.txt", "森健と山田太郎", *VAULT) == "[PERSON_2]と[PERSON_1]"
    Path("answer.md").write_text("【person_2】様と[PERSON_7]様", "utf-8")
    result = restore("answer.md")
    assert (result.status, result.out.decode()) == (1, "森健様と[PERSON_7]様")
    assert "not in the vault, and stay as they are: [PERSON_7]" in result.err
    stored = json.loads(Path("a.vault").read_bytes())
    assert (stored["format"], stored["version"]) == ("piigate-vault", 1)
    assert b"PERSON" not in base64.urlsafe_b64decode(stored["token"])


def test_a_stored_vault_of_version_1_opens():
    book = read_vault(Path(__file__).parent / "data" / "version-1.vault", KEY.encode())
    assert book.values == {"[PERSON_1]": "山田太郎"}


def test_a_wrong_key_changes_nothing(masked, command, restore):
    masked("a.txt", "山田太郎", *VAULT)
    before = Path("a.vault").read_bytes()
    Path("key").write_text("another key, as long", "utf-8")
    for result in command("a.txt", *VAULT), restore("a.txt"):
        assert (result.status, result.out) == (2, b"")
        assert "the key is not the one" in result.err
    assert Path("a.vault").read_bytes() == before


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("山田太郎", "is not a vault"),
        ("[]", "is not a vault"),
        ('{"format": "piigate-vault", "version": 2}', "Upgrade piigate"),
    ],
)
def test_another_file_is_not_overwritten(command, content, message):
    Path("a.vault").write_text(content, "utf-8")
    result = command(*VAULT, stdin="森健")
    assert (result.status, result.out) == (2, b"")
    assert message in result.err
    assert Path("a.vault").read_text("utf-8") == content


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([*VAULT, "--style", "fake"], "Only numbered tags"),
        ([*VAULT, "--generalize"], "Only numbered tags"),
        ([*VAULT, "--check"], "takes no --vault"),
        ([*VAULT, "-o", "a.vault"], "apart from"),
        (["--vault", "a.vault"], "secret key"),
    ],
)
def test_refused_options(command, arguments, message):
    result = command(*arguments, stdin="森健")
    assert (result.status, result.out) == (2, b"")
    assert message in result.err
    assert not Path("a.vault").exists()


def test_two_runs_cannot_share_a_vault(command):
    with locked(Path("a.vault")):
        assert "in use by another run" in command(*VAULT, stdin="森健").err
