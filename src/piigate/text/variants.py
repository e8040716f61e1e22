"""Variant forms of kanji, from the ja-itaiji table.

The table also links kanji that are distinct today, such as 叶 and 葉. So a kanji in everyday use,
which here means JIS level 1, is never changed: 斎 and 斉 stay apart.
"""

import unicodedata

# Registered names often use these forms, which the table lacks.
_UNLISTED = dict(zip("𠮷𡈽𠀋𣘺𥔎𦚰𣳾𥙿𠩤𢈘𡧃𤋮", "吉土丈橋碕脇泰裕原鹿宇熙", strict=True))
_LEVEL_1 = b"\x88\x9f", b"\x98\x72"  # its first and last codes in Shift_JIS


def common_form(char: str) -> str:
    """The everyday kanji for an old, rare or simplified one: 辺 for 邊, 高 for 髙, 張 for 张."""
    if char in _UNLISTED:
        return _UNLISTED[char]
    if not unicodedata.name(char, "").startswith("CJK") or _is_everyday(char):
        return char
    from ja_itaiji import Itaiji  # which reads its table on import

    # Where the table gives several, as 頻 and 浜 for 濱, the closest comes last.
    return next(filter(_is_everyday, reversed(Itaiji.get_family(char))), char)


def familiar_form(char: str) -> str:
    """The same, but only for a kanji that ordinary Japanese text cannot hold.

    The dictionary and the trained models know the others, such as 邊 and 髙, as they are.
    """
    return char if char.encode("cp932", "ignore") else common_form(char)


def _is_everyday(char: str) -> bool:
    return _LEVEL_1[0] <= char.encode("shift_jis", "ignore") <= _LEVEL_1[1]
