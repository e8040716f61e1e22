"""The patterns and repeated mentions, over a tagger's answer that the test chooses."""

import numpy as np
import pytest

from piigate.compact import patterns
from piigate.compact.captions import with_caption_rule
from piigate.compact.features import dictionary
from piigate.compact.pipeline import with_mentions
from piigate.compact.tagger import Tagged
from piigate.gold.markup import parse_inline
from piigate.labels import KNOWN_LABELS, LABELS


def with_patterns(tagged):
    return patterns.with_patterns(tagged, KNOWN_LABELS)


def apply(rule, marked, *, doubtful=False, confidence=0.9):
    text, spans = parse_inline(marked)
    starts = np.zeros(len(text), bool)
    starts[[word.begin() for word in dictionary().create().tokenize(text)]] = True
    spans = [span._replace(confidence=confidence) for span in spans]
    for span in reversed(rule(Tagged(text, spans, starts, np.full(len(text), doubtful)))):
        text = (
            f"{text[: span.start]}{{{span.label}:{text[span.start : span.end]}}}{text[span.end :]}"
        )
    return text


@pytest.mark.parametrize(
    "marked",
    [
        "宛先は{EMAIL:k.ono+a@mail.example.co.jp}まで。",
        "'{EMAIL:o'neil@example.org}'.",
        "{PHONE:03-5213-8840}/{PHONE:080 4471 2290}",
        "({PHONE:0745-32-8816})",
        "TEL{PHONE:(06)6871-2044}か{PHONE:045(211)7730}",
        "{PHONE:+81-90-4471-2290} {PHONE:+1 650 253 0000}",
        "{PHONE:09044712290}です",
        "{PHONE:090-4471-2290} {PHONE:080-4471-2290}",
        "{ID:6214 9832 0257}",
        "{ID:4111-1111-1111-1111}と{ID:3782 822463 10005}",
        "法人番号は{ID:1705040578524}、下4桁 {ID:6032}",
        "連絡は{EMAIL:jürgen.köhler@example.de}か {EMAIL:直子@例え.jp}まで",
        "{EMAIL:ono(at)example.ac.jp}、{EMAIL:ken77アットマークexampleドットコム}です",
        "詳細は{URL:https://example.jp/a_(b)?q=1&e=ono@example.jp#top}を参照。",
        "[資料]({URL:https://example.jp/wiki/山田太郎})と{URL:https://example.jp/}をご覧に",
        "{URL:www.example.co.jp/ono}, {URL:example.com}. {URL:s3://bucket/顧客の表.csv}",
        "IP{URL:203.0.113.42}:22 と {URL:2001:db8::8a2e:370:7334}、DNSは{URL:9.9.9.9}",
        "postgres://{ID:ono}:{SECRET:p4ss-77}@{URL:db.example.jp:5432/crm}",
        "パスワード:{SECRET:Minoru#0721} 初期PWは「{SECRET:さくら 24}」です",
        '"password": "{SECRET:open sesame}", api_key={SECRET:demo-4f9c1e7a52}&page=2',
        'name="password" value="{SECRET:Xk9!mP2q}"',
        "Authorization: Bearer {SECRET:c9Xv2LmQ7tRa.04hN}",
        "暗証番号は、えー、{SECRET:4729}で裏の3桁は{SECRET:604}",
        "OP:セキュリティコードをお願いします\nCU:{SECRET:382}です",
        "解凍パスワードをお送りします。\n\n{SECRET:Tq7#mV2xLp}",
        "鍵 {SECRET:ghp_" + "Ab1" * 12 + "} と {SECRET:AKIA" + "A1" * 8 + "}",
        "-----BEGIN " + "PRIVATE KEY-----\n{SECRET:" + "QUJD" * 8 + "\nQQ==}\n-----END",
        "{ADDRESS:〒630-8113}、郵便番号は{ADDRESS:1540024}",
        "自宅 {ADDRESS:34.685087, 135.805000} lat={ADDRESS:-33.8688}",
        "インスタは{ID:mii_chan.0412}です。{ID:@ono_t}さん、ログインID: {ID:tnakamura}",
        "/home/{ID:sueyoshi}/batch",
        "D:\\Profiles\\{ID:u20417}\\a",
        'user={ID:t.ono} by={ID:st019} "card_last4":"{ID:6032}" PatientID [{ID:3308172}]',
        "{EMAIL:ono [at] example.org} {EMAIL:ono @ example.com} {EMAIL:ono@example.co,jp}",
        "curl -s -u {ID:shop2}:{SECRET:Open_77} -H x",
        "mysql -uroot -p{SECRET:Hana#21} crm; sshpass -p '{SECRET:yuki3}' ssh",
        "初期PW {SECRET:Cp#4 82zz}\npassphrase: {SECRET:ringo wa akai}",
        "オートロック {SECRET:*4081}、裏の数字は{SECRET:604}、door code is {SECRET:3860E}",
        "金庫は{SECRET:右32左7右19}",
        "MAIL_PASS={SECRET:sumire}\nAPP_PASSWORD={SECRET:qwer tyui asdf ghjk}",
        "パスワード" + " " * 14 + ":{SECRET:suzuran}",
        '{"password": "{SECRET:ab\'cd1234efg}"} password: {SECRET:0Of>1sVTHGY65R}',
        'password:\n  {SECRET:Abc12345}\n<input type="password" value="{SECRET:Abc12345}">',
        '"{URL:http://db.example.com:8080}","count":3,"mail":"{EMAIL:taro@example.com}"',
        "password={SECRET:abcd1} retry 3",
        "秘密の質問の答え:{SECRET:たま}",
        "enable password 7 {SECRET:104D000A0618}\nsnmp-server community {SECRET:Ward7} RO",
        "ono:{SECRET:$6$Qx1$" + "aB3./" * 6 + "}:19700",
        "From: {PERSON:Lund, Erik} [mailto:{EMAIL:elund@example.se}]",
        "{PERSON:Maria Santos} <{EMAIL:m.santos@example.ph}>",
        "Acme Support <{EMAIL:support@example.com}>",
        "{PERSON:Kowalski}-san, {PERSON:Yuina}-no-iPhone",
    ],
)
def test_proven_identifiers_need_no_tagger(marked):
    assert apply(with_patterns, parse_inline(marked)[0]) == marked


@pytest.mark.parametrize(
    "text",
    [
        "git@github.com:a/b.git react@18.2.0 logo@2x.png",
        "lot 5509044712290 と A-090-4471-2290-7",
        "00-0000-0000 0.1234.5678",
        "6214 9832 0258 と 4111-1111-1111-1112",
        "ビルド621498320257",
        "commit 7e1c9a04b52f3d8e61aa7e1c9a04b52f3d8e61aa sha256: 9b1f04c7e2aa58d3",
        "パスワードは8文字以上、パスワードを90日ごとに変更。暗証番号は4桁",
        "password=******** token = lexer.next() PASSWORD=$DB_PASSWORD password: string",
        "パスは src/v2/main.rs、compass 2024、key: user_12",
        "Chrome/120.0.0.0 version 10.2.14.1 1.2.3.4節 127.0.0.1 999.1.1.1 12:30:45 std::fs",
        "java.net.URL main.py ASP.NET file:/// @param @types/node 担当は@t.ono",
        "/home/user/app 画面ID: SCR001",
        "user=request.user owner=current_user standby=node2 user=root",
        "curl -u user:$TOKEN; mysql -p crm; mkdir -p out2",
        "PW 9.5mm pass: done",
        "オートロック 2LDK 南向き",
        "mysqldump db > a.sql && mkdir -pv out",
        "result: PASS 12.5ms, pass: 1200 fail: 3",
        "パスワードは SHA-256 でハッシュ化する",
        "パスワードを忘れた場合は iPhone15Pro の設定を開く",
        "password: <your password>",
        "password:\n  minimum: 12",
        "IVS/PW 11/10 握力 右32 左28 @l72 Mina-san",
    ],
)
def test_look_alikes_are_left(text):
    assert apply(with_patterns, text) == text


def test_a_bare_number_with_a_check_digit_needs_only_suspicion():
    assert apply(with_patterns, "621498320257", doubtful=True) == "{ID:621498320257}"


@pytest.mark.parametrize(
    ("tagged", "corrected"),
    [
        ("{PHONE:090-4471}-2290", "{PHONE:090-4471-2290}"),
        ("{ADDRESS:栄町2-1 03-5213-8840}", "{ADDRESS:栄町2-1} {PHONE:03-5213-8840}"),
        ("{PERSON:ono}@example.jp", "{EMAIL:ono@example.jp}"),
        ("{EMAIL:vite@5.1.0}", "vite@5.1.0"),
        ("{EMAIL:ono@163}.com", "{EMAIL:ono@163.com}"),
        ("証券番号{ID:03-5213-8840}", "証券番号{ID:03-5213-8840}"),
        ("番号77{ID:301}42です", "番号{ID:7730142}です"),
        ("Dr. Mc{PERSON:Car}thy", "Dr. {PERSON:McCarthy}"),
        ("{PERSON: 小野}{ID: }", " {PERSON:小野} "),
        ("{ID:77}3{ID:01}", "{ID:77301}"),
        ("{PERSON:Minoru}#0721と{PERSON:Lef}èvre", "{PERSON:Minoru#0721}と{PERSON:Lefèvre}"),
        ("{PERSON:楠}本さん", "{PERSON:楠本}さん"),
        ("No.{ID:AB1234}CD-2と{ID:A77}.pdf", "No.{ID:AB1234CD-2}と{ID:A77}.pdf"),
        ("https://{PERSON:ono}.example.jp/{PERSON:bunya}", "{URL:https://ono.example.jp/bunya}"),
        ("〒630-8113 {ADDRESS:法蓮町12}", "{ADDRESS:〒630-8113 法蓮町12}"),
        ("{DATE:4/12}~30と{DATE:5/1}-10時", "{DATE:4/12}~{DATE:30}と{DATE:5/1}-10時"),
        ("{ID:CVE-2025}-30066", "CVE-2025-30066"),
        ("{ID:4901234567894} 会員{ID:4901234567894}", "4901234567894 会員{ID:4901234567894}"),
        ("{ID:大分県第088412}号と第{ID:7730}号", "{ID:大分県第088412号}と第{ID:7730}号"),
        ("{ADDRESS:桜台団地7号棟}の204です", "{ADDRESS:桜台団地7号棟の204}です"),
        ("{ADDRESS:栄町2-1}の2軒先", "{ADDRESS:栄町2-1}の2軒先"),
        ("{SECRET:Hanabi}#2019!で", "{SECRET:Hanabi#2019!}で"),
        ("パスワード {SECRET:b1ue sea} で", "パスワード {SECRET:b1ue sea} で"),
        ("番号はえす{ID:けーなな}にーえふです", "番号は{ID:えすけーななにーえふ}です"),
        ("{ID:せんにひゃく}ろくじゅうさんに", "{ID:せんにひゃくろくじゅうさん}に"),
        ("えー、{ID:びー7730}、二泊", "えー、{ID:びー7730}、二泊"),
        ("{ID:7730}にご連絡、{ID:7731}のシール", "{ID:7730}にご連絡、{ID:7731}のシール"),
    ],
)
def test_patterns_correct_the_tagger(tagged, corrected):
    assert apply(with_patterns, tagged) == corrected


@pytest.mark.parametrize(
    ("tagged", "spread"),
    [
        ("楠本より。{PERSON:楠本}さん", "{PERSON:楠本}より。{PERSON:楠本}さん"),
        ("{PERSON:西井 桜子}様。桜子と西井", "{PERSON:西井 桜子}様。{PERSON:桜子}と{PERSON:西井}"),
        ("{PERSON:西井桜子}様。西井は", "{PERSON:西井桜子}様。{PERSON:西井}は"),
        ("{ID:7730142}と7730142と77301420", "{ID:7730142}と{ID:7730142}と77301420"),
        ("{PERSON:森}さんと森林。森は", "{PERSON:森}さんと森林。{PERSON:森}は"),
        ("{PERSON:渡邊}さん。渡辺は", "{PERSON:渡邊}さん。{PERSON:渡辺}は"),
        ("{PERSON:橋本}さんは橋本病", "{PERSON:橋本}さんは橋本病"),
    ],
)
def test_other_mentions_are_found(tagged, spread):
    assert apply(with_mentions, tagged, doubtful=True) == spread


@pytest.mark.parametrize(("caption", "is_age"), [("age", True), ("page", False), ("平均値", False)])
def test_a_caption_counts_only_as_a_whole(caption, is_age):
    marked = apply(
        lambda tagged: with_caption_rule(tagged, len(caption) + 1, LABELS), f"{caption}:74"
    )
    assert marked.endswith("{AGE:74}") == is_age


def test_a_model_without_the_url_label_keeps_what_a_url_holds():
    marked = "https://example.jp/{PERSON:ono}?e={EMAIL:ono@example.jp}"
    assert apply(lambda tagged: patterns.with_patterns(tagged, LABELS), marked) == marked


def test_a_suspected_speaker_beside_a_named_one_is_a_person():
    chat = "{PERSON:森}: どこ\n%s: 駅\nBot: 1\n%s: 今\nBot: 2\nNote: 3"
    found = chat % (("{PERSON:Thuy}",) * 2)
    assert apply(with_patterns, chat % ("Thuy", "Thuy"), doubtful=True) == found


def test_a_doubtful_name_is_not_spread():
    marked = "{PERSON:楠本}と楠本"
    assert apply(with_mentions, marked, confidence=0.5) == marked


@pytest.mark.parametrize(
    "marked",
    [
        "会員番号は{ID:4829173}、ななめ前の席",
        "会員番号は{ID:4829173}、どっと疲れた",
        "{DATE:2024/4/12} - 5 mg",
    ],
)
def test_a_span_does_not_take_the_words_beside_it(marked):
    assert apply(with_patterns, marked) == marked
