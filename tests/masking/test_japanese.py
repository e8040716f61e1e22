"""The masking commands, as someone who reads Japanese meets them."""

import ctypes
import re
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest

import piigate
from piigate import cli
from piigate.cli import speech
from piigate.errors import InputError

ENGLISH = re.compile(r"(?<![-\w`])[a-z]+ [a-z]+ [a-z]+")  # three words in a row
TABLE = "氏名,記録\n山田太郎,山田太郎さんが来院した。\n"


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Run a command under a Japanese locale, beside a.csv. Returns its status and all it said."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PIIGATE_KEY", raising=False)
    monkeypatch.setenv("LC_ALL", "ja_JP.UTF-8")
    Path("a.csv").write_text(TABLE, "utf-8")

    def run(line):
        try:
            status = cli.main(line.split())
        except SystemExit as stop:
            status = stop.code
        return status, "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize(
    ("variables", "language"),
    [
        ({"LANG": "ja_JP.UTF-8"}, "ja"),
        ({"LANG": "ja"}, "ja"),
        ({"LANG": "jam_JM"}, "en"),
        ({"LANG": "en_US.UTF-8", "LC_MESSAGES": "ja_JP.eucJP"}, "ja"),
        ({"LANG": "ja_JP.UTF-8", "LC_MESSAGES": "ja_JP", "LC_ALL": "C"}, "en"),
        ({"LANG": "ja_JP.UTF-8", "LC_ALL": ""}, "ja"),
    ],
)
def test_the_first_locale_variable_that_is_set_decides(monkeypatch, variables, language):
    monkeypatch.setattr("os.environ", variables)
    assert speech.system_language() == language


@pytest.mark.parametrize(("identifier", "language"), [(0x411, "ja"), (0x409, "en")])
def test_windows_is_asked_for_its_language(monkeypatch, identifier, language):
    kernel = SimpleNamespace(GetUserDefaultUILanguage=lambda: identifier)
    with monkeypatch.context() as patch:
        patch.setattr("os.environ", {})
        patch.setattr(sys, "platform", "win32")
        patch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
        assert speech.system_language() == language


@pytest.mark.parametrize("command", ["", *cli.TRANSLATED])
def test_help_follows_the_locale_unless_lang_is_given(run, command):
    status, said = run(f"{command} --help")
    assert status == 0
    assert said.startswith("使い方: piigate")
    assert not ENGLISH.search(said)
    for line in (f"{command} --help --lang=en", f"--lang en {command} --help"):
        assert run(line)[1].startswith("usage: piigate")


def test_other_commands_and_python_callers_get_english(run):
    assert run("score --help")[1].startswith("usage: piigate")
    assert run("mask a.csv --style pseudonym")[0] == 2
    with pytest.raises(InputError, match="need a secret key"):
        piigate.mask("山田", style="pseudonym")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("mask --style nice", "--style: 'nice' は選べません"),
        ("mask --colour", "使えない指定があります：--colour"),
        ("review", "次の指定が必要です：input"),
        ("review a.csv -n many", "'many' は整数ではありません"),
        ("mask absent.csv", "absent.csv を読み込めません。ファイルやフォルダーが見つかりません"),
        ("mask a.csv -o a.csv", "元のファイルを上書きしてしまいます"),
        ("mask a.csv -o a.csv/b.csv", "エラー番号"),
        ("mask a.csv --detector nice", "検出器 'nice' がありません"),
        ("audit a.csv", "a.csv は確認シートではありません"),
    ],
)
def test_an_error_is_in_japanese(run, line, expected):
    status, said = run(line)
    assert status == 2
    assert expected in said
    assert not ENGLISH.search(said)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("1 / 0", "を読み込めません"),
        ("def detect(texts): return None", "リストを1つ返す必要があります"),
        ("def detect(texts): raise KeyError", "`KeyError` を出しました"),
        ("FILES = 1\ndef detect(texts): ...", "リストにしてください"),
        ("RENAME = 1\ndef detect(texts): ...", "辞書にしてください"),
    ],
)
def test_a_faulty_detector_is_reported_in_japanese(run, code, expected):
    Path("faulty.py").write_text(code, "utf-8")
    assert expected in run("mask a.csv --detector faulty.py")[1]


def test_a_failed_file_is_described_and_a_name_that_is_a_phrase_stays(run):
    Path("in").mkdir()
    Path("in/b.xlsx").write_text("no workbook", "utf-8")
    said = run("mask in -o out --number-files")[1]
    assert "1 個中 1 番目のファイル（00001.xlsx、11 バイト、更新日時" in said
    assert not ENGLISH.search(said)
    assert run("mask bookmarks --format text")[1].startswith("piigate: bookmarks を読み込めません")


def test_a_plan_differs_in_its_comments_alone(run):
    assert "プランに 2 列を書き込みました" in run("plan a.csv -o ja.toml")[1]
    run("plan a.csv -o en.toml --lang en")
    japanese, english = (Path(name).read_text("utf-8") for name in ("ja.toml", "en.toml"))
    assert tomllib.loads(japanese) == tomllib.loads(english)
    assert not ENGLISH.search(japanese)
    assert "# 根拠：" in japanese


def test_from_a_file_to_an_audit_page(run):
    assert "隠しました：氏名 [PERSON] 2 件" in run("mask a.csv -o b.csv")[1]
    assert "全 2 行から 2 件を抜き出しました（無作為、シード 0）" in run("review a.csv")[1]
    assert "標本 2 件のうち 2 件が未確認です" in run("audit a.review.xlsx")[1]
    for options, page_language, is_said_in_english in [
        ("", "ja", False),
        ("--language en", "en", False),
        ("--lang en", "en", True),
        ("--lang en --language ja", "ja", True),
    ]:
        _, said = run(f"audit a.review.xlsx --unchecked-as-leaks {options}")
        assert bool(ENGLISH.search(said)) == is_said_in_english
        assert f'lang="{page_language}"' in Path("a.review.audit.html").read_text("utf-8")
