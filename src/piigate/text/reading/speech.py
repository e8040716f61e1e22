"""Numbers as they are dictated: digits in kana or kanji, among fillers and turns.

Text is folded. `spoken_digits` writes the digits as figures, and `dictation` then joins groups of
figures that make one number.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from piigate.text.reading.layers import Change, Range, Role
from piigate.text.words import katakana

# Clear words are seldom anything but a digit; the others are everyday syllables, as in さんにご.
_CLEAR = {
    "ぜろ": "0", "いち": "1", "にー": "2", "にぃ": "2", "よん": "4", "ごー": "5", "ごぉ": "5",
    "ろく": "6", "なな": "7", "しち": "7", "はち": "8", "きゅう": "9", "きゅー": "9",
}  # fmt: skip
_UNCLEAR = {"れい": "0", "まる": "0", "にい": "2", "に": "2", "さん": "3", "ごう": "5", "ご": "5"}
_CLEAR |= {katakana(word): digit for word, digit in _CLEAR.items()}
_UNCLEAR |= {katakana(word): digit for word, digit in _UNCLEAR.items()}
_KANJI = dict(zip("〇零一二三四五六七八九", "00123456789", strict=True))
_DIGITS = _CLEAR | _UNCLEAR | _KANJI

_WORD = (
    f"(?:{'|'.join(sorted(_DIGITS, key=len, reverse=True))})"
    "(?<!にい(?=ち))(?<!ニイ(?=チ))"  # にいち is 2 and 1
    "(?!じゅ|[ひび]ゃく|[十百千万]|ジュ)"
)
_DIGIT_WORD = re.compile(_WORD)
_SPOKEN_GROUP = re.compile(f"(?:{_WORD})++")
_HINT = re.compile("|".join([*_CLEAR, *(f"{kanji}[{''.join(_KANJI)}]{{2}}" for kanji in _KANJI)]))
_FIGURE = re.compile(r"\d")
_KATAKANA = re.compile("[ァ-ヺー]")
_KANJI_WORD = re.compile("(?!番|号)[一-鿿]")
_HONORIFIC = re.compile("(?<=[々一-鿿ァ-ヺー])(?<![号話桁])さん")
# …に電話, …ご連絡. Few words take the prefix, so before any other, ご is the last digit.
_PARTICLE = re.compile("に(?!番|号)[一-鿿]|ご[連確注住本登利案予請用自家契返希不了担使依質都指名]")

_FILLER = (
    "はい|ハイ|ええと?|えー+っ?と?|えっと|あのー*|あー+っ?|あっ|あ(?=、)|うん|うーん|んー+|そのー+|ハイフン"
    "|すみません|すいません|失礼しました|それから|それで|ほんで|そんで|続いて|続けて|次が|最後が|そして|どうぞ"
    "|お願いします|ですね|です|でー+"
    "|(?<! )[でね]|[でね](?! )"  # alone between spaces, a kana is part of a code
)
_TIME = r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?(?:[.,][0-9]{1,3})?"
_ROLE = (
    "OP|CU|[A-Z]|オペレーター?|お客様|お客さま|顧客|客|カスタマー|担当者?|窓口|受付|職員|相談者|患者|係員|CS"
    "|(?:話者|(?i:speaker|spk|ch)|S(?=[0-9]))[ _]?[0-9A-Z]{1,2}"
    "|(?i:agent|operator|customer|caller|user|bot)"
)
_SPEAKER = (
    rf"[^\s\d:][^\n:、。]{{0,15}}(?: {{1,2}}{_TIME}\n|:)"  # before the words, or above them
    r"|<v [^\n<>]{1,40}>"  # WebVTT's
)
_TURN = (
    rf"(?:</v>)?\n(?:\n?(?:[0-9a-f/-]{{1,60}}\n)?{_TIME} --> {_TIME}\n)?"  # a subtitle's cue
    rf"(?:[\[(]?{_TIME}[\])]? ?)?"
    rf"(?:[\[【](?:{_ROLE})[\]】]|(?:{_ROLE})(?: {{1,2}}{_TIME}\n|[:>)|/\t ])"
    rf"|(?P<speaker>{_SPEAKER}))?"
)
_GAP_PART = re.compile(rf"(?P<turn>{_TURN})|(?P<filler>{_FILLER})|[の、。,.… ?!ー-]")
_LONGEST_GAP = 160
_FIGURES = re.compile(
    r"[0-9](?<![0-9A-Za-z/_][0-9])(?<![0-9][:.,][0-9])[0-9]{0,7}+(?![0-9A-Za-z/]|[:.,][0-9])"
)
_DICTATION_HINT = re.compile(
    rf"[0-9](?:[0-9](?:[の、。…\n]|</v>|, | ?(?:{_FILLER})[の、。 \n0-9])"
    "|[、 ][0-9][、 ][0-9][、 ])"
)
_CUE = re.compile("番号|ナンバー|カード|口座|コード|電話|携帯|桁|暗証|ID")
_CUE_REACH = 100
_UNIT = re.compile("[年月日時分秒円人名個件回歳才%万千台本枚点階]")
_LONGEST_CHAIN = 40  # groups


def has_digits(text: str) -> bool:
    """Whether a text, folded or not, may hold part of a dictated number."""
    return bool(_FIGURE.search(text) or _HINT.search(text))


def spoken_digits(text: str) -> Iterator[Change]:
    """ゼロキュウゼロ and 〇九〇 as 090."""
    if not _HINT.search(text):
        return
    if not any(_is_beside_a_digit(text, hint) for hint in _HINT.finditer(text)):
        return
    groups = (_trimmed(text, *group.span()) for group in _SPOKEN_GROUP.finditer(text))
    for chain in _chains(text, (group for group in groups if group[0] < group[1])):
        words = [list(_DIGIT_WORD.finditer(text, *group)) for group in chain]
        if not _is_number([[word[0] for word in group] for group in words]):
            continue
        for group in words:
            # A lone に or ご beside a number is more likely a particle or a prefix.
            if len(group) > 1 or group[0][0] not in "にご":
                yield from (Change(*word.span(), _DIGITS[word[0]]) for word in group)


def _is_beside_a_digit(text: str, hint: re.Match[str]) -> bool:
    around = _DIGIT_WORD.findall(text, max(hint.start() - 4, 0), hint.end() + 4)
    return len(around) > 1


def _trimmed(text: str, start: int, end: int) -> Range:
    """A run of digit words, without those that belong to the words around it."""
    is_in_word = any(
        at and _KATAKANA.match(text, at - 1) and _KATAKANA.match(text, at) for at in (start, end)
    )
    if is_in_word and end - start < 8:
        return start, start
    if _HONORIFIC.match(text, start):
        start += len("さん")
    if text.endswith("にご", start, end) and _KANJI_WORD.match(text, end):
        return start, end - len("にご")
    return start, end - 1 if _PARTICLE.match(text, end - 1) else end


def _is_number(groups: Sequence[Sequence[str]]) -> bool:
    words = [word for group in groups for word in group]
    if all(word in _KANJI for word in words):
        # 一二三 and 七五三 are words, 〇〇〇 is a blank, and 二、三、四、五 is a list.
        return any(
            len(group) >= (3 if {"〇", "零"} & {*group} else 4) and set(group) != {"〇"}
            for group in groups
        )
    clear = [word for word in words if word in _CLEAR]
    if len(words) == 3:
        return len(set(clear)) >= 2 or (len(clear) == 2 and words[1] in _KANJI)
    return len(words) > 3 and (len(clear) >= 2 or (len(words) > 5 and bool(clear)))


def dictation(text: str) -> Iterator[Change]:
    """080、えー、5521 / OP: はい / CU: 7743 as 080-5521-7743."""
    for groups, echoes in dictated_numbers(text):
        for index, (group, following) in enumerate(pairwise(groups)):
            is_dropped = index in echoes
            if is_dropped:
                yield Change(*group, "")
            gap = text[group[1] : following[0]]
            is_digit_by_digit = group[1] - group[0] == following[1] - following[0] == 1
            if is_digit_by_digit and gap in ("、", " "):
                yield Change(group[1], following[0], "")
            elif gap not in (" ", "-"):  # written so, the two groups are one piece
                yield from _bridge(text, group[1], following[0], "" if is_dropped else "-")


def dictated_numbers(text: str) -> Iterator[tuple[list[Range], set[int]]]:
    """Each number's groups of figures, and the indices of those that only repeat a neighbour."""
    if not _DICTATION_HINT.search(text):
        return
    groups = (g.span() for g in _FIGURES.finditer(text) if not _UNIT.match(text, g.end()))
    for chain in _chains(text, groups):
        while len(chain) > 1:
            size, echoes = _first_number(text, chain)
            if size:
                yield chain[:size], echoes
            chain = chain[size or 1 :]


def _first_number(text: str, chain: Sequence[Range]) -> tuple[int, set[int]]:
    """How many of a chain's groups make its first number (none, perhaps), and their echoes."""
    figures = [text[start:end] for start, end in chain]
    gaps = [text[one[1] : other[0]] for one, other in pairwise(chain)]
    # The listener repeats a group in the next turn. The first and last groups are always read,
    # so that a span over the number reaches every echo.
    repeats = [n for n, gap in enumerate(gaps) if "\n" in gap and figures[n] == figures[n + 1]]
    size = _phone_size(figures, repeats)
    if not size and (size := _phone_size(figures, [])):
        repeats = []
    if not size:
        start = chain[0][0]
        is_spoken = any(re.search(r"[^\s、。,.ー-]", gap) for gap in gaps) or (
            len(figures) in (3, 4) and {*map(len, figures)} == {4} and "\n" not in "".join(gaps)
        )
        is_announced = _CUE.search(text, max(start - _CUE_REACH, 0), start)
        if is_spoken and is_announced and 6 <= len("".join(figures)) <= 32:
            size = len(figures)
    if all(gap in (" ", "-", "ー", ".") for gap in gaps[: max(size - 1, 0)]):
        return 0, set()  # written in one piece already
    echoes = {n or 1 for n in repeats if n + 1 < size}
    return size, echoes - {size - 1}


def _phone_size(figures: Sequence[str], repeats: Sequence[int]) -> int:
    """How many groups make a whole Japanese phone number, or 0."""
    digits = ""
    for index, group in enumerate(figures):
        if index not in repeats:
            digits += group
            if re.fullmatch("0[5789]0[0-9]{8}|0(?![5789]0)[1-9][0-9]{8}", digits):
                return index + 1
    return 0


def _chains(text: str, groups: Iterator[Range]) -> Iterator[list[Range]]:
    """Groups with nothing but pauses, fillers and changes of speaker between them."""
    chain: list[Range] = []
    for group in groups:
        if chain:
            reached = _gap_end(text, chain[-1][1], group[0])
            if reached > group[0]:
                continue  # the number of a speaker or a subtitle
            if reached < group[0] or len(chain) >= _LONGEST_CHAIN:
                yield chain
                chain = []
        chain.append(group)
    if chain:
        yield chain


def _gap_end(text: str, start: int, limit: int) -> int:
    """How far pauses, fillers and turns reach from `start`, stopping once past `limit`."""
    at = start
    while at < limit <= start + _LONGEST_GAP and (part := _GAP_PART.match(text, at)):
        at = part.end()
    return at


def _bridge(text: str, start: int, end: int, joint: str) -> Iterator[Change]:
    """A gap as `joint`. A speaker's tag may be a name, so it is set aside and still read."""
    if not text[start:end].replace("の、", "").strip("の -ー."):
        yield Change(start, end, joint)
        return
    for part in _GAP_PART.finditer(text, start):
        if part.start() >= end:
            break
        if part["speaker"]:
            yield Change(start, part.end(), "", Role.BREAK, part.span("speaker"))
            start = part.end()
    yield Change(start, end, joint, Role.BREAK)
