"""Columns and captions for values that stand under keys, as in JSON and XML."""

import re
from functools import lru_cache

from piigate.documents.rows import Column

# In {"label": "氏名", "value": "森"} and <field name="氏名">森</field>, one value captions another.
NAMING_KEYS = frozenset(
    ("name", "key", "label", "title", "question", "field", "property", "itemprop")
) | {"項目", "項目名", "名称", "ラベル", "キー", "質問", "設問"}
VALUE_KEYS = frozenset(("value", "answer", "content", "値", "回答"))

_DATA = re.compile(r"[^\x00-\x7f]|@\w|%[89A-Fa-f]\w%|(?<![.\d])\d{7}|\d{2}-\d{2,4}-\d{4}")


@lru_cache(maxsize=4096)
def column_of(keys: tuple[str, ...]) -> Column:
    """Options may call it by any of its keys, or by any path from the outermost."""
    paths = (".".join(keys[:length]) for length in range(2, len(keys) + 1))
    return Column(".".join(keys), (*keys, *paths))


def may_hold_data(syntax: str) -> bool:
    """Whether a style, a piece of code or the like has Japanese, an address or a long number."""
    return bool(_DATA.search(syntax))
