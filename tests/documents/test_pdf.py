"""PDFs made with ReportLab and PDFium, masked, and read back with pdfminer."""

import re
import zlib

import pypdfium2 as pdfium
import pytest
from pdfminer.high_level import extract_text
from PIL import Image, ImageChops
from reportlab.graphics.barcode import createBarcodeDrawing
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas

from piigate.cli import main
from piigate.documents import Source
from piigate.documents.pdf.geometry import Box, Glyph
from piigate.documents.pdf.layout import blocks_of
from piigate.documents.pdf.rules import Rules

LEVEL = "HeiseiMin-W3"
NAME, LATIN = "柏木美咲", "Kashiwagi"
pdfmetrics.registerFont(UnicodeCIDFont(LEVEL))


@pytest.fixture
def made(tmp_path):
    def make(draw, name="in.pdf", **options):
        canvas = Canvas(str(tmp_path / name), pagesize=(400, 400), **options)
        canvas.setFont(LEVEL, 12)
        draw(canvas)
        canvas.save()
        return tmp_path / name

    return make


def masked(path, status=0):
    output = path.with_name(f"masked-{path.name}")
    assert main(["mask", str(path), "-o", str(output)]) == status
    assert output.exists() == (status == 0)
    return output


def text_of(path):
    return re.sub(r"\s", "", extract_text(path))


def unpacked(path):
    content = path.read_bytes()
    streams = re.findall(rb"stream\r?\n(.*?)endstream", content, re.DOTALL)
    return content + b"".join(zlib.decompressobj().decompress(stream) for stream in streams)


def stored_picture(path):
    with pdfium.PdfDocument(path) as document:
        [picture] = document[0].get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])
        return picture.get_bitmap().to_pil().convert("RGB")


def cells(path):
    return [[cell.text for cell in row.cells] for row in Source(path).rows() if row.number]


def red_square():
    return ImageReader(Image.new("RGB", (20, 20), "red"))


def test_a_name_is_gone_from_every_place(made, capsys):
    def draw(canvas):
        canvas.drawString(20, 370, f"担当は{NAME}さんです。よろしくお願いします。")
        canvas.drawString(900, 370, f"{NAME}さん")  # outside the page
        canvas.beginForm("stamp")
        canvas.setFont(LEVEL, 12)
        canvas.drawString(20, 300, f"承認者は{NAME}さんです。")
        canvas.endForm()
        canvas.doForm("stamp")
        canvas.setAuthor(NAME)
        canvas.setTitle(LATIN)
        canvas.bookmarkPage("top")
        canvas.addOutlineEntry(NAME, "top")
        canvas.textAnnotation(f"{NAME} {LATIN}", Rect=(300, 20, 320, 40))
        canvas.linkURL(f"mailto:{LATIN}@example.com", (20, 20, 60, 40))
        canvas.acroForm.textfield(value=f"Misaki {LATIN}", x=20, y=200, width=200, height=20)
        canvas.drawImage(red_square(), 300, 100)

    path = made(draw)
    with pdfium.PdfDocument(path.read_bytes()) as document:
        document.new_attachment(f"{LATIN}.txt").set_data(NAME.encode())
        document.save(path)
    output = masked(path)
    said = capsys.readouterr().err
    for part in "properties", "bookmarks", "attached files", "comments", "pictures":
        assert part in said
    text = text_of(output)
    assert "担当は[PERSON]さんです。よろしくお願いします。" in text
    assert text.count("[PERSON]") == 3  # the field's value too
    assert not {*NAME} & {*text}
    for value in NAME, LATIN:
        for encoding in "utf-8", "utf-16-be":
            assert value.encode(encoding) not in unpacked(output)
    assert (255, 0, 0) not in {colour for _, colour in stored_picture(output).getcolors(1 << 24)}
    assert main(["mask", "--check", str(output)]) == 0


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_no_pixel_depends_on_what_is_hidden(made, rotation):
    def picture(address):
        def draw(canvas):
            canvas.setPageRotation(rotation)
            canvas.setCropBox((10, 30, 390, 380))
            canvas.setFont("Courier-Oblique", 14)
            canvas.drawString(40, 200, f"Write to {address} today")

        path = made(draw, f"{address[0]}.pdf")
        return stored_picture(masked(path))

    one, other = picture("jgpq.y@example.com"), picture("WMTH.f@example.net")
    assert ImageChops.difference(one, other).getbbox() is None
    assert len(one.getcolors()) > 2  # the other words are there


def test_a_name_is_found_across_a_wrapped_line_and_its_ruby_goes_too(made):
    def draw(canvas):
        canvas.drawString(20, 370, "先日の件につきましては同居している長女の柏木")
        canvas.drawString(20, 346, "美咲さんに連絡しました。")
        canvas.setFont(LEVEL, 6)
        canvas.drawString(260, 382, "かしわぎ")
        canvas.drawString(20, 358, "みさき")

    text = text_of(masked(made(draw)))
    assert "さんに連絡しました" in text
    assert not {*NAME, *"わぎみ"} & {*text}


def test_vertical_writing_is_read_from_the_right(made):
    def draw(canvas):
        for x, line in (
            (300, "先日はたいへんお世話になりました柏木"),
            (280, "美咲さんへお伝えください"),
        ):
            for at, character in enumerate(line):
                canvas.drawString(x, 370 - 12 * at, character)

    path = made(draw)
    assert cells(path) == [[f"先日はたいへんお世話になりました{NAME}さんへお伝えください"]]
    assert not {*NAME} & {*text_of(masked(path))}


@pytest.mark.parametrize("by_column", [False, True])
def test_a_table_is_decided_by_column_in_any_order_of_drawing(made, by_column):
    table = [["患者番号", "名字", "血圧"], ["1021", "東", "132"], ["1088", "南", "118"]]

    def draw(canvas):
        places = [(row, column) for row in range(3) for column in range(3)]
        for row, column in sorted(places, key=lambda place: place[by_column]):
            canvas.drawString(20 + 100 * column, 370 - 32 * row, table[row][column])

    path = made(draw)
    assert cells(path) == [*table, []]
    text = text_of(masked(path))
    assert all(kept in text for kept in ("患者番号", "名字", "132", "118"))
    assert not any(hidden in text for hidden in ("1021", "1088", "東", "南"))


def test_a_scan_is_refused_or_blanked(made, capsys):
    def scan(canvas):
        canvas.drawImage(red_square(), 0, 0, 400, 400)

    def scan_with_ocr(canvas):
        scan(canvas)
        text = canvas.beginText(20, 370)
        text.setTextRenderMode(3)
        text.textOut(f"担当は{NAME}さんです。")
        canvas.drawText(text)

    masked(made(scan), status=2)
    assert "OCR" in capsys.readouterr().err
    path = made(scan_with_ocr)
    output = masked(path)
    assert "pictures" in capsys.readouterr().err
    assert text_of(output) == "担当は[PERSON]さんです。"
    assert {colour for _, colour in stored_picture(output).getcolors()} == {(0,) * 3, (255,) * 3}
    assert main(["mask", "--check", str(path)]) == 2


def test_a_signature_is_dropped_and_a_grid_is_kept(made):
    def draw(canvas):
        canvas.drawString(20, 370, "以上")
        canvas.setStrokeColorRGB(0, 0, 1)
        canvas.grid(range(20, 300, 20), range(200, 300, 10))
        canvas.setStrokeColorRGB(1, 0, 0)
        path = canvas.beginPath()
        path.moveTo(20, 50)
        for x in range(30, 300, 10):
            path.lineTo(x, 50 + x % 40)
        canvas.drawPath(path)

    colours = {colour for _, colour in stored_picture(masked(made(draw))).getcolors(1 << 24)}
    assert (0, 0, 255) in colours
    assert (255, 0, 0) not in colours


@pytest.mark.parametrize("kind", ["Code128", "QR"])
def test_a_bar_code_is_dropped(made, kind):
    def draw(canvas):
        canvas.drawString(20, 370, "以上")
        createBarcodeDrawing(kind, value="00482917").drawOn(canvas, 50, 50)

    lower_half = stored_picture(masked(made(draw))).crop((0, 400, 800, 800))
    assert ImageChops.invert(lower_half).getbbox() is None


def test_unusable_files_are_refused_with_their_cause(made, tmp_path, capsys, monkeypatch):
    def draw(canvas):
        for _ in range(3):
            canvas.setFont(LEVEL, 12)
            canvas.drawString(20, 370, "以上")
            canvas.showPage()

    masked(made(draw, encrypt="password"), status=2)
    assert "encrypted" in capsys.readouterr().err
    (tmp_path / "cut.pdf").write_bytes(made(draw).read_bytes()[:200])
    masked(tmp_path / "cut.pdf", status=2)
    assert "damaged" in capsys.readouterr().err
    monkeypatch.setattr("piigate.documents.pdf.reading.MOST_PAGES", 2)
    masked(made(draw), status=2)
    assert "2 pages" in capsys.readouterr().err


def test_a_paragraph_runs_on_into_the_next_column(made):
    left = ["先日の件につきましては同居して", "いる御家族のうち長女にあたる柏"]
    right = ["木美咲さんに連絡し了承を得てお", "りますのでご安心くださいませ。"]

    def draw(canvas):
        for x, lines in (10, left), (201, right):
            for at, line in enumerate(lines):
                canvas.drawString(x, 370 - 18 * at, line)

    path = made(draw)
    assert cells(path) == [["".join(left + right)]]
    assert not {*NAME} & {*text_of(masked(path))}


def test_a_sentence_runs_on_into_the_next_page(made):
    def draw(canvas):
        canvas.drawString(20, 40, "先日の件につきましては同居している長女の柏")
        canvas.showPage()
        canvas.setFont(LEVEL, 12)
        canvas.drawString(20, 370, "木美咲さんに連絡しました。以上です。")

    text = text_of(masked(made(draw)))
    assert not {*NAME} & {*text}
    assert "さんに連絡しました。以上です。" in text


def test_a_table_keeps_its_headings_on_the_next_page(made):
    def draw(canvas):
        for page in [["患者番号", "名字", "血圧"], ["1021", "森", "132"]], [["1088", "南", "118"]]:
            canvas.setFont(LEVEL, 12)
            for row, texts in enumerate(page):
                for column, text in enumerate(texts):
                    canvas.drawString(20 + 100 * column, 370 - 32 * row, text)
            canvas.showPage()

    text = text_of(masked(made(draw)))
    assert "118" in text and "1088" not in text and "南" not in text


def test_rules_keep_close_cells_apart_and_spread_letters_are_a_word(made):
    def draw(canvas):
        canvas.grid([18, 72, 200], [382, 366, 350])
        for x, y, text in (
            (20, 370, "患者番号"),
            (74, 370, "1021"),
            (20, 354, "氏"),
            (58, 354, "名"),
        ):
            canvas.drawString(x, y, text)
        for at, character in enumerate(NAME):
            canvas.drawString(74 + 34 * at, 354, character)

    path = made(draw)
    assert cells(path) == [["患者番号", "1021"], ["氏 名", " ".join(NAME)], []]
    assert not {*NAME} & {*text_of(masked(path))}


def test_a_number_in_boxes_is_hidden(made):
    def draw(canvas):
        canvas.drawString(20, 370, "個人番号")
        for at, digit in enumerate("482193750614"):
            canvas.drawString(20 + 28 * at, 340, digit)

    assert not re.search(r"\d", text_of(masked(made(draw))))


def test_upright_digits_stay_in_their_vertical_line(made):
    parts = [*"転居は", "12", "月", "25", *"日です"]

    def draw(canvas):
        for at, part in enumerate(parts):
            canvas.drawString(300, 370 - 12 * at, part)

    assert cells(made(draw)) == [["".join(parts)]]


def test_a_flat_kanji_with_only_the_bounds_of_its_ink_stays_in_its_line():
    glyphs = [Glyph("健", Box(0, 0, 11, 11)), Glyph("一", Box(28, 4, 38, 5.3))]
    [block] = blocks_of(glyphs, Rules())
    assert block.lines[0].glyphs == glyphs
