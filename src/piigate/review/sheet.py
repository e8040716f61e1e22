"""Writing the sheet. Every cell is a string or a row's number, never a formula."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, cycle, groupby
from typing import IO, Any

from xlsxwriter import Workbook

from piigate.errors import InputError
from piigate.gold.reviews import layout
from piigate.gold.reviews.items import Item, Sample, seal
from piigate.gold.reviews.layout import Part, SheetKey
from piigate.label_guide import guide_to
from piigate.pieces import encodable

MOST_ROWS = 50_000
_CHUNK = 8_000
_LONGEST_LIST = 200  # characters of found words; the text shows them all
_LINE_HEIGHT = 16  # points
_PLAIN, _CAPTION, _HIT = range(3)
_LIKE_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4})")
_FONT = {"font_name": "ＭＳ Ｐゴシック", "font_size": 11}

TITLE = "個人情報の確認シート（このファイルには個人情報が入っています。取り扱いにご注意ください）"
STEPS = (
    "① 「本文」を読みます。赤い太字（下線つき）の部分は、機械が隠します。",
    "② 黒い字のまま残った氏名・住所・電話・メール・番号・日付・年齢・地名・職業・組織名があれば、"
    "「見落とし」に本文のとおりに書き、「種類」を選びます。",
    "③ 赤いのに個人情報でない語があれば、「隠さなくてよい語」に書きます。"
    "いくつもあるときは「、」で区切ります。",
    "④ 読み終えた行は、直すところがなくても「確認」で「確認済み」を選びます。"
    "本文の書き換えと行の削除はしないでください。くわしくは「書き方」シートへ。",
)
EXAMPLES = (
    ("名前が残っている", "見落とし1に「山田 花子」、種類1で「氏名」を選びます。"),
    ("一部だけ赤い", "赤い部分も含めて、全体を見落としに書きます。"),
    ("同じ種類がいくつもある", "「山田、佐藤」のように「、」か改行（Alt+Enter）で区切ります。"),
    ("種類が4つ以上ある", "「電話：03-1234-5678」のように、種類と「：」を前に付けて書き足します。"),
    ("種類がちがう", "その語を見落としに書き、正しい種類を選びます。"),
    (
        "同じ語が何度も出てくる",
        "1回書けば、その行のすべてに当てはまります。1か所だけのときは、"
        "「【森】さん」のように前後の字も書き、その語を【】で囲みます。",
    ),
    ("判断に迷う", "「確認」で「保留」を選びます。確認していない行として扱われます。"),
    ("並べ替えや絞り込み", "見出しの▼から自由にできます。全角と半角、空白のちがいは問いません。"),
)
_WIDTHS = {
    layout.NUMBER: 6,
    layout.PLACE: 11,
    layout.TEXT: 2 * layout.LINE + 10,
    layout.FOUND: 24,
    layout.CHECKED: 10,
    layout.WRONG: 19,
    **dict(zip(chain(*layout.MISSES), cycle((16, 9)))),
}
_PATH_WIDTH = 28
_COLUMNS = {name: at for at, name in enumerate(_WIDTHS)}
_HEADER_ROW = 1 + len(STEPS)


def write_sheet(
    file: IO[bytes], sample: Sample, items: Sequence[Item], file_names: Mapping[int, str]
) -> int:
    """Returns the number of rows to check. `file_names` has a folder's files by number."""
    parts = [part for at, item in enumerate(items) for part in layout.parts_of(item, at)]
    if not parts:
        raise InputError("the sample holds nothing but invisible characters")
    if len(parts) > MOST_ROWS:
        raise InputError(f"the sheet would have over {MOST_ROWS:,} rows; choose a smaller --size")
    # In memory, or XlsxWriter would put the text in temporary files.
    with Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet("確認")
        _frame(book, sheet, sample, len(parts))
        _rows(book, sheet, items, parts, file_names)
        _guide(book, sample)
        _key(book, seal(SheetKey(sample, [item.key for item in items], parts)))
    return len(parts)


def _format(book: Workbook, **properties: object) -> Any:
    return book.add_format(_FONT | properties)


def _boxed(book: Workbook, **properties: object) -> Any:
    box = {"text_wrap": True, "valign": "top", "border": 1, "border_color": "#BBBBBB"}
    return _format(book, **box, **properties)


def _frame(book: Workbook, sheet: Any, sample: Sample, rows: int) -> None:
    sheet.write_string(0, 0, TITLE, _format(book, bold=True))
    for row, step in enumerate(STEPS, 1):
        sheet.write_string(row, 0, step, _format(book))
    heading = _boxed(book, bold=True, bg_color="#DDE6F0")
    for name, column in _COLUMNS.items():
        sheet.set_column(column, column, _WIDTHS[name])
        sheet.write_string(_HEADER_ROW, column, name, heading)
    if sample.files:
        sheet.set_column(_COLUMNS[layout.PLACE], _COLUMNS[layout.PLACE], _PATH_WIDTH)
    first, last, right = _HEADER_ROW + 1, _HEADER_ROW + rows, len(_COLUMNS) - 1
    kinds = [guide_to(label).name for label in sample.labels]
    choices = {layout.CHECKED: [layout.DONE, layout.PENDING]}
    for name, values in (choices | {kind: kinds for _, kind in layout.MISSES}).items():
        rule = {"validate": "list", "source": values, "error_message": "▼から選んでください。"}
        sheet.data_validation(first, _COLUMNS[name], last, _COLUMNS[name], rule)
    checked = _COLUMNS[layout.CHECKED]
    done = {"type": "cell", "criteria": "==", "value": f'"{layout.DONE}"'}
    green = book.add_format({"bg_color": "#C6EFCE"})
    sheet.conditional_format(first, checked, last, checked, done | {"format": green})
    sheet.freeze_panes(first, 0)
    sheet.autofilter(_HEADER_ROW, 0, last, right)
    sheet.ignore_errors({"number_stored_as_text": "A:XFD"})
    sheet.repeat_rows(_HEADER_ROW)
    _on_a4(sheet)


def _on_a4(sheet: Any) -> None:
    sheet.set_paper(9)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)


def _rows(
    book: Workbook,
    sheet: Any,
    items: Sequence[Item],
    parts: Sequence[Part],
    file_names: Mapping[int, str],
) -> None:
    # Both formats keep what is typed as text: 090-… and 4/1 stay as they are, and = is a letter.
    fixed = _boxed(book, quote_prefix=True)
    typed = _boxed(book, num_format="@", bg_color="#FFFBE6")
    centred = _boxed(book, align="center")
    fonts: dict[int, dict[str, Any]] = {
        _PLAIN: {},
        _CAPTION: {"font_color": "#666666"},
        _HIT: {"font_color": "#C00000", "bold": True, "underline": 1},
    }
    runs = {style: _format(book, **font) for style, font in fonts.items()}
    whole = {style: _boxed(book, quote_prefix=True, **font) for style, font in fonts.items()}
    # LibreOffice does not fit rows to their text, and sorting leaves heights behind. So every
    # row is as tall as the tallest, with a line to spare, and no text is ever out of sight.
    texts = [item.shown for item in items]
    lines = max(2, *(layout.lines_in(texts[part.item][part.start : part.end]) for part in parts))
    totals, number = Counter(part.item for part in parts), 0
    for index, group in groupby(parts, lambda part: part.item):
        item = items[index]
        text, styles = texts[index], _styles(item)
        for nth, part in enumerate(group, 1):
            row = _HEADER_ROW + (number := number + 1)
            sheet.set_row(row, (lines + 1) * _LINE_HEIGHT)
            sheet.write_number(row, _COLUMNS[layout.NUMBER], number, centred)
            place = _place(item, nth, totals[index], file_names)
            sheet.write_string(row, _COLUMNS[layout.PLACE], place, fixed)
            pieces = list(_pieces(text, styles, part))
            if len(pieces) == 1:
                sheet.write_string(row, _COLUMNS[layout.TEXT], pieces[0][1], whole[pieces[0][0]])
            else:
                rich = [token for style, piece in pieces for token in (runs[style], piece)]
                sheet.write_rich_string(row, _COLUMNS[layout.TEXT], *rich, fixed)
            sheet.write_string(row, _COLUMNS[layout.FOUND], _found(item, text, part), fixed)
            for column in range(_COLUMNS[layout.CHECKED], len(_COLUMNS)):
                sheet.write_blank(row, column, None, typed)


def _place(item: Item, nth: int, total: int, file_names: Mapping[int, str]) -> str:
    key = item.key
    lines = [
        encodable(file_names.get(key.file, "")),
        f"シート{key.sheet}" if key.sheet > 1 else "",
        f"{key.row}行目",
        f"（{nth}/{total}）" if total > 1 else "",
    ]
    return "\n".join(filter(None, lines))


def _styles(item: Item) -> bytearray:
    styles = bytearray(len(item.text))
    for opening, start, _ in item.key.fields:
        styles[opening:start] = [_CAPTION] * (start - opening)
    for start, end, _ in item.key.found:
        styles[start:end] = [_HIT] * (end - start)
    return styles


def _pieces(text: str, styles: bytearray, part: Part) -> Iterator[tuple[int, str]]:
    start, last = part.start, part.start + len(text[part.start : part.end].rstrip())
    for style, run in groupby(styles[start:last]):
        end = start + len(list(run))
        yield style, _LIKE_AN_ESCAPE.sub("_\u200b", text[start:end])
        start = end


def _found(item: Item, text: str, part: Part) -> str:
    words: dict[str, dict[str, None]] = {}
    found = item.key.found
    first = bisect_right(found, part.start, key=lambda span: span[1])
    for start, end, label in found[first : bisect_left(found, (part.end,))]:
        words.setdefault(guide_to(label).name, {})[text[start:end]] = None
    listed = "\n".join(f"{name}：{'、'.join(values)}" for name, values in words.items())
    return listed if len(listed) <= _LONGEST_LIST else f"{listed[:_LONGEST_LIST]}…"


def _guide(book: Workbook, sample: Sample) -> None:
    sheet = book.add_worksheet("書き方")
    heading, plain = _boxed(book, bold=True, bg_color="#DDE6F0"), _boxed(book)
    tables = {
        ("種類", "隠すもの", "隠さないもの"): [guide_to(label) for label in sample.labels],
        ("こんなとき", "書き方"): EXAMPLES,
    }
    row = 0
    for header, lines in tables.items():
        for line in (header, *lines, ()):
            for column, text in enumerate(line):
                sheet.write_string(row, column, text, heading if line is header else plain)
            sheet.set_row(row, 2 * _LINE_HEIGHT)
            row += 1
    sheet.set_column(0, 0, 26)
    sheet.set_column(1, 1, 80)
    sheet.set_column(2, 2, 44)
    _on_a4(sheet)


def _key(book: Workbook, sealed: str) -> None:
    sheet = book.add_worksheet(layout.KEY_SHEET)
    sheet.write_string(0, 0, layout.KEY_MARK)
    for row, start in enumerate(range(0, len(sealed), _CHUNK), 1):
        sheet.write_string(row, 0, f"|{sealed[start : start + _CHUNK]}|")
    sheet.very_hidden()
