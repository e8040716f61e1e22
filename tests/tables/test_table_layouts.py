"""Layouts, and values that do not fit. Each test is a marked table: what is marked is hidden."""

import re

import pytest

from piigate.documents.guessing import structured_reader
from piigate.gold.markup import parse_inline

ROSTER = "会員番号,氏名,残高\n" + "".join(
    f"{{ID:{70311 + 37 * n}}},{{PERSON:{name}}},{1200 * n + 350}\n"
    for n, name in enumerate(["森 光", "東 愛子", "佐藤 健", "王 芳"] * 15)
)
TABLES = {
    "titles": "会員名簿,,\n,,\n" + ROSTER,
    "a second table far down": ROSTER
    + "品番,単価,電話\nAX-20,4180,{PHONE:9041728836}\nAX-31,52310,{PHONE:8055217743}\n",
    "a repeated header": ROSTER + ROSTER,
    "two header rows": "社員,,支給,\nコード,氏名,基本給,手当\n"
    "{ID:40217},{PERSON:林 実},285000,12400\n{ID:40388},{PERSON:南 彩},232000,8900\n",
    "records of two rows": "フリガナ,生年月日,電話\n氏名,性別,血液型\n"
    + "{PERSON:モリ ケン},{DATE:19800412},{PHONE:9041728836}\n{PERSON:森 健},男,AB\n"
    "{PERSON:ハラ ユイ},{DATE:19921130},{PHONE:8055217743}\n{PERSON:原 結衣},女,O\n",
    "dates as headings": "氏名,{DATE:4/1},{DATE:4/2},{DATE:4/3}\n"
    "{PERSON:森 光},休,早,遅\n{PERSON:東 愛子},早,休,休\n",
    "a form": "入会申込書,,,\n氏名,{PERSON:林 実},性別,男\n年齢,{AGE:41},会費,3000\n",
    "blanks and honorifics": "お客様名,電話\n{PERSON:森}様,なし\n不明,{PHONE:0742345519}\n"
    "{PERSON:孫 建国}様,-\n",
    "a time of day": "受付日時,件数\n{DATE:2024-04-01} 09:30:00,3\n{DATE:2024-04-02} 10:00:00,5\n",
    "weekdays": "day,tip\nSun,1.5\nThur,3.25\n",
    "era codes under a heading that says nothing": "SU,FL\n{DATE:3581103},1\n{DATE:3451111},0\n"
    "{DATE:4020711},1\n",
    "three header rows": "受診者,,血圧,\n氏名,齢,最高,最低\n,(歳),(mmHg),(mmHg)\n"
    "{PERSON:林 実},{AGE:58},132,88\n{PERSON:南 彩},{AGE:41},108,64\n"
    "{PERSON:森 光},{AGE:63},141,82\n",
    "a month in a title": "評価一覧 {DATE:2024年10月度},,\n" + ROSTER,
    "a year and its month in cells": "出勤簿,{DATE:2024},年,{DATE:5},月\n氏名,{PERSON:林 実},,,\n",
    "fillers for no date": "氏名,退院日\n{PERSON:森 光},{DATE:20240319}\n"
    "{PERSON:東 愛子},99999999\n{PERSON:林 実},{DATE:20240402}\n{PERSON:南 彩},00000000\n",
    "kin among names": "利用者,緊急連絡先氏名\n{PERSON:森 光},{PERSON:森 和子}\n{PERSON:林 実},妻\n"
    "{PERSON:南 彩},{PERSON:南 健一}\n",
    "ranks among jobs": "氏名,職種\n{PERSON:森 光},{OCCUPATION:看護師}\n{PERSON:林 実},師長\n"
    "{PERSON:南 彩},{OCCUPATION:薬剤師}\n",
    "IDs from another column": "社員番号,氏名,区分\n{ID:4021},{PERSON:林 実},{ID:4388}\n"
    "{ID:4388},{PERSON:南 彩},{ID:5107}\n{ID:5107},{PERSON:森 光},{ID:4388}\n",
    "counts under headings of dates": "区分,転入,転出\n前期,120,131\n中期,812,1004\n後期,44,39\n"
    "通期,976,1174\n",
    "the top of three header rows": "氏名,患者番号,\n,当院,紹介元\n,コード,コード\n"
    "{PERSON:森 光},{ID:3041},{ID:882}\n{PERSON:林 実},{ID:5190},{ID:10457}\n"
    "{PERSON:南 彩},{ID:2846},{ID:73}\n",
    "years and months as decimals": "氏名,生年月日\n"
    + "".join(f"{{PERSON:森 光}},{{DATE:{day}}}\n" for day in (58.3, 45.7, 61.1, 39.5, 52.8, 47)),
    "passwords like blanks": "氏名,パスワード\n{PERSON:森 光},{SECRET:Never!}\n{PERSON:林 実},-\n"
    "{PERSON:南 彩},{SECRET:!@#$%^&*}\n{PERSON:東 愛子},{SECRET:Qx7pLm2}\n",
    "captions at the foot": "品名,数量,単価,金額\nガーゼ,3,120,360\n包帯,2,300,600\n"
    "担当,{PERSON:東},確認,{PERSON:森}\n",
    "a year after its day and month": "氏名,日,月,年\n"
    "{PERSON:森 光},{DATE:3},{DATE:11},{DATE:昭和33年}\n"
    "{PERSON:林 実},{DATE:21},{DATE:4},{DATE:昭和51年}\n"
    "{PERSON:南 彩},{DATE:17},{DATE:8},{DATE:平成2年}\n",
    "phones without an area code": "氏名,電話番号\n{PERSON:森 光},{PHONE:4728836}\n"
    "{PERSON:林 実},{PHONE:5217743}\n{PERSON:南 彩},{PHONE:3390215}\n",
    "spaced-out headings": "品　名,内　容,{PERSON:林　実}\n机,修理,2\n椅子,交換,4\n棚,修理,1\n",
    "years alone": "年,件数\n2021,35\n2022,41\n",
}
TEXTS = {
    "aligned": "来院者の一覧です。\n\n患者番号  氏名      体重  判定\n{ID:3091006}   {PERSON:東}"
    "        58.5  良\n{ID:6085837}   {PERSON:森 光}           可\n",
    "single spaces": "No 患者ID 氏名 年齢 病名\n1 {ID:0012345} {PERSON:山田 太郎} {AGE:72} 肺炎\n"
    "2 {ID:0012399} {PERSON:東 光} {AGE:64} 心不全\n",
    "full-width spaces": "会員番号　氏　名　　　年齢　会費\n"
    "{ID:1001}　　　{PERSON:森　　光}　　{AGE:45}　　3000\n"
    "{ID:1002}　　　{PERSON:長谷川　一}　{AGE:82}　　1500\n",
    "markdown": "| 担当 | 社員番号 | 件数 |\n|---|---|---|\n| {PERSON:関} | {ID:2287} | 12 |\n"
    "| {PERSON:東} | {ID:1774} | 8 |\n",
    "json": '{"KANJA_NO": "{ID:3091006}", "wbc": 4931}\n'
    '{"KANJA_NO": "{ID:6085837}", "wbc": 5931}\n',
}


def tagged(marked):
    return re.sub(r"\{([A-Z]+):[^{}]+\}", r"[\1]", marked)


@pytest.mark.parametrize("name", TABLES)
def test_a_table(masked, name):
    assert masked(parse_inline(TABLES[name])[0]) == tagged(TABLES[name])


@pytest.mark.parametrize("suffix", [".txt", ".csv"])
@pytest.mark.parametrize("name", ["aligned", "single spaces", "full-width spaces", "markdown"])
def test_a_table_in_text(masked, name, suffix):
    assert masked(parse_inline(TEXTS[name])[0], f"a{suffix}") == tagged(TEXTS[name])


def test_keys_are_columns(masked):
    assert masked(parse_inline(TEXTS["json"])[0], "a.jsonl") == tagged(TEXTS["json"])


@pytest.mark.parametrize("style", ["tag", "number"])
def test_a_masked_table_stays_as_it_is(masked, style):
    once = masked(parse_inline(ROSTER)[0], style=style)
    assert masked(once) == once


@pytest.mark.parametrize(
    "table",
    [
        "受付日時,件数\n2024-04-01T09:30:00+09:00,3\n2024-04-02T10:00:00+09:00,5\n",
        "氏名,受取人\n森 光,森 和子\n林 実,法定相続人\n南 彩,南 健一\n東 愛子,東 誠\n",
    ],
)
def test_what_stays_beside_tags_is_not_hidden_the_next_time(masked, table):
    once = masked(table)
    assert masked(once) == once


@pytest.mark.parametrize(
    "misfit", ["{PERSON:山田太郎}様に確認中", "{PHONE:090-4172-8836}", "{EMAIL:mori@example.jp}"]
)
def test_a_misfit_among_amounts_in_a_later_batch(masked, monkeypatch, misfit):
    monkeypatch.setattr("piigate.detection.finder.BATCH_CHARACTERS", 2_000)
    rows = "".join(f"AX-{n},{1000 + 7 * n}\n" for n in range(500))
    table = f"品番,金額\n{rows}AX-1,{misfit}\n{rows}"
    assert masked(parse_inline(table)[0]) == tagged(table)


@pytest.mark.parametrize(
    "text",
    [
        "Hello, everyone\nThanks, all\n",
        "合計は1,200円\n内訳は3,400円\n",
        "この方法は,速い。\nしかし,欠点もある。\n",
    ],
)
def test_prose_with_commas_is_no_table(text):
    class Lines:
        sample = text.splitlines(keepends=True)

    assert structured_reader(Lines()) is None
