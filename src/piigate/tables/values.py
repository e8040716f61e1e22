"""The form of a value, and which part of it a column's label covers."""

import re

from piigate.spans import Span
from piigate.text.folding import fold
from piigate.text.words import words

_SCRIPTS = (
    ("9", re.compile("[0-9]")),
    ("a", re.compile("[a-z]")),
    ("A", re.compile("[A-Z]")),
    ("あ", re.compile("[ぁ-ゟ]")),
    ("ア", re.compile("[ァ-ヺー]")),
    ("字", re.compile(r"\w(?<!_)")),
)
_ALIKE_DIGITS = str.maketrans("012345678０１２３４５６７８９", "9" * 19)
_RUNS = re.compile(r"(.)\1+")
_WORDS = re.compile("[あア字]")
has_digit = re.compile(r"\d").search

# What stands in a cell that has no value, and between the pieces of one that is split.
_BLANK = re.compile(
    r"[\W_ー〇]*+(?:nan|na|n/a|nat|null|none|nil|unknown|never|tbd|true|false|n|ref|value|div/0|total"
    r"|不[明詳要]|な[しい]|無し?|有り?|あり|未|[同仝][上左右]?|本人|匿名|非[公開表示通知]{2}|空[欄白]"
    r"|未(?:定|承認|確認|記入|入力|登録|回答|設定|提出|実施)|(?:確認|調整|申請|調査|照会)中|空[き室]|回答しない"
    r"|(?:該当|記載|特に)(?:なし|無し?)|[総合小]*計|平均|以上|以下余白|その他"
    r"|[年月日歳才様殿印第号生頃]|日生|さん|から|まで)?[\W_ー]*",
    re.IGNORECASE,
)
# What systems store for no date and no number.
_FILLERS = frozenset(
    (
        *(digit * size for digit in "09" for size in range(6, 15)),
        *(joint.join(parts) for joint in ("", "-", "/") for parts in (
            ("9999", "12", "31"), ("9999", "99", "99"), ("0000", "00", "00"),
            ("000", "0000"), ("000", "0000", "0000"),
        )),
    )
)  # fmt: skip
# What the labels leave unmarked, though it is written among names, jobs or firms.
_KIN = "[夫妻父母兄姉弟妹娘甥姪嫁婿]|[長次二三][男女]|[祖義叔伯][父母]|息子|両親|家族"
_RANK = (
    "副?(?:[部課係室次師店班所局院校園社会科]|本部|支店|工場|施設|事務|センター)長(?:補佐|代理)?"
    "|副?主[任査事幹]|教頭|理事長?|(?:代表)?取締役|専務|常務|役員|一般|リーダー|C[EFOT]O"
)
_UNMARKED = {
    "PERSON": re.compile(_KIN),
    "OCCUPATION": re.compile(_RANK),
    "ORGANIZATION": re.compile("[当本自][院社校園店]|市役所|自宅"),
    "REGION": re.compile("[都道府県市区町国][内外]|海外|全国|自宅"),
}
_SPELT_DATE = re.compile(r"(?:(?<!\d)\d{4}|(?:昭和|平成|令和)(?:\d\d?|元))年\d\d?月(?:\d\d?日|度)?")
_OWN_CAPTION = re.compile(r"[^\d!-~：]{1,10}[:：]\s*\w")
_HONORIFIC = r"\s*(?:様|さま|さん|殿|先生|御中)"
_TIME = r"[\sT]+\d\d?[:：時][\d:：.分秒]*(?: ?(?:[-+]\d\d:?\d\d|Z|[AP]M|UTC|JST))?"
_WEEKDAY = r"\s*[(（][月火水木金土日祝・曜]+[)）]"
_AFTER = {
    "PERSON": f"(?:{_HONORIFIC})?[/,、。]*",
    "ORGANIZATION": f"(?:{_HONORIFIC})?",
    "DATE": f"生?(?:{_WEEKDAY})?(?:{_TIME})?",
}
_BEFORE = {"PERSON": r"(?:[故亡]\s*|(?:[夫妻父母兄姉弟妹]|[長次二三][男女])[\s:：]+)?"}
_CORES = {
    label: re.compile(rf"\s*+{_BEFORE.get(label, '')}(.+?){after}\s*", re.DOTALL)
    for label, after in _AFTER.items()
}
_REST = f"(?:{_HONORIFIC}|{_AFTER['DATE']})"  # what stays beside a value that is hidden whole
_TAG = re.compile(rf"\[([A-Z]+)[A-Z_0-9a-f]*\]{_REST}")
_STAND_INS = {
    "PERSON": "山田 太郎",
    "ADDRESS": "港区芝2-3-4",
    "PHONE": "03-1234-5678",
    "EMAIL": "yamada@example.jp",
    "SECRET": "Qx7#pLm2",
    "URL": "https://example.jp/a",
    "DATE": "2024/4/12",
    "AGE": "45歳",
    "REGION": "大阪府",
    "OCCUPATION": "会社員",
    "ORGANIZATION": "株式会社青葉",
}


class _Scripts(dict[int, str]):
    def __missing__(self, code: int) -> str:
        char = chr(code)
        self[code] = next((script for script, pattern in _SCRIPTS if pattern.match(char)), char)
        return self[code]


_SCRIPT_OF = _Scripts()


def plain(text: str) -> str:
    """The text in the usual width, on one line."""
    return " ".join(fold(text).text.split())


def scripts(folded: str) -> str:
    """One sign for each character's script: `AB-12` gives `AA-99`."""
    return folded.translate(_SCRIPT_OF)


def outline(text: str) -> str:
    """The runs of scripts: `AB-12` gives `A-9`."""
    return _RUNS.sub(r"\1", scripts(plain(text[:80])))


def has_words(outlined: str) -> bool:
    """Whether an outline has Japanese words, or Latin ones that are no part of a code."""
    return bool(_WORDS.search(outlined)) or ("9" not in outlined and "a" in outlined.lower())


def template(text: str) -> str:
    """The same for values that differ only in their digits."""
    return text.translate(_ALIKE_DIGITS)


def is_blank(text: str) -> bool:
    return len(text) < 20 and bool(_BLANK.fullmatch(plain(text)))


def is_filler(text: str) -> bool:
    """Whether it stands for no value in a column of dates or numbers, as 99999999 does."""
    return text in _FILLERS


def is_unmarked(text: str, label: str) -> bool:
    """Whether it is what the label leaves out: 妻 among names, or 課長 among jobs."""
    return label in _UNMARKED and bool(_UNMARKED[label].fullmatch(plain(text)))


def is_tag(text: str) -> bool:
    """Whether it is what is left of a value that was hidden whole, such as `[DATE] 9:30`."""
    return bool(_TAG.fullmatch(text))


def unmasked(text: str) -> str:
    """For a tag, a value like the one that it hid. A masked table is then read as before."""
    tag = _TAG.fullmatch(text)
    return _STAND_INS.get(tag[1], "A10394") if tag else text


def has_name(text: str) -> bool:
    """Whether the dictionary knows one of its words as a person's name."""
    return any(word.kind == "人名" for word in words(fold(text).text))


def ends_in_name(text: str) -> bool:
    """Whether it is four or five kanji that end in a name, as with an unknown family name."""
    if not 3 < len(text) < 6 or outline(text) != "字":
        return False
    kinds = [word.kind for word in words(fold(text).text)]
    return kinds[-1:] == ["人名"] and has_name(text[-2:])


def spelt_dates(text: str) -> list[Span]:
    """Years with their months, which no one writes so by chance: 2024年10月, 令和6年4月1日."""
    return [Span(*match.span(), "DATE") for match in _SPELT_DATE.finditer(text)]


def has_own_caption(text: str) -> bool:
    """Whether a cell is a small form in itself, as 年齢：45 is."""
    return bool(_OWN_CAPTION.match(text))


def core(text: str, label: str) -> tuple[int, int]:
    """Where the value stands, without spaces, an honorific, a weekday or a time of day."""
    if label in _CORES and len(text) < 80 and (match := _CORES[label].fullmatch(text)):
        return match.span(1)
    return len(text) - len(text.lstrip()), len(text.rstrip())
