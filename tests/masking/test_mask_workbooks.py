from datetime import date, datetime
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter
from office_files import MARK, NAME, everything, make_strict, parts, patch, repack

from piigate.documents.workbook.numbers import shown


def write_crowded(path):
    with xlsxwriter.Workbook(path) as book:
        book.set_properties({"author": MARK, "title": NAME})
        book.set_custom_property(MARK, MARK)
        bold = book.add_format({"bold": True, "bg_color": "#FFFF00"})
        sheet, hidden = book.add_worksheet("名簿"), book.add_worksheet(NAME)
        hidden.very_hidden()
        hidden.write_column("A1", [NAME, 2, 3])
        hidden.write("C1", 5, book.add_format({"num_format": f'"{NAME}"0'}))
        hidden.add_table("E1:G3", {"columns": [{"header": h} for h in (NAME, "森健", "量")]})
        sheet.write_row("A1", ["患者ID", "氏名", "電話", "生年月日", "備考", "量"], bold)
        sheet.write("A2", 123, book.add_format({"num_format": "000000"}))
        sheet.write_rich_string("B2", "故", bold, "秘", "密花子様")
        sheet.write("C2", 9012345678, book.add_format({"num_format": "000\\-0000\\-0000"}))
        sheet.write("D2", date(1950, 1, 2), book.add_format({"num_format": "m/d"}))
        sheet.write_string("E2", "=花子より000123")
        sheet.write("F2", 1.5)
        sheet.write_comment("F2", f"{MARK}:\n秘密さんに確認", {"author": MARK})
        sheet.write_formula("E3", "=B2", None, NAME)
        sheet.write_formula("F3", f"=SUM('{NAME}'!A2:A3)+COUNTIF(B:B,\"{NAME}\")", None, 5)
        sheet.write_formula("F7", f"=SUM('{NAME}'!A2:A3)&IF(F2,\"{NAME}\")", None, "")
        sheet.write_formula("F4", f"='C:\\{MARK}\\[a.xlsx]S'!A1", None, 6)
        sheet.write_formula("F5", f"={NAME}+総量+SUM(Table1[{NAME}])", None, 7)
        sheet.write_formula("F6", "=総量+SUM(Table1[量])", None, 8)
        sheet.write_url("E7", f"https://example.com/{MARK}", string="資料", tip=MARK)
        sheet.write_url("E8", f"internal:'{NAME}'!A1", string="別紙", tip=NAME)
        book.define_name(NAME, "=名簿!$F$2")
        book.define_name("総量", f"='{NAME}'!$A$2")
        sheet.set_header(f"&L{NAME}&R&P")
        sheet.data_validation(
            "B3", {"validate": "list", "source": [NAME, "他"], "input_title": NAME}
        )
        rule = {"type": "text", "criteria": "containing", "value": NAME, "format": bold}
        sheet.conditional_format("B2:B9", rule)
        sheet.autofilter("A1:F2")
        sheet.filter_column_list("B", [MARK, NAME])
        sheet.insert_textbox("H2", f"{MARK} 森健")
        sheet.add_sparkline("G1", {"range": f"{NAME}!A2:A3"})
        sheet.set_column("E:E", 40)
        sheet.freeze_panes(1, 0)
        sheet.merge_range("A10:B10", "合計")
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"name": MARK, "values": f"='{NAME}'!$A$1:$A$3"})
        book.add_chartsheet(MARK).set_chart(chart)
    strings = "xl/sharedStrings.xml"
    patch(path, strings, "</sst>", f"<si><t>{MARK}</t></si></sst>")
    patch(path, strings, "</si>", f'<rPh sb="0" eb="1"><t>{MARK}</t></rPh></si>')
    patch(
        path, "xl/workbook.xml", "<bookViews>", f'<absPath url="{MARK}"/><!--{MARK}--><bookViews>'
    )
    patch(path, "xl/styles.xml", 'name="Normal"', f'name="{MARK}"')
    patch(path, "xl/theme/theme1.xml", 'name="Office"', f'name="{MARK}"')
    patch(path, "xl/worksheets/sheet1.xml", '<row r="2"', f'<row note="{MARK}" r="2"')
    others = "customXml/item1.xml xl/pivotCache/records1.xml xl/externalLinks/link1.xml "
    others += "xl/threadedComments/thread1.xml xl/media/a.png docProps/thumbnail.jpeg "
    others += f"xl/vbaProject.bin {MARK}.xml"
    repack(path, dict.fromkeys(others.split(), f"<a>{MARK}</a>"))


@pytest.fixture
def crowded(command):
    write_crowded("in.xlsx")
    result = command("in.xlsx", "-o", "out.xlsx")
    assert result.status == 0, result.err
    return result


def test_no_planted_text_survives_in_any_part(crowded):
    written = everything("out.xlsx")
    for secret in (MARK, "秘", "密", "花子", "森健", "9012345678", "18265", "&#3"):
        assert secret not in written + crowded.err
    for notice in ("furigana", "text boxes", "pivot", "macros", "properties", "formulas", "links"):
        assert notice in crowded.err


def test_values_formulas_and_formatting(crowded):
    book = openpyxl.load_workbook("out.xlsx", rich_text=True)
    sheet, hidden = book
    values = ["[ID]", "故[PERSON]様", "[PHONE]", "[DATE]", "=[PERSON]より[ID]", "1.5"]
    assert [str(cell.value) for cell in sheet[2]] == values
    assert sheet["E2"].data_type == "s"
    assert sheet["B2"].value[1].font.b
    assert sheet["F2"].comment.text == "[PERSON]:\n[PERSON]さんに確認"
    assert [sheet[at].value for at in ("E3", "F3", "F4", "F5", "F6")] == [
        "[PERSON]",
        5,  # masked names could not be counted again
        6,
        7,
        "=総量+SUM(Table1[量])",
    ]
    assert sheet["F7"].value == "=SUM('(PERSON)'!A2:A3)&IF(F2,\"[PERSON]\")"
    assert (hidden.title, hidden.sheet_state) == ("(PERSON)", "veryHidden")
    assert book.defined_names["総量"].value == "'(PERSON)'!$A$2"
    assert hidden.tables["Table1"].column_names == [cell.value for cell in hidden[1][4:]]
    assert len(set(hidden.tables["Table1"].column_names)) == 3
    assert sheet["E8"].hyperlink.location == "'(PERSON)'!A1"
    assert sheet["A1"].font.b and sheet["A1"].fill.fgColor.rgb == "FFFFFF00"
    assert sheet.column_dimensions["E"].width > 40
    assert (sheet.freeze_panes, str(sheet.merged_cells)) == ("A2", "A10:B10")
    assert sheet.data_validations.dataValidation[0].formula1 == '"[PERSON],他"'


@pytest.mark.parametrize("options", [{}, {"date_1904": True}, {"constant_memory": True}])
def test_stored_dates_in_either_system_with_shared_or_inline_strings(command, monkeypatch, options):
    with xlsxwriter.Workbook("in.xlsx", {"default_date_format": "yyyy/m/d", **options}) as book:
        sheet = book.add_worksheet("山田")
        sheet.write_row("A1", ["氏名", "入院日", "退院日"])
        sheet.write_row("A2", ["山田太郎", date(2024, 4, 1), date(2024, 4, 11)])
    command("in.xlsx", "-o", "out.xlsx", "--generalize")
    sheet = openpyxl.load_workbook("out.xlsx")["(PERSON)"]
    assert list(sheet.values)[1] == ("[PERSON]", "2024/4", "2024/4")
    monkeypatch.setenv("PIIGATE_KEY", "0123456789abcdef")
    command("in.xlsx", "-o", "out.xlsx", "--shift-dates", "--person-column", "氏名")
    _, first, last = list(openpyxl.load_workbook("out.xlsx").active.values)[1]
    assert (last - first).days == 10
    assert 0 < abs(first - datetime(2024, 4, 1)).days < 365


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        ("1600023", '"〒"[<=999]000;[<=9999]000\\-00;000\\-0000', "160-0023"),
        ("72", '0"歳"', "72歳"),
        ("72", 'General"歳"', "72歳"),
        ("1234567", '"¥"#,##0', "¥1,234,567"),
        ("1.23456789012E+11", "General", "123456789012"),
        ("123456", ";;;", "123456"),
        ("45383", '[$-411]ggge"年"m"月"d"日";@', "令和6年4月1日"),
        ("45383.5", "h:mm", "2024/4/1 12:00"),
        ("45383", "aaa", "2024/4/1"),
        ("0.5", "h:mm", "12:00"),
        ("3.5", "[h]:mm", "3.5"),
        ("18354", '[=0]"";yyyy/m/d', "1950/4/1"),
        ("18354", '[<1]"-";[$-411]ggge"年"m"月"d"日"', "昭和25年4月1日"),
        ("18354", "[<>0]yyyy/m/d;0", "1950/4/1"),
        ("18354", '[>0.5]"済";yyyy/m/d', "1950/4/1"),
        ("0", '[=0]"未定";yyyy/m/d', "0"),
        ("12", '[<100]0"回";yyyy/m/d', "12回"),
    ],
)
def test_numbers_are_read_as_shown(value, code, text):
    assert shown(value, code, False)[0] == text


def test_check_sees_parts_that_masking_would_drop(command):
    for text, status in (("メモ", 0), (NAME, 1)):
        with xlsxwriter.Workbook("in.xlsx") as book:
            book.add_worksheet().insert_textbox("A1", text)
        assert command("--check", "in.xlsx").status == status


def write_clean(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["区分", "完了"])
        sheet.write_comment("A2", "確認済み", {"author": "Author"})
        sheet.autofilter("A1:A2")
        book.define_name("合計", "=Sheet1!$A$2")


_SHEET = "xl/worksheets/sheet1.xml"


@pytest.mark.parametrize(
    ("part", "old", "new"),
    [
        ("xl/comments1.xml", ">Author<", f">{NAME}<"),
        (
            _SHEET,
            '"A1:A2"/><pageM',
            f'"A1:A2"><filterColumn><filters><filter val="{NAME}"/></filters></filterColumn>'
            "</autoFilter><pageM",
        ),
        ("xl/sharedStrings.xml", "</sst>", f"<si><t>{NAME}</t></si></sst>"),
        ("xl/sharedStrings.xml", "</si>", f'<rPh sb="0" eb="1"><t>{NAME}</t></rPh></si>'),
        ("xl/workbook.xml", "<bookViews>", f'<absPath url="C:/Users/{NAME}/"/><bookViews>'),
        ("xl/workbook.xml", "<definedName ", f'<definedName comment="{NAME}" '),
        (_SHEET, "</worksheet>", f"<extLst><ext><f>{NAME}</f></ext></extLst></worksheet>"),
        (_SHEET, "<dimension", f'<sheetPr codeName="{NAME}"/><dimension'),
        ("xl/styles.xml", "</cellStyles>", f'<cellStyle name="{NAME}" xfId="0"/></cellStyles>'),
    ],
)
def test_check_sees_what_masking_would_drop_from_the_parts_that_it_keeps(command, part, old, new):
    write_clean("in.xlsx")
    assert command("--check", "in.xlsx").status == 0
    patch("in.xlsx", part, old, new)
    assert command("--check", "in.xlsx").status == 1
    assert command("in.xlsx", "-o", "out.xlsx").status == 0
    assert NAME not in everything("out.xlsx")


def test_a_masked_workbook_passes_the_check(command):
    write_crowded("in.xlsx")
    assert command("in.xlsx", "-o", "out.xlsx", detector=None).status == 0
    assert command("--check", "out.xlsx", detector=None).status == 0


def test_a_date_that_only_a_conditional_format_shows_is_masked(command):
    with xlsxwriter.Workbook("in.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", [18354, 3])
        as_date = book.add_format({"num_format": "yyyy/m/d"})
        sheet.conditional_format("A1:A9", {"type": "no_blanks", "format": as_date})
    command("in.xlsx", "-o", "out.xlsx")
    assert next(openpyxl.load_workbook("out.xlsx").active.values) == ("[DATE]", 3)


def test_masked_validation_stays_within_the_limits_of_excel(command):
    with xlsxwriter.Workbook("in.xlsx") as book:
        rule = {"validate": "list", "source": [NAME, "森健"] * 30 + ["他"]}
        texts = {"input_title": "森健・" * 10, "input_message": "森健・" * 80}
        book.add_worksheet().data_validation("A1", rule | texts)
    command("in.xlsx", "-o", "out.xlsx")
    (rule,) = openpyxl.load_workbook("out.xlsx").active.data_validations.dataValidation
    assert (rule.formula1, len(rule.promptTitle), len(rule.prompt)) == ('"[PERSON],他"', 32, 255)


def test_a_strict_workbook_gives_the_same_output(command, crowded):
    patch("in.xlsx", _SHEET, "><v>18265</v>", ' t="d"><v>1950-01-02T00:00:00</v>')
    make_strict("in.xlsx")
    assert command("in.xlsx", "-o", "strict.xlsx").status == 0
    assert parts("strict.xlsx") == parts("out.xlsx")


@pytest.mark.parametrize(
    ("part", "old", "new", "cause"),
    [
        ("xl/worksheets/sheet2.xml", "</sheetData>", "", "damaged"),
        ("xl/worksheets/sheet1.xml", "<v>123</v>", f"<v>{NAME}</v>", "damaged"),
        ("xl/sharedStrings.xml", "<sst", '<!DOCTYPE sst [<!ENTITY a "b">]><sst', "DTD"),
        ("xl/workbook.xml", "schemas.openxmlformats.org/spreadsheetml", "other", "ordinary"),
    ],
)
def test_bad_workbooks_leave_nothing(command, part, old, new, cause):
    write_crowded("in.xlsx")
    patch("in.xlsx", part, old, new)
    result = command("in.xlsx", "-o", "out.xlsx")
    assert result.status == 2 and cause in result.err and NAME not in result.err
    assert [path.name for path in Path().iterdir()] == ["in.xlsx"]


def test_the_unpacked_size_is_limited(command, monkeypatch):
    monkeypatch.setattr("piigate.documents.packaging.package.LARGEST_PACKAGE", 1 << 20)
    write_crowded("in.xlsx")
    repack("in.xlsx", {"padding": b" " * (1 << 20)})
    assert "unpacks to more than 1 MB" in command("in.xlsx", "-o", "out.xlsx").err
