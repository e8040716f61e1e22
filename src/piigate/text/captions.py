"""The vocabulary of captions: the usual words of a header or a form."""

import re
from functools import lru_cache

from piigate.text.folding import fold

_LONGEST_HEADING = 24
_HEADING = re.compile(
    r"(?:氏名|名前|名称|[者人族当師童徒員客主校設社院属科]名|姓|カナ|かな|ガナ|がな|ｶﾅ|ｶﾞﾅ|番号|ナンバー|コード"
    r"|№|ＩＤ|Ｎｏ|住所|所在地|電話|携帯|連絡先|メール|アドレス|年月日|日付|日時|[^\d\s今本昨明毎翌前当曜休平]日"
    r"|年齢|性別|続柄|職業|勤務先|所属|担当者?|主治医|備考|内容|記録|所見|メモ|コメント|本文|件名|事項"
    r"|(?<![a-z])(?:id|no|name|tel|fax|phone|e?mail|address|date|dob|age|notes?|text|comments?))"
    r"[\s.:：#*＊※0-9０-９]{0,3}(?:[(（][^)）]*[)）])?\s*\Z",
    re.IGNORECASE,
)
DATA = re.compile(r"\d{3}|\d[-/.:月]\d|@|。|\A\s*\d+\s*\Z")

_HOLDERS = (
    "患者|カルテ|診察券|診療録|保険|受給|利用者|入[所居院]|会員|顧客|客様?|契約|証券|職員|社員|従業員"
    "|学籍|学生|生徒|児童|受験|個人|宛名|住民|世帯|年金|免許|旅券|パスポート|カード|口座|注文|予約|受付"
    "|法人|ログイン|アカウント|申請|受診|被験者|手帳|ユーザー?|patient|customer|client|member|user|employee|staff|student"
    "|account|order|card|insurance|policy|passport|pension|login"
)
_PEOPLE = (
    "患者|利用者|入[所居]者|顧客|客様|会員|契約者|申請者|相談者|保護者|世帯主|職員|社員|生徒|児童"
    "|担当者?|記[入録載]者|作成者|対応者|医師|看護師"
)
# Whole captions, in lower case and without spaces, punctuation or a bracketed aside.
_ANNOUNCING = {
    "SECRET": ".{0,8}(?:パスワード|暗証番号|セキュリティー?コード|認証コード|apiキー|シークレット)"
    "|.{0,16}(?:password|passwd|secret|apikey|(?:access|refresh|auth|api)token)|pwd?|pin|cv[cv]",
    "ADDRESS": ".{0,6}(?:郵便番号|緯度|経度)|〒|zip(?:code)?|post(?:al)?code"
    "|lat(?:itude)?|lng|lon(?:gitude)?",
    "PHONE": ".{0,6}(?:電話|携帯|fax)(?:番号)?|tel(?:no)?|.{0,10}phone(?:no|number)?|mobile",
    "ID": f".*(?:{_HOLDERS}).{{0,4}}(?:番号|記号|コード|id|no|number)|マイナンバー|mrn",
    "DATE": ".{0,6}生年月日|誕生日|birth(?:day|date)?|dateofbirth|dob",
    "AGE": ".{0,6}年[齢令]|(?:patient|user|customer)?age",
    "PERSON": f".{{0,6}}氏名|お?名前|姓名?|名|[名苗]字|旧姓|(?:{_PEOPLE})名|担当医|主治医"
    "|(?:first|last|full|family|given|sur|patient|customer)name",
}
_ASIDE = re.compile(r"\(.*\)|[ _.#:\n-]")
_LONGEST_CAPTION = 60


@lru_cache(maxsize=4096)
def announced_label(caption: str) -> str | None:
    """The label of the values under a caption, where the caption alone settles it."""
    plain = _ASIDE.sub("", fold(caption[:_LONGEST_CAPTION]).text.lower())
    return next((label for label, words in _ANNOUNCING.items() if re.fullmatch(words, plain)), None)


@lru_cache(maxsize=4096)
def _is_heading(text: str) -> bool:
    return bool(_HEADING.search(text) or announced_label(text)) and not DATA.search(text)


def is_heading(text: str) -> bool:
    """Whether this is one of the usual words of a header or a form."""
    return len(text) <= _LONGEST_HEADING and _is_heading(text)


def nested_caption(parent: str, key: str) -> str:
    """A key such as `id` or `value` says little without the one above it."""
    if not parent or key.lower() not in ("id", "no", "number", "name", "番号", "value", "値"):
        return ""
    return parent if key.lower() in ("value", "値") else f"{parent}_{key}"
