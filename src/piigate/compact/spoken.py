"""Values that are spelt aloud, in numerals and the names of letters and signs. Text is folded.

The reading writes plain runs of spoken digits as figures. What it leaves, such as letters and
じゅう, could as well be words, and counts only where it continues a value that was found.
"""

import re
from collections.abc import Iterator

from piigate.text.words import katakana

# Clear names are seldom part of a word; the others are everyday syllables.
_CLEAR = (
    "ぜろ にー よん ごー なな きゅう きゅー ひゃく びゃく ぴゃく "
    "びー しー でぃー えふ じー えいち えっち じぇー じぇい けー えむ えぬ ぴー あーる えす てぃー "
    "ゆー だぶりゅー えっくす ぜっと あんだーばー あんだーすこあ はいふん どっと あっとまーく "
    "びっくりまーく あぽすとろふぃ"
)
_UNCLEAR = (
    "れい まる いち に にい さん ご ごう ろく しち はち じゅう せん ぜん いっせん はっせん "
    "ろっぴゃく はっぴゃく えー えい でー いー あい けい える おー ぶい わい "
    "大文字の 小文字の 大文字で 小文字で 数字の 数字で"
)
_KANJI = "〇零一二三四五六七八九十百千"
_NAMES = sorted(katakana(f"{_CLEAR} {_UNCLEAR}").split(), key=len, reverse=True)
_HINTS = f"{_CLEAR} いち ろく はち じゅう"
_HINT = re.compile("|".join([*_HINTS.split(), *katakana(_HINTS).split(), "十", "〇"]))
# These three are matched against text in katakana.
_CLEAR_NAME = re.compile("|".join(katakana(_CLEAR).split()))
_NAME = re.compile("|".join([*_NAMES, *_KANJI, "[0-9]+"]))
_RUN = re.compile(f"(?:{_NAME.pattern})(?:(?: ?ノ)?[、 ]?(?:{_NAME.pattern}))++")
# At a run's ends these are something else: a filler, an honorific, a particle, a speaker's number.
_NO_START = re.compile("(?:えー(?!の)|さん(?=[の、 ])|に(?![ーい])|[0-9](?= ))[の、 ]?")
_NO_END = re.compile("(?:の?[、 ]?えー|(?<![の、 ])に|にご|(?<=[0-9])ご)$")
# The last name belongs to what follows: a unit, or the rest of a word in katakana.
_OTHER_WORD = re.compile(
    "[年月日時分秒円人名個件回歳才万台本枚点度桁泊軒つ]|文字|(?<=[ァ-ー])[ァ-ー]"
)
# After figures, a lone name that runs into anything but a particle is a word: ななめ, どっと疲れた.
_WORD_GOES_ON = re.compile("(?![でだとにのねはまやをがかっな番号])[ぁ-ゖ一-鿿]")
_NEAR, _REACH = 8, 60  # characters on each side of a span: tested for a name, and read
_FEWEST_UNCLEAR = 4


def whole_run(text: str, start: int, end: int) -> tuple[int, int]:
    """A range, extended over the runs of spoken characters that it begins or ends in."""
    if not _HINT.search(text, max(start - _NEAR, 0), end + _NEAR):
        return start, end
    first, last = start, end
    for left, right in _runs(text, max(start - _REACH, 0), end + _REACH):
        if left < end and start < right:
            first, last = min(first, left), max(last, right)
    return first, last


def _runs(text: str, left: int, right: int) -> Iterator[tuple[int, int]]:
    spelt = katakana(text[left:right])
    for run in _RUN.finditer(spelt):
        names = list(_NAME.finditer(spelt, *run.span()))
        if _OTHER_WORD.match(text, left + run.end()):
            names.pop()
        said = [name[0] for name in names if not name[0].isascii()]
        if len(said) < _FEWEST_UNCLEAR and not any(map(_CLEAR_NAME.fullmatch, said)):
            continue
        start, end = left + run.start(), left + names[-1].end()
        if len(said) == 1 and said[0] == names[-1][0] and _WORD_GOES_ON.match(text, end):
            continue
        if word := _NO_START.match(text, start):
            start = word.end()
        if word := _NO_END.search(text, start, end):
            end = word.start()
        yield start, end
