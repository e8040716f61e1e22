import re
from pathlib import Path

import pytest

import piigate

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
