import pytest

from piigate.text.captions import announced_label, is_heading


@pytest.mark.parametrize(
    ("caption", "label"),
    [
        ("名字", "PERSON"),
        ("患者ＩＤ", "ID"),
        ("顧客電話番号", "PHONE"),
        ("db_password", "SECRET"),
        ("ZIP", "ADDRESS"),
        ("生年月日（和暦）", "DATE"),
    ],
)
def test_a_caption_that_announces_a_value_is_a_heading(caption, label):
    assert announced_label(caption) == label
    assert is_heading(caption)
