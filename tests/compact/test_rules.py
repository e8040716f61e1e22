"""The patterns and repeated mentions, over a tagger's answer that the test chooses."""

import numpy as np
import pytest

from piigate.compact.captions import with_caption_rule
from piigate.compact.features import dictionary
from piigate.compact.mentions import with_mentions
from piigate.compact.patterns import with_patterns
from piigate.compact.tagger import Tagged
from piigate.gold.markup import parse_inline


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
        ("{PERSON:橋本}さんは橋本病", "{PERSON:橋本}さんは橋本病"),
    ],
)
def test_other_mentions_are_found(tagged, spread):
    assert apply(with_mentions, tagged, doubtful=True) == spread


@pytest.mark.parametrize(("caption", "is_age"), [("age", True), ("page", False), ("平均値", False)])
def test_a_caption_counts_only_as_a_whole(caption, is_age):
    marked = apply(lambda tagged: with_caption_rule(tagged, len(caption) + 1), f"{caption}:74")
    assert marked.endswith("{AGE:74}") == is_age


def test_a_doubtful_name_is_not_spread():
    marked = "{PERSON:楠本}と楠本"
    assert apply(with_mentions, marked, confidence=0.5) == marked
