import re
from datetime import datetime
from pathlib import Path

import pytest

import piigate
from piigate.masking.styles import Style
from piigate.text import dates

KEY = "0123456789abcdef"


def test_numbers_follow_the_value(listed):
    output = piigate.mask("山田太郎、髙橋花子、山田 太郎、72歳", style="number", detector=listed)
    assert output == "[PERSON_1]、[PERSON_2]、[PERSON_1]、[AGE_1]"


def test_pseudonyms_follow_the_key_alone(command, monkeypatch):
    Path("key").write_bytes(f"{KEY}\r\n".encode("utf-8-sig"))
    first = command("--style", "pseudonym", "--key-file", "key", stdin="森健と山田太郎").out
    monkeypatch.setenv("PIIGATE_KEY", KEY)
    second = command("--style", "pseudonym", stdin="山田 太郎").out
    assert re.fullmatch(rb"\[PERSON_[0-9a-f]{16}]", second)
    assert first.endswith(second) and not first.startswith(second)
    monkeypatch.setenv("PIIGATE_KEY", KEY[::-1])
    assert command("--style", "pseudonym", stdin="山田太郎").out != second


@pytest.mark.parametrize(
    "arguments",
    [
        ("--style", "pseudonym"),
        ("--shift-dates",),
        ("--shift-dates", "--key", KEY),
        *((f"--fill={fill}",) for fill in ("=1+1", "---", "@", " ", "", '"')),
        ("--labels", "NAME"),
        ("--labels", ""),
    ],
)
def test_unsafe_options_are_refused(command, arguments):
    result = command(*arguments, stdin="山田太郎")
    assert (result.status, result.out) == (2, b"")
    assert KEY not in result.err


@pytest.mark.parametrize(
    ("label", "value", "expected"),
    [
        ("AGE", "72歳", "70代"),
        ("AGE", "満８８歳", "80代"),
        ("AGE", "103歳", "90歳以上"),
        ("AGE", "生後3か月", "10歳未満"),
        ("AGE", "還暦", "[AGE]"),
        ("DATE", "令和6年4月1日", "令和6年4月"),
        ("DATE", "2024-04-01", "2024-04"),
        ("DATE", "S25.1.2", "S25.1"),
        ("DATE", "4/15", "4月"),
        ("DATE", "01/02/2024", "[DATE]"),
        ("DATE", "2024/13/1", "[DATE]"),
        ("DATE", "4月1日山田", "[DATE]"),
        ("ADDRESS", "〒160-0023 東京都新宿区西新宿2-8-1", "東京都新宿区"),
        ("ADDRESS", "三重県四日市市諏訪町1-5", "三重県四日市市"),
        ("ADDRESS", "北海道余市郡余市町黒川町1", "北海道余市郡余市町"),
        ("ADDRESS", "横浜市中区山下町1", "横浜市"),
        ("ADDRESS", "緑町2-3-4", "[ADDRESS]"),
        ("ADDRESS", "山田太郎大阪市北区1", "[ADDRESS]"),
        ("PERSON", "山田", "[PERSON]"),
    ],
)
def test_generalizing(label, value, expected):
    assert Style(generalize=True)(value, label) == expected


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("2024/2/25", "2024/3/3"),
        ("2024-12-28", "2025-01-04"),
        ("20241228", "20250104"),
        ("平成31年4月28日", "令和1年5月5日"),
        ("H31.4.28", "R1.5.5"),
        ("12月28日", "1月4日"),
        ("2024年4月", None),
    ],
)
def test_a_shifted_date_keeps_its_form(written, expected):
    assert dates.shifted(written, 7) == expected


def test_shifted_dates_keep_each_timeline(masked, command, monkeypatch):
    monkeypatch.setenv("PIIGATE_KEY", KEY)
    table = "患者ID,受診日\nA1,2024/1/1\nB2,2024/1/1\nA1,2024/3/1\n,2024/3/1\n"
    output = masked("a.csv", table, "--shift-dates", "--person-column", "患者ID")
    *days, unknown = (line.split(",")[1] for line in output.splitlines()[1:])
    first, other, second = (datetime.strptime(day, "%Y/%m/%d") for day in days)
    assert (second - first).days == 60
    assert len({first, other, datetime(2024, 1, 1)}) == 3
    assert unknown == "[DATE]"
    assert "--person-column" in command("a.csv", "--shift-dates").err


def test_labels_outside_the_ten_are_masked_unless_labels_are_chosen(listed):
    text = "山田太郎 72歳 https://example.com/a"
    assert piigate.mask(text, detector=listed) == "[PERSON] [AGE] [URL]"
    assert piigate.mask(text, detector=listed, labels="AGE") == text.replace("72歳", "[AGE]")


@pytest.mark.parametrize(
    ("name", "roster"),
    [("staff.txt", "佐藤　恵\n鈴木一郎\n"), ("staff.csv", "No,氏名\n1,佐藤 恵\n2,鈴木一郎\n")],
)
def test_lists(masked, name, roster):
    Path(name).write_bytes(roster.encode("cp932"))
    Path("never.txt").write_bytes("山田太郎記念館\n髙橋\n".encode())
    text = "佐藤恵と鈴木が1回、恵方巻を山田太郎記念館で髙橋花子に。"
    output = masked("a.txt", text, "--always", name, "--never", "never.txt")
    assert output == "[PERSON]と[PERSON]が1回、恵方巻を山田太郎記念館で[PERSON]に。"
