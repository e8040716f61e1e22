import shutil
import subprocess
import zipfile

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from review_desk import HEADER_ROW, Sheet, marked

from piigate import InputError, read_gold
from piigate.gold.reviews import items
from piigate.gold.reviews.layout import LINE, LINES

AWKWARD = [
    "=SUM(A1:A9)佐藤",
    "=1+1",
    "{=1+1}",
    "<r><t>x</t></r>",
    "  佐藤\r\n\r\n\t𠮷田 \x00\x0b\x1f\x85\ufffe\uffff\u200b end\r",
    "_x000D_佐藤_x0041_x0042_",
    "https://example.jp/a",
    "00123",
    "佐藤",
    "佐藤 鈴木",
    "'a" + "\n" * 100 + "b",
]


@pytest.mark.parametrize(
    ("text", "typed", "expected"),
    [
        ("梶さん来所", {"見落とし1": "梶", "種類1": "氏名"}, "{PERSON:梶}さん来所"),
        ("梶と梶", {"見落とし3": "　梶 ", "種類3": " ｐｅｒｓｏｎ"}, "{PERSON:梶}と{PERSON:梶}"),
        ("梶、岡と林", {"見落とし1": "梶、岡\n林、", "種類1": "氏名"},
         "{PERSON:梶}、{PERSON:岡}と{PERSON:林}"),
        ("梶と岡", {"見落とし1": "「梶」　岡", "種類1": "氏名"}, "{PERSON:梶}と{PERSON:岡}"),
        ("梶　花子様", {"見落とし1": "梶花子", "種類1": "氏名"}, "{PERSON:梶　花子}様"),
        ("ｶｼﾞ様", {"見落とし1": "カジ", "種類1": "氏名"}, "{PERSON:ｶｼﾞ}様"),
        ("03-12-34へ", {"見落とし1": "０３ー１２ー３４", "種類1": "電話"}, "{PHONE:03-12-34}へ"),
        ("ID 12、血圧120", {"見落とし1": 12, "種類1": "番号"}, "ID {ID:12}、血圧120"),
        ("森林で森さん", {"見落とし1": "【森】さん", "種類1": "氏名"}, "森林で{PERSON:森}さん"),
        ("梶72歳", {"見落とし1": "梶、年齢：72歳", "種類1": "氏名"}, "{PERSON:梶}{AGE:72歳}"),
        ("佐藤 花子", {"見落とし1": "佐藤花子", "種類1": "氏名"}, "{PERSON:佐藤 花子}"),
        ("佐藤花子", {"見落とし1": "花子", "種類1": "氏名"}, "{PERSON:佐藤花子}"),
        ("佐藤医院", {"見落とし1": "佐藤医院", "種類1": "組織名"}, "{ORGANIZATION:佐藤医院}"),
        ("橋本へ", {"見落とし1": "橋本", "種類1": "地名"}, "{REGION:橋本}へ"),
        ("橋本病と橋本様", {"隠さなくてよい語": "橋本病"}, "橋本病と{PERSON:橋本}様"),
        ("橋本病、4月1日", {"隠さなくてよい語": "氏名：橋本\n４月１日"}, "橋本病、4月1日"),
        ("山田太郎", {"隠さなくてよい語": "太郎"}, "{PERSON:山田}太郎"),
        ("異常なし", {"見落とし1": "なし", "隠さなくてよい語": "特になし"}, "異常なし"),
    ],
)  # fmt: skip
def test_typed_words_become_spans(desk, text, typed, expected):
    sheet = desk.review(desk.texts(text)).check_all().fill("", **typed)
    assert [marked(document) for document in sheet.gold()] == [expected]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"見落とし1": "岡", "種類1": "氏名"}, "column G .*not in this row's text"),
        ({"見落とし1": "梶、岡", "種類1": "氏名"}, "not in this row's text"),
        ({"見落とし1": "梶"}, "choose its kind"),
        ({"見落とし1": "梶", "種類1": "ひと"}, "not one of those in the list"),
        ({"種類2": "氏名"}, "no word is typed"),
        ({"隠さなくてよい語": "梶"}, "not among those in red"),
        ({"本文": "岡さんと佐藤さん"}, "the text was edited"),
        ({"確認": "たぶん"}, "choose 確認済み"),
    ],
)
def test_a_slip_is_reported_with_its_row_and_without_text(desk, typed, message):
    sheet = desk.review(desk.texts("記録", "梶さんと佐藤さん")).check_all()
    row = sheet.row_with("梶")
    with pytest.raises(InputError, match=f"row {row}, .*{message}") as error:
        sheet.fill("梶", **typed).gold()
    assert not any(name in str(error.value) for name in ("梶", "岡", "佐藤"))


def test_a_deleted_row_is_reported_and_can_be_left_unchecked(desk):
    sheet = desk.review(desk.texts("一", "二", "三")).check_all()
    sheet.page.delete_rows(HEADER_ROW + 2)
    with pytest.raises(InputError, match=r"No\. 2 was deleted"):
        sheet.gold()
    sheet.page.append(["２"])
    assert len(sheet.gold()) == 2


def test_all_slips_are_reported_at_once(desk):
    sheet = desk.review(desk.texts("一", "二")).check_all()
    sheet.cell(HEADER_ROW + 2, "No.").value = 1
    with pytest.raises(InputError, match=r"(?s)2 things.*No\. 2 was deleted.*also in row 7"):
        sheet.gold()


def test_unchecked_rows_are_not_gold(desk):
    sheet = desk.review(desk.texts("一", "二", "三", "梶"))
    with pytest.raises(InputError, match="nothing in it is checked"):
        sheet.gold()
    sheet.fill("一", 確認=" ＯＫ").fill("二", 確認="保留").fill("梶", 見落とし1="梶", 種類1="氏名")
    assert [document.text for document in sheet.gold()] == ["一"]


def test_rearranging_the_sheet_changes_nothing(desk):
    sheet = desk.review(desk.texts("佐藤", "梶さん", "長い。" * 400)).check_all()
    expected = sheet.fill("梶", 見落とし1="梶", 種類1="氏名").gold()
    values = [[cell.value for cell in sheet.page[row]] for row in sheet.rows]
    for row, line in zip(sheet.rows, reversed(values), strict=True):
        for column, value in enumerate(line, 1):
            sheet.page.cell(row, column).value = value
        sheet.cell(row, "本文").value += "　 "
        sheet.page.row_dimensions[row].hidden = True
    sheet.page.insert_cols(2)
    sheet.page.insert_rows(HEADER_ROW + 2)
    sheet.page.delete_rows(1, 2)
    sheet.page.title = "3階"
    assert sheet.gold() == expected


def test_sorting_one_column_alone_is_noticed(desk):
    sheet = desk.review(desk.texts("一", "二")).check_all()
    one, two = (sheet.cell(row, "No.") for row in sheet.rows)
    one.value, two.value = two.value, one.value
    with pytest.raises(InputError, match="sorted apart"):
        sheet.gold()


def test_text_stays_text_and_comes_back_exactly(desk):
    sheet = desk.review(desk.texts(*AWKWARD))
    with zipfile.ZipFile(sheet.path) as archive:
        markup = archive.read("xl/worksheets/sheet1.xml").decode()
    assert "<f>" not in markup and "<f " not in markup and "hyperlink" not in markup
    assert [document.text for document in sheet.check_all().gold()] == AWKWARD


@settings(
    max_examples=15,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.text(max_size=30) | st.sampled_from([*AWKWARD, "あ" * 470]), max_size=8))
def test_any_text_comes_back(desk, pieces):
    text = "記" + "".join(pieces)
    (desk.folder / "review.xlsx").unlink(missing_ok=True)
    assert [d.text for d in desk.review(desk.texts(text)).check_all().gold()] == [text]


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_a_save_from_libreoffice(desk):
    sheet = desk.review(desk.texts(*AWKWARD, "梶さん"))
    sheet.book = openpyxl.load_workbook(sheet.path, rich_text=True)
    sheet.page = sheet.book["確認"]
    row = Sheet(sheet.path).row_with("梶")
    sheet.cell(row, "見落とし1").value, sheet.cell(row, "種類1").value = "梶", "氏名"
    expected = list(read_gold(sheet.check_all().save()))
    profile = f"-env:UserInstallation={(desk.folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "saved"]
    subprocess.run([*command, sheet.path], check=True, capture_output=True)
    assert list(read_gold(desk.folder / "saved" / "review.xlsx")) == expected
    assert "{PERSON:梶}さん" in map(marked, expected)


def test_a_long_text_takes_several_rows_and_needs_them_all(desk):
    filler = "あ" * (LINE * LINES - 2)
    text = f"{filler}山田太郎{filler[4:]}梶花子" + "𠮷" * 40_000
    sheet = desk.review(desk.texts(text, "短い")).check_all()
    assert max(len(sheet.cell(row, "本文").value) for row in sheet.rows) <= LINE * LINES
    sheet.row_with("山田太郎")
    assert not any("梶花子" in sheet.cell(row, "本文").value for row in sheet.rows)
    document, _ = sheet.fill("梶", 見落とし1="梶花子", 種類1="氏名").gold()
    assert document.text == text
    assert [text[span.start : span.end] for span in document.spans] == ["山田太郎", "梶花子"]
    assert [d.text for d in sheet.fill("梶", 確認=None).gold()] == ["短い"]


def test_a_row_is_checked_once_and_its_cells_are_gold_with_their_captions(desk):
    table = desk.table([["氏名", "記録"], ["梶", "梶さん、4月1日。https://example.jp/a"]])
    sheet = desk.review(table).check_all().fill("梶", 見落とし1="梶", 種類1="氏名")
    assert len(sheet.rows) == 2
    *_, name, note = sheet.gold()
    assert (name.caption, marked(name)) == ("氏名", "{PERSON:梶}")
    assert marked(note).startswith("{PERSON:梶}さん、{DATE:4月1日}。https")
    assert [span.label for span in note.unscored] == ["URL"]


def test_the_sheet_guides_its_reader(desk):
    path = desk.review(desk.texts("担当は佐藤です")).path
    page = openpyxl.load_workbook(path, rich_text=True)["確認"]
    assert "個人情報" in page["A1"].value
    assert page.freeze_panes == "A7" and page.auto_filter.ref == "A6:L7"
    assert [run.text for run in page["C7"].value if getattr(run, "font", page["A7"].font).b] == [
        "佐藤"
    ]
    assert page["D7"].value == "氏名：佐藤"
    assert page["C7"].alignment.wrap_text and page["F7"].number_format == "@"
    lists = {str(rule.sqref): rule.formula1 for rule in page.data_validations.dataValidation}
    assert "確認済み" in lists["E7"] and "氏名,住所" in lists["H7"]


def test_every_row_is_tall_enough_for_any_text_that_sorting_may_bring(desk):
    sheet = desk.review(desk.texts("短い", "行\n" * 9 + "あ" * (LINE + 1)))
    (height,) = {sheet.page.row_dimensions[row].height for row in sheet.rows}
    assert 11 * 15 < height <= 409


def test_the_hidden_key_holds_no_words(desk):
    sheet = desk.review(desk.table([["氏名"], ["山田太郎"], ["Kaji"]]))
    key = "".join(cell.value for cell in sheet.book["piigate"]["A"])
    assert key.isascii() and "Kaji" not in key and "\\u" not in key


def test_a_changed_missing_or_newer_key_is_refused(desk):
    sheet = desk.review(desk.texts("鈴木"), "--least-confident").check_all()
    cell = sheet.book["piigate"]["A2"]
    original = cell.value
    cell.value = original.replace("least-confident", "random")
    with pytest.raises(InputError, match="has been changed"):
        sheet.gold()
    cell.value = original.replace(f"|{items.VERSION}:", "|99:")
    with pytest.raises(InputError, match="Upgrade piigate"):
        sheet.gold()
    del sheet.book["piigate"]
    with pytest.raises(InputError, match="not a sheet from"):
        sheet.gold()


def test_a_damaged_workbook_or_lost_heading_is_refused(desk):
    sheet = desk.review(desk.texts("記録")).check_all()
    sheet.page.delete_cols(sheet.columns["見落とし2"])
    with pytest.raises(InputError, match="headings"):
        sheet.gold()
    sheet.path.write_bytes(sheet.path.read_bytes()[:500])
    with pytest.raises(InputError, match="damaged"):
        list(read_gold(sheet.path))


def test_add_keeps_a_sheet_private_and_says_what_it_left_out(desk, project):
    sheet = desk.review(desk.texts("梶原さん", "佐藤さん", "未読"))
    sheet.fill("梶", 確認="確認済み", 見落とし1="梶原", 種類1="氏名").fill("佐藤", 確認="済")
    said = desk.run("add", sheet.save(), "--name", "ward")
    assert "2 documents, 2 spans, regression, private" in said and "Left out 1 " in said
    holders = [
        f for f in project.rglob("*") if f.is_file() and "梶原さん".encode() in f.read_bytes()
    ]
    assert [file.relative_to(project).parts[0] for file in holders] == [".piigate"]
