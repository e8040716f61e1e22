"""Invented people: their names, mail addresses and jobs."""

import re
from functools import lru_cache

from piigate.masking import keyed
from piigate.masking.fakes.dice import Dice
from piigate.masking.fakes.scripts import Name, is_latin, names_in
from piigate.text.words import katakana, words

# Changing any list here changes what a key gives.
SURNAMES = names_in("""
相川/あいかわ/aikawa 青井/あおい/aoi 赤松/あかまつ/akamatsu 秋元/あきもと/akimoto
浅見/あさみ/asami 有村/ありむら/arimura 飯野/いいの/iino 池谷/いけたに/iketani
石倉/いしくら/ishikura 磯部/いそべ/isobe 稲村/いなむら/inamura 岩瀬/いわせ/iwase
植松/うえまつ/uematsu 梅沢/うめざわ/umezawa 江原/えはら/ehara 岡林/おかばやし/okabayashi
奥寺/おくでら/okudera 笠松/かさまつ/kasamatsu 片瀬/かたせ/katase 金森/かなもり/kanamori
川瀬/かわせ/kawase 岸川/きしかわ/kishikawa 北沢/きたざわ/kitazawa 桐山/きりやま/kiriyama
草野/くさの/kusano 倉本/くらもと/kuramoto 栗林/くりばやし/kuribayashi 黒岩/くろいわ/kuroiwa
小池/こいけ/koike 坂巻/さかまき/sakamaki 笹原/ささはら/sasahara 沢村/さわむら/sawamura
塩見/しおみ/shiomi 篠塚/しのづか/shinozuka 島村/しまむら/shimamura 白坂/しらさか/shirasaka
杉森/すぎもり/sugimori 瀬川/せがわ/segawa 関谷/せきや/sekiya 園部/そのべ/sonobe
高瀬/たかせ/takase 滝本/たきもと/takimoto 竹原/たけはら/takehara 立花/たちばな/tachibana
谷岡/たにおか/tanioka 塚原/つかはら/tsukahara 寺岡/てらおか/teraoka 徳田/とくだ/tokuda
富岡/とみおか/tomioka 永瀬/ながせ/nagase 成田/なりた/narita 西浦/にしうら/nishiura
沼田/ぬまた/numata 野沢/のざわ/nozawa 橋爪/はしづめ/hashizume 花岡/はなおか/hanaoka
浜口/はまぐち/hamaguchi 早瀬/はやせ/hayase 日高/ひだか/hidaka 平松/ひらまつ/hiramatsu
深沢/ふかざわ/fukazawa 藤崎/ふじさき/fujisaki 船木/ふなき/funaki 星川/ほしかわ/hoshikawa
細谷/ほそや/hosoya 堀江/ほりえ/horie 牧村/まきむら/makimura 松岡/まつおか/matsuoka
三浦/みうら/miura 水島/みずしま/mizushima 宮沢/みやざわ/miyazawa 村瀬/むらせ/murase
望月/もちづき/mochizuki 森川/もりかわ/morikawa 矢島/やじま/yajima 柳田/やなぎだ/yanagida
山根/やまね/yamane 湯浅/ゆあさ/yuasa 吉沢/よしざわ/yoshizawa 若林/わかばやし/wakabayashi
""")
# Borne by both men and women, so that they neither tell nor contradict a person's sex.
GIVEN_NAMES = names_in("""
葵/あおい/aoi 晶/あきら/akira 朝陽/あさひ/asahi 飛鳥/あすか/asuka 歩/あゆむ/ayumu
伊織/いおり/iori 泉/いずみ/izumi 樹/いつき/itsuki 伊吹/いぶき/ibuki 楓/かえで/kaede
薫/かおる/kaoru 和希/かずき/kazuki 和美/かずみ/kazumi 克美/かつみ/katsumi 要/かなめ/kaname
恵/けい/kei 忍/しのぶ/shinobu 純/じゅん/jun 空/そら/sora 環/たまき/tamaki
千秋/ちあき/chiaki 千里/ちさと/chisato 千春/ちはる/chiharu 千尋/ちひろ/chihiro 司/つかさ/tsukasa
翼/つばさ/tsubasa 智美/ともみ/tomomi 直/なお/nao 渚/なぎさ/nagisa 夏樹/なつき/natsuki
望/のぞみ/nozomi 遥/はるか/haruka 晴海/はるみ/harumi 光/ひかる/hikaru 日向/ひなた/hinata
響/ひびき/hibiki 博美/ひろみ/hiromi 真琴/まこと/makoto 正美/まさみ/masami 真澄/ますみ/masumi
真尋/まひろ/mahiro 操/みさお/misao 瑞希/みずき/mizuki 瑞穂/みずほ/mizuho 湊/みなと/minato
睦月/むつき/mutsuki 悠希/ゆうき/yuki 義美/よしみ/yoshimi 玲/れい/rei 蓮/れん/ren
""")
_JOBS = names_in("""
会社員/かいしゃいん/clerk 教員/きょういん/teacher 技術者/ぎじゅつしゃ/engineer
調理師/ちょうりし/cook 運転手/うんてんしゅ/driver 農家/のうか/farmer 大工/だいく/carpenter
司書/ししょ/librarian 販売員/はんばいいん/salesperson 整備士/せいびし/mechanic
""")
_DOMAINS = ("example.com", "example.net", "example.org")  # reserved by RFC 2606
_GAP = re.compile(r"([\s・=,.()]+)")
_MOST_PARTS = 6


def person(folded: str, dice: Dice) -> str | None:
    """Part by part, so that 山田 alone becomes the surname that 山田太郎 got."""
    pieces = _pieces(folded)
    parts = [piece for piece in pieces if not _GAP.match(piece)]
    if not 0 < len(parts) <= _MOST_PARTS:
        return None
    surname_at = _surname_position(parts, folded)
    true_parts = {*map(keyed.identity, parts), *(_reading(part) for part in parts)}
    fakes = (
        _part(part, SURNAMES if at == surname_at else GIVEN_NAMES, dice.key, true_parts)
        for at, part in enumerate(parts)
    )
    return "".join(piece if _GAP.match(piece) else next(fakes) for piece in pieces)


def email(folded: str, dice: Dice) -> str:
    local = f"{dice.choice(GIVEN_NAMES).romaji}.{dice.choice(SURNAMES).romaji}{dice.digits(4)}"
    domain = "example.jp" if folded.lower().endswith(".jp") else dice.choice(_DOMAINS)
    return f"{local}@{domain}"


def occupation(folded: str, dice: Dice) -> str:
    job = dice.choice(_JOBS)
    return job.like(folded) if is_latin(folded) else job.kanji


def _pieces(folded: str) -> list[str]:
    """The parts of a name and the gaps between them."""
    pieces = list(filter(None, _GAP.split(folded)))
    if len(pieces) > 1 or is_latin(folded):
        return pieces
    found = words(folded)
    if len(found) > 1 and len(folded) > 2:
        cut = found[0].end if found[0].kind == "人名" else len(folded) // 2
        return [folded[:cut], folded[cut:]]
    return pieces


def _surname_position(parts: list[str], folded: str) -> int | None:
    if len(parts) == 1:
        return None if _dictionary_entry(parts[0])[1] == "名" else 0
    is_surname_first = "," in folded or (parts[0].isupper() and len(parts[0]) > 1)
    return len(parts) - 1 if is_latin(folded) and not is_surname_first else 0


def _part(part: str, names: list[Name], key: bytes, true_parts: set[str]) -> str:
    dice = Dice(key, f"name:{_reading(part)}")
    while True:
        name = dice.choice(names)
        if true_parts.isdisjoint([name.kanji, katakana(name.hiragana), name.romaji]):
            fake = name.like(part)
            is_initial = len(part) == 1 and is_latin(part)
            if not (is_initial and fake[0] == part):
                return fake[0] if is_initial else fake


def _reading(part: str) -> str:
    """So that a column of names and a column of their kana agree, where the dictionary knows."""
    return keyed.identity(_dictionary_entry(part)[0] or part)


@lru_cache(maxsize=4096)
def _dictionary_entry(part: str) -> tuple[str, str]:
    """A name's likeliest reading, and 姓 or 名. Both are empty for a word that is no known name."""
    from piigate.text.dictionary import dictionary

    if is_latin(part) or len(part) > 10:
        return "", ""
    likeliest = dictionary().create("A").tokenize(f"{part}さん")[0]
    entries = [likeliest] if likeliest.surface() == part else []
    for entry in (*entries, *dictionary().lookup(part)):
        if (kind := entry.part_of_speech()[3]) in ("姓", "名"):
            return entry.reading_form(), kind
    return "", ""
