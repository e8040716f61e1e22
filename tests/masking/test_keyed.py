"""Pseudonyms and date offsets are stored formats. These values were computed by 0.3.0."""

from datetime import date, timedelta

import pytest

import piigate
from piigate.masking import keyed

KEY = b"0123456789abcdef"
RELEASED = [
    ("山田太郎", "2c1a60aaf5b5380d", -315),
    ("山田　太郎", "2c1a60aaf5b5380d", -315),
    ("𠮷田太郎", "c3593491f0375278", 70),
    ("吉田太郎", "c3593491f0375278", 70),
    ("髙橋 花子", "7f3c66b07c9f0fda", 119),
    ("山﨑", "f8eecec32c18f2c0", -77),
    ("渡邊", "653732980e455293", -350),
    ("渡邉", "6de2d1b5d0c96c8c", -294),
    ("渡辺", "a43fbfc5678fca90", 252),
    ("齋藤", "b645d7797b2083b8", -301),
    ("斎藤", "a2a856b201d468ae", 21),
    ("濵田", "a668d7422f382d0c", -84),
    ("𡈽屋", "0fc6dcdbc7945702", -28),
    ("葛\U000e0100西", "0b812e911a9558b1", -245),
    ("ﾔﾏﾀﾞ ﾊﾟｸ", "a679455d7a3e8a06", 308),
    ("やまだ・ぱく", "a679455d7a3e8a06", 308),
    ("なか\u3099の", "229976b5f20493a3", 217),
    ("José García", "eff8e7d4bc74fb23", -63),
    ("Jose\u0301 Garci\u0301a", "eff8e7d4bc74fb23", -63),
    ("ＴＡＲＯ@Example.jp", "111530bf5578d262", -98),
    ("090-1234-5678", "48ede058552a8724", 182),
    ("（０９０）１２３４－５６７８", "48ede058552a8724", 182),
    ("A-10234", "5230eacf1571e2c7", 315),
    ("A−10234", "5230eacf1571e2c7", 315),
    ("㈱青空", "a0e8ddba8e1d8e2b", -259),
    ("①090", "54022b5ea137aead", 154),
    ("㌖", "be6f7448068ee6b7", -91),
    ("桐\r\n山", "6098ad6f3ef67278", 63),
    ("-", "ef3891d8a28d8f8a", 203),
]


@pytest.mark.parametrize(("value", "pseudonym", "days"), RELEASED)
def test_released_values_never_change(value, pseudonym, days):
    assert keyed.pseudonym(KEY, value) == pseudonym
    assert keyed.date_offset(KEY, value) == days


def test_masking_writes_the_released_values():
    name, pseudonym, days = RELEASED[2]
    text = f"{name}さんが2024-04-12に来所"
    masked = piigate.mask(text, style="pseudonym", shift_dates=True, person=name, key=KEY)
    assert masked == f"[PERSON_{pseudonym}]さんが{date(2024, 4, 12) + timedelta(days)}に来所"
