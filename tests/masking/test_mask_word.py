import shutil
import subprocess
from pathlib import Path

import docx
import pytest
from office_files import MARK, NAME, everything, make_strict, parts, patch, repack
from word_files import (
    cell,
    dropped_places,
    field,
    masked_places,
    paragraph,
    ruby,
    run,
    table,
    text_box,
    write,
    write_crowded,
)


@pytest.fixture
def mask(command):
    """Mask in.docx, first writing it if a body is given, and open the output with python-docx."""

    def masked(body=None, *options, **others):
        if body is not None:
            write("in.docx", body, **others)
        result = command("in.docx", "-o", "out.docx", *options)
        assert result.status == 0, result.err
        return docx.Document("out.docx")

    return masked


def texts(document):
    return [block.text for block in document.paragraphs]


@pytest.mark.parametrize("place", masked_places(NAME))
def test_a_name_is_masked_in_every_place(command, mask, place):
    mask(**masked_places(NAME)[place])
    written = everything("out.docx")
    assert "[PERSON]" in written and not set(NAME) & set(written)
    assert "よみ" not in written
    assert command("--check", "in.docx").status == 1
    assert command("--check", "out.docx").status == 0


@pytest.mark.parametrize("place", dropped_places(MARK))
def test_what_is_dropped_is_gone_and_yet_checked(command, mask, place):
    mask(**dropped_places(MARK)[place])
    assert MARK not in everything("out.docx")
    assert command("--check", "in.docx").status == 0
    write("in.docx", **dropped_places(NAME)[place])
    assert command("--check", "in.docx").status == 1


def test_notices_name_what_was_dropped(command):
    write_crowded("in.docx")
    said = command("in.docx", "-o", "out.docx").err
    for notice in ("pictures", "tracked changes", "fields", "ruby", "links", "macros", "variables"):
        assert notice in said
    assert MARK not in said + everything("out.docx")


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_libreoffice_reads_the_output_and_finds_nothing_planted(mask, tmp_path):
    write_crowded("in.docx")
    mask()
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--convert-to", "fodt", "out.docx"], check=True)
    read = Path("out.fodt").read_text(encoding="utf-8")
    assert read.count("[PERSON]") > 20
    assert MARK not in read and not set(NAME) & set(read)


def test_formatting_survives(mask):
    document = docx.Document()
    document.add_heading("紹介状", 1).alignment = 1
    line = document.add_paragraph("患者 ", "List Bullet")
    line.add_run("山田").bold = True
    line.add_run("太郎様\t090")
    line.add_run("-1234-5678").italic = True
    document.add_table(1, 2, "Table Grid").cell(0, 0).text = "備考"
    document.sections[0].header.paragraphs[0].text = "担当 森健"
    document.save("in.docx")
    masked = mask()
    heading, line = masked.paragraphs
    assert (heading.text, heading.style.name, heading.alignment) == ("紹介状", "Heading 1", 1)
    assert [(one.text, one.bold) for one in line.runs if one.text] == [
        ("患者 ", None),
        ("[PERSON]", True),
        ("様\t[PHONE]", None),
    ]
    assert (line.style.name, masked.tables[0].style.name) == ("List Bullet", "Table Grid")
    assert masked.sections[0].header.paragraphs[0].text == "担当 [PERSON]"
    assert masked.sections[0].page_width == document.sections[0].page_width


def test_a_value_may_hold_characters_that_are_elements(mask):
    hyphen = "<w:r><w:noBreakHyphen/></w:r>"
    assert texts(mask(paragraph("090", hyphen, "1234", hyphen, "5678まで"))) == ["[PHONE]まで"]


def test_a_name_found_in_one_place_is_hidden_in_the_others(mask):
    body = paragraph("花子より") + table(["区分", "備考"], ["新規", "山田さんへ連絡すること"])
    author = {"docProps/core.xml": "<a>山田太郎</a>"}
    masked = mask(body, footer=paragraph(NAME), others=author)
    assert texts(masked) == ["[PERSON]より"]
    assert "山田" not in everything("out.docx")


def test_tables_are_read_by_column_through_merged_cells_and_nesting(mask):
    wide = '<w:gridSpan w:val="2"/>'
    inner = table(["区分", "患者ID"], ["新規", "48291"], ["継続", "48307"])
    outer = table(
        ["区分", "状態", "患者ID"],
        [cell("新規", wide), "57113"],
        ["継続", "完了", "57248"],
        [cell(inner + "<w:p/>", wide), "57301"],
    )
    (masked,) = mask(outer).tables
    assert [row.cells[2].text for row in masked.rows] == ["患者ID", "[ID]", "[ID]", "[ID]"]
    assert masked.cell(1, 1).text == "新規"
    assert masked.cell(3, 0).tables[0].cell(1, 1).text == "[ID]"


def test_tracked_changes_are_accepted(mask):
    old = "<w:del><w:r><w:delText>本</w:delText></w:r></w:del>"
    joined = "<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>"
    body = paragraph(joined, "故山", old, f"<w:ins>{run('田')}</w:ins>") + paragraph("太郎様")
    assert texts(mask(body)) == ["故[PERSON]様"]


def test_fields_and_ruby_that_hold_nothing_personal_stay(mask):
    mark = '<w:bookmarkStart w:id="1" w:name="概要"/><w:bookmarkEnd w:id="1"/>'
    fields = field(["PA", "GE"], "1"), field(r"REF 概要 \h", "上記"), field(r"EQ \o\ac(○,印)")
    mask(paragraph(mark, *fields, ruby("概要", "がいよう")))
    written = everything("out.docx")
    for kept in (">PAGE<", 'w:name="Bookmark1"', r">REF Bookmark1 \h<", "(○,印)", "がいよう"):
        assert kept in written


def test_text_after_a_field_that_never_ends_stays(mask):
    begin = '<w:r><w:fldChar w:fldCharType="begin"/><w:instrText>AUTHOR</w:instrText></w:r>'
    assert texts(mask(paragraph(begin, f"{NAME}様"))) == ["[PERSON]様"]


def test_a_strict_document_gives_the_same_output(mask):
    mask(paragraph(NAME, text_box(NAME)), header=paragraph(NAME))
    usual = parts("out.docx")
    main = "word/document.xml"
    shapes = parts("in.docx")[main].replace(b"wps:", b"wp:").replace(b"w:txbxC", b"wp:txbxC")
    repack("in.docx", {main: shapes})
    make_strict("in.docx")
    mask()
    assert parts("out.docx") == usual


@pytest.mark.parametrize("suffix", [".docm", ".dotx"])
def test_macro_files_and_templates_are_written_as_documents(command, suffix):
    Path("in").mkdir()
    write(f"in/letter{suffix}", paragraph(NAME))
    assert command("in", "-o", "out").status == 0
    assert texts(docx.Document("out/letter.docx")) == ["[PERSON]"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("</w:body>", "", "damaged"),
        ("<w:document", '<!DOCTYPE d [<!ENTITY a "b">]><w:document', "DTD"),
        ("wordprocessingml/2006/main", "other", "ordinary"),
        ("<w:p>", "<w:sdt>" * 300 + "</w:sdt>" * 300 + "<w:p>", "levels deep"),
        ("<w:p>", "<w:p/>" * 200_000 + "<w:p>", "more than 1 MB"),
    ],
    ids=range(5),
)
def test_bad_documents_leave_nothing(command, monkeypatch, old, new, cause):
    monkeypatch.setattr("piigate.documents.packaging.package.LARGEST_PART", 1 << 20)
    write("in.docx", paragraph(NAME))
    patch("in.docx", "word/document.xml", old, new)
    result = command("in.docx", "-o", "out.docx")
    assert result.status == 2 and cause in result.err and NAME not in result.err
    assert [path.name for path in Path().iterdir()] == ["in.docx"]


@pytest.mark.parametrize(
    ("content", "cause"), [(b"\xd0\xcf\x11\xe0" * 9, "encrypted"), (b"", "damaged")]
)
def test_what_is_no_package_is_refused(command, content, cause):
    Path("in.docx").write_bytes(content)
    result = command("in.docx", "-o", "out.docx")
    assert result.status == 2 and cause in result.err and not Path("out.docx").exists()


def test_the_deepest_nesting_that_is_allowed_is_masked(mask):
    mask("<w:sdt><w:sdtContent>" * 120 + paragraph(NAME) + "</w:sdtContent></w:sdt>" * 120)
    assert "[PERSON]" in everything("out.docx")


def test_a_missing_header_is_left_out(mask):
    write("in.docx", paragraph(NAME), header=paragraph(NAME))
    relations = "word/_rels/document.xml.rels"
    repack("in.docx", {relations: parts("in.docx")[relations].replace(b"header.xml", b"no.xml")})
    assert texts(mask()) == ["[PERSON]"]
    assert "headerReference" not in everything("out.docx")


def test_text_in_an_embedded_document_is_dropped_and_cannot_pass_a_check(command):
    write("in.docx", '<w:altChunk r:id="chunk"/>', others={"word/chunk.html": NAME})
    assert "documents embedded" in command("in.docx", "-o", "out.docx").err
    assert NAME not in everything("out.docx")
    result = command("--check", "in.docx")
    assert result.status == 2 and "embedded document" in result.err


def test_a_name_from_the_text_is_hidden_in_the_heading_of_a_table(mask):
    rows = ["項目", "花子の状況", "区分"], ["食事", "自立", "完了"], ["入浴", "介助", "完了"]
    (masked,) = mask(paragraph(NAME) + table(*rows)).tables
    assert masked.cell(0, 1).text == "[PERSON]の状況"
