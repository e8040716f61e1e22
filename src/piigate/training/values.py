"""A fresh value for a span of any label: from word lists, or from other training documents."""

import re
from collections.abc import Callable, Mapping, Sequence
from random import Random

from piigate.compact.lexicon import WordKind
from piigate.training import numerals
from piigate.training.names import Names
from piigate.training.wordlists import WordLists, frequent, script_of

_BLOCKS = (
    *["{a}-{b}-{c}"] * 4, "{a}丁目{b}-{c}", "{a}丁目{b}番{c}号", "{a}丁目{b}番地",
    "{a}丁目{b}番地{c}", "{lot}", "{lot}-{a}", "{lot}番地", "{lot}番地{a}", "{lot}番地の{a}",
    "{b}-{c}", "{a}丁目", "{a}の{b}の{c}",
)  # fmt: skip
_HOUSES = """
    ハイツ コーポ メゾン レジデンス マンション ビル 荘 アパート 団地 パレス ヒルズ コート タワー
    住宅 ハイム
""".split()
_ROOMS = (
    "{f}0{n}",
    "{f}0{n}号室",
    "{f}0{n}号",
    " {f}0{n}",
    "{f}階",
    " {f}F",
    "{n}号棟{f}0{n}",
    "B-{f}0{n}",
    "",
)
_PREFIXES = """
    株式会社 (株) 有限会社 合同会社 NPO法人 社会福祉法人 デイサービス グループホーム
    特別養護老人ホーム 訪問看護ステーション ケアプランセンター スーパー ホテル
""".split()
_SUFFIXES = """
    株式会社 (株) 病院 総合病院 中央病院 記念病院 クリニック 医院 内科 整形外科 歯科 眼科 薬局
    診療所 医療センター 小学校 中学校 高校 高等学校 小 中 保育園 幼稚園 こども園 学園 大学 苑 の里
    地域包括支援センター 訪問看護ステーション 建設 工務店 商事 商店 工業 製作所 運輸 不動産 電機
    食品 物産 銀行 信用金庫 法律事務所 警察署 消防署 保健所 児童相談所 システムズ
""".split()
_DOMAINS = """
    com jp co.jp ne.jp or.jp ac.jp lg.jp net org io
""".split()


class Values:
    """`seen` holds each label's values in the training documents."""

    def __init__(self, lists: WordLists, seen: Mapping[str, Sequence[str]]) -> None:
        self._lists, self._seen = lists, seen
        self._names = Names(lists)
        self._makers: dict[str, Callable[[str, Random], str]] = {
            "PERSON": self._person,
            "ADDRESS": self._address,
            "PHONE": numerals.phone,
            "EMAIL": self._email,
            "ID": self._identifier,
            "SECRET": numerals.secret,
            "DATE": self._date,
            "AGE": numerals.age,
            "REGION": self._region,
            "OCCUPATION": self._occupation,
            "ORGANIZATION": self._organization,
        }

    def like(self, label: str, value: str, rng: Random) -> str:
        if label in self._makers:
            return self._makers[label](value, rng)
        return self._other(label, value, rng)

    def unmistakable(self, label: str, rng: Random) -> str:
        """A person, region or organisation that is one in any context."""
        if label == "PERSON":
            return self._names.unmistakable(rng)
        if label == "REGION":
            script = rng.choice(["kanji", "katakana"])
            return frequent(self._lists.by_kind[WordKind.PLACE, script], rng, 4)
        return self._organization("株式会社", rng)

    def noun(self, like: str, rng: Random) -> str:
        """A plain noun in the same script, so that an unfamiliar word is no sign of a name."""
        nouns = self._lists.nouns[script_of(like)]
        noun = frequent(nouns, rng, 2)
        if rng.random() < 0.12:  # as with drugs, jargon and typing errors, no dictionary has it
            other = rng.choice(nouns)
            noun = noun[: len(noun) // 2] + other[len(other) // 2 :]
        return noun.upper() if like.isupper() else noun.title() if like.istitle() else noun

    def proper_noun(self, like: str, rng: Random) -> str:
        """The name of a product, work or body: not of a person."""
        return rng.choice(self._lists.by_kind.get((WordKind.PROPER_NOUN, script_of(like)), [like]))

    def _other(self, label: str, value: str, rng: Random) -> str:
        return rng.choice(self._seen.get(label) or [value])

    def _stem(self, rng: Random) -> str:
        """The distinctive part of an organisation's or a building's name."""
        lists = self._lists
        place = rng.choice(lists.places)
        return rng.choice(
            [
                rng.choice(lists.surnames).kanji,
                place.town[:3],
                place.city.split("郡")[-1][:-1],
                self.noun("カナ", rng),
                rng.choice(lists.popular_given_names).kana,
                rng.choice(lists.by_kind[WordKind.PROPER_NOUN, "katakana"]),
            ]
        )

    def _person(self, like: str, rng: Random) -> str:
        """Word lists hold few nicknames and historical names; other documents do."""
        other = self._other("PERSON", like, rng)
        fits = script_of(other) == script_of(like) and abs(len(other) - len(like)) < 2
        return other if fits and rng.random() < 0.5 else self._names.like(like, rng)

    def _address(self, like: str, rng: Random) -> str:
        is_latin = re.search("[A-Za-z]{4}", like)  # the word lists have no such address
        if len(like) < 9 or is_latin or not re.search(r"[^\W\d]", like) or rng.random() < 0.15:
            return numerals.scramble(like, rng)
        place = rng.choice(self._lists.places)
        parts = [place.prefecture, place.city, place.town][rng.choice([0, 0, 1, 1, 2]) :]
        block = rng.choice(_BLOCKS).format(
            a=rng.randint(1, 9),
            b=rng.randint(1, 35),
            c=rng.randint(1, 25),
            lot=rng.randint(10, 3999),
        )
        draw = rng.random()
        if draw < 0.12:
            block = numerals.in_kanji(block, tens=draw < 0.06)
        elif draw < 0.3:
            block = re.sub("[0-9]丁目", lambda m: numerals.in_kanji(m[0], tens=True), block)
        elif draw < 0.35:
            block = block.replace("-", "ー")
        text = (" " if rng.random() < 0.05 else "").join([*parts, block])
        if rng.random() < 0.3:
            house = rng.sample([rng.choice(_HOUSES), self._stem(rng)], 2)
            room = rng.choice(_ROOMS).format(f=rng.randint(1, 12), n=rng.randint(1, 9))
            text += rng.choice(["", " "]) + "".join(house) + room
        if len(parts) > 1 and rng.random() < (0.8 if like[0] == "〒" else 0.1):
            code = f"{place.postcode[:3]}-{place.postcode[3:]}"
            text = rng.choice(["〒", "〒", "〒", "〒 ", ""]) + code + rng.choice("   \n") + text
        return text

    def _email(self, like: str, rng: Random) -> str:
        if "@" not in like:
            return like
        if rng.random() < 0.5:
            user = self._other("EMAIL", like, rng).partition("@")[0]
        else:
            user = self._names.handle(rng) + rng.choice(["", str(rng.randint(1, 9999))])
        host = rng.choice(
            [like.partition("@")[2], f"{self._names.handle(rng)}.{rng.choice(_DOMAINS)}"]
        )
        return f"{user}@{host}"

    def _identifier(self, like: str, rng: Random) -> str:
        other = self._other("ID", like, rng)
        fits = like.isascii() and other.isascii() and rng.random() < 0.3
        return numerals.identifier(other if fits else like, rng)

    def _date(self, like: str, rng: Random) -> str:
        # The end of a range, a stored form, or a date in kana.
        is_unusual = len(like) < 3 or like.isdigit() or not re.search("[0-9年月]", like)
        return like if is_unusual or rng.random() < 0.15 else numerals.date(rng)

    def _region(self, like: str, rng: Random) -> str:
        _, prefecture, city, town = rng.choice(self._lists.places)
        town_only = city.split("郡")[-1]
        if rng.random() < 0.4:
            return self._other("REGION", like, rng)
        if like[-1] in "都道府県市区町村":
            return rng.choice(
                [prefecture, town_only, town_only, prefecture + city, city + town, town]
            )
        listed = self._lists.by_kind[WordKind.PLACE, rng.choice(["kanji", "kanji", "katakana"])]
        return rng.choice([town_only[:-1], frequent(listed, rng, 4)])

    def _occupation(self, like: str, rng: Random) -> str:
        if rng.random() < 0.35:
            return rng.choice(self._lists.occupations)
        return self._other("OCCUPATION", like, rng)

    def _organization(self, like: str, rng: Random) -> str:
        draw = rng.random()
        if draw < 0.25:
            return self._other("ORGANIZATION", like, rng)
        if draw < 0.55:
            name = rng.choice(self._lists.organizations)
            return name.replace(" ", "") if rng.random() < 0.7 else name
        if draw < 0.67:
            return rng.choice(_PREFIXES) + self._stem(rng)
        return self._stem(rng) + rng.choice(_SUFFIXES)
