"""Fresh phone numbers, IDs, dates and ages, in the ways that people write them."""

import re
import string
from random import Random

_DIGITS = "〇一二三四五六七八九"
_PHONES = (
    *["0?0-####-####"] * 4, "03-####-####", "06-####-####", "0%#-###-####", "0%#-###-####",
    "0%##-##-####", "0%##-##-####", "050-####-####", "0120-###-###", "0570-##-####",
)  # fmt: skip
_PHONE_FORMS = {
    "{}-{}-{}": 28, "{}{}{}": 10, "{} {} {}": 4, "({}){}-{}": 2, "{}({}){}": 4, "{}ー{}ー{}": 2,
    "{}.{}.{}": 2, "{}の{}の{}": 1, "({}) {}-{}": 1, "{}・{}・{}": 1, "+81-{3}-{1}-{2}": 2,
    "+81 {3} {1} {2}": 2, "+81{3}{1}{2}": 1,
}  # fmt: skip
_IDS = (
    "#####", "######", "#######", "########", "##########", "####-####", "##-####", "###-####-#",
    "####-######", "#### #### ####", "####-####-####", "####-####-####-####", "############",
    "@#######", "@-#####", "@@-######", "@@#######", "@@@-####-####", "@@-20##-#####",
    "R#-####", "@##-####@", "##@####", "###-#######-#######", "@@########@@", "@@@########",
)  # fmt: skip
_DATES = (
    *["{y}年{m}月{d}日", "{m}月{d}日", "{m}/{d}", "{era}{n}年{m}月{d}日"] * 3, "{y}/{m}/{d}",
    "{y}/{m:02}/{d:02}", "{y}-{m:02}-{d:02}", "{y}.{m}.{d}", "{y}年{m}月", "{era}{n}年{m}月",
    "{e}{n}.{m}.{d}", "{e}{n}.{m}.{d}", "{e}{n:02}/{m:02}/{d:02}", "{e}{n}/{m}/{d}",
    "{e}{n}年{m}月{d}日", "{e}{n}.{m}", "{m:02}/{d:02}", "{y}年{m:02}月{d:02}日",
    "{era[0]}{n}.{m}.{d}", "{era}元年{m}月{d}日", "{y} 年 {m} 月 {d} 日",
    "{short:02}/{m:02}/{d:02}", "{short}年{m}月", "{y}/{m}",
)  # fmt: skip


def scramble(text: str, rng: Random) -> str:
    """Other digits in the same places; a leading zero stays, and none appears."""

    def digits(run: re.Match[str]) -> str:
        first = "0" if run[0][0] == "0" else rng.choice("123456789")
        return first + "".join(rng.choices(string.digits, k=len(run[0]) - 1))

    return re.sub("[0-9]+", digits, text)


def in_kanji(text: str, *, tens: bool) -> str:
    def spell(run: re.Match[str]) -> str:
        high, low = divmod(int(run[0]), 10)
        if tens and high < 10:
            ten = (_DIGITS[high] if high > 1 else "") + "十" if high else ""
            return ten + (_DIGITS[low] if low else "")
        return "".join(_DIGITS[int(digit)] for digit in run[0])

    return re.sub("[0-9]+", spell, text)


def fill(shape: str, rng: Random) -> str:
    choices = {"#": string.digits, "%": "123456789", "?": "789", "@": string.ascii_uppercase}
    return "".join(rng.choice(choices.get(char, char)) for char in shape)


def phone(like: str, rng: Random) -> str:
    if rng.random() < 0.35 or len(like) < 9:
        return like[:3] + scramble(like[3:], rng)
    area, exchange, line = fill(rng.choice(_PHONES), rng).split("-")
    [form] = rng.choices(list(_PHONE_FORMS), list(_PHONE_FORMS.values()))
    return form.format(area, exchange, line, area[1:])


def identifier(like: str, rng: Random) -> str:
    if like.isascii() and rng.random() < 0.4:
        return fill(rng.choice(_IDS), rng)
    return re.sub("[A-Z]", lambda _: rng.choice(string.ascii_uppercase), scramble(like, rng))


def secret(like: str, rng: Random) -> str:
    """Other digits and, half the time, other letters of the same case after the first few."""
    text = scramble(like, rng)
    if rng.random() < 0.5:
        return text
    rest = re.sub("[a-z]", lambda _: rng.choice(string.ascii_lowercase), text[3:])
    return text[:3] + re.sub("[A-Z]", lambda _: rng.choice(string.ascii_uppercase), rest)


def date(rng: Random) -> str:
    letter, era, years = rng.choice(
        [("R", "令和", 12)] * 2 + [("H", "平成", 31), ("S", "昭和", 63)]
    )
    year = rng.randint(*rng.choice([(1930, 2035), (2018, 2032)]))
    form = rng.choice(_DATES)
    text = form.format(
        y=year, short=year % 100, m=rng.randint(1, 12), d=rng.randint(1, 31),
        e=letter, era=era, n=rng.randint(1, years),
    )  # fmt: skip
    is_spelled = "月" in form and "{e}" not in form and rng.random() < 0.07
    return in_kanji(text, tens=True) if is_spelled else text


def age(like: str, rng: Random) -> str:
    if not re.fullmatch("満?[0-9]+[歳才]", like):
        return re.sub("[1-9](?=0)", lambda _: rng.choice("123456789"), like)
    text = (
        rng.choice(["", "", "", "", "", "満"]) + str(rng.randint(1, 104)) + rng.choice("歳歳歳歳才")
    )
    return in_kanji(text, tens=True) if rng.random() < 0.05 else text
