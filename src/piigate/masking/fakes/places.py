"""Invented addresses, regions and organizations."""

import re

from piigate.masking.fakes.dice import Dice
from piigate.masking.fakes.scripts import Name, is_latin, names_in
from piigate.text.words import katakana

# A place's name is one of each. Changing any list here changes what a key gives.
_FIRST = names_in("""
青/あお/ao 朝/あさ/asa 霧/きり/kiri 月/つき/tsuki 星/ほし/hoshi 風/かぜ/kaze 虹/にじ/niji
楓/かえで/kaede 萩/はぎ/hagi 雲/くも/kumo 鈴/すず/suzu 若/わか/waka 露/つゆ/tsuyu 凪/なぎ/nagi
""")
_SECOND = names_in("""
見野/みの/mino 葉台/ばだい/badai 森原/もりはら/morihara 瀬川/せがわ/segawa 里山/さとやま/satoyama
波浦/なみうら/namiura 羽丘/はおか/haoka 坂江/さかえ/sakae 音沢/ねざわ/nezawa 代浜/しろはま/shirohama
""")
_PREFECTURES = ("岩手県", "秋田県", "群馬県", "富山県", "岐阜県", "滋賀県", "鳥取県", "香川県")
_PREFECTURE = re.compile("東京都|北海道|(?:京都|大阪)府|[一-鿿]{2,3}県")
_POSTCODE = re.compile(r"(〒? ?)[0-9]{3}([-ー]?)[0-9]{4}(?![0-9])( *)")
_MUNICIPALITY = re.compile(".+?[市区町村]")
_STREET_NUMBER = re.compile("[0-9]+(?:(?:[-ーの]|丁目|番地?)[0-9]+)*(?:丁目|番地?|号)?")
_KANA_ONLY = re.compile("[^一-鿿]*[ぁ-ヺ][^一-鿿]*")
_REGION_UNIT = re.compile("(?:[市区町村郡駅島]|地区|地方)$")
_LEGAL_FORM = (
    r"(?:株式|有限|合同|合資|合名)会社|\([株有]\)"
    "|(?:医療|学校|社会福祉|宗教|NPO|特定非営利活動|(?:一般|公益)?[社財]団)法人"
)
_ORGANIZATION = re.compile(
    rf"((?:{_LEGAL_FORM})? ?).*?( ?(?:{_LEGAL_FORM}|病院|医院|クリニック|診療所|歯科|薬局|大学"
    "|高校|高等学校|[小中]学校|幼稚園|保育園|銀行|信用金庫|[市区]役所|センター|支店|商事|工業"
    r"|[部課]|Inc\.?|Ltd\.?|Hospital|University|Bank)?)",
    re.DOTALL,
)


def address(folded: str, dice: Dice) -> str:
    """With the parts that the true one has, down to the street number. A building is left out."""
    fake = ""
    if postcode := _POSTCODE.match(folded):  # none in use begins with 000
        fake = f"{postcode[1]}000{postcode[2]}{dice.digits(4)}{postcode[3]}"
        folded = folded[postcode.end() :]
    number = _STREET_NUMBER.search(folded)
    digits = re.sub("[0-9]+", lambda _: str(1 + dice.below(19)), number[0]) if number else ""
    if is_latin(folded):
        return f"{fake}{digits} {_place(dice).like(folded)}".strip()
    if _KANA_ONLY.fullmatch(folded):
        kana = f"{_place(dice).hiragana}し{_place(dice).hiragana}"
        return fake + (kana if re.search("[ぁ-ゖ]{2}", folded) else katakana(kana)) + digits
    if prefecture := _PREFECTURE.match(folded):
        fake += dice.choice([name for name in _PREFECTURES if name != prefecture[0]])
        folded = folded[prefecture.end() :]
    if municipality := _MUNICIPALITY.match(folded):
        fake += f"{_place(dice).kanji}市"
        folded = folded[municipality.end() :]
    has_district = folded and not (number and number[0] == folded and not fake)
    return fake + (_place(dice).kanji if has_district else "") + digits


def region(folded: str, dice: Dice) -> str:
    if _PREFECTURE.match(folded):
        return address(folded, dice)
    unit = _REGION_UNIT.search(folded)
    return _place(dice).like(folded) + (unit[0] if unit else "")


def organization(folded: str, dice: Dice) -> str:
    """Its legal form stays, and so does a last word such as 病院."""
    match = _ORGANIZATION.fullmatch(folded)
    assert match  # every part of the pattern may be empty
    name = folded[match.end(1) : match.start(2)]
    return match[1] + _place(dice).like(name) + match[2]


def _place(dice: Dice) -> Name:
    halves = zip(dice.choice(_FIRST), dice.choice(_SECOND), strict=True)
    return Name(*(first + second for first, second in halves))
