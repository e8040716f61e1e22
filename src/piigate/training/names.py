"""Fresh personal names, written the way that a given name is."""

import re
from random import Random

from piigate.compact.lexicon import WordKind
from piigate.training.wordlists import (
    Name,
    WordLists,
    frequent,
    script_of,
    short_vowels,
    to_katakana,
)

_CHINESE_AND_KOREAN = (
    "王李張劉陳楊黄趙周呉徐孫胡朱高林何郭馬羅梁宋鄭謝韓唐馮董蕭曹"
    "袁鄧許沈曽彭呂蘇金朴崔姜尹任申権安柳洪全文"
)
_ASIAN_KATAKANA = """
    グエン チャン レ ファム ホアン ブー ダン ブイ ド ゴ ティ ヴァン ミン タイン フォン リン
    トゥアン キム パク イ チェ チョン カン ユン ワン リー チェン リュウ ヤン タパ グルン
    シュレスタ タマン ライ シン アウン チョー ウィン
""".split()
_ASIAN_LATIN = """
    Nguyen Tran Le Pham Hoang Vu Thi Van Minh Anh Kim Park Lee Choi Wang Li Zhang Chen Liu Yang
    Wei Thapa Gurung Singh Kumar Ali Khan Aung
""".split()
_PLAIN_NAMES = [
    *[(WordKind.SURNAME, "kanji"), (WordKind.OTHER_NAME, "katakana")] * 2,
    (WordKind.GIVEN_NAME, "kanji"),
]
_VARIANTS = str.maketrans("高崎辺沢斉島浜広国吉徳恵桜竜真", "髙﨑邉澤齋嶋濱廣國𠮷德惠櫻龍眞")


class Names:
    def __init__(self, lists: WordLists) -> None:
        self._lists = lists
        self._given = {name.kanji for name in lists.given_names}
        self._given_kana = {to_katakana(name.kana) for name in lists.given_names}
        self._surnames = {name.kanji for name in lists.surnames}
        self._surname_kana = {to_katakana(name.kana) for name in lists.surnames}

    def like(self, name: str, rng: Random) -> str:
        """A name in the same script with the same parts; now and then, any name."""
        script, parts = self._style(name)
        if rng.random() < 0.2:
            script = rng.choices(
                ["kanji", "hiragana", "katakana", "foreign", "latin"], [10, 1, 2, 3, 1]
            )[0]
            parts = rng.choice([parts, "family", "given", "full"])
        if script == "foreign":
            return self._foreign(parts == "full", rng)
        if script in ("latin", "handle"):
            return self._latin(parts, script == "handle", rng)
        surname, given_name = self._surname(rng), self._given_name(rng)
        words = {"family": [surname], "given": [given_name]}.get(parts, [surname, given_name])
        gap = " " if rng.random() < (0.7 if " " in name else 0.2) else ""
        if script == "kanji":
            return gap.join(self._spelled(word, rng) for word in words)
        reading = gap.join(word.kana for word in words)
        return to_katakana(reading) if script == "katakana" else reading

    def unmistakable(self, rng: Random) -> str:
        """A full name, or a word that the dictionary knows only as a name."""
        kind, script = rng.choice(_PLAIN_NAMES)
        if rng.random() < 0.7:
            return frequent(self._lists.by_kind[kind, script], rng)
        if script == "katakana":
            return self._foreign(True, rng)
        return self._surname(rng).kanji + self._given_name(rng).kanji

    def handle(self, rng: Random) -> str:
        return self._latin("full", True, rng)

    def _style(self, name: str) -> tuple[str, str]:
        words = re.split("[ ・=.,]+", name)
        script = script_of("".join(words))
        kinds = self._lists.dictionary_kinds.get(name, WordKind(0))
        if script == "latin":
            is_handle = name.islower() or not "".join(words).isalpha()
            return "handle" if is_handle else script, "full" if len(words) > 1 else "family"
        if script in ("katakana", "hiragana"):
            kana = to_katakana(words[0])
            if len(words) == 1 and kana in self._surname_kana:
                return script, "family"
            if len(words) == 1 and kana in self._given_kana:
                return script, "given"
            has_surname = any(kana[:n] in self._surname_kana for n in range(2, 6))
            if script == "hiragana" or (has_surname and "・" not in name):
                return script, "full" if len(name) > 4 else "given"
            return "foreign", "full" if len(words) > 1 else "family"
        if name in self._surnames:
            return "kanji", "family"
        if name in self._given or kinds == WordKind.GIVEN_NAME:
            return "kanji", "given"
        return "kanji", "family" if len(name) < 3 or kinds & WordKind.SURNAME else "full"

    def _surname(self, rng: Random) -> Name:
        name = frequent(self._lists.surnames, rng, 1.8)
        other = rng.choice(self._lists.surnames)
        draw = rng.random()
        if draw < 0.2:
            return name._replace(kanji=rng.choice(self._lists.by_kind[WordKind.SURNAME, "kanji"]))
        if draw < 0.26:  # in no dictionary
            return Name(
                name.kanji[0] + other.kanji[-1], name.kana[:2] + other.kana[-2:], name.romaji
            )
        if draw < 0.32:
            return name._replace(kanji=frequent(self._lists.ambiguous_names["kanji"], rng, 1.5))
        if draw < 0.36:
            return name._replace(kanji=rng.choice(_CHINESE_AND_KOREAN))
        return name

    def _given_name(self, rng: Random) -> Name:
        lists = self._lists
        name = rng.choice(lists.popular_given_names if rng.random() < 0.6 else lists.given_names)
        draw = rng.random()
        if draw < 0.45:
            listed = lists.by_kind[WordKind.GIVEN_NAME, "kanji"]
            return name._replace(kanji=frequent(listed, rng))
        if draw < 0.52:
            return name._replace(
                kanji=name.kanji[0] + rng.choice(["", rng.choice(lists.given_names).kanji[-1]])
            )
        if draw < 0.59:
            return name._replace(kanji=name.kana)
        if draw < 0.64:  # as many old women's names are written
            return name._replace(
                kanji=to_katakana(name.kana[:2]) + rng.choice(["", "子", "エ", "ヨ", "ノ"])
            )
        return name

    def _spelled(self, name: Name, rng: Random) -> str:
        return name.kanji.translate(_VARIANTS) if rng.random() < 0.08 else name.kanji

    def _foreign(self, is_full: bool, rng: Random) -> str:
        lists = self._lists
        listed = lists.by_kind[WordKind.OTHER_NAME, "katakana"]
        # Only the context shows that a name such as リスト is one.
        pools = (
            listed,
            lists.ambiguous_names["katakana"],
            lists.by_kind[WordKind.PLACE, "katakana"],
            lists.by_kind[WordKind.PROPER_NOUN, "katakana"],
        )
        is_asian = rng.random() < 0.25

        def word() -> str:
            if is_asian and rng.random() < 0.7:
                return rng.choice(_ASIAN_KATAKANA)
            name = frequent(rng.choices(pools, [24, 7, 1, 1])[0], rng, 2)
            return name[:3] + rng.choice(listed)[-3:] if rng.random() < 0.15 else name

        count = rng.choice([2, 2, 3]) if is_full else 1
        words = [word() for _ in range(count)]
        if is_full and not is_asian and rng.random() < 0.1:
            words[-2] = rng.choice("ABCDEFGHJKLMPRSTW")
        return rng.choices("・ =", [15, 4, 1])[0].join(words)

    def _latin(self, parts: str, is_handle: bool, rng: Random) -> str:
        draw = rng.random()
        if draw < 0.6:
            words = [self._surname(rng).romaji, self._given_name(rng).romaji]
            words = [short_vowels(word) if draw < 0.45 else word for word in words]
        elif draw < 0.9:
            words = rng.sample(self._lists.latin_names, 2)
        else:
            words = rng.sample(_ASIAN_LATIN, rng.choice([2, 3]))
        rng.shuffle(words)
        if is_handle:
            words[0] = words[0][: rng.choice([0, 1, 20])]
            return rng.choice("._-").join(filter(None, words)).lower()
        if parts == "full" and rng.random() < 0.1:
            words[0] = rng.choice(
                [f"{words[0][0]}.", f"{words[0]} {words[1][-1]}.", f"{words[0]},"]
            )
        text = " ".join(words if parts == "full" else words[:1])
        return text.upper() if rng.random() < 0.2 else text.title()
