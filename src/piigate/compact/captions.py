"""A column's caption can settle what a bare value is, where the value alone shows nothing."""

import re
from functools import lru_cache
from typing import NamedTuple

from piigate.compact.tagger import Tagged
from piigate.spans import Span

_CONFIDENCE = 0.9
_HOLDERS = (
    "患者|カルテ|診察券|診療録|保険|受給|利用者|入[所居院]|会員|顧客|客様?|契約|証券|職員|社員|従業員"
    "|学籍|学生|生徒|児童|受験|個人|宛名|住民|世帯|年金|免許|旅券|パスポート|カード|口座|注文|予約|受付"
    "|申請|受診|被験者|手帳|ユーザー?|patient|customer|client|member|user|employee|staff|student"
    "|account|order|card|insurance|policy|passport"
)
_PEOPLE = (
    "患者|利用者|入[所居]者|顧客|客様|会員|契約者|申請者|相談者|保護者|世帯主|職員|社員|生徒|児童"
    "|担当者?|記[入録載]者|作成者|対応者|医師|看護師"
)


class _Rule(NamedTuple):
    label: str
    caption: str
    value: str


_NAME = r"(?!不[明詳]|なし|無し|同[上左]|本人|未[定記]|匿名|合計|n/?a$|none$|null$|unknown$)"
_NAME += r"[^\W\d_]{1,10}(?:[ ・][^\W\d_]{1,12}){0,3}"
_RULES = (
    _Rule(
        "ID",
        f".*(?:{_HOLDERS}).{{0,4}}(?:番号|記号|コード|id|no|number)|マイナンバー|mrn",
        r"(?=.*[0-9])[a-z0-9]+(?:[-_/ ][a-z0-9]+){0,5}",
    ),
    _Rule("AGE", ".{0,6}年[齢令]|(?:patient|user|customer)?age", "1?[0-9]{1,2}"),
    _Rule(
        "PERSON",
        f".{{0,6}}氏名|お?名前|姓名?|名|[名苗]字|旧姓|(?:{_PEOPLE})名|担当医|主治医"
        "|(?:first|last|full|family|given|sur|patient|customer)name",
        _NAME,
    ),
)
_ASIDE = re.compile(r"\(.*\)|[ _.#:\n-]")
_TRAILING = re.compile(r" ?(?:様|さま|さん|殿|先生|医師|Dr\.?)?\s*$")
_LONGEST_VALUE = 60


@lru_cache(maxsize=1024)
def _rule(caption: str) -> _Rule | None:
    plain = _ASIDE.sub("", caption.lower())
    return next((rule for rule in _RULES if re.fullmatch(rule.caption, plain)), None)


def with_caption_rule(tagged: Tagged, start: int) -> list[Span]:
    """One span over the value that begins at `start`, if it is just what its caption announces."""
    text = tagged.text
    rule = _rule(text[:start]) if start and len(text) - start <= _LONGEST_VALUE else None
    if rule is None:
        return tagged.spans
    value = _TRAILING.sub("", text[start:], count=1)
    start, end = start + len(value) - len(value.lstrip()), start + len(value)
    inside = [span for span in tagged.spans if span.end > start]
    # The tagger knows better where it finds another label, or cuts a title off a name.
    is_open = all(span.label == rule.label for span in inside) and (
        rule.label != "PERSON" or not inside or len(inside) > 1
    )
    if not is_open or not re.fullmatch(rule.value, text[start:end], re.IGNORECASE):
        return tagged.spans
    confidence = max([_CONFIDENCE, *(span.confidence or 0 for span in inside)])
    return [Span(start, end, rule.label, confidence)]
