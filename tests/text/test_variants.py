import pytest

from piigate.text.folding import fold
from piigate.text.words import name_end, spelling


@pytest.mark.parametrize(
    "names", ["渡辺 渡邊 渡邉", "高橋 髙橋 高𣘺", "山崎 山﨑 山嵜", "浜田 濱田 濵田", "張 张"]
)
def test_variants_are_one_spelling(names):
    assert len({spelling(fold(name)) for name in names.split()}) == 1


def test_everyday_kanji_stay_apart():
    kanji = "斎斉叶葉協崎埼碕峯封頻浜"
    assert spelling(fold(kanji)) == kanji


def test_folding_leaves_every_kanji_of_ordinary_text():
    kanji = "".join(map(chr, range(0x4E00, 0xA000))).encode("cp932", "ignore").decode("cp932")
    assert fold(kanji + "﨑").text == kanji + "﨑"
    assert fold("𠮷田と陈").text == "吉田と陳"


@pytest.mark.parametrize(("text", "name"), [("楠本さん", "楠本"), ("森さん", "森"), ("林", "林")])
def test_a_cut_name_is_completed(text, name):
    assert text[: name_end(text, 0, 1)] == name
