"""A column's caption can settle what a bare value is, where the value alone shows nothing."""

import re
from collections.abc import Collection

from piigate.compact.tagger import Tagged
from piigate.spans import Span
from piigate.text.captions import announced_label

_CONFIDENCE = 0.9
_NAME = r"(?!不[明詳]|なし|無し|同[上左]|本人|未[定記]|匿名|合計|n/?a$|none$|null$|unknown$)"
_NAME += r"[^\W\d_]{1,10}(?:[ ・][^\W\d_]{1,12}){0,3}"
_VALUES = {
    "ID": r"(?=.*[0-9])[a-z0-9]+(?:[-_/ ][a-z0-9]+){0,5}",
    "AGE": "1?[0-9]{1,2}",
    "PERSON": _NAME,
    "SECRET": r"(?!(?:n/?a|none|null|true|false|[-*x]+)$)[!-~]{3,}",
    "ADDRESS": r"〒? ?[0-9]{3}-?[0-9]{4}|-?[0-9]{1,3}\.[0-9]{3,}",
    "PHONE": r"\+?[0-9]{9,12}",  # as a number, it has lost its leading 0
    "DATE": "[0-9]{6,8}",
}
_UNMISTAKABLE = ("SECRET", "ADDRESS", "PHONE", "DATE")  # whatever else the value looks like
_TRAILING = re.compile(r" ?(?:様|さま|さん|殿|先生|医師|Dr\.?)?\s*$")
_LONGEST_VALUE = 60


def with_caption_rule(tagged: Tagged, start: int, labels: Collection[str]) -> list[Span]:
    """One span over the value that begins at `start`, if it is just what its caption announces."""
    text = tagged.text
    label = announced_label(text[:start]) if len(text) - start <= _LONGEST_VALUE else None
    if label is None or label not in labels:
        return tagged.spans
    value = _TRAILING.sub("", text[start:], count=1)
    start, end = start + len(value) - len(value.lstrip()), start + len(value)
    inside = [span for span in tagged.spans if span.end > start]
    has_other_label = any(span.label != label for span in inside)
    # The tagger knows better where it finds another label, or cuts a title off a name.
    is_settled = (has_other_label and label not in _UNMISTAKABLE) or (
        label == "PERSON" and len(inside) == 1
    )
    if is_settled or not re.fullmatch(_VALUES[label], text[start:end], re.IGNORECASE):
        return tagged.spans
    confidence = max([_CONFIDENCE, *(span.confidence or 0 for span in inside)])
    return [Span(start, end, label, confidence)]
