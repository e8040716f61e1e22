"""Marked tables as training schemas."""

from training.tables.marked import read_marked
from training.tables.schemas import Column


def schemas_of(tmp_path, text):
    path = tmp_path / "a.csv"
    path.write_text(text, "utf-8")
    return list(read_marked([path]))


def test_each_column_takes_the_class_of_its_values(tmp_path):
    rows = [
        "名簿,,",
        "担当,点,メモ",
        "{PERSON:森}様,3,{PERSON:林}さんと交代した",
        "{PERSON:東},5,済み",
        "不明,8,",
    ]
    (schema,) = schemas_of(tmp_path, "\n".join(rows))
    assert schema.columns == [
        Column("PERSON", ["担当"], ["森様", "東"]),
        Column("keep", ["点"], ["3", "5", "8"]),
        Column("text", ["メモ"], ["林さんと交代した", "済み"]),
    ]


def test_a_table_with_no_header_is_left_out(tmp_path):
    assert schemas_of(tmp_path, "{PERSON:森},3,良\n" * 5) == []
