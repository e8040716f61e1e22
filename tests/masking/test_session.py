import asyncio
import json
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from piigate import InputError, Session, UnknownTagWarning

KEY = "a key of enough length"
VALUES = [
    "山田太郎",
    "山田 太郎",
    "山田　太郎",
    "山田\n太郎",
    "山田\r\n太郎",
    "髙橋花子",
    "森健",
    "山田",
]
VALUES += [
    "090-1234-5678",
    "０９０－１２３４－５６７８",
    "\\u5c71\\u7530\\u592a\\u90ce",
    "72歳",
    "A12345",
]
TAGS = [
    "[PERSON_1]",
    "[PERSON_2]",
    "[PERSON_1b]",
    "【person 1】",
    "PHONE_1",
    "［ＡＧＥ＿１］",
    "[PERSON]",
]
SIGNS = [*'[](){}「」\\"_-1b \n、', "PERSON", "_1", "さん", '{"tel": 9012345678}', "\ud800"]
TEXTS = st.lists(st.sampled_from(VALUES + TAGS + SIGNS) | st.text(max_size=3), max_size=12).map(
    "".join
)
SEEDED = settings(derandomize=True, deadline=None, database=None)


@pytest.fixture
def session(listed):
    session = Session(detector=listed)
    assert session.mask("山田太郎、090-1234-5678") == "[PERSON_1]、[PHONE_1]"
    return session


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    path = tmp_path_factory.mktemp("plan") / "plan.toml"
    path.write_text("version = 1\n[patterns]\nID = ['90[0-9]{2}', '5678']\n", "utf-8")
    return path


def chunked(text, size):
    return [text[start : start + size] for start in range(0, len(text), size)]


@settings(SEEDED, max_examples=300)
@given(texts=st.lists(TEXTS, min_size=1, max_size=3), size=st.integers(1, 5))
def test_restoring_gives_back_each_text_exactly(listed, plan, texts, size):
    session = Session(detector=listed, plan=plan)
    masked = [session.mask(text) for text in texts]
    assert [session.restore(text) for text in masked] == texts
    assert ["".join(session.restore_stream(chunked(text, size))) for text in masked] == texts
    assert not any("山田太郎" in text for text in masked)


@settings(SEEDED, max_examples=40)
@given(texts=st.lists(TEXTS, min_size=1, max_size=2))
def test_so_it_does_with_the_built_in_detector(texts):
    session = Session()
    assert [session.restore(masked) for masked in list(map(session.mask, texts))] == texts


@settings(SEEDED, max_examples=300)
@given(
    answer=st.lists(st.sampled_from([*TAGS, *SIGNS, "[ID_1]", "ID", "a" * 99])).map("".join),
    size=st.integers(1, 9),
)
def test_any_answer_streams_as_it_restores(listed, plan, answer, size):
    session = Session(detector=listed, plan=plan)
    session.mask('山田太郎 山田 太郎 090-1234-5678 {"a": 9012}')
    with warnings.catch_warnings(action="ignore"):
        assert "".join(session.restore_stream(chunked(answer, size))) == session.restore(answer)


def test_numbers_hold_across_calls_and_spellings(session):
    assert session.mask("森健と山田太郎と山田 太郎") == "[PERSON_2]と[PERSON_1]と[PERSON_1b]"


def test_a_name_from_an_earlier_call_is_hidden_where_the_detector_misses_it(session, listed):
    assert Session(detector=listed).mask("山田さんへ") == "山田さんへ"
    assert session.mask("山田さんへ") == "[PERSON_2]さんへ"


def test_a_tag_in_the_text_is_never_given_out(listed):
    session = Session(detector=listed)
    assert session.mask("森健と[PERSON_1]と【person_2】") == "[PERSON_3]と[PERSON_1]と【person_2】"
    assert session.restore("[PERSON_1]", strict=True) == "[PERSON_1]"


def test_a_later_text_may_hold_a_tag_that_is_taken(session):
    assert session.mask("雛形の[PERSON_1]") == "雛形の[PERSON_2]"
    assert session.restore("[PERSON_1] [PERSON_2]") == "山田太郎 [PERSON_1]"


@pytest.mark.parametrize(
    "tag",
    [
        *[
            "[person_1]",
            "［ＰＥＲＳＯＮ＿１］",
            "【PERSON_1】",
            "(Person_1)",
            "（PERSON_1）",
            "<PERSON_1>",
        ],
        *["{{PERSON_1}}", "PERSON_1", "[PERSON 1]", "[PERSON-1]", "[PERSON1]", "[ PERSON_01 ]"],
        *["\\[PERSON\\_1\\]", "「PERSON_1」"],
    ],
)
def test_a_rewritten_tag(session, tag):
    assert session.restore(f"**{tag}**様") == "**山田太郎**様"
    assert "".join(session.restore_stream(f"宛先は{tag}")) == "宛先は山田太郎"


@pytest.mark.parametrize("text", ["(person 1)", "salesperson_1", "person 1", "[1]", "[note_1]"])
def test_other_text_stays(session, text):
    assert session.restore(text, strict=True) == text


def test_unknown_tags_are_reported(session):
    answer = "[PERSON_1]と【person_12】と[EMAIL]"
    assert session.unknown_tags(answer) == ["[PERSON_12]", "[EMAIL]"]
    with pytest.warns(UnknownTagWarning, match=r"\[PERSON_12\], \[EMAIL\]"):
        assert session.restore(answer) == "山田太郎と【person_12】と[EMAIL]"
    with pytest.warns(UnknownTagWarning, match="PERSON_12"):
        list(session.restore_stream(answer))
    with pytest.raises(InputError, match="PERSON_12"):
        session.restore(answer, strict=True)
    with pytest.raises(InputError, match="PERSON_12"):
        list(session.restore_stream(answer, strict=True))


def test_a_stream_holds_back_only_a_possible_tag(session):
    chunks = ["はい、[PER", "SON_1]様", "。OK then", "."]
    expected = ["はい、", "山田太郎様", "。OK ", "then."]
    assert list(session.restore_stream(chunks)) == expected

    async def answer():
        for chunk in chunks:
            yield chunk

    async def read():
        return [piece async for piece in session.restore_async_stream(answer())]

    assert asyncio.run(read()) == expected


def test_json_stays_valid_and_comes_back(listed, plan):
    session = Session(detector=listed, plan=plan)
    record = {"id": 9012345678, "as text": "9012", "inner": json.dumps({"id": 9013, "名": "森健"})}
    text = json.dumps(record)
    masked = session.mask(text)
    assert "901" not in masked
    assert json.loads(json.loads(masked)["inner"])["id"] == "[ID_3]"
    assert session.restore(masked) == "".join(session.restore_stream(masked)) == text


def test_threads_share_a_session(listed):
    session = Session(detector=listed)
    texts = [f"090-1234-{number:04}" for number in range(60)]
    with ThreadPoolExecutor(4) as threads:
        assert list(map(session.restore, threads.map(session.mask, texts))) == texts


def test_no_repr_holds_a_value(session):
    assert repr(session) == "<Session of 2 tags>"
    assert "山田" not in repr(vars(session))


def test_nothing_is_written_until_it_is_saved(listed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    session = Session(detector=listed)
    session.mask("山田太郎と[PERSON_2]")
    assert not list(tmp_path.iterdir())
    session.save("chat.vault", key=KEY)
    later = Session(detector=listed, vault="chat.vault", key=KEY)
    assert later.mask("山田さん、山田太郎") == "[PERSON_3]さん、[PERSON_1]"
    later.save("chat.vault", key=KEY)
    with pytest.raises(InputError, match="another session"):
        session.save("chat.vault", key=KEY)


def test_bad_input(session):
    for call in session.mask, session.restore, lambda chunk: list(session.restore_stream([chunk])):
        with pytest.raises(InputError, match="must be a string, not NoneType"):
            call(None)
    with pytest.raises(InputError, match="goes with `vault`"):
        Session(key=KEY)


def test_a_translated_label_is_restored_or_reported():
    session = Session()
    assert session.mask("山田太郎さん") == "[PERSON_1]さん"
    assert "".join(session.restore_stream("【人物_1】様と[氏名＿１]様")) == "山田太郎様と山田太郎様"
    assert session.unknown_tags("[電話番号_3]と[図_1]と[住所1]") == ["[PHONE_3]"]
    assert session.restore(session.mask("[人物_1]の欄")) == "[人物_1]の欄"
