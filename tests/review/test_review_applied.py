"""Reviews of folders and planned tables, their corrections in the output, and over-masking."""

import pytest

NOTES = "梶さんと佐藤さん。\n\n橋本病の既往。\n\n梶さんに電話。橋本さん同席。\n"


def masked(desk, source, *options, status=0):
    return desk.run("mask", source, "--detector", desk.folder / "words.py", *options, status=status)


@pytest.fixture
def notes(desk):
    path = desk.folder / "notes.txt"
    path.write_text(NOTES, "utf-8")
    return path


def test_corrections_reach_the_output(desk, notes):
    sheet = desk.review(notes)
    sheet.fill("佐藤", 確認="確認済み", 見落とし1="梶", 種類1="氏名")
    sheet.fill("橋本病", 確認="確認済み", 隠さなくてよい語="橋本")
    sheet.fill("同席", 隠さなくてよい語="橋本")
    output = masked(desk, notes, "--reviewed", sheet.save(), "--style", "number")
    assert output.startswith(
        "[PERSON_1]さんと[PERSON_2]さん。\n\n橋本病の既往。\n\n[PERSON_1]さんに電話。[PERSON_3]さん同席。\n"
    )
    assert "applied: 2. Not applied, since unchecked: 1." in output


def test_what_the_reviewer_was_not_shown_stays_hidden(desk, notes):
    sheet = desk.review(notes, "--labels", "PHONE").check_all()
    assert "佐藤" not in masked(desk, notes, "--reviewed", sheet.save())


def test_a_review_of_another_file_is_refused(desk, notes):
    sheet = desk.review(notes).check_all().save()
    notes.write_text(f"追記\n\n{NOTES}", "utf-8")
    assert "another file" in masked(desk, notes, "--reviewed", sheet, status=2)


def test_a_table_is_reviewed_by_its_plan_and_corrected(desk):
    rows = [
        ["整理番号", "診療科", "記録"],
        *([f"K{n}", "内科", "変わりなし"] for n in range(100, 400)),
    ]
    table, plan = desk.table(rows), desk.folder / "plan.toml"
    plan.write_text(
        'version = 1\nstyle = "pseudonym"\n[columns]\n"整理番号" = "ID"\n"診療科" = "drop"', "utf-8"
    )
    sheet = desk.review(table, "--plan", plan, "-n", 3)
    row = sheet.rows[0]
    assert "内科" not in sheet.cell(row, "本文").value
    code = sheet.cell(row, "隠される語").value.removeprefix("番号：")
    sheet.check_all().fill(code, 隠さなくてよい語=code)
    output = masked(desk, table, "--plan", plan, "--style", "tag", "--reviewed", sheet.save())
    assert f"\n{code},," in output and output.count("[ID],,") == 299
    assert "Over-masking: 1 in the sample" in desk.run("audit", sheet.path)
    assert "--plan (" in sheet.path.with_suffix(".audit.html").read_text("utf-8")


def test_a_folder(desk):
    folder = desk.folder / "in"
    (folder / "sub").mkdir(parents=True)
    (folder / "a.txt").write_text("橋本病の既往。\n", "utf-8")
    (folder / "sub/b.txt").write_text("橋本さんと梶さん。\n", "utf-8")
    (folder / "佐藤.xyz").write_bytes(b"?")
    said = desk.run("review", folder, "--detector", desk.folder / "words.py")
    assert "Drew 2 of 2" in said and "file 3 of 3" in said and "佐藤" not in said
    assert (desk.folder / "in.review.xlsx").is_file()
    sheet = desk.review(folder).check_all()
    assert sheet.cell(sheet.row_with("梶"), "元の場所").value == "sub/b.txt\n1行目"
    sheet.fill("橋本病", 隠さなくてよい語="橋本").fill("梶", 見落とし1="梶", 種類1="氏名")
    out = desk.folder / "out"
    masked(desk, folder, "-o", out, "--reviewed", sheet.save(), status=2)
    assert (out / "a.txt").read_text("utf-8") == "橋本病の既往。\n"
    assert (out / "sub/b.txt").read_text("utf-8") == "[PERSON]さんと[PERSON]さん。\n"
    said = desk.run("audit", sheet.path, "--language", "en")
    assert "Over-masking: 1 in the sample" in said
    assert "the folder (2 files)" in sheet.path.with_suffix(".audit.html").read_text("utf-8")


def test_a_review_without_corrections_changes_nothing(desk):
    rows = [["患者ID", "点数"], *([str(number), "1203"] for number in range(1200, 1210))]
    table, plan = desk.table(rows), desk.folder / "plan.toml"
    plan.write_text('version = 1\n[columns]\n"患者ID" = "ID"\n"点数" = "keep"', "utf-8")
    sheet = desk.review(table, "--plan", plan).check_all().save()
    assert masked(desk, table, "--plan", plan, "--reviewed", sheet).count("[ID],1203") == 10


@pytest.mark.parametrize("is_drawn_by_plan", [True, False])
def test_dropped_truth_values_stay_dropped_in_reviewed_rows(desk, is_drawn_by_plan):
    records = desk.texts(*[{"陽性": True, "記録": "梶さんと話した。"}] * 2)
    plan = desk.folder / "plan.toml"
    plan.write_text('version = 1\n[columns]\n"陽性" = "drop"\n"記録" = "text"', "utf-8")
    sheet = desk.review(records, *(["--plan", plan] if is_drawn_by_plan else [])).check_all()
    sheet.fill("梶", 見落とし1="梶", 種類1="氏名")
    output = masked(desk, records, "--plan", plan, "--reviewed", sheet.save())
    assert "true" not in output and "[PERSON]" in output
