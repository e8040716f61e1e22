"""Laying a schema out as people do: a table, a form, a transposed table, or several of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from string import ascii_uppercase
from typing import NamedTuple

from piigate.labels import KNOWN_DIRECT
from piigate.tables.decisions import KEEP, TEXT
from piigate.tables.inputs import Line, Sample
from piigate.tables.network import CAPTION, Role
from piigate.tables.values import is_blank
from training.tables.filling import BLANKS, Filler
from training.tables.headings import halves, in_katakana, in_romaji, varied
from training.tables.parts import parts_of
from training.tables.schemas import Column, Schema, read_common

_ROW_NUMBERS = "No No. NO # 番号 項番 連番 通番 順 SEQ 行 index".split()
_GROUPS = """
    基本情報 本人 対象者 連絡先 内訳 実績 申請者 家族 詳細 項目 結果 前回 今回 当月 管理 その他
""".split()
_UNITS = "(円) (人) (%) (kg) (件) 千円 mg/dL (必須) (任意) 半角 文字列 数値 YYYYMMDD".split()
_PAIR_HEADINGS = [pair.split("/") for pair in (
    "項目/内容", "項目/値", "項目名/入力欄", "key/value", "field/value", "Item/Value", "質問/回答",
    "設定項目/設定値", "属性/値", "区分/記入欄",
)]  # fmt: skip
_TITLES = (
    "{title}", "{title}", "{title}", "【{title}】", "■{title}", "令和6年度 {title}",
    "{title}({date}現在)", "{date} {title}", "{title} 担当:{name}", "{firm} {title}",
    "様式第3号 {title}", "表2 {title}",
)  # fmt: skip
_NOTES = (
    "作成日:{date}", "作成者:{name}", "(単位:円)", "{firm}", "{date}", "※{note}", "{note}", "以上",
    "{firm} 御中", "{name} 様", "出力 {date} {name}", "取扱注意", "1/3ページ", "注) {note}",
)  # fmt: skip
_COLUMN_NAMES = ("症例{}", "Case {}", "{}人目", "No.{}", "{}", "対象者{}", "第{}回", "{}月")
_SPLIT_DATES = (
    "{era}|{e}|年|{m}|月|{d}|日", "{Y}|年|{m}|月|{d}|日", "{m}|月|{d}|日", "{Y}|{m}|{d}",
    "{E}|{e}|{m}|{d}", "{Y}|/|{m}|/|{d}", "{Y}年|{m}月|{d}日", "{era}|{e}年|{m}月|{d}日",
)  # fmt: skip
_OPAQUE = (
    "F{:03}", "F{}", "FLD{:02}", "FIELD{}", "COL{:02}", "col_{}", "Column{}", "C{}", "V{}", "X{}",
    "Q{}", "問{}", "項目{}", "列{}", "フィールド{}", "予備{}", "ITEM{:02}", "DATA{}", "attr{}",
    "Unnamed: {}", "自由項目{}", "custom_{}", "A{:03}", "value{}",
)  # fmt: skip

_FLAGS = ("01", "01", "YN", "有無", "○×", "済未", "要否")  # whether there is such a value
_COUNTED = ("PERSON", "DATE", "REGION", "OCCUPATION", "ORGANIZATION")  # in statistics
_EVIDENT = ("PERSON", "REGION", "OCCUPATION", "ORGANIZATION", "EMAIL", "URL")  # by their values


class Placed(NamedTuple):
    text: str
    role: Role
    kind: str  # what the text is alone, one of `TEXT_CLASSES`


Cells = list[Placed | None]


class Filled(NamedTuple):
    action: str
    heading: str
    values: list[str]  # "" where the cell is empty
    upper: str = ""

    def cell(self, row: int, role: Role) -> Placed | None:
        text = self.values[row]
        return Placed(text, role, KEEP if is_blank(text) else self.action) if text else None


@dataclass
class Sheet:
    rows: list[Cells] = field(default_factory=list)
    fields: list[Filled] = field(default_factory=list)

    def lines(self) -> list[Line]:
        return [
            Line({c: cell.text for c, cell in enumerate(row) if cell}, not any(self.rows[r - 1]))
            for r, row in enumerate(self.rows)
            if any(row)
        ]

    def cells(self) -> list[Placed]:
        return [cell for row in self.rows for cell in row if cell]

    def samples(self) -> list[Sample]:
        return [Sample(f.heading, f.upper, list(filter(None, f.values))) for f in self.fields]


def _naming(text: str, role: Role = Role.HEADING) -> Placed | None:
    return Placed(text, role, CAPTION) if text else None


class Designer:
    """Each call of `sheet` draws a new one."""

    def __init__(self, schemas: Sequence[Schema], rng: Random) -> None:
        self._schemas, self._rng = schemas, rng
        self._filler = Filler(schemas, rng)
        common = read_common()
        self._common_by_style = {
            is_latin: [c for c in common if c.headings[0].isascii() == is_latin]
            for is_latin in (False, True)
        }
        self._sheet, self._schema = Sheet(), schemas[0]

    def sheet(self, schema: Schema) -> Sheet:
        rng = self._rng
        self._sheet, self._schema = Sheet(), schema
        weights = {
            self._table: 40, self._headless: 9, self._form: 20, self._transposed: 8,
            self._captions_above: 4, self._crossed: 6, self._pairs: 4, self._long: 2,
        }  # fmt: skip
        (layout,) = rng.choices(list(weights), list(weights.values()))
        if layout != self._headless and self._chance(0.4):
            self._preamble()
        layout()
        if self._chance(0.18):
            self._schema = rng.choice([schema, rng.choice(self._schemas)])
            self._gap(0.7)
            if self._chance(0.5):
                self._loose(_TITLES)
            rng.choice([self._table, self._table, self._form])()
        if self._chance(0.15):
            self._gap(0.5)
            self._loose(_NOTES)
        return self._sheet

    def _chance(self, probability: float) -> bool:
        return self._rng.random() < probability

    def _gap(self, probability: float) -> None:
        if self._chance(probability):
            self._sheet.rows.append([])

    def _loose(self, forms: Sequence[str]) -> None:
        rng, filler = self._rng, self._filler
        row: Cells = [None] * rng.choice([0, 0, 0, 0, 1, 3])
        for form in [rng.choice(forms), *rng.sample(_NOTES, rng.choice([0, 0, 0, 0, 1, 2]))]:
            text = form.format(
                title=self._schema.title,
                date=filler.dates(1)[0],
                name=filler.names(1)[0],
                firm=rng.choice(rng.choice(filler.columns["ORGANIZATION"]).values),
                note=rng.choice(rng.choice(filler.columns[TEXT]).values),
            )
            kind = {"{date}": "DATE", "{firm}": "ORGANIZATION", "{name} 様": "PERSON"}.get(
                form, TEXT
            )
            row += [Placed(text, Role.LOOSE, kind), *[None] * rng.randrange(3)]
        self._sheet.rows.append(row)

    def _preamble(self) -> None:
        self._loose(_TITLES)
        if self._chance(0.25):
            self._loose(_NOTES)
        if self._chance(0.3):
            schema, self._schema = self._schema, self._rng.choice(self._schemas)
            self._form(most=self._rng.randint(1, 4))
            self._schema = schema
        self._gap(0.35)

    def _fill(self, count: int, *, most: int = 99, is_form: bool = False) -> list[Filled]:
        """Some of the schema's columns, with headings in one style and `count` values each."""
        rng, columns = self._rng, list(self._schema.columns)
        # Most tables about things stay so, since their codes and names mean something else.
        is_mixed = any(c.action in KNOWN_DIRECT for c in columns) or self._chance(0.4)
        if is_mixed and self._chance(0.3):
            for _ in range(2):
                other = rng.choice(rng.choice(self._schemas).columns)
                columns.insert(rng.randrange(len(columns) + 1), other)
        size = min(rng.choice([1, 2, 2, 3, 4, 6, 8, 8, 10, 12, 20]), len(columns), most)
        chosen = rng.sample(range(len(columns)), size)
        styles = {"japanese": 70 if is_form else 11, "latin": 5, "any": 2, "romaji": 3, "kana": 0.5}
        (style,) = rng.choices(list(styles), list(styles.values()))
        columns = [columns[at] for at in (chosen if self._chance(0.2) else sorted(chosen))]
        share = rng.choice([0, 0.2, 0.4, 0.9]) if is_mixed else 0
        common = self._common_by_style[style == "latin"]
        columns = [rng.choice(common) if self._chance(share) else column for column in columns]
        return [self._filled(column, style, count) for column in columns]

    def _filled(self, column: Column, style: str, count: int) -> Filled:
        """Now and then the heading misleads, as 転出 does over counts and 母 over jobs."""
        heading = self._heading(column, style)
        if count > 2 and column.action in _COUNTED and self._chance(0.03):
            return Filled(KEEP, heading, self._filler.counts(count))
        if count > 2 and column.action not in (KEEP, "DATE") and self._chance(0.015):
            return Filled(KEEP, heading, self._rng.choices(self._rng.choice(_FLAGS), k=count))
        if count > 2 and column.action in _EVIDENT and self._chance(0.05):
            heading = self._heading(
                self._rng.choice(self._rng.choice(self._schemas).columns), style
            )
        return Filled(column.action, heading, self._values(column, count))

    def _heading(self, column: Column, style: str) -> str:
        rng = self._rng
        if self._chance(0.015):  # a word that says nothing, so that the values must decide
            return self._filler.noun()
        if self._chance(0.015):  # an abbreviation that only its office knows
            return "".join(rng.choices(ascii_uppercase, k=rng.randint(2, 5)))
        fitting = [
            h for h in column.headings if style == "any" or h.isascii() == (style == "latin")
        ]
        heading = rng.choice(fitting if fitting and self._chance(0.95) else column.headings)
        if style == "romaji":
            return in_romaji(heading, rng)
        return in_katakana(heading) if style == "kana" else varied(heading, rng)

    def _values(self, column: Column, count: int) -> list[str]:
        rng = self._rng
        values = self._filler.values(column, count)
        if count > 1 and self._chance(0.3 if column.action == TEXT else 0.03 * (count > 3)):
            other = rng.choice(rng.choice(self._schemas).columns)  # anything is typed anywhere
            values[rng.randrange(count)] = self._filler.values(other, 1)[0]
        sparseness = rng.choice([0, 0, 0, 0, 0, 0.1, 0.4]) + 0.25 * (column.action == TEXT)
        kept = rng.randrange(count)
        blank = rng.choice(["", "", rng.choice(BLANKS)])
        return [
            blank if at != kept and self._chance(sparseness) else v for at, v in enumerate(values)
        ]

    def _row_count(self) -> int:
        return self._rng.choice([1, 2, 2, 3, 3, 4, 4, 5, 6, 8, 12, self._rng.choice([3, 22])])

    def _records(self, columns: list[Filled], margin: int = 0) -> None:
        is_spaced = self._chance(0.02)
        for row in range(len(columns[0].values)):
            self._sheet.rows.append([None] * margin + [c.cell(row, Role.UNDER) for c in columns])
            self._gap(is_spaced)
        self._sheet.fields += columns
        if self._chance(0.1):
            total = Placed(self._rng.choice(["合計", "計", "平均", "Total"]), Role.UNDER, KEEP)
            sums = [c.cell(0, Role.UNDER) if c.action == KEEP else None for c in columns[1:]]
            sums = [cell if cell and cell.text[0].isdigit() else None for cell in sums]
            self._sheet.rows.append([*[None] * margin, total, *sums])

    def _table(self) -> None:
        rng, count = self._rng, self._row_count()
        columns = [part for column in self._fill(count) for part in self._in_columns(column)]
        if self._chance(0.07):  # headings that say nothing
            form, start = rng.choice(_OPAQUE), rng.choice([0, 1, 1, 7])
            columns = [
                column._replace(heading=form.format(start + at), upper="")
                for at, column in enumerate(columns)
            ]
        if self._chance(0.15):
            first = rng.choice([1, 1, 1, 0])
            numbers = [str(first + row) for row in range(count)]
            columns.insert(0, Filled(KEEP, rng.choice([*_ROW_NUMBERS, "", ""]), numbers))
        if len(columns) > 2 and self._chance(0.06):
            at = rng.randrange(len(columns) - 1)
            columns[at : at + 2] = [self._combined(*columns[at : at + 2])]
        if self._chance(0.16):
            columns = self._grouped(columns)
        upper: Cells = []
        lower: Cells = []
        is_merged = self._chance(0.6)  # a heading with no group stands in the upper row
        is_repeated = self._chance(0.2)
        has_upper = any(column.upper for column in columns)
        for at, column in enumerate(columns):
            is_first = not at or columns[at - 1].upper != column.upper
            if has_upper and is_merged and not column.upper:
                texts = column.heading, ""
            else:
                texts = column.upper if is_first or is_repeated else "", column.heading
            upper.append(_naming(texts[0]))
            lower.append(_naming(texts[1]))
        rows = [upper, lower] if has_upper else [lower]
        if not has_upper and self._chance(0.07):  # units, or the same headings for a machine
            is_units = self._chance(0.5)
            second = [
                rng.choice(["", *_UNITS[: 7 if c.action == KEEP else 0], rng.choice(_UNITS[7:])])
                if is_units
                else in_romaji(c.heading, rng)
                for c in columns
            ]
            rows.append([_naming(text) for text in second])
            columns = [
                c._replace(heading=text, upper=c.heading) if text else c
                for c, text in zip(columns, second, strict=True)
            ]
        margin = rng.choice([0, 0, 0, 0, 1])
        self._sheet.rows += [[None] * margin + row for row in rows]
        self._gap(0.02)
        self._records(columns, margin)

    def _combined(self, one: Filled, other: Filled) -> Filled:
        """Two things in one column, which is hidden if either is."""
        form = self._rng.choice(["{}/{}", "{}({})", "{}・{}", "{} {}"])
        pairs = zip(one.values, other.values, strict=True)
        action = other.action if one.action == KEEP or other.action == TEXT else one.action
        values = [form.format(*pair) if all(pair) else "".join(pair) for pair in pairs]
        return Filled(action, form.format(one.heading, other.heading), values)

    def _grouped(self, columns: list[Filled]) -> list[Filled]:
        if self._chance(0.45):
            split = (halves(c.heading) if c.heading and not c.upper else None for c in columns)
            return [
                column._replace(upper=parts[0], heading=parts[1]) if parts else column
                for column, parts in zip(columns, split, strict=True)
            ]
        grouped: list[Filled] = []
        while rest := columns[len(grouped) :]:
            size = self._rng.randint(1, 4)
            word = self._rng.choice([*_GROUPS, *(self._filler.noun() for _ in range(6))])
            grouped += [
                c._replace(upper=c.upper or (word if size > 1 else "")) for c in rest[:size]
            ]
        return grouped

    def _in_columns(self, column: Filled) -> list[Filled]:
        """Now and then, a value takes several columns."""
        rng = self._rng
        if not self._chance({"ADDRESS": 0.3, "ID": 0.05}.get(column.action, 0.14)):
            return [column]
        parts = parts_of(column.action, column.values, self._filler, rng)
        if not parts:
            return [column]
        headings, upper = [part.heading for part in parts], ""
        draw = rng.random()
        if column.action == "ID":  # its parts have headings of their own
            upper = column.heading if draw < 0.3 else ""
        elif draw < 0.35 or (draw >= 0.8 and len(parts) == 2 and column.action != "DATE"):
            joint = rng.choice(["{}_{}", "{}({})", "{}{}"])
            headings = [joint.format(column.heading, heading) for heading in headings]
        elif draw < 0.5:
            headings = [column.heading, *[""] * (len(parts) - 1)]
        elif draw < 0.8:
            upper = column.heading
        elif headings[0].isdigit():
            headings = [column.heading + heading for heading in headings]
        return [
            Filled(part.action, heading, part.values, upper)
            for part, heading in zip(parts, headings, strict=True)
        ]

    def _headless(self) -> None:
        columns = self._fill(self._row_count())
        # With no heading, the small numbers of a split value cannot be told from any others.
        parts = [p for c in columns for p in (self._in_columns(c) if self._chance(0.4) else [c])]
        self._records([part._replace(heading="", upper="") for part in parts])

    def _captions_above(self) -> None:
        columns, width = self._fill(1, is_form=True), self._rng.randint(2, 5)
        for start in range(0, len(columns), width):
            some = columns[start : start + width]
            some = [part for column in some for part in self._in_columns(column)]
            self._sheet.rows.append([_naming(column.heading) for column in some])
            self._sheet.rows.append([column.cell(0, Role.UNDER) for column in some])
            self._sheet.fields += some
            self._gap(0.15)

    def _crossed(self) -> None:
        """A rota or a summary: dates, people or periods are the headings."""
        rng, filler, count = self._rng, self._filler, self._row_count()
        columns = self._fill(count, most=rng.randint(1, 2), is_form=True)
        width = rng.randint(2, 7)
        (kind,) = rng.choices(["DATE", "PERSON", "REGION", CAPTION], [4, 2, 1, 4])
        if kind == "DATE":
            tops = filler.dates(width, form=rng.choice(["{m}/{d}", "{m}月{d}日({week})", ""]))
        elif kind == CAPTION:
            form = rng.choice(["{}", "{}月", "{}日", "202{}", "202{}年度", "R{}", "Q{}", "第{}週"])
            tops = [form.format(at + 1) for at in range(width)]
            tops = list("月火水木金土日")[:width] if self._chance(0.25) else tops
        else:
            tops = filler.values(rng.choice(filler.columns[kind]), width)
        inside = rng.choice(filler.columns[rng.choice([KEEP, KEEP, KEEP, "PERSON"])])
        header = [_naming(column.heading) for column in columns]
        self._sheet.rows.append([*header, *(Placed(top, Role.HEADING, kind) for top in tops)])
        if kind == "DATE" and self._chance(0.3):
            days = [_naming(day) for day in "月火水木金土日"[:width]]
            self._sheet.rows.append([*[None] * len(columns), *days])
        self._records(
            [*columns, *(Filled(inside.action, t, self._values(inside, count)) for t in tops)]
        )

    def _transposed(self) -> None:
        rng, count = self._rng, self._rng.randint(2, 6)
        columns = self._fill(count, is_form=self._chance(0.7))
        if len(columns) == 1:  # one row cannot be told from a header
            columns += self._fill(count, is_form=True)
        if self._chance(0.45):
            form = rng.choice(_COLUMN_NAMES)
            corner = _naming(rng.choice(["", "項目", "項目", "区分", "Variable"]))
            self._sheet.rows.append([corner, *(_naming(form.format(n + 1)) for n in range(count))])
        for column in columns:
            values = [column.cell(row, Role.BESIDE) for row in range(count)]
            self._sheet.rows.append([_naming(column.heading, Role.CAPTION), *values])
        self._sheet.fields += columns

    def _pairs(self) -> None:
        """Captions down the left under a header, perhaps with numbers and remarks."""
        rng, columns = self._rng, self._fill(1, is_form=self._chance(0.6))
        is_numbered, has_remarks = self._chance(0.2), self._chance(0.25)
        header = ["No"] * is_numbered + rng.choice(_PAIR_HEADINGS) + ["備考"] * has_remarks
        self._sheet.rows.append([_naming(text) for text in header])
        remarks = self._values(rng.choice(self._filler.columns[TEXT]), len(columns))
        for at, column in enumerate(columns):
            row = [Placed(str(at + 1), Role.UNDER, KEEP)] * is_numbered
            row += [_naming(column.heading, Role.CAPTION), column.cell(0, Role.BESIDE)]
            row += [Filled(TEXT, "", remarks).cell(at, Role.UNDER)] * has_remarks
            self._sheet.rows.append(row)
        self._sheet.fields += columns

    def _long(self) -> None:
        """One row for each person and item."""
        rng, people = self._rng, self._rng.randint(1, 3)
        columns = self._fill(people, most=5, is_form=self._chance(0.6))
        (key,) = self._fill(people, most=1)
        extra = self._fill(people * len(columns), most=1)[: rng.randrange(2)]
        header = [key.heading, *rng.choice(_PAIR_HEADINGS), *(c.heading for c in extra)]
        self._sheet.rows.append([_naming(text) for text in header])
        for person in range(people):
            for at, column in enumerate(columns):
                pair = _naming(column.heading, Role.CAPTION), column.cell(person, Role.BESIDE)
                rest = [c.cell(person * len(columns) + at, Role.UNDER) for c in extra]
                self._sheet.rows.append([key.cell(person, Role.UNDER), *pair, *rest])
        self._sheet.fields += [key, *columns, *extra]

    def _form(self, most: int = 99) -> None:
        rng = self._rng
        per_row, step = rng.choice([1, 1, 2, 2, 3, 4]), rng.choice([0, 0, 0, 1, 2])
        has_sections, splitting = self._chance(0.2), rng.choice([0, 0.3, 0.9])
        columns = self._fill(1, most=most, is_form=True)
        while columns:
            row: Cells = []
            if has_sections:
                row.append(
                    _naming(rng.choice(_GROUPS), Role.CAPTION) if self._chance(0.35) else None
                )
            size = rng.choice([per_row, per_row, rng.randint(1, per_row)])
            for column in columns[:size]:
                pieces = self._pieces(column) if self._chance(splitting) else column.values
                row.append(_naming(column.heading, Role.CAPTION))
                row += [None] * rng.choice([0, step])
                if self._chance(0.06):  # not filled in
                    row.append(None)
                    continue
                spread = column._replace(values=pieces)
                row += [spread.cell(at, Role.BESIDE) for at in range(len(pieces))] + [None] * step
                self._sheet.fields.append(spread)
            self._sheet.rows.append(row)
            self._gap(0.06)
            columns = columns[size:]

    def _pieces(self, column: Filled) -> list[str]:
        """A value spread over cells, with what a form prints between and after them."""
        rng, filler, (value,) = self._rng, self._filler, column.values
        if column.action == "DATE":
            form = rng.choice(_SPLIT_DATES)
            return filler.dates(1, is_birth=self._chance(0.5), form=form)[0].split("|")
        if column.action == "PHONE":
            return rng.choice(["|", "|-|"]).join(filler.phone_parts()).split("|")
        if column.action == "PERSON":
            pieces = (value if " " in value else filler.names(1, f"{value} {value}")[0]).split()
            return pieces + ["様", "印"][: rng.choice([0, 0, 0, 1])]
        if column.action == "ADDRESS" and len(value) == 8 and value[3] == "-":
            return ["〒"] * rng.randrange(2) + [value[:3], "-", value[4:]]
        if column.action == "ADDRESS":
            for unit in "県都市区":
                value = value.replace(unit, f"{unit}|", self._chance(0.7))
            return list(filter(None, value.replace(" ", "|").split("|")))
        if column.action == "ID" and value.isdigit():
            size = rng.choice([1, 4, 4])
            return [value[at : at + size] for at in range(0, len(value), size)]
        if column.action == "ID":
            return list(filter(None, value.replace("-", "|-|").split("|")))
        if value.isdigit() and column.action in ("AGE", KEEP):
            return [value, "歳" if column.action == "AGE" else rng.choice("円人名件回個%")]
        return [value]
