"""Folders: their names, their failures, and checks of what masking wrote."""

import os
import re
from datetime import datetime
from pathlib import Path

import pytest

TABLE = "患者ID,氏名,受診日,年齢,備考\n" + "".join(
    f"1023{n},{name},2024/4/1{n} 9:30,{age}歳,{name}さんより090-1234-567{n}へ連絡希望\n"
    for n, (name, age) in enumerate([("山田太郎", 72), ("髙橋花子", 95), ("森健", 8)])
)


def save(files):
    for name, text in files.items():
        Path("in", name).parent.mkdir(parents=True, exist_ok=True)
        Path("in", name).write_text(text, "utf-8")


def contents(folder):
    files = filter(Path.is_file, Path(folder).rglob("*"))
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in files}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("森.txt", "[PERSON].txt"),
        ("林/記録.txt", "[PERSON]/記録.txt"),
        ("東_退院サマリ.txt", "[PERSON]_退院サマリ.txt"),
        ("南看護記録.txt", "[PERSON]看護記録.txt"),
        ("紹介状(さくら).txt", "紹介状([PERSON]).txt"),
        ("mori_memo.txt", "[PERSON]_memo.txt"),
        ("P1234.txt", "[ID].txt"),
        ("ｐ１２３_経過.txt", "[ID]_経過.txt"),
        ("0042/summary.txt", "[ID]/summary.txt"),
        ("日報20240412.txt", "日報[DATE].txt"),
        *(
            (name, name)
            for name in ("2024年度/4月_勤務表_v2.txt", "data/notes-1.txt", "中間報告.txt")
        ),
    ],
)
def test_names_that_give_the_detector_no_context(command, name, expected):
    save({name: "異常なし"})
    assert command("in", "-o", "out").status == 0
    assert list(contents("out")) == [expected]


def test_a_name_on_the_never_list_stays(command):
    save({"表.txt": "異常なし"})
    Path("never.txt").write_text("表", "utf-8")
    command("in", "-o", "out", "--never", "never.txt")
    assert list(contents("out")) == ["表.txt"]


def test_a_failed_file_can_be_found(command):
    save({"森健.xyz": "12345", "記録.txt": "異常なし"})
    os.utime("in/森健.xyz", (0, datetime(2024, 4, 1, 9, 30).timestamp()))
    said = command("in", "-o", "out").err
    assert "([PERSON].xyz; 5 bytes; saved 2024-04-01 09:30)" in said and "森" not in said
    assert "--show-names" in said
    assert str(Path("in/森健.xyz")) in command("in", "-o", "again", "--show-names").err


def test_files_masked_together_come_out_as_each_does_alone(command):
    files = {
        "a.csv": TABLE,
        "b.csv": "品名,数量\nガーゼ,10230\n",
        "c.txt": "山田太郎さん（72歳）来院。太郎さんは元気。\n",
        "d.txt": "太郎冠者を観る。\n",
        "e.jsonl": '{"patient_id": 10230, "memo": "森健さんに電話"}\n',
    }
    save(files)
    command("in", "-o", "out", "--generalize", detector=None)
    alone = {name: command(f"in/{name}", "--generalize", detector=None).out for name in files}
    assert contents("out") == {name: data.decode() for name, data in alone.items()}


def test_small_files_share_calls_and_one_that_breaks_the_detector_fails_alone(command):
    Path("counting.py").write_text(
        "def detect(texts):\n"
        "    with open('calls', 'a') as file: file.write('.')\n"
        "    assert 'bad' not in texts\n"
        "    return [[] for _ in texts]\n",
        "utf-8",
    )
    save({f"{n}.txt": f"text {n}" for n in range(50)})
    assert command("in", "-o", "out", detector="counting.py").status == 0
    assert len(Path("calls").read_bytes()) == 2
    save({"7.txt": "bad"})
    assert "1 of 50 files failed" in command("in", "-o", "again", detector="counting.py").err


@pytest.mark.parametrize(
    "options",
    [(), ("--style", "number"), ("--style", "pseudonym"), ("--fill", "伏字"), ("--generalize",)],
)
def test_a_check_passes_what_masking_wrote(command, monkeypatch, options):
    monkeypatch.setenv("PIIGATE_KEY", "k" * 16)
    note = "山田太郎さん（93歳）。患者番号 A-10234、電話 090-1234-5678。"
    save({"山田太郎/名簿.csv": TABLE, **{f"P{n}.txt": note for n in range(1000, 1120)}})
    assert command("--check", "in", detector=None).status == 1
    command("in", "-o", "out", *options, detector=None)
    checked = command("--check", "out", *(() if "--style" in options else options), detector=None)
    assert checked.status == 0, checked.err


def test_a_check_names_a_personal_file_name(command):
    save({"森.txt": "異常なし"})
    result = command("--check", "in")
    assert result.status == 1 and "[PERSON].txt: its name" in result.err


def test_a_check_says_how_many_lines_it_does_not_list(command):
    said = command("--check", stdin="森健と山田太郎が来た。\n\n" * 1_000).err
    listed = re.search("line or row (.*)", said)[1].split(", ")
    assert listed == [str(line) for line in range(1, 400, 2)]
    assert "800 more lines or rows" in said


def test_a_check_does_not_take_a_tag_for_a_heading(command):
    table = "項目,症例1,症例2,症例3\n氏名,[PERSON],[PERSON],[PERSON]\n手術日,[DATE],[DATE],[DATE]\n"
    table += "居住地,[REGION],[REGION],[REGION]\n術式,Hartmann,LAR,LAR\n在院日数,12,9,15\n"
    assert command("--check", stdin=table, detector=None).status == 0
    left = table.replace("[PERSON]", "山田 太郎", 1)
    assert "line or row 2\n" in command("--check", stdin=left, detector=None).err
