"""Values that take several columns: a date, a phone number, a postcode, an address or an ID."""

from random import Random
from typing import NamedTuple

from training.tables.filling import Filler


class Part(NamedTuple):
    action: str
    heading: str
    values: list[str]


# Each way to split a value: the form of its parts, then the sets of headings that they take.
_DATES = (
    ("{Y}|{m}|{d}", "年|月|日 年|月|日 Y|M|D year|month|day YYYY|MM|DD NEN|TSUKI|HI"),
    ("{e}|{m}|{d}", "年|月|日 YY|MM|DD Y|M|D"),
    ("{Y}|{m:02}|{d:02}", "年|月|日 YY|MM|DD yr|mo|dy"),
    ("{era}|{e}|{m}|{d}", "元号|年|月|日 和暦|年|月|日"),
    ("{E}|{e}|{m}|{d}", "元号|年|月|日 G|Y|M|D"),
    ("{code}|{e:02}|{m:02}|{d:02}", "年号|年|月|日 GENGO|NEN|TUKI|HI G|YY|MM|DD"),
    ("{m}|{d}", "月|日 月|日 MM|DD month|day"),
    ("{Y}|{m}", "年|月 年|月 Y|M year|month"),
    ("{e}|{m}", "年|月 YY|MM"),
)
_PHONE_HEADINGS = "1|2|3 市外局番|市内局番|番号 市外|局番|番号"
_POSTCODE_HEADINGS = "1|2 上|下 上3桁|下4桁 親|子 前|後"
_ADDRESSES = (
    ("prefecture|city|street|building", "都道府県|市区町村|町名番地|建物 1|2|3|4 県|市|以下|方書"),
    ("city|town|block|building", "市町村|町名|番地|方書 1|2|3|4 city|town|block|bldg"),
    ("town|small|small|small", "町名|丁目|番|号 町|丁目|番地|号 town|chome|ban|go"),
    ("town|lot|small", "大字|本番|枝番 字|地番|枝 町名|番地|枝番"),
    ("street|house|room", "番地|建物名|部屋番号 1|2|3 所在|マンション|号室 street|bldg|room"),
    ("house|small|room", "団地|棟|号室 住宅名|号棟|室 物件名|棟|部屋"),
)
_IDENTIFIERS = (
    (
        "office|class|kana|4",
        "地域|分類|かな|一連 陸運局|分類番号|かな|番号 支局|種別|カナ|車番 1|2|3|4",
    ),
    (
        "symbol|serial",
        "記号|番号 記号|番号 証記号|証番号 KIGO|BANGO 保険記号|保険番号 symbol|number",
    ),
    ("4|4|4", "個人番号1|個人番号2|個人番号3 上4桁|中4桁|下4桁"),
    ("4|4|4|4", "カード1|カード2|カード3|カード4 card1|card2|card3|card4"),
    ("4|6", "年金記号|年金番号 課所符号|一連番号"),
)
_PLACES = ("prefecture", "city", "town")


def parts_of(action: str, values: list[str], filler: Filler, rng: Random) -> list[Part]:
    """The columns that stand for one of this label, or none if it is never split."""
    count = len(values)
    actions = [action] * 4
    if action == "DATE":
        form, headings = rng.choice(_DATES)
        dates = filler.dates(count, is_birth=rng.random() < 0.5, form=form)
        rows = [text.split("|") for text in dates]
    elif action == "PHONE":
        headings, rows = _PHONE_HEADINGS, [filler.phone_parts() for _ in values]
    elif action == "ID":
        form, headings = rng.choice(_IDENTIFIERS)
        parts = [filler.identifier_parts(kind, count) for kind in form.split("|")]
        rows = list(map(list, zip(*parts, strict=True)))
    elif action == "ADDRESS" and any(value.replace("-", "").isdigit() for value in values):
        if not any(len(value.replace("-", "")) == 7 for value in values):
            return []
        headings = _POSTCODE_HEADINGS
        rows = [filler.address_part("postcode").split("-") for _ in values]
    elif action == "ADDRESS" and not any("." in value for value in values):
        form, headings = rng.choice(_ADDRESSES)
        kinds = form.split("|")
        actions = ["REGION" if kind in _PLACES else action for kind in kinds]
        rows = [[filler.address_part(kind) for kind in kinds] for _ in values]
    else:
        return []
    names = rng.choice(headings.split()).split("|")
    columns = map(list, zip(*rows, strict=True))
    return [Part(*part) for part in zip(actions, names, columns, strict=False)]
