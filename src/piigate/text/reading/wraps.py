"""Hard line wraps and a mail's quote marks. Text is folded.

Most line breaks are meant, and the models learn from them. One is removed only where a value
could run across it and the lines read as running text.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from piigate.text.reading.layers import Change, Role
from piigate.text.words import words

_REACH = 80  # characters read on each side of a line break
_SHORTEST_LINE = 10
_FULL_LINE = 28  # characters; mail is wrapped at about 35 full-width ones
_WORD_REACH = 8
_QUOTE = re.compile(r"(?!>>[0-9])(?: ?>)++ ?")  # >>209 refers to a post
_LINE_BREAK = re.compile(
    rf"\n(?:(?P<quote>{_QUOTE.pattern})|(?<=[\w@./=&?%・-]\n)(?=[\w@./=&?%・-]))"
)
_NEW_ITEM = re.compile(r"[^\s:、。]{1,12} ?:(?!//)|[0-9]{1,2}[.)] ?[^0-9]|- |[^\Wぁ-ゖ]{1,6} ")
_PROSE = re.compile("[のはがをにとでも、]")
_HIRAGANA = re.compile("[ぁ-ゖ。]")
_OPEN_ADDRESS = re.compile("[都道府県][一-鿿ぁ-ヶ]{1,6}[市区郡][一-鿿ぁ-ヶ]{0,12}(?:[0-9]丁目?)?$")
_HOUSE_NUMBER = re.compile("[一-鿿ァ-ヶ]{0,8}[0-9]+[-ー一丁番]")
_INSIDE_DATE = re.compile(
    "[0-9]\n(?:[年月][0-9]|日(?![一-鿿])|歳)|[0-9]年\n[0-9]+月|[0-9]月\n[0-9]+日|(?:令和|平成|昭和)\n[0-9元]"
)
_CLOSING_WORD = re.compile("(?:[様殿氏件済中等了定望認]|以上|さん|[すたいるんねよかくてで])$")
_INSIDE_VALUE = re.compile("[々一-鿿][々一-鿿0-9]|[ァ-ヺー・]{2}|[ぁ-ゖ]{2}")
_TOKEN = re.compile(r"[A-Za-z0-9@._/=&?%+:~#-]*")
_PHONE = re.compile(r"(?:[A-Za-z]+:?)?0(?=.{11,12}$)[0-9]{1,4}-[0-9]{1,4}-[0-9]{4}")
_EMAIL = re.compile(r"[\w.+:-]+@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}")
_GROUPS_OF_FOUR = re.compile(r"(?<![0-9])(?<![0-9] )[0-9]{4}(?: [0-9]{4}){0,2}$")
_MORE_GROUPS = re.compile(r"[0-9]{4}(?: [0-9]{4}){0,2}(?![0-9/.年-]| [0-9])")


def line_breaks(text: str) -> Iterator[Change]:
    """Quote marks removed, and wrapped lines joined."""
    if text.startswith(">") and (quote := _QUOTE.match(text)):
        yield Change(*quote.span(), "", Role.MARKUP)
    if "\n" not in text:
        return
    for match in _LINE_BREAK.finditer(text):
        start, end = match.span()
        before = text[max(start - _REACH, 0) : start].rpartition("\n")[2].lstrip("> ")
        after = text[end : end + _REACH].partition("\n")[0]
        joint = None
        if before and after and (before[-1] + after[0]).isascii():
            joint = _ascii_joint(before, after)
        elif len(before) >= _SHORTEST_LINE and after and _is_wrapped(before, after):
            joint = ""
        if joint is not None:
            yield Change(start, end, joint, Role.BREAK)
        elif match["quote"]:
            yield Change(*match.span("quote"), "", Role.MARKUP)


def _is_wrapped(before: str, after: str) -> bool:
    """Whether a line of Japanese ends in the middle of a word, a name, a date or an address."""
    seam = before[-1] + after[0]
    if _CLOSING_WORD.search(before[-2:]) or _NEW_ITEM.match(after):
        return False
    if _INSIDE_DATE.search(f"{before[-2:]}\n{after[:4]}"):
        return True
    if not _INSIDE_VALUE.match(seam):
        return False
    if _OPEN_ADDRESS.search(before[-30:]) and _HOUSE_NUMBER.match(after):
        return True
    is_prose = _PROSE.search(before[-20:]) or len(before) >= _FULL_LINE
    return bool(is_prose) and _cuts_a_word(before[-_WORD_REACH:], after[:_WORD_REACH])


def _cuts_a_word(before: str, after: str) -> bool:
    found = words(before + after)
    for word, following in pairwise(found):
        if word.end == len(before):
            return (word.kind, following.kind) == ("人名", "人名")
    # Two whole words may spell a third by chance, but then seldom a name.
    cut = next(word for word in found if word.end > len(before))
    if cut.kind in ("人名", "地名"):
        return True
    if _HIRAGANA.match(after):
        return False
    return len(before) - cut.start > 1 or _is_fragment(before, after)


def _is_fragment(before: str, after: str) -> bool:
    """Whether the characters beside the break belong to no longer word on their own line."""
    return words(before)[-1].start == len(before) - 1 and words(after)[0].end == 1


def _ascii_joint(before: str, after: str) -> str | None:
    """Numbers and addresses are joined where the parts make a whole and neither is one."""
    if (groups := _GROUPS_OF_FOUR.search(before[-16:])) and (more := _MORE_GROUPS.match(after)):
        return " " if len(f"{groups[0]} {more[0]}".split()) in (3, 4) else None
    tail, head = _token(before[::-1])[::-1], _token(after)
    if not tail or not head or ":" in head:
        return None
    if "://" in tail:
        is_cut = len(head) > 3 and re.search("[/&%]" if "?" not in tail else "[=&%]", head)
        return "" if is_cut else None
    if _PHONE.fullmatch(tail + head) or re.fullmatch(r"[0-9]-[0-9]", tail[-2:] + head[0]):
        return ""
    if _EMAIL.fullmatch(tail + head):
        if _EMAIL.fullmatch(tail):
            return "" if re.fullmatch(r"\.[a-z]{2,3}", head) else None
        if "@" in tail or head[0] in "@." or tail[-1] in "._" or _PROSE.search(before):
            return ""
    is_prose = _PROSE.search(before[-20:]) and _HIRAGANA.search(after)
    is_number = re.match("[0-9][0-9-]", tail[-1] + head) and not re.search("[0-9]:", tail)
    return "" if is_prose and is_number and _runs_on(after) else None


def _runs_on(line: str) -> bool:
    """Whether a line begins with the rest of a number, rather than with a date or an item."""
    return not _NEW_ITEM.match(line) and not re.match("[0-9]+[/.:月年時歳代]", line)


def _token(text: str) -> str:
    match = _TOKEN.match(text)
    return match[0] if match else ""
