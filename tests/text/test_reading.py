"""What the models read, and how their spans come back."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from piigate.gold.markup import parse_inline
from piigate.spans import Document, Span
from piigate.text.folding import fold
from piigate.text.reading import as_read, read
from piigate.text.reading.detecting import across_segments, inside_urls, with_reading

# As written, and as read. Each must give the other.
PAIRS = [
    ("q={PERSON:%E6%A1%90%E5%B1%B1+%E7%9B%B4}&p=1", "q={PERSON:桐山 直}&p=1"),
    ("q={PERSON:%8E%52%93%63}", "q={PERSON:山田}"),
    ("q={PERSON:%8ER%93c%91%BE%98Y}&p=1", "q={PERSON:山田太郎}&p=1"),
    ("=E3=80=82 {EMAIL:ono.t}=\r\n{EMAIL:aro@example.jp}", "。 {EMAIL:ono.taro@example.jp}"),
    (r"{EMAIL:ono\_t@example.jp}", "{EMAIL:ono_t@example.jp}"),
    (
        "Speaker 1  0:32\n{PHONE:090}\n\nSpeaker 2  0:35\n{PHONE:88412937}",
        "Speaker 1  0:32\n{PHONE:090-88412937}",
    ),
    ("to={EMAIL:ono%2540example.jp}", "to={EMAIL:ono@example.jp}"),
    ("{PERSON:=E6=A1=90=\r\n=E5=B1=B1}様", "{PERSON:桐山}様"),
    ("{PERSON:宇田&#24029;&#x6075;}&nbsp;様", "{PERSON:宇田川恵} 様"),
    (r"済\n{PERSON:\ud842\udfb7\u7530}様", "済\n{PERSON:吉田}様"),
    ("To: {PERSON:=?UTF-8?B?5qGQ5bGx?=}\n {PERSON:=?utf-8?q?=E7=9B=B4?=}", "To: {PERSON:桐山直}"),
    ("To: {PERSON:=?ISO-2022-JP?B?GyRCTyE4KxsoQg==?=}", "To: {PERSON:蓮見}"),
    ('<tr><th class="a">氏名</th><td>{PERSON:森 薫}</td></tr>', "氏名 {PERSON:森 薫} "),
    ("<td>{PERSON:森}</td><td>{PERSON:林}</td>", "{PERSON:森} {PERSON:林} "),
    ('<a href="mailto:{EMAIL:a@b.jp}">宛先</a>', ' href="mailto:{EMAIL:a@b.jp}" 宛先 '),
    ("<zip>{ADDRESS:8700035}</zip>", "zip:{ADDRESS:8700035}\n"),
    ("[PERSON_9f2c41d07a3e4b19]と{PERSON:森}", "[PERSON]と{PERSON:森}"),
    ("氏　名　{PERSON:山 田 花 子} 様", "氏名{PERSON:山田花子}様"),
    (
        "担当 の {PERSON:山田 花子} さん から 相談 が あっ た",
        "担当の{PERSON:山田花子}さんから相談があった",
    ),
    ("TEL {PHONE:0 9 0 - 4 1 7 2 - 8 8 3 6}", "TEL {PHONE:090-4172-8836}"),
    ("{PHONE:O9O-2286-5l7O}", "{PHONE:090-2286-5170}"),
    (
        "本件については、担当の{PERSON:桐}\r\n{PERSON:山}より",
        "本件については、担当の{PERSON:桐山}より",
    ),
    ("> 携帯は{PHONE:090-4172-}\n> > {PHONE:8836}です", "携帯は{PHONE:090-4172-8836}です"),
    ("番号は {ID:4821 7730}\n{ID:5516} です", "番号は {ID:4821 7730 5516} です"),
    ("宛先 {EMAIL:ono@exam}\n{EMAIL:ple.jp}", "宛先 {EMAIL:ono@example.jp}"),
    ("客：{PHONE:090}\n担当：はい\n客：{PHONE:88412937}", "客:{PHONE:090-88412937}"),
    (
        "{PHONE:ゼロ、キュウ、ゼロ、ヨン、イチ、ナナ、ニー、ハチ、ハチ、サン、ロク}です",
        "{PHONE:09041728836}です",
    ),
    ("{PERSON:%E6%A1%90%E5%B1%B1}%E6%A7", "{PERSON:桐山}  "),
    ("番号は{ID:いちにーよんご}患者は", "番号は{ID:1245}患者は"),
    ("{ID:いちにーよんろく}にご相談", "{ID:1246}にご相談"),
    ("{PHONE:ゼロ九ゼロの、零八零の、九三四一七}", "{PHONE:090-080-93417}"),
    ("spk1 {PHONE:090}\nspk0 はい\nspk1 {PHONE:88412937}", "spk1 {PHONE:090-88412937}"),
    ("番号は{ID:イチサンゴーナナ}です", "番号は{ID:1357}です"),
    ("{PHONE:ぜろななぜろのさんさんはちにのいちぜろごーよん}に電話", "{PHONE:070-3382-1054}に電話"),
    ("{PHONE:〇四八}、えー、{PHONE:七二六}、{PHONE:三一五八}", "{PHONE:048-726-3158}"),
    (
        "CU: {PHONE:070}\nOP: {PHONE:070}\nCU: {PHONE:5512}\nOP: はい\nCU: {PHONE:8046}です",
        "CU: {PHONE:070-5512-8046}です",
    ),
    (
        "[00:01] 話者1: {PHONE:090}\n[00:12] 話者2: はい\n[00:13] 話者1: {PHONE:1111の1111}",
        "[00:01] 話者1: {PHONE:090-1111-1111}",
    ),
    (
        "{PHONE:080}\n{PERSON:森田}: はい\n客: {PHONE:55217743}",
        "{PHONE:080-55217743}\n{PERSON:森田}:",
    ),
]


@pytest.mark.parametrize(("written", "reading"), PAIRS)
def test_spans_move_both_ways(written, reading):
    text, spans = parse_inline(written)
    document = as_read(Document("a", text, tuple(spans)))
    expected, moved = parse_inline(reading)
    assert (document.text, list(document.spans)) == (expected, list(moved))
    assert read(text).as_written(list(moved)) == list(spans)


@pytest.mark.parametrize(
    "text",
    [
        "達成率80%20名、R&D; 100%",
        r"C:\nakamura\new",
        "https://example.jp/%E6%A1%90?a=%20",
        "=?unknown?B?5qGQ?= =?utf-8?B?5?=",
        "<yamada> おはよう Vec<T> a<c>",
        "<山田>こんにちは</山田>",
        "評価 1 2 3 4 5",
        "O157 SpO2 5l",
        "total =\n3",
        "参加者は次のとおり\n山田太郎\n佐藤花子",
        "会議は十時から本社の会議室\n場所:三階",
        "090-4172-8836\n080-5521-7743\na@example.jp\nb@example.jp",
        "そうだね\n>>209 見た",
        "田中さんにいちごを、いちいちご連絡、ろくにご飯も",
        "加藤一二三、七五三、〇〇〇様、二、三、四、五",
        "100、200、300円と2019、2020、2021",
    ],
)
def test_ordinary_text_is_only_folded(text):
    assert read(text).text == fold(text).text


@pytest.mark.parametrize("tag", ["[PERSON]", "[ID_12]", "(PERSON_1)", "(PERSON_9f2c41"])
def test_our_own_tags_are_never_covered(tag):
    reading = read(f"森{tag}")
    assert reading.as_written([Span(0, len(reading.text), "PERSON")]) == [Span(0, 1, "PERSON")]


PARTS = [
    *["%E5%B1%B1", "%8E", "%", "&#23665;", "&#0;", "&amp;", r"\u5c71", "=?utf-8?b?5qGQ5bGx?="],
    *["<p>", "</a>", '<a id="1">', "[ID_1]", " ", "\n", "\r\n", "> ", "ｶﾞ", "㈱", "山", "、", "O"],
    *["ゼロ", "きゅう", "の", "はい", "090", "1234", "番号", "森: ", "OP: ", "担当の者は長男の大"],
]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(st.sampled_from(PARTS), max_size=14).map("".join), st.integers(1, 9))
def test_any_spans_come_back_in_order_and_in_range(text, size):
    reading = read(text)
    length = len(reading.text)
    spans = [Span(n, min(n + size, length), "ID") for n in range(0, length, size)]
    for moved, limit in (
        (reading.as_written(spans), len(text)),
        (reading.as_read(spans[:1]), length),
    ):
        bounds = [bound for span in moved for bound in span[:2]]
        assert bounds == sorted(bounds)
        assert all(0 <= span.start < span.end <= limit for span in moved)


def rules(texts, captions):
    pattern = r"(?P<PHONE>0\d0-\d{4}-\d{4})|(?P<PERSON>桐山|PERSON|td)|(?P<ID>(?<=Ｎｏ．)\d+)"
    return [[Span(*m.span(), m.lastgroup) for m in re.finditer(pattern, text)] for text in texts]


def values(text, spans):
    return [text[span.start : span.end] for span in spans]


def test_a_users_detector_gains_the_reading_and_loses_nothing():
    texts = ["桐山", "<td>Ｎｏ．12 [PERSON] https://a.jp/%E6%A1%90%E5%B1%B1</td>", ""]
    found = with_reading(rules)(texts, [""] * 3)
    assert [*map(values, texts, found)] == [["桐山"], ["12", "%E6%A1%90%E5%B1%B1"], []]


def test_a_number_is_found_across_segments():
    segments = [
        "桐山です",
        "ゼロキュウゼロの",
        "はい",
        "えー、4172",
        "はい",
        "８８３６です",
        "どうも",
    ]
    found = across_segments(with_reading(rules), segments)
    assert [*map(values, segments, found)] == [
        *[[], ["ゼロキュウゼロ"], [], ["4172"], [], ["８８３６"], []]
    ]


def test_values_are_found_inside_a_url():
    text = "見て https://a.jp/?n=%E6%A1%90%E5%B1%B1"
    found = inside_urls(with_reading(rules), text, [Span(3, len(text), "URL")])
    assert values(text, found) == ["%E6%A1%90%E5%B1%B1"]


@pytest.mark.parametrize("plate", ["品川 330 ね 12-34", "なにわ 581 で 70-05"])
def test_a_number_plates_kana_is_no_filler(plate):
    assert read(f"車のナンバーは{plate}です").text == f"車のナンバーは{plate}です"


def test_groups_with_one_space_between_stay_one_piece():
    assert "482 913 006" in read("番号は482 913 006、えー、7712").text
