"""Awkward columns and headings that must not stay readable, and their harmless look-alikes."""

import pytest

from piigate.cli import main

NAMES = ["森 光", "東 愛子", "松永 誠", "新井 勝", "三宅 陽菜", "堀内 蓮"]


def beside_names(heading, values):
    rows = [f"{name},{value}\n" for name, value in zip(NAMES, values.split(), strict=True)]
    return f"氏名,{heading}\n" + "".join(rows)


def last_column(text):
    return [line.rpartition(",")[2] for line in text.splitlines()[1:]]


@pytest.mark.parametrize(
    ("heading", "values"),
    [
        ("部屋番号", "203 1102 405 101 708 309"),
        ("F007", "2730005 5690071 7200812 9638001 1540017 8850071"),
        ("Web用", "0394 7707 2903 5518 6142 8836"),
        ("SRYYM", "50404 50511 50307 50309 50204 50612"),
        ("合言葉", "カレー ひまわり 野球 富士山 おにぎり 時計"),
        ("v1", "K-0113 K-0114 K-0117 K-0120 K-0126 K-0131"),
        ("年代", "60s 30s 70s 20s 40s 30s"),
        ("初期PW", "Spring24! himawari x7Kp2mQa jCnjEqDE taiyo88 Mikan#7"),
    ],
)
def test_awkward_columns_are_hidden(masked, heading, values):
    assert all(cell.startswith("[") for cell in last_column(masked(beside_names(heading, values))))


@pytest.mark.parametrize(
    ("heading", "values"),
    [
        ("出勤時刻", "0830 0915 1005 0745 1312 0859"),
        ("欠席", "3 12 1 7 21 2"),
        ("退院時", "22/25 19/25 24/25 9/25 21/25 14/25"),
        ("birth_length_mm", "24.3 23.1 22.0 24.9 21.5 23.7"),
    ],
)
def test_their_look_alikes_stay(masked, heading, values):
    assert last_column(masked(beside_names(heading, values))) == values.split()


def test_rows_of_instructions_do_not_replace_the_header(masked):
    header = (
        "社員番号,氏名,年齢,電話番号,暗証番号\n必須,必須,任意,任意,必須\n"
        "半角数字,全角,半角数字,半角数字,半角数字\n"
    )
    records = "4021,森 光,58,4728836,4821\n4388,林 実,41,5217743,9035\n5107,南 彩,63,3390215,1176\n"
    assert not any(map(str.isdigit, masked(header + records)))


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("田中_評価", "田中"),
        ("森さん担当分", "森"),
        ("点数(佐藤)", "佐藤"),
        ("score_tanaka", "tanaka"),
        ("Yamada_total", "Yamada"),
    ],
)
def test_a_name_in_a_heading_reaches_neither_output_nor_plan(masked, tmp_path, heading, name):
    output = masked(f"品名,{heading}\nりんご,3\nみかん,4\nぶどう,5\n")
    assert main(["plan", str(tmp_path / "a.csv"), "-o", str(tmp_path / "plan.toml")]) == 0
    plan = (tmp_path / "plan.toml").read_text("utf-8")
    assert name not in output + plan
    assert '"B" = "keep"' in plan


def test_a_label_in_a_plan_hides_plain_words_too(masked, tmp_path):
    plan = tmp_path / "plan.toml"
    plan.write_text('version = 1\n[columns]\n"相手" = "PERSON"\n', "utf-8")
    output = masked(beside_names("相手", "山田 佐藤 鈴木 高橋 伊藤 配達"), plan=plan)
    assert last_column(output) == ["[PERSON]"] * 6
