"""A formula's stored result must not keep what masking took from the cells that it reads."""

from datetime import date

import openpyxl
import pytest
import xlsxwriter
from office_files import NAME, everything, patch

RESULT = 7.25  # nothing that a detector would hide


def write_book(add):
    """名簿 has a name in A2, a date in B2, and plain numbers in C2 and C3. `add` fills 集計."""
    with xlsxwriter.Workbook("in.xlsx", {"default_date_format": "yyyy/m/d"}) as book:
        sums, roster = book.add_worksheet("集計"), book.add_worksheet("名簿")
        book.add_worksheet("Last")
        headings = [{"header": text} for text in ("氏名", "生年月日", "量")]
        roster.add_table("A1:C3", {"name": "Roster", "columns": headings})
        roster.write_row("A2", [NAME, date(1952, 4, 13), 1.5])
        roster.write("C3", 2.5)
        book.define_name("誕生日", "=名簿!$B$2")
        book.define_name("誕生年", "=YEAR(誕生日)")
        book.define_name("分量", "=名簿!$C$2")
        add(sums)


def masked_sheet(command, *options):
    result = command("in.xlsx", "-o", "out.xlsx", *options)
    assert result.status == 0, result.err
    return openpyxl.load_workbook("out.xlsx")["集計"]


def masked_formula(command, formula):
    write_book(lambda sheet: sheet.write_formula("A1", formula, None, RESULT))
    return masked_sheet(command)["A1"].value


@pytest.mark.parametrize(
    "formula",
    [
        "=YEAR(名簿!B2)",
        "=MAX(名簿!B:B)",
        "=MAX('名簿'!$B$1:$C$9)",
        "=MAX(名簿:Last!B2)",
        "=DAY(誕生日)",
        "=誕生年+1",
        "=MAX(Roster[生年月日])",
        "=VLOOKUP(1,名簿!A:C,2,FALSE)",
        "=VLOOKUP(名簿!B2,名簿!C:C,1)",
        "=SUMIF(名簿!C:C,1.5,名簿!B:B)",
        '=INDIRECT("名簿!B2")',
        "=OFFSET(名簿!C2,0,-1)",
        "=SUM(名簿!B1:INDEX(名簿!C:C,3))",
        "=YEAR(DATE(1952,4,13))",
    ],
)
def test_a_result_that_may_show_a_masked_date_becomes_its_tag(command, formula):
    assert masked_formula(command, formula) == "[DATE]"
    assert str(RESULT) not in everything("out.xlsx")


def test_an_address_that_is_worked_out_may_be_any_cell(command):
    assert masked_formula(command, '=INDIRECT(A9&"2")') in ("[PERSON]", "[DATE]")


@pytest.mark.parametrize(
    "formula",
    [
        f'=COUNTIF(名簿!A:A,"{NAME}")',
        "=SUMIFS(名簿!C:C,名簿!A:A,名簿!A2)",
        "=VLOOKUP(名簿!A2,Roster[],3,0)",
        "=INDEX(名簿!C:C,MATCH(名簿!A2,名簿!A:A,0))",
    ],
)
def test_a_result_that_masked_cells_only_select_keeps_its_value(command, formula):
    assert masked_formula(command, formula) == RESULT


@pytest.mark.parametrize(
    "formula",
    [
        "=SUM(名簿!C:C)*分量",
        "=SUM(Roster[量])",
        "=COUNTA(名簿!A:A)",
        '=IF(名簿!A2="","",名簿!C2)',
        "=OFFSET(名簿!C2,1,0)",
    ],
)
def test_a_formula_that_masking_does_not_affect_stays(command, formula):
    assert masked_formula(command, formula) == formula


def test_long_chains_and_cycles_are_followed_in_any_order(command):
    def add(sheet):
        for row in range(1, 2000):
            sheet.write_formula(f"A{row}", f"=A{row + 1}", None, RESULT)
        sheet.write_formula("A2000", "=A1+名簿!B2", None, RESULT)

    write_book(add)
    assert set(masked_sheet(command).values) == {("[DATE]",)}


def test_every_cell_of_an_array_formula_is_hidden(command):
    def add(sheet):
        sheet.write_array_formula("A1:B2", "{=YEAR(名簿!B2:C3)}", None, RESULT)
        sheet.write("A3", 4)

    write_book(add)
    assert list(masked_sheet(command).values) == [("[DATE]", "[DATE]")] * 2 + [(4, None)]


def test_each_cell_of_a_shared_formula_is_judged_by_its_own_references(command):
    def add(sheet):
        sheet.write_formula("A1", "=名簿!B2+$D$1", None, RESULT)
        sheet.write_formula("B1", "=1", None, RESULT)

    write_book(add)
    patch("in.xlsx", "xl/worksheets/sheet1.xml", "<f>名", '<f t="shared" ref="A1:B1" si="0">名')
    patch("in.xlsx", "xl/worksheets/sheet1.xml", "<f>1</f>", '<f t="shared" si="0"/>')
    assert next(masked_sheet(command).values) == ("[DATE]", "=名簿!C2+$D$1")


def test_a_result_in_which_the_detector_finds_only_a_part_is_hidden_whole(command):
    formula = '=名簿!A2&"と"&DAY(名簿!B2)'
    write_book(lambda sheet: sheet.write_formula("A1", formula, None, f"{NAME}と13"))
    assert masked_sheet(command)["A1"].value in ("[PERSON]", "[DATE]")


def test_a_formula_over_a_shifted_date_stays_without_its_result(command, monkeypatch):
    monkeypatch.setenv("PIIGATE_KEY", "0123456789abcdef")
    write_book(lambda sheet: sheet.write_formula("A1", "=DAY(名簿!B2)", None, RESULT))
    sheet = masked_sheet(command, "--shift-dates", "--person-column", "氏名")
    assert sheet["A1"].value == "=DAY(名簿!B2)"
    assert str(RESULT) not in everything("out.xlsx")


def test_a_column_that_only_its_header_cell_gives_away_is_masked_in_the_table_too(command):
    with xlsxwriter.Workbook("in.xlsx") as book:
        sums, marks = book.add_worksheet("集計"), book.add_worksheet("点数")
        marks.write_column("A1", range(20))
        marks.write("A21", NAME)
        marks.add_table("B21:B22", {"columns": [{"header": "花子"}]})
        sums.write_formula("A1", "=SUM(Table1[花子])", None, RESULT)
    assert masked_sheet(command)["A1"].value == RESULT
    assert "花子" not in everything("out.xlsx")
