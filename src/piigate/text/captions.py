"""The vocabulary of captions: the usual words of a header or a form."""

import re
from functools import lru_cache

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


@lru_cache(maxsize=4096)
def _is_heading(text: str) -> bool:
    return bool(_HEADING.search(text)) and not DATA.search(text)


def is_heading(text: str) -> bool:
    """Whether this is one of the usual words of a header or a form."""
    return len(text) <= _LONGEST_HEADING and _is_heading(text)


def nested_caption(parent: str, key: str) -> str:
    """A key such as `id` or `value` says little without the one above it."""
    if not parent or key.lower() not in ("id", "no", "number", "name", "番号", "value", "値"):
        return ""
    return parent if key.lower() in ("value", "値") else f"{parent}_{key}"
