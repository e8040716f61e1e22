"""Shifted and generalised dates and ages are true, or else tags."""

import re
from datetime import date, datetime, timedelta
from pathlib import Path
from types import ModuleType

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import piigate
from piigate.masking import keyed

KEY = "0123456789abcdef"
OFFSETS = {keyed.date_offset(KEY.encode(), str(n)): str(n) for n in range(2_000)}


def rewritten(marked, label="DATE", **options):
    """Mask a text in which the detector finds just what stands in braces."""
    text = re.sub("[{}]", "", marked)
    braces = enumerate(re.finditer("{.*?}", marked))
    spans = [(m.start() - 2 * n, m.end() - 2 * n - 2, label) for n, m in braces]
    module = ModuleType("marked")
    module.detect = lambda texts: [spans if one == text else [] for one in texts]
    module.__file__ = __file__
    return piigate.mask(text, detector=piigate.Detector("marked", module), **options)


def shifted(marked, days=7, **options):
    return rewritten(marked, shift_dates=True, person=OFFSETS[days], key=KEY, **options)


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("{2024/2/25}", "2024/3/3"),
        ("{2024-12-28}", "2025-01-04"),
        ("{20241228}", "20250104"),
        ("{平成31年4月28日}", "令和1年5月5日"),
        ("{H31.4.28}", "R1.5.5"),
        ("{R06.04.01}", "R06.04.08"),
        ("{S640101}", "H010108"),
        ("{12月28日}", "1月4日"),
        ("{2024年4月}", "[DATE]"),
        ("{24/4/12}", "[DATE]"),
        ("{3580713}", "[DATE]"),
        ("{45517}", "[DATE]"),
        ("{2024/8/13(火) 8:30}", "2024/8/20(火) 8:30"),
        # Only a weekday, a time or a caption makes a date of two numbers.
        ("眼圧 {12/14}", "眼圧 [DATE]"),
        ("握力 {12/15}に改善", "握力 [DATE]に改善"),
        ("1日{1/2}錠", "1日[DATE]錠"),
        ("{12/14}（土）", "12/21（土）"),
        ("{12/14} 10:00", "12/21 10:00"),
        ("入院日：{12/14}", "入院日：12/21"),
        # A true date beside a shifted one would give the offset away.
        ("{2024/4/12}-4/30", "2024/4/19-5/7"),
        ("{2024/4/12-4/30}", "2024/4/19-5/7"),
        ("{2024/4/12}～{30}", "2024/4/19～5/7"),
        ("{2024/4/12}～15、外泊", "2024/4/19～22、外泊"),
        ("{4月12日}(金)から30日まで", "4月19日(金)から5月7日まで"),
        ("{4月12日}、13日、30日", "4月19日、20日、5月7日"),
        ("{4月12日}から30日間", "4月19日から30日間"),
        ("{4月12日}～{3日}", "4月19日～[DATE]"),
        ("{2024/4/12}～17:00", "2024/4/19～17:00"),
        ("{2024/8/13} 採取 20240813083000", "2024/8/20 採取 20240820083000"),
        ("{2024/8/13}、再診は2024年9月1日", "2024/8/20、再診は2024年9月8日"),
        # Across the end of February, the year matters.
        ("{2月25日}", "[DATE]"),
        ("{2月29日}", "3月7日"),
        ("{2024年1月20日}入院、{2月25日}退院", "2024年1月27日入院、3月3日退院"),
        ("{2022年12月20日}入院、{2月25日}退院", "2022年12月27日入院、3月4日退院"),
        ("{1952年1月20日}生。{2月25日}来院", "1952年1月27日生。[DATE]来院"),
    ],
)
def test_shifting(marked, expected):
    assert shifted(marked) == expected


@settings(derandomize=True, deadline=None, database=None)
@given(st.dates(date(2019, 1, 1), date(2030, 1, 1)), st.sampled_from(sorted(OFFSETS)))
def test_a_day_moves_alike_with_and_without_its_year(day, days):
    def text(day, form):
        short = f"{day.month}月{day.day}日"
        return form.format(short, f"{day.year}年{short}")

    output = shifted(text(day, "{{{}}}に退院。{{{}}}に処方。"), days)
    moved = day + timedelta(days)
    assert re.sub("(?<![0-9])0", "", output) == text(moved, "{}に退院。{}に処方。")


@pytest.mark.parametrize(
    ("label", "marked", "expected"),
    [
        ("AGE", "{72歳}", "70代"),
        ("AGE", "{満８８歳}", "80代"),
        ("AGE", "{103歳}", "90歳以上"),
        ("AGE", "{生後3か月}", "10歳未満"),
        ("AGE", "{還暦}", "[AGE]"),
        ("AGE", "{3代}", "[AGE]"),
        ("AGE", "{300歳}", "[AGE]"),
        ("AGE", "{65歳}以上", "[AGE]以上"),
        ("AGE", "年齢：{72.0}", "年齢：70代"),
        ("AGE", "月齢：{18}", "月齢：[AGE]"),
        ("AGE", "SpO2 {98}", "SpO2 [AGE]"),
        ("DATE", "{令和6年4月1日}", "令和6年4月"),
        ("DATE", "{2024-04-01}", "2024-04"),
        ("DATE", "{S25.1.2}", "S25.1"),
        ("DATE", "{20240813083000}", "202408"),
        ("DATE", "{4/15}(月)", "4月(月)"),
        ("DATE", "眼圧 {12/14}", "眼圧 [DATE]"),
        ("DATE", "{2024/4/12}-5/30", "2024/4-5月"),
        ("DATE", "{01/02/2024}", "[DATE]"),
        ("DATE", "{2024/13/1}", "[DATE]"),
        ("DATE", "{4月1日山田}", "[DATE]"),
        ("ADDRESS", "{〒160-0023 東京都新宿区西新宿2-8-1}", "東京都新宿区"),
        ("ADDRESS", "{三重県四日市市諏訪町1-5}", "三重県四日市市"),
        ("ADDRESS", "{北海道余市郡余市町黒川町1}", "北海道余市郡余市町"),
        ("ADDRESS", "{横浜市中区山下町1}", "横浜市"),
        ("ADDRESS", "{緑町2-3-4}", "[ADDRESS]"),
        ("ADDRESS", "{山田太郎大阪市北区1}", "[ADDRESS]"),
        ("PERSON", "{山田}", "[PERSON]"),
    ],
)
def test_generalizing(label, marked, expected):
    assert rewritten(marked, label, generalize=True) == expected


@pytest.fixture
def key(monkeypatch, command):
    monkeypatch.setenv("PIIGATE_KEY", KEY)


@pytest.mark.parametrize(
    ("stored", "moved", "month"),
    [
        ("19500128", "19500204", "195001"),
        ("19500128.0", "19500204.0", "195001"),
        ("20240813083000", "20240820083000", "202408"),
        ("2024-08-13T08:30:00", "2024-08-20T08:30:00", "2024-08T08:30:00"),
        ("3640101", "4010108", "36401"),
        ("45517", "45524", "2024-08"),
        ("1723537800", "1724142600", "2024-08"),
        ("42903", "[DATE]", "[DATE]"),
        ("240813", "[DATE]", "[DATE]"),
        ("13", "[DATE]", "[DATE]"),
    ],
)
def test_dates_as_systems_store_them(masked, key, stored, moved, month):
    Path("plan.toml").write_text('version = 1\n[columns]\n"受診日" = "DATE"', "utf-8")
    table = f"受診日,体温\n{stored},36.5\n"
    options = "--plan", "plan.toml"
    output = masked("a.csv", table, *options, "--shift-dates", "--person", OFFSETS[7])
    assert output == table.replace(stored, moved)
    assert masked("a.csv", table, *options, "--generalize") == table.replace(stored, month)


def test_shifted_dates_keep_each_timeline(masked, command, key):
    table = "患者ID,受診日\nA1,2024/1/1\nB2,2024/1/1\nA1,2024/3/1\n,2024/3/1\n〃,2024/3/1\n"
    output = masked("a.csv", table, "--shift-dates", "--person-column", "患者ID")
    *days, unknown, ditto = (line.split(",")[1] for line in output.splitlines()[1:])
    first, other, second = (datetime.strptime(day, "%Y/%m/%d") for day in days)
    assert (second - first).days == 60
    assert len({first, other, datetime(2024, 1, 1)}) == 3
    assert unknown == ditto == "[DATE]"
    assert "--person-column" in command("a.csv", "--shift-dates").err


def days_moved(command, names, *options):
    for name in names:
        path = Path("in", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("受診日,量\n2024/6/1,5\n" if path.suffix == ".csv" else "2024/6/1", "utf-8")
    result = command("in", "-o", "out", "--shift-dates", "--number-files", *options)
    assert result.status == 0, result.err
    texts = (path.read_text("utf-8") for path in sorted(Path("out").iterdir()))
    days = (datetime.strptime(re.search("[0-9/]{8,}", text)[0], "%Y/%m/%d") for text in texts)
    return [(day - datetime(2024, 6, 1)).days for day in days]


def offsets(*people):
    return [keyed.date_offset(KEY.encode(), person) for person in people]


def test_equal_file_names_are_not_one_person(command, key):
    moved = days_moved(command, ["A1/note.txt", "B2/note.txt", "B2/only.txt"])
    assert moved == offsets("A1/note", "B2/note", "only") and moved[0] != moved[1]


def test_a_subfolder_as_one_person(command, key):
    names = ["A1/labs.csv", "A1/old/note.txt", "B2/note.txt", "C3.txt"]
    assert days_moved(command, names, "--person-folders") == offsets("A1", "A1", "B2", "C3")
