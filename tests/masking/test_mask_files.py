import json
from pathlib import Path

import pytest

from piigate.files import read_text
from piigate.masking import Finder, Source

TABLE = '患者ID,氏名,備考,量\n00123,山田太郎,"山田より""至急""\n00123で照会",007\n\n,,太郎,1\n'
MASKED = '患者ID,氏名,備考,量\n[ID],[PERSON],"[PERSON]より""至急""\n[ID]で照会",007\n\n,,太郎,1\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16"])
@pytest.mark.parametrize("separator", ",\t;|")
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_tables_as_people_save_them(masked, encoding, separator, ending):
    def saved(table):
        return table.replace(",", separator).replace("\n", ending).encode(encoding)

    assert masked("a.csv", saved(TABLE)) == saved(MASKED)


@pytest.mark.parametrize(
    "title", ["名簿 森健\n\n", "担当者,森健,,\n,,,\n", "sep=,\n", "森健,部署,内科,\n"]
)
def test_title_rows(masked, title):
    assert masked("a.csv", title + TABLE) == title.replace("森健", "[PERSON]") + MASKED


def test_tables_and_records_without_their_suffix(masked, command):
    assert masked("a.txt", TABLE.replace(",", "\t")) == MASKED.replace(",", "\t")
    assert command(stdin=TABLE).out.decode() == MASKED
    assert command(stdin=json.dumps({"a": "山田太郎"})).out == b'{"a": "[PERSON]"}'


def test_no_header_a_form_and_a_second_table(masked):
    assert masked("a.csv", "山田太郎,山田宅\n森健,不在\n") == "[PERSON],[PERSON]宅\n[PERSON],不在\n"
    form = "患者ID,{},氏名,{}\n所見,良好,,\n"
    assert masked("a.csv", form.format("00123", "森健")) == form.format("[ID]", "[PERSON]")
    second = "\n氏名,患者ID,備考\n,{},\n"
    assert masked("a.csv", TABLE + second.format("456")) == MASKED + second.format("[ID]")


def test_a_form_with_its_captions_down_the_left(masked):
    form = "患者ID,{}\n氏名,{}\n性別,女\n年齢,不明\n"
    assert masked("a.csv", form.format("AB", "森健")) == form.format("[ID]", "[PERSON]")


@pytest.mark.parametrize(
    ("name", "note", "expected"),
    [
        ("森健", "森は森林へ。健さんは健康。", "[PERSON]は森林へ。[PERSON]さんは健康。"),
        ("橋本一郎", "橋本病。一郎の妻", "橋本病。[PERSON]の妻"),
        ("ヤマダ タロウ", "ﾔﾏﾀﾞ様、たろうくん", "[PERSON]様、[PERSON]くん"),
        ("髙橋 花子", "高橋さん", "[PERSON]さん"),
        ("Taro Yamada", "YAMADA likes tarot", "[PERSON] likes tarot"),
    ],
)
def test_parts_of_a_name_in_its_row(masked, name, note, expected):
    output = masked("a.csv", f"氏名,備考\n{name},{note}\n,{note}\n")
    assert output == f"氏名,備考\n[PERSON],{expected}\n,{note}\n"


def test_decimal_commas_are_not_separators(masked):
    table = '患者ID;体温;備考\n{0};36,5;"a\nb,c"\n{0};37,1;\n'
    assert masked("a.csv", table.format("00123")) == table.format("[ID]")


def test_columns(masked, command):
    expected = MASKED.replace("[ID],[PERSON]", "00123,山田太郎")
    assert masked("a.csv", TABLE, "--columns", "備考") == expected
    assert masked("a.csv", TABLE, "--skip-columns", "A,氏名") == expected
    result = command("a.csv", "--columns", "備行")
    assert (result.status, result.out) == (2, b"")


def test_both_codes_of_a_cp932_character_stay(masked):
    kept = b"\xfb\xfc\xee\xe0\x87\x90\x81\xe0\xf0\x40"  # 髙 and ≒ twice, and a user's character
    before, after = (f"氏名,備考\r\n{n},".encode("cp932") for n in ("髙橋花子", "[PERSON]"))
    assert masked("a.csv", before + kept) == after + kept


@pytest.mark.parametrize("encoding", ["utf-8", "cp932"])
@pytest.mark.parametrize("start", [0, 65_534, 65_535, 131_071, 700_000])
def test_japanese_that_starts_late(masked, encoding, start):
    before = ("x" * 99 + "\n") * (start // 100) + " " * (start % 100)
    output = masked("a.txt", f"{before}森健\n".encode(encoding))
    assert output.removeprefix(before.encode()) == b"[PERSON]\n"


@pytest.mark.parametrize("encoding", ["utf-8", "cp932"])
@pytest.mark.parametrize(
    "value", ["森", "髙﨑", "ﾔﾏﾀﾞ ﾀﾛｳ", "ﾓﾘ", "ｸﾞｴﾝ", "①㈱", "渡邉", "ゆい", "表"]
)
@pytest.mark.parametrize("rows", [1, 500])
def test_little_japanese(tmp_path, encoding, value, rows):
    table = "id,氏名\n" + f"1,{value}\n" * rows
    (tmp_path / "a").write_bytes(table.encode(encoding))
    assert read_text(tmp_path / "a") == table


@pytest.mark.parametrize(
    ("value", "encoding"),
    [
        ("山田太郎", "euc-jp"),
        ("高橋", "euc-jp"),
        ("Müller", "latin-1"),
        ("ﾓﾘ", "cp932"),  # as EUC-JP, one kanji
        ("ﾔﾏﾀﾞ ﾀﾛｳ", "cp932"),
    ],
)
def test_bytes_that_fit_two_encodings_are_not_guessed(command, tmp_path, value, encoding):
    table = f"id,name\n1,{value}\n"
    (tmp_path / "a.csv").write_bytes(table.encode(encoding))
    result = command("a.csv")
    assert (result.status, result.out) == (2, b"") and encoding in result.err
    assert read_text(tmp_path / "a.csv", encoding) == table


def test_a_named_encoding(masked, command):
    output = masked("a.csv", TABLE.encode("utf-16-le"), "--encoding", "utf-16le")
    assert output == MASKED.encode("utf-16-le")
    for name in ("rot13", "hex", "none"):
        assert "unknown --encoding" in command("a.csv", "--encoding", name).err


def test_a_fill_that_holds_the_separator(masked):
    assert masked("a.csv", "氏名,量\n森健様,1", "--fill", 'a,"b') == '氏名,量\n"a,""b様",1'


def test_a_field_that_only_opens_with_a_quotation(masked):
    assert masked("a.tsv", '1\t"はい"と森健\n') == '1\t"はい"と[PERSON]\n'


def test_json_keeps_all_but_what_is_hidden(masked):
    line = '{"patient_id":%s, "n":1.50,"x":NaN,"a":[{"b":"%s\\/"}],"m":{"%s":1,"%s":null}}\n'
    output = masked("a.jsonl", line % ("9" * 30, "\\u5c71\\u7530", "山田太郎", "森健"))
    assert output == line % ('"[ID]"', "[PERSON]", "[PERSON]", "[PERSON]_2")


def test_a_bare_key_is_read_with_the_one_above(masked):
    line = '{"patient":{"id":%s},"患者ID":[{"value":%s}],"ward":{"id":3}}\n'
    assert masked("a.jsonl", line % (123, 456)) == line % ('"[ID]"', '"[ID]"')


def test_json_inside_a_string_or_a_cell(masked):
    def packed(name, part):
        return json.dumps({"a": f"𠮷と{name}さん", "b": part})

    def line(*names):
        return json.dumps({"payload": packed(*names)}) + "\n"

    def table(*names):
        return '番号,備考\n1,"{}"\n'.format(packed(*names).replace('"', '""'))

    for name, saved in (("a.jsonl", line), ("a.csv", table), ("a.log", packed)):
        assert masked(name, saved("山田太郎", "太郎")) == saved("[PERSON]", "[PERSON]")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", f'{TABLE}1,"山田太郎\n'.encode(), "never closed"),
        ("a.csv", TABLE.encode("euc-jp"), "--encoding"),
        ("a.csv", TABLE.encode("iso-2022-jp"), "--encoding"),
        ("a.csv", TABLE.encode("utf-16-le"), "--encoding"),
        ("a.csv", "山田太郎\n".encode() + TABLE.encode("cp932"), "--encoding"),
        ("a.csv", TABLE.encode("cp932") * 3000 + "山田太郎\n".encode(), "--encoding"),
        ("a.jsonl", '{"a":1}\n{"山田太郎":\n'.encode(), "line 2"),
        ("a.jsonl", b"[" * 100_000, "line 1"),
        ("a.txt", b"%PDF-1.4\n", "PDF"),
        ("a.docx", b"PK", "damaged"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "old format of Excel"),
        ("a.DOC", b"\xd0\xcf\x11\xe0", "save it as .docx"),
        ("a.pptx", b"PK", "unsupported"),
        ("a.xlsx", b"PK\x03\x04", "damaged"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0", "encrypted"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_leave_the_old_output(command, name, content, cause):
    source, output = Path(name), Path(f"old{Path(name).suffix}")
    source.write_bytes(content)
    output.write_bytes(b"old")
    result = command(source, "-o", output)
    assert result.status == 2 and cause in result.err and "山田" not in result.err
    assert output.read_bytes() == b"old"
    assert set(Path().iterdir()) == {source, output}
    assert command(source).out == b""


def test_the_longest_line(command, monkeypatch):
    monkeypatch.setattr("piigate.documents.stream.LONGEST_LINE", 100_000)
    assert "more than 100,000 characters" in command(stdin="x" * 300_000).err


def test_the_input_is_never_replaced(command):
    Path("a.csv").write_bytes(TABLE.encode())
    assert command("a.csv", "-o", "./a.csv").status == 2
    assert Path("a.csv").read_bytes() == TABLE.encode()


@pytest.mark.parametrize("option", ["--key-file", "--always", "--never"])
def test_a_key_or_list_is_never_replaced(command, monkeypatch, option):
    monkeypatch.setenv("PIIGATE_KEY", "k" * 16)
    Path("kept.txt").write_bytes(b"k" * 16)
    result = command("--style", "pseudonym", option, "kept.txt", "-o", "kept.txt", stdin=TABLE)
    assert result.status == 2 and "would replace" in result.err
    assert Path("kept.txt").read_bytes() == b"k" * 16


def test_summary_and_check(command):
    Path("a.csv").write_bytes(TABLE.encode())
    Path("b.txt").write_bytes("異常なし\n".encode())
    assert (
        command("a.csv").err
        == "Masked: ID 2, PERSON 2\nColumns hidden: 患者ID (ID), 氏名 (PERSON)\n"
    )
    result = command("--check", "a.csv", "b.txt")
    assert (result.status, result.out) == (1, b"")
    assert result.err == "a.csv: line or row 2\nFound in 2 files: ID 2, PERSON 2\n"
    assert command("--check", "b.txt").status == 0
    assert command("--check", "b.txt", "missing.txt").status == 2


def test_rows_and_spans_for_other_tools(tmp_path, listed):
    (tmp_path / "a.csv").write_bytes(TABLE.encode())
    row = list(Finder(detector=listed)(Source(tmp_path / "a.csv").rows()))[1]
    note = row.cells[2]
    assert (row.number, note.column.label, note.caption) == (2, "C", "備考")
    assert [note.text[s.start : s.end] for s in note.spans] == ["山田", "00123"]
    assert "山田" not in repr(row) + repr(note)


def listing(folder):
    return sorted(p.relative_to(folder).as_posix() for p in Path(folder).rglob("*") if p.is_file())


def test_a_folder(command):
    Path("in/山田").mkdir(parents=True)
    for name in ("山田/太郎_00123.csv", "森健.txt", "髙橋花子.txt", "橋本一郎.pdf", ".DS_Store"):
        Path("in", name).write_bytes(TABLE.encode())
    result = command("in", "-o", "out")
    assert result.status == 2 and "1 of 4 files failed" in result.err
    assert "([PERSON].pdf;" in result.err and "橋本" not in result.err
    assert listing("out") == ["[PERSON].txt", "[PERSON]/[PERSON]_[ID].csv", "[PERSON]_4.txt"]
    assert Path("out/[PERSON].txt").read_bytes() == MASKED.encode()
    command("in", "-o", "numbered", "--number-files")
    assert listing("numbered") == ["00001.csv", "00002.txt", "00004.txt"]
    for output in ("in", "in/out", ".", "out"):
        assert command("in", "-o", output).status == 2
    assert len(listing("in")) == 5
