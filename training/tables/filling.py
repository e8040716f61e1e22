"""More values for a schema's column: like its own, or in another form that its label takes."""

import re
import string
from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from random import Random

from piigate.tables.decisions import KEEP, TEXT
from piigate.tables.values import outline
from piigate.text.dates import era_of
from piigate.training.values import Values
from piigate.training.wordlists import load_word_lists, to_katakana
from training.tables.schemas import Column, Schema

BLANKS = "- - - なし 不明 NULL NaN N/A 未定 ― 同上 未 * ? 〃".split()
_DATES = """
    {Y}/{m}/{d} {Y}/{m:02}/{d:02} {Y}-{m:02}-{d:02} {Y}{m:02}{d:02} {Y}{m:02}{d:02}
    {Y}.{m}.{d} {Y}年{m}月{d}日 {era}{e}年{m}月{d}日 {E}{e}.{m}.{d} {E}{e:02}/{m:02}/{d:02}
    {E}{e:02}{m:02}{d:02} {code}{e:02}{m:02}{d:02} {y:02}{m:02}{d:02} {y:02}/{m:02}/{d:02}
    {m}/{d} {m}/{d} {m}月{d}日 {m}.{d} {m}/{d}({week}) {m}月{d}日({week}) {m}/{d}/{Y}
    {d}-{mon}-{y:02} {serial} {serial} {serial}.{part}
    {Y}-{m:02}-{d:02}_{H:02}:{M:02}:{S:02} {Y}/{m}/{d}_{H}:{M:02} {m}/{d}_{H}:{M:02}
    {Y}.{m} {Y}{m:02} {Y}-{m:02}-{d:02}T{H:02}:{M:02}:{S:02}+09:00
    {Y}-{m:02}-{d:02}T{H:02}:{M:02}:{S:02}Z {Y}/{m:02} {Y}{m:02}{d:02}{H:02}{M:02}{S:02}
    {Y}{m:02}{d:02}{H:02}{M:02} {epoch} {epoch}{S:03} {Y}年{m}月 {Y}-{m:02} {E}{e}.{m}
    {m}/{d}~{m}/{later} {Y}{m:02}{d:02}.0 {y:02}.{m}.{d} {m:02}{d:02}
    {code}{e:02}{m:02} {code}{e:02}{m:02}{d:02} {e:02}{m:02}{d:02} {e}.{m}.{d} {E}{e:02}{m:02}
    {mon}-{y:02} {m:02}/{y:02} {y:02}{m:02} {era}{e}年{m}月 {m}-{d} {m:02}/{d:02} {E}{e}/{m}
    {serial}.0 {mon}_{d},_{Y} {d:02}{mon}{Y} {Y}{m:02} {m}/{d}~{later} {m}/{d}済 {m}/{d}予定
    {d:02}.{m:02}.{Y} {y:02}-{m:02}-{d:02} '{y:02}/{m:02} {y:02}年{m}月 {y:02}/{m:02} {Y}.{m}
    {Y}{m:02}{d:02}_{H:02}{M:02} {m}/{d} {Y}年{m}月度
""".split()
_BUILDINGS = """
    コーポ{} メゾン{} ハイツ{} {}荘 {}ハイツ {}マンション {}団地 県営{}住宅 {}寮 {}ビル レジデンス{}
    パークハウス{} 第2{}コーポ {}アパート ヴィラ{} {}社宅 グラン{} {}コート
""".split()
_SHORT_FIRMS = """
    {}小 {}中 {}高 {}大 {}高校 {}学園 {}幼稚園 {}保育園 {}医院 {}HP {}CL {}病院 {}内科 {}歯科 {}薬局
    {}苑 {}園 {}の里 {}会 {}訪看 {}包括 {}支店 {}営業所 {}工場 {}店 {}信金 {}銀行 JA{} {}商店 {}建設
    {}組 {}工業 {}運輸 {}電機 {}市役所 {}署 {}農園 (株){} {}(株) (有){} {}事務所 {}製作所
    {}損保 {}生命 {}証券 {}寺 {}会館 {}旅館 ホテル{} {}交通 {}不動産 {}組合 {}協会 {}クラブ
    {}体育館 {}公民館 {}図書館 {}保健センター {}福祉会館 {}総合病院 市立{} デイサービス{} {}健保
""".split()
_PLACES = {"prefecture": "長野県", "city": "松本市", "town": "青葉町"}
_PLATES = {
    "office": "品川 練馬 横浜 大宮 なにわ 神戸 札幌 宮城 名古屋 福岡 広島 つくば 習志野".split(),
    "class": "300 301 330 400 480 500 501 530 580 581 100 800".split(),
    "kana": list("あいうかきくさすせたちつなにぬねはひふまみむめもやゆらりるれわ"),
}
_ERA_CODES = "MTSHR"
_NUMBER = re.compile(r"-?[0-9,]+(?:\.[0-9]+)?")
_POSTCODE = re.compile("[0-9]{3}-?[0-9]{4}")
_BIRTH = re.compile("生|birth|dob|seinen", re.IGNORECASE)
_PHONES = ("{}-{}-{}", "{}-{}-{}", "{}{}{}", "{}({}){}", "{} {} {}", "({}){}-{}")
_NAME_FORMS = (
    "{full}", "{full}", "{family}{given}", "{family}", "{family}", "{given}", "{family}様",
    "{full}様", "{family}さん",
)  # fmt: skip


def scrambled(text: str, rng: Random) -> str:
    """Other digits of the same size. A number keeps its start and its trailing zeros."""

    def digits(run: re.Match[str]) -> str:
        body = run[0].rstrip("0")
        kept = len(body) - len(body.lstrip("0")) + (len(body) > 2) + (len(body) > 6)
        if len(body) <= 2 or rng.random() < 0.2:
            return run[0]
        drawn = "".join(rng.choices("0123456789", k=max(len(body) - kept, 0)))
        return body[:kept] + drawn + run[0][len(body) :]

    return re.sub("[0-9]+", digits, text)


class Filler:
    def __init__(self, schemas: Sequence[Schema], rng: Random) -> None:
        self._rng = rng
        self._lists = load_word_lists()
        self.columns: dict[str, list[Column]] = defaultdict(list)
        seen: dict[str, list[str]] = defaultdict(list)
        for column in (column for schema in schemas for column in schema.columns):
            self.columns[column.action].append(column)
            if _is_varied(column):
                seen[column.action] += column.values
        self._others = Values(self._lists, seen)
        self._numeric = [c for c in self.columns[KEEP] if _is_numeric(c)]

    def values(self, column: Column, count: int) -> list[str]:
        rng = self._rng
        values = self._values(column, count)
        if rng.random() < 0.15:  # the same person or thing in several rows
            values = rng.choices(values[: max(count // 2, 1)], k=count)
        if rng.random() < 0.04 and all(re.fullmatch("[1-9][0-9]*", value) for value in values):
            values = [f"{value}.0" for value in values]
        return values

    def noun(self, like: str = "項目") -> str:
        return self._others.noun(like, self._rng)

    def _values(self, column: Column, count: int) -> list[str]:
        rng, action = self._rng, column.action
        draw = rng.random()
        own = (rng.sample(column.values, len(column.values)) * count)[:count]
        if action == "DATE" and draw < 0.6 and min(map(len, column.values)) > 2:
            return self.dates(count, is_birth=bool(_BIRTH.search(" ".join(column.headings))))
        if action == "PERSON" and draw < 0.7:
            return self.names(count, like=own[0])
        if action == "PHONE" and draw < 0.6 and len(own[0]) > 8:
            return self._phones(count)
        if action == "AGE" and draw < 0.6:
            form = rng.choice(["{}", "{}", "{}", "{}歳", "{}才", "満{}歳"])
            return [form.format(rng.randint(rng.choice([0, 18, 60]), 99)) for _ in own]
        if action == "ID" and draw < 0.45:
            return self._identifiers(count)
        if action == "ADDRESS" and draw < 0.7 and _POSTCODE.fullmatch(own[0]):
            return self._postcodes(count)
        if action == "SECRET" and draw > 0.6 and not own[0].isascii() and own[0].isalpha():
            return [self.noun(value) for value in own]  # the answers to secret questions
        if action == "SECRET" and draw > 0.6:
            return self._secrets(own)
        if action == "ORGANIZATION" and draw > 0.72:
            return self._short_firms(count)
        if action in ("REGION", "OCCUPATION", "ORGANIZATION", "ADDRESS", "EMAIL") and draw < 0.55:
            if _is_varied(column):
                return [self._others.like(action, value, rng) for value in own]
        elif action in (TEXT, "SECRET", "URL") and draw < (0.15 if action == "SECRET" else 0.4):
            own = rng.choices(rng.choice(self.columns[action]).values, k=count)
        elif action == KEEP and draw < 0.25 and _is_numeric(column):
            return self._amounts(count)
        elif action == KEEP and draw < 0.15 and own[0].isalpha():
            return [self.noun(value) for value in own]
        elif action == KEEP and draw < 0.35 and outline(own[0]) == "ア":  # brands and drugs
            return [self._brand() for _ in own]
        elif action == TEXT and draw > 0.85:  # remarks that happen to be names, or single words
            other = rng.choice(self.columns[rng.choice(["PERSON", KEEP, KEEP])])
            return rng.choices(other.values, k=count)
        return own if action == "DATE" else [scrambled(value, rng) for value in own]

    def _brand(self) -> str:
        start, end = (self._others.proper_noun("カナ", self._rng) for _ in range(2))
        return self._rng.choice([start, start[:2] + end[-2:], start[:3] + end[-3:]])

    def _proper_noun(self) -> str:
        rng = self._rng
        name = rng.choice(self._lists.surnames)
        return rng.choice([name.kanji, name.kanji, name.kana, self._brand(), self.noun()])

    def _short_firms(self, count: int) -> list[str]:
        """As clerks write them, some with nothing that marks a firm."""
        rng = self._rng
        if rng.random() < 0.35:
            likes = rng.choices(["カナ", "カナ", "Abc", "漢字"], k=count)
            return [self._others.proper_noun(like, rng) for like in likes]
        forms = rng.sample(_SHORT_FIRMS, rng.choice([1, 2, 8]))
        return [rng.choice(forms).format(self._proper_noun()) for _ in range(count)]

    def address_part(self, kind: str) -> str:
        rng = self._rng
        small, lot = rng.randint(1, rng.choice([6, 30])), rng.randint(1, 3000)
        room = f"{rng.randint(1, rng.choice([4, 14]))}{rng.randint(1, 12):02}"
        if kind in _PLACES:
            return self._others.like("REGION", _PLACES[kind], rng)
        if kind == "street":
            return self.address_part("town") + self.address_part("block")
        if kind == "building":
            return self.address_part("house") + rng.choice(["", " "]) + room
        if kind == "house":
            return rng.choice(_BUILDINGS).format(self._proper_noun())
        blocks = [f"{small}-{lot % 30 + 1}-{lot % 19 + 1}", f"{lot}-{small}", f"{lot}番地", lot]
        postcode = f"{rng.randint(1, 999):03}-{rng.choice([0, 0, 0, 1, 3, 8])}{lot % 900:03}"
        parts = {"small": small, "lot": lot, "room": room, "postcode": postcode}
        return str(rng.choice(blocks) if kind == "block" else parts[kind])

    def _postcodes(self, count: int) -> list[str]:
        rng = self._rng
        codes = [self.address_part("postcode") for _ in range(count)]
        if rng.random() < 0.5:  # of one town
            codes = [codes[0][:2] + code[2:] for code in codes]
        if rng.random() < 0.5:
            return codes
        zeros = rng.choice(["", "0"])
        return [code.replace("-", "").lstrip(zeros) for code in codes]

    def _secrets(self, like: list[str]) -> list[str]:
        rng = self._rng
        if like[0].isdigit():
            size = rng.choice([len(like[0]), 4])
            return ["".join(rng.choices(string.digits, k=size)) for _ in like]
        if rng.random() < 0.5:
            signs = string.ascii_letters + string.digits * 2 + rng.choice(["", "!#$%&@_-"])
            size, prefix = rng.choice([6, 8, 8, 10, 12, 16, 32]), ""
            if size > 12 and rng.random() < 0.5:
                prefix = "".join(rng.choices(string.ascii_lowercase, k=3)) + rng.choice("_-")
            return [prefix + "".join(rng.choices(signs, k=size)) for _ in like]
        words = (rng.choice(self._lists.given_names).romaji for _ in like)
        case, end = rng.choice([str.lower, str.title]), rng.choice(["", "", "!", "#"])
        return [f"{case(word)}{rng.randrange(10 ** rng.randint(1, 4))}{end}" for word in words]

    def dates(self, count: int, *, is_birth: bool = False, form: str = "") -> list[str]:
        rng = self._rng
        form = form or rng.choice(_DATES).replace("_", " ")
        first = date(rng.randint(1925, 1985) if is_birth else rng.randint(2008, 2030), 1, 1)
        reach = 14_000 if is_birth else rng.choice([30, 400, 2000])
        first += timedelta(rng.randrange(365))
        return [self._date(first + timedelta(rng.randrange(reach)), form) for _ in range(count)]

    def _date(self, day: date, form: str) -> str:
        rng = self._rng
        era, letter, year = era_of(day)
        return form.format(
            Y=day.year, y=day.year % 100, m=day.month, d=day.day, mon=day.strftime("%b"),
            era=era, E=letter, e=year, code=_ERA_CODES.index(letter) + 1,
            week="月火水木金土日"[day.weekday()], later=rng.randint(day.day, 31),
            serial=(day - date(1899, 12, 30)).days, part=rng.randrange(10**5),
            epoch=abs((day - date(1970, 1, 1)).days) * 86_400 + rng.randrange(86_400),
            H=rng.randrange(24), M=rng.randrange(60), S=rng.randrange(60),
        )  # fmt: skip

    def names(self, count: int, like: str = "山田 太郎") -> list[str]:
        rng, lists = self._rng, self._lists
        if rng.random() < 0.3:
            return [self._others.like("PERSON", like, rng) for _ in range(count)]
        form = "{full}" if " " in like and rng.random() < 0.7 else rng.choice(_NAME_FORMS)
        script = outline(like)[0] if rng.random() < 0.85 else rng.choice("字字あアA")
        case = rng.choice([str.upper, str.upper, str.title, str.title, str.lower])
        names = []
        for _ in range(count):
            people = (
                rng.choice(lists.surnames),
                rng.choice(rng.choice([lists.given_names, *[lists.popular_given_names] * 3])),
            )
            family, given = (
                {"字": n.kanji, "あ": n.kana, "ア": to_katakana(n.kana)}.get(script, case(n.romaji))
                for n in people
            )
            names.append(form.format(family=family, given=given, full=f"{family} {given}"))
        return names

    def phone_parts(self) -> list[str]:
        rng = self._rng
        area = rng.choice(["090", "080", "070", "03", "06", *[f"0{rng.randint(11, 999)}"] * 2])
        size = 4 if area in ("090", "080", "070") else 6 - len(area)
        return [area, str(rng.randrange(10 ** (size - 1), 10**size)), f"{rng.randrange(10**4):04}"]

    def _phones(self, count: int) -> list[str]:
        rng = self._rng
        form, start = rng.choice(_PHONES), rng.choice(["0", "0", "0", "", "+81"])
        if start != "0":
            form = "{}{}{}"
        return [form.format(*self.phone_parts()).replace("0", start, 1) for _ in range(count)]

    def _identifiers(self, count: int) -> list[str]:
        rng = self._rng
        if rng.random() < 0.4:
            like = rng.choices(rng.choice(self.columns["ID"]).values, k=count)
            return [scrambled(value, rng) for value in like]
        size = rng.choice([3, 4, 4, 5, 5, 6, 6, 7, 7, 7, 8, 8, 9, 10, 10, 12])
        prefix = rng.choice(["", "", "", "", *rng.sample("ABCEKMNPSTU", 2)])
        if prefix and rng.random() < 0.3:
            letters = "".join(rng.choices(string.ascii_uppercase, k=rng.randint(1, 3)))
            prefix = rng.choice([letters, letters.lower()])
        prefix += rng.choice(["", "", "", "-", "-", "_"]) if prefix else ""
        if rng.random() < 0.3:
            first = rng.choice([1, 10 ** (size - 1) + 1, rng.randrange(10**size)])
            return [f"{prefix}{first + step:0{size}}" for step in range(count)]
        width = rng.choice([0, size])
        least = 10 ** (size - rng.choice([1, 1, 2]))
        return [f"{prefix}{rng.randrange(least, 10**size):0{width}}" for _ in range(count)]

    def identifier_parts(self, kind: str, count: int) -> list[str]:
        """One column of a number plate or an insurance number. A number is a count of digits."""
        rng = self._rng
        if kind in _PLATES:
            return rng.choices(_PLATES[kind], k=count)
        if kind == "symbol" and rng.random() < 0.4:
            words = rng.choices([*_PLATES["office"], *_PLATES["kana"], *"市北国公中"], k=count)
            return [word + rng.choice(["", "", f"-{rng.randint(1, 40)}"]) for word in words]
        if kind.isdigit():
            return ["".join(rng.choices(string.digits, k=int(kind))) for _ in range(count)]
        most = rng.randint(2, 8)
        return [str(rng.randrange(10 ** rng.randint(most - 1, most))) for _ in range(count)]

    def counts(self, count: int) -> list[str]:
        """Whole numbers of several widths, as in statistics."""
        size = self._rng.uniform(1.2, 3)
        return [str(int(10 ** self._rng.gauss(size, 0.6))) for _ in range(count)]

    def _amounts(self, count: int) -> list[str]:
        rng = self._rng
        if rng.random() < 0.4:
            return [
                scrambled(v, rng) for v in rng.choices(rng.choice(self._numeric).values, k=count)
            ]
        size, spread = rng.uniform(0.5, 8), rng.choice([0.1, 0.4, 1])
        unit = rng.choice([1, 1, 10, 100, 1000]) if size > 4 else 1
        form = rng.choice(["{:.0f}", "{:.0f}", "{:.0f}", "{:,.0f}", "{:.1f}", "{:.2f}", "{:.6f}"])
        numbers = (10 ** rng.gauss(size, spread) for _ in range(count))
        return [form.format(n if unit == 1 else n // unit * unit) for n in numbers]


def _is_numeric(column: Column) -> bool:
    return all(_NUMBER.fullmatch(value) for value in column.values)


def _is_varied(column: Column) -> bool:
    """Not a postcode, a coordinate or a room's number, whose form a new value must keep."""
    return all(re.search(r"[^\W\d]{2}", value) for value in column.values)
