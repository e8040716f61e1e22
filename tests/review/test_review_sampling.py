import hashlib
import json
import os
import tracemalloc
from collections import Counter

import openpyxl
import pytest

from piigate.documents.rows import Edit, edited
from piigate.masking import Masker, Source
from piigate.review.sampling import draw

ROWS = [["氏名", "記録"], *(["山田太郎", f"記録{n}。太郎さん来所"] for n in range(39))]


def drawn(desk, path, **settings):
    return draw(Source(path), Masker(detector=desk.folder / "words.py"), **settings)[:2]


def test_the_draw_is_the_one_that_the_audit_page_describes(desk):
    path = desk.table(ROWS)
    sample, items = drawn(desk, path, size=5, seed=7)
    lots = sorted(range(1, 41), key=lambda n: hashlib.sha256(f"7:{n}".encode()).hexdigest())
    assert [item.key.row for item in items] == lots[:5]
    assert (sample.size, sample.population) == (5, 40)
    assert sample.sha256 == hashlib.sha256(path.read_bytes()).hexdigest()


def test_every_row_is_as_likely(desk):
    path = desk.texts(*"abcdefghij")
    rows = (item.key.row for seed in range(300) for item in drawn(desk, path, size=3, seed=seed)[1])
    counts = Counter(rows)
    assert len(counts) == 10 and all(65 <= count <= 115 for count in counts.values())


def test_encoding_and_empty_rows_do_not_change_the_sample(desk):
    spaced = [row for filled in ROWS for row in (filled, ["", ""])]
    files = desk.table(ROWS), desk.table(spaced, "excel.csv", "cp932")
    one, two = ([(i.text, i.found) for i in drawn(desk, file, size=5)[1]] for file in files)
    assert one == two


@pytest.mark.parametrize(
    "options",
    [
        (),
        ("--labels", "direct"),
        ("--skip-columns", "氏名"),
        ("--always", "a.txt", "--never", "n.txt"),
    ],
)
def test_the_highlights_are_what_mask_hides(desk, options):
    (desk.folder / "a.txt").write_text("梶\n", encoding="utf-8")
    (desk.folder / "n.txt").write_text("橋本病\n", encoding="utf-8")
    table = desk.table([["氏名", "記録"], ["山田太郎", "太郎さんは橋本病。4月1日に梶が訪問"]])
    *_, name, note = desk.review(table, *options).check_all().gold()
    shown = [edited(d.text, [Edit(*s[:2], f"[{s.label}]") for s in d.spans]) for d in (name, note)]
    desk.run("mask", table, "-o", "masked.csv", "--detector", "words.py", *options)
    assert (desk.folder / "masked.csv").read_text("utf-8").splitlines()[1] == ",".join(shown)
    assert shown[1].startswith("[PERSON]さん")


def test_plain_text_is_sampled_by_paragraph(desk):
    (desk.folder / "notes.txt").write_text("山田太郎\n来所\n\n太郎さん帰宅\n", encoding="utf-8")
    sample, items = drawn(desk, desk.folder / "notes.txt", size=9)
    assert (sample.unit, sample.population) == ("paragraph", 2)
    assert {item.key.row: item.key.found for item in items}[4] == ((0, 2, "PERSON"),)


def test_json_keys_are_captions_unless_they_are_hidden(desk):
    line = json.dumps({"記録": "来所\ud800", "家族": {"佐藤": "妻"}})
    (desk.folder / "notes.jsonl").write_text(line, encoding="utf-8")
    (item,) = drawn(desk, desk.folder / "notes.jsonl", size=1)[1]
    assert item.text == "［記録］来所\ufffd\n家族\n佐藤\n妻"
    assert len(item.found) == 1


def test_a_workbook_is_sampled_across_its_sheets(desk):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("山田太郎")):
        for row in ROWS[:3]:
            sheet.append(row)
    book.save("notes.xlsx")
    sample, items = drawn(desk, desk.folder / "notes.xlsx", size=9)
    assert sample.population == 6
    assert sorted((i.key.sheet, i.key.row) for i in items) == [
        (s, r) for s in (1, 2) for r in (1, 2, 3)
    ]


def test_least_confident_rows_come_first(desk):
    path = desk.texts("なし", "4月1日", "佐藤と鈴木", "佐藤")
    _, items = drawn(desk, path, size=2, method="least-confident")
    assert [item.text for item in items] == ["佐藤と鈴木", "佐藤"]


def test_memory_does_not_grow_with_the_file(desk):
    def peak(rows):
        path = desk.table([ROWS[0], *(["佐藤", f"{n}" + "あ" * 300] for n in range(rows))])
        tracemalloc.start()
        drawn(desk, path, size=5)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    peak(500)  # imports and dictionaries
    assert peak(15_000) < 1.5 * peak(5_000)  # both fill several batches


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        ([], (), "holds no text"),
        (["記録"], ("--size", "0"), "--size must be"),
        (["記録"], ("--least-confident",), "nothing with a confidence"),
        (["記録"], ("--unassisted", "0.3"), "is for Label Studio"),
        ([{"text": "記録"}], ("--columns", "txet"), "no column 'txet'"),
    ],
)
def test_bad_input_leaves_no_sheet(desk, texts, options, message):
    assert message in desk.review(desk.texts(*texts), *options, status=2)
    assert not (desk.folder / "review.xlsx").exists()


@pytest.mark.skipif(os.name != "posix", reason="POSIX permissions")
def test_a_private_file_gives_a_private_sheet(desk):
    source = desk.texts("記録")
    source.chmod(0o400)
    assert desk.review(source).path.stat().st_mode & 0o777 == 0o600


def test_a_sheet_is_never_overwritten(desk):
    path = desk.review(desk.texts("記録")).check_all().save()
    before = path.read_bytes()
    assert "exists" in desk.review(desk.texts("記録"), status=2)
    assert path.read_bytes() == before


@pytest.mark.parametrize("source", ["-", "absent.csv"])
def test_only_a_file_or_folder_is_sampled(desk, source):
    assert "is not a file" in desk.run("review", source, status=2)
