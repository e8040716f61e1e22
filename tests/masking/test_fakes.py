import ipaddress
import re
from pathlib import Path

import phonenumbers
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from stdnum import luhn

import piigate
from piigate.labels import KNOWN_LABELS
from piigate.masking.fakes import invented
from piigate.masking.fakes.people import GIVEN_NAMES, SURNAMES
from piigate.masking.keyed import identity

KEY = b"a key of enough length"
KEYS = [KEY + bytes([number]) for number in range(20)]
KANJI = "[一-鿿]+"
SHAPES = [
    ("PERSON", "山田　太郎", f"{KANJI}　{KANJI}"),
    ("PERSON", "ヤマダ・タロウ", "[ァ-ー]+・[ァ-ー]+"),
    ("PERSON", "やまだ", "[ぁ-ゖ]+"),
    ("PERSON", "ﾔﾏﾀﾞ ﾀﾛｳ", "[ｦ-ﾟ]+ [ｦ-ﾟ]+"),
    ("PERSON", "YAMADA Taro", "[A-Z]+ [A-Z][a-z]+"),
    ("PERSON", "T. Yamada", r"[A-SU-Z]\. [A-Z][a-z]+"),
    ("PHONE", "０８０－１２３４－５６７８", "０９０－０[０-９]{3}－[０-９]{4}"),
    ("EMAIL", "taro@hospital.or.jp", r"[a-z.0-9]+@example\.jp"),
    ("EMAIL", "taro@gmail.com", r"[a-z.0-9]+@example\.(com|net|org)"),
    ("URL", "https://hospital.jp/taro", r"https://example\.com/[a-z]{8}"),
    ("ID", "AB-001234", "[A-Z]{2}-[0-9]{6}"),
    ("ROOM", "305号", "[0-9]{3}号"),
    ("SECRET", "p@ss!word", "[A-Za-z0-9]{9}"),
    (
        "ADDRESS",
        "〒160-0023 東京都新宿区西新宿2-8-1",
        rf"〒000-\d{{4}} ..県{KANJI}市{KANJI}\d+-\d+-\d+",
    ),
    ("ADDRESS", "緑町3丁目2番1号", rf"{KANJI}\d+丁目\d+番\d+号"),
    ("ADDRESS", "1600023", r"000\d{4}"),
    ("REGION", "横浜市", f"{KANJI}市"),
    ("REGION", "秋田県", "..県"),
    ("ORGANIZATION", "医療法人さくら病院", "医療法人[ぁ-ゖ]+病院"),
    ("DATE", "令和6年4月1日(月)", r"令和[567]年\d+月\d+日\(月\)"),
    ("DATE", "2024/04/12 10:30", r"202\d/\d\d/\d\d \d\d:\d\d"),
    ("DATE", "2024年4月", r"202\d年\d+月"),
    ("AGE", "７２歳", "[６７][０-９]歳"),
    ("AGE", "3歳8か月", "[1245]歳"),
    ("PHONE", "093の621の4087", r"030の\d{3}の\d{4}"),
    ("AGE", "70代", "[68]0代"),
    ("OCCUPATION", "会社員", KANJI),
]


@pytest.mark.parametrize(("label", "value", "shape"), SHAPES)
def test_script_and_shape(label, value, shape):
    fakes = [invented(key, label, value) for key in KEYS]
    assert [fake for fake in fakes if fake == value or not re.fullmatch(shape, fake)] == []
    assert len(set(fakes)) > 1


@pytest.mark.parametrize(
    "number",
    ["090-1234-5678", "03(1234)5678", "0120-123-456", "+81 80 1234 5678", "+1 212 555 1234"],
)
def test_no_telephone_has_the_number(number):
    for key in KEYS:
        fake = invented(key, "PHONE", number)
        assert re.sub(r"\d", "0", fake) == re.sub(r"\d", "0", number)
        assert not list(phonenumbers.PhoneNumberMatcher(fake, "JP"))


def test_reserved_and_invalid_numbers():
    for key in KEYS:
        assert not luhn.is_valid(invented(key, "ID", "4111111111111111"))
        assert not ipaddress.ip_address(invented(key, "URL", "8.8.8.8")).is_global


def test_no_two_ids_merge_and_none_stays():
    ids = [f"{number:03}" for number in range(1000)]
    fakes = [invented(KEY, "ID", one) for one in ids]
    assert sorted(fakes) == ids
    assert not any(map(str.__eq__, ids, fakes))


def test_a_name_agrees_with_its_parts_and_its_kana():
    surname, given = invented(KEY, "PERSON", "山田 太郎").split()
    assert invented(KEY, "PERSON", "山田太郎") == surname + given
    assert [invented(KEY, "PERSON", part) for part in ("山田", "太郎")] == [surname, given]
    reading = next(name.hiragana for name in SURNAMES if name.kanji == surname)
    assert invented(KEY, "PERSON", "やまだ") == reading


def test_no_part_of_a_name_stays():
    for surname, given_name in zip(SURNAMES, GIVEN_NAMES * 2, strict=False):
        true = [surname.kanji, given_name.kanji]
        for key in KEYS[:5]:
            assert set(invented(key, "PERSON", " ".join(true)).split()).isdisjoint(true)


@settings(derandomize=True, deadline=None, database=None, max_examples=400)
@given(
    st.sampled_from(KNOWN_LABELS),
    st.text("山田青井市県区アあー・aZ019０-+/.:@()年月日歳代〒 \n", max_size=14)
    | st.text(max_size=5),
)
def test_it_is_never_the_true_value(label, value):
    fake = invented(KEY, label, value)
    assert fake is None or identity(fake) != identity(value)
    assert fake == invented(KEY, label, value)


def test_what_cannot_be_imitated_is_a_tag():
    assert invented(KEY, "ID", "品川300あ1234") is None
    assert invented(KEY, "PHONE", "ゼロキューゼロ") is None


def test_the_command_says_that_values_are_invented(command, listed):
    Path("key").write_bytes(KEY)
    result = command("--style", "fake", "--key-file", "key", stdin="山田太郎 090-1234-5678")
    assert result.out.decode() == "高瀬夏樹 090-0565-4571"
    assert "are invented" in result.err
    assert (
        piigate.mask("山田太郎 090-1234-5678", style="fake", key=KEY, detector=listed)
        == "高瀬夏樹 090-0565-4571"
    )
    assert "secret key" in command("--style", "fake", stdin="山田太郎").err
