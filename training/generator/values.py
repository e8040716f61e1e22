"""Fictional values for the slots of the template documents, as inline markup."""

from collections.abc import Callable
from functools import partial

from training.generator.drawing import Draw

Maker = Callable[[Draw], str]

KANJI, KANA, ROMAJI = range(3)
WIDE = str.maketrans("0123456789-", "０１２３４５６７８９－")
# Each era's first whole year, its name and initial, and the year before its year 1.
ERAS = ((2020, "令和", "R", 2018), (1990, "平成", "H", 1988), (1927, "昭和", "S", 1925))
MOBILE = ("070", "080", "090")
ID_SHAPES = ("99999999", "9999999999", "?-999999", "??9999999", "99-99999", "9999-99-9999")


def sometimes_wide(draw: Draw, value: str) -> str:
    return value.translate(WIDE) if draw.chance(0.08) else value


def name(draw: Draw) -> str:
    if draw.chance(0.06):
        form = draw.number(0, 1)
        return "・ "[form].join(draw.word(pool, form) for pool in ("foreign_first", "foreign_last"))
    form = KANA if draw.chance(0.08) else KANJI
    gap = draw.choice(("", "", "", " ", "\u3000"))
    return draw.word("surname", form) + gap + draw.word("given", form)


def address(draw: Draw) -> str:
    town = draw.word("town", draw.number(0, 1))  # with or without its prefecture
    block = draw.choice(("{}丁目{}番{}号", "{}-{}-{}", "{}丁目{}-{}"))
    value = town + block.format(draw.number(1, 4), draw.number(1, 29), draw.number(1, 24))
    if draw.chance(0.25):
        value += f" {draw.word('building')}{draw.number(1, 9)}0{draw.number(1, 8)}"
        value += draw.choice(("", "号室"))
    if draw.chance(0.15):
        value = f"〒{draw.number(100, 999)}-{draw.string(4)} {value}"
    return sometimes_wide(draw, value)


def phone(draw: Draw) -> str:
    if draw.chance(0.5):
        groups = [draw.choice(MOBILE), str(draw.number(1000, 9999))]
    else:
        area = draw.choice(("03", "06", "022", "045", "052", "082", "092", "0263", "0857"))
        groups = [area, str(draw.number(2, 9)) + draw.string(5 - len(area))]
    layout = draw.choice(("{}-{}-{}",) * 6 + ("{}{}{}", "{}({}){}"))
    return sometimes_wide(draw, layout.format(*groups, draw.string(4)))


def email(draw: Draw) -> str:
    given, surname = draw.word("given", ROMAJI), draw.word("surname", ROMAJI)
    local = draw.choice(("{0}.{1}", "{1}_{0}", "{1}-{0}{2}", "{0}{2}.{1}"))
    host = draw.choice(("example.com", "example.jp", "example.ne.jp", "mail.example.co.jp"))
    return f"{local.format(given, surname, draw.number(1, 99))}@{host}"


def identifier(draw: Draw) -> str:
    return sometimes_wide(draw, draw.shaped(draw.choice(ID_SHAPES)))


def date(draw: Draw, years: tuple[int, int] = (2020, 2026), *, yearless: float = 0.15) -> str:
    year, month, day = draw.number(*years), draw.number(1, 12), draw.number(1, 28)
    era, initial, origin = next(era[1:] for era in ERAS if year >= era[0])
    forms = (
        f"{year}年{month}月{day}日",
        f"{year}年{month}月{day}日",
        f"{era}{year - origin}年{month}月{day}日",
        f"{initial}{year - origin}.{month}.{day}",
        draw.choice((f"{year}/{month:02}/{day:02}", f"{year}/{month}/{day}")),
    )
    if draw.chance(yearless):
        return draw.choice((f"{month}月{day}日", f"{month}/{day}"))
    return sometimes_wide(draw, draw.choice(forms))


def age(draw: Draw, low: int, high: int) -> str:
    years = draw.number(low, high)
    if years >= 20 and draw.chance(0.12):
        return f"{years // 10}0代"
    return draw.choice(("{}歳",) * 6 + ("{}才", "満{}歳")).format(years)


def office(draw: Draw) -> str:
    section = draw.choice(("", "市民課", "高齢福祉課", "保険年金課", "こども家庭課"))
    return f"{draw.word('city')}役所{section}"


def word(*pools: str) -> Maker:
    return lambda draw: draw.word(draw.choice(pools))


def marked(label: str, make: Maker) -> Maker:
    return lambda draw: f"{{{label}:{make(draw)}}}"


def made_up(label: str, make: Maker) -> Maker:
    return marked(label, lambda draw: draw.own(make))


def named(*forms: str) -> Maker:
    return marked("ORGANIZATION", lambda draw: draw.choice(forms).format(draw.word("stem")))


SLOTS: dict[str, Maker] = {
    "name": marked("PERSON", name),
    "surname": marked("PERSON", word("surname")),
    "given": marked("PERSON", word("given")),
    "address": marked("ADDRESS", address),
    "phone": made_up("PHONE", phone),
    "email": marked("EMAIL", email),
    "id": made_up("ID", identifier),
    "date": made_up("DATE", date),
    "birth": made_up("DATE", partial(date, years=(1935, 2002), yearless=0)),
    "age": made_up("AGE", partial(age, low=22, high=69)),
    "old_age": made_up("AGE", partial(age, low=70, high=99)),
    "child_age": made_up("AGE", partial(age, low=3, high=15)),
    "city": marked("REGION", word("city")),
    "region": marked("REGION", word("city", "prefecture")),
    "country": marked("REGION", word("country")),
    "job": marked("OCCUPATION", word("job")),
    "carer": marked("OCCUPATION", word("carer")),
    "hospital": named("{}病院", "{}クリニック", "{}記念病院", "医療法人{}会中央診療所"),
    "facility": named("特別養護老人ホーム{}苑", "デイサービス{}", "グループホーム{}の家"),
    "school": named("{}小学校", "市立{}中学校", "{}学園"),
    "company": named("株式会社{}", "{}運輸株式会社", "有限会社{}工務店", "{}食品"),
    "office": marked("ORGANIZATION", office),
}


def decoy(draw: Draw) -> str:
    """What stands for a name in an anonymised document. It is not a span."""
    return draw.shaped(draw.choice(("?", "?", "?.?.", "○○", "●●", "△△")))


ANONYMISED = SLOTS | dict.fromkeys(("name", "surname", "given"), decoy)
