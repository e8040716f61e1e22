import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from piigate.text.folding import fold


@pytest.mark.parametrize(
    ("written", "folded"),
    [
        ("０９０－１２", "090-12"),
        ("ﾔﾏﾀﾞ ﾊﾟｸ", "ヤマダ パク"),
        ("なか\u3099の", "ながの"),
        ("葛\U000e0100西\u200b", "葛西"),
        ("㈱青空", "(株)青空"),
        ("a\r\nb\rc", "a\nb\nc"),
        ("①090", "①090"),
        ("\ud800\0", "  "),
    ],
)
def test_variants_fold_to_one_form(written, folded):
    assert fold(written).text == folded


@pytest.mark.parametrize(
    ("written", "part", "original"),
    [
        ("ﾀﾞｲ ﾔﾏﾀﾞ様", "ヤマダ", "ﾔﾏﾀﾞ"),
        ("㈱㈱と辻\U000e0100さん", "辻", "辻\U000e0100"),
        ("あ㈱い", "(株", "㈱"),
        ("a\r\n森\r\nb", "森", "森"),
        ("\ufeff森", "森", "森"),
    ],
)
def test_offsets_refer_to_the_original(written, part, original):
    folded = fold(written)
    start = folded.text.index(part)
    assert written[slice(*folded.original(start, start + len(part)))] == original


@settings(derandomize=True, max_examples=200)
@given(st.text("ｶﾞﾟか\u3099㈱℡\r\n\u200bＡa", max_size=12))
def test_every_folded_character_has_a_place_in_the_original(text):
    folded = fold(text)
    ranges = [folded.original(n, n + 1) for n in range(len(folded.text))]
    assert ranges == sorted(ranges)
    assert all(0 <= start < end <= len(text) for start, end in ranges)
