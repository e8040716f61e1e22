"""Cells that no column's decision settles: headings, and values that do not fit their field.

A bare word gives a detector no context, and it takes 良 or WBC for a name. So in a heading or a
kept field, its span stands only if the model, too, finds the text out of the ordinary.
"""

import re
from collections.abc import Iterable, Sequence

from piigate.documents.rows import Cell, Search
from piigate.labels import KNOWN_DIRECT, KNOWN_LABELS
from piigate.spans import Span, union
from piigate.tables import values
from piigate.tables.deciding import Detect
from piigate.tables.decisions import BY_PLAN, KEEP, TEXT
from piigate.tables.features import is_common_surname
from piigate.tables.fields import Field
from piigate.tables.model import shared_lexicon, table_model
from piigate.tables.network import CAPTION, TEXT_CLASSES

Classes = dict[str, float]  # the probability of each of `TEXT_CLASSES`

_PROVEN = ("EMAIL", "PHONE", "URL")  # their form leaves no doubt
_FIGURES = re.compile(r"[A-Za-z]*\d(?:[-‐ー－/.:年月日\da-zA-Z]*[\d月日歳])?")
_DAY = re.compile(r"(?:0?[1-9]|1[0-2])/(?:0?[1-9]|[12][0-9]|3[01])(?: ?\(?[月火水木金土日]\)?)?$")
_SPELT_OUT = re.compile(r"\d ?(?:年 ?\d+ ?月|月 ?\d+ ?日|[歳才])|(?:19|20)\d\d[-/.]\d\d?[-/.]\d")
_JOINED = re.compile("[一-鿿ァ-ー]{2}|[A-Za-z]{2}")  # two characters of one compound
_ASIDE = re.compile(r"[(（:：][一-鿿]")  # 長男(森)
_SPACED_PAIR = re.compile(r"\w\s+\w")  # headings are often spaced out, as 内　容 is
_CHILD_TITLE = re.compile("くん|ちゃん")  # the dictionary lacks many children's names
_TITLE = re.compile("さん|さま|様(?![式子態相])|先生|くん|ちゃん")
_PIECE = re.compile(rf"(?:(?!{_TITLE.pattern})[^\W\d_])+")
# How much a piece of a text must look like a name: before a title, if the dictionary knows it,
# if it is in Latin letters, if it is one character, and if it ends in a name.
_TITLED_NAME, _BARE_NAME, _LATIN_NAME, _SURE_NAME, _FULL_NAME = 0.2, 0.8, 0.6, 0.9, 0.02
# How surely plain a value must be to stay. Many firms, places and jobs are plain words.
_PLAIN = dict.fromkeys(("ORGANIZATION", "REGION", "OCCUPATION"), 0.998)
_TYPICAL = 0.4  # if a field's values look this much like a label, one that does is no misfit


def classes_of(texts: Iterable[str]) -> dict[str, Classes]:
    distinct = list(dict.fromkeys(texts))
    rows = table_model().text_classes(distinct).tolist() if distinct else []
    return {
        text: dict(zip(TEXT_CLASSES, row, strict=True))
        for text, row in zip(distinct, rows, strict=True)
    }


def _ordinary(classes: Classes) -> float:
    return classes[KEEP] + classes[CAPTION]


def _is_proven(span: Span) -> bool:
    """A label that the model does not know is the detector's affair."""
    return span.label in _PROVEN or span.label not in KNOWN_LABELS


def _is_full_name(text: str, span: Span) -> bool:
    """Three or more characters with kanji are no name by chance, if anything else supports it."""
    part = _part(text, span)
    is_long = len(part) > 2 and "字" in values.outline(part)
    is_confident = len(part) > 3 and (span.confidence or 1) > 0.8
    return span.label == "PERSON" and is_long and (is_confident or values.has_name(part))


def _has_title(text: str, span: Span) -> bool:
    """A name before 様 or さん needs no second vote."""
    return span.label == "PERSON" and bool(_TITLE.match(text, span.end))


def _names_within(texts: Sequence[str]) -> dict[str, list[Span]]:
    """Names that are set off within a short text, as in 田中_評価, 点数(佐藤) and 森さん担当分."""
    pieces = {
        text: [
            piece
            for piece in _PIECE.finditer(text)
            if piece[0] != text or values.ends_in_name(text)
        ]
        for text in texts
    }
    classes = classes_of(piece[0] for some in pieces.values() for piece in some)

    def is_name(piece: re.Match[str]) -> bool:
        word = piece[0]
        likeness = classes[word]["PERSON"]
        if _TITLE.match(piece.string, piece.end()):
            is_child = bool(_CHILD_TITLE.match(piece.string, piece.end()))
            return likeness > _TITLED_NAME and (is_child or values.has_name(word))
        if values.ends_in_name(word):
            return likeness > _FULL_NAME
        if word.isascii():
            if len(word) < 5:  # "date" is a surname too
                return False
            return likeness > _LATIN_NAME or is_common_surname(word, shared_lexicon())
        if len(word) == 1:
            return likeness > _SURE_NAME
        return likeness > _BARE_NAME and values.has_name(word)

    return {
        text: [Span(*piece.span(), "PERSON") for piece in some if is_name(piece)]
        for text, some in pieces.items()
    }


def heading_spans(rows: Sequence[Sequence[str]], detect: Detect) -> dict[str, list[Span]]:
    """What is personal in each heading, such as the names and dates along the top of a rota."""
    classes = classes_of(text for row in rows for text in row)
    found = detect((text, "") for text in classes)
    names = _names_within(list(classes))
    spans: dict[str, list[Span]] = {}
    for text, alone in classes.items():
        spans[text] = [
            span
            for span in found[text, ""]
            if _is_proven(span)
            or _ordinary(alone) < 0.5
            or (_is_full_name(text, span) and not _SPACED_PAIR.fullmatch(text))
            or _has_title(text, span)
        ]
        label = max((*KNOWN_DIRECT, "DATE"), key=alone.__getitem__)
        if not spans[text] and alone[label] > 0.9:
            spans[text] = [Span(*values.core(text, label), label, alone[label])]
        if within := [*names[text], *values.spelt_dates(text)]:
            spans[text] = union([*spans[text], *within])
    for row in dict.fromkeys(map(tuple, rows)):
        dates = [text for text in row if _DAY.match(values.plain(text))]
        for text in dates if len(dates) > 1 else ():  # 7/1 is a date beside 7/2
            spans[text] = [Span(*values.core(text, "DATE"), "DATE")]
        # 西 is a name between 大貫 and 桑原.
        labels = [spans[text][0].label for text in row if spans[text]]
        for label in {label for label in labels if labels.count(label) > 1}:
            for text in row:
                if not spans[text] and classes[text][label] > 0.2:
                    spans[text] = [Span(*values.core(text, label), label, classes[text][label])]
    return spans


def read_kept(cells: Sequence[tuple[Cell, Field]], detect: Detect) -> None:
    """Set the spans of words and odd figures in fields that are kept."""
    found = detect((cell.text, cell.caption) for cell, _ in cells)
    classes = classes_of(
        part for (text, _), spans in found.items() for s in spans for part in (text, _part(text, s))
    )
    names = _names_within([text for text, _ in found if _ASIDE.search(text)])
    for cell, field in cells:
        text = cell.text
        if values.has_own_caption(text) and not field.is_overruled:
            cell.search = Search.EVERYTHING
            continue
        spans = found[text, cell.caption]
        if spans:
            cell.spans = [span for span in spans if _stands(span, text, classes, field)]
        if names.get(text) and not field.is_overruled:
            cell.spans = union([*cell.spans, *names[text]])
        may_mention = len(text) > 1 and text not in field.recurring and not field.is_overruled
        cell.search = Search.MENTIONS if cell.spans or may_mention else Search.NOTHING


def _part(text: str, span: Span) -> str:
    return text[span.start : span.end]


def _stands(span: Span, text: str, classes: dict[str, Classes], field: Field) -> bool:
    """Whether a detector's span in a kept field is believed."""
    part = _part(text, span)
    if field.is_long(text):
        return True
    is_typical = field.looks_like.get(span.label, 0) > _TYPICAL
    if field.is_overruled and (is_typical or field.has_usual_outline(text)):
        return False
    if _has_title(text, span) or (_is_full_name(text, span) and not is_typical):
        return True
    if _is_proven(span) or (span.label in ("DATE", "AGE") and _SPELT_OUT.search(part)):
        return True
    is_joined = any(at and _JOINED.match(text, at - 1) for at in (span.start, span.end))
    if 1 < len(part) < len(text) and not is_joined and classes[part][span.label] > 0.8:
        return True  # a word of its own within a phrase
    if is_typical or len(text) == 1:
        return False
    if values.outline(text) in ("ア", "あ", "Aa", "A") and field.has_usual_outline(text):
        return False  # one brand among others
    return _ordinary(classes[text]) < (0.5 if len(text) > 2 else 0.1)


def _may_be_anything(text: str, field: Field) -> bool:
    """Whether looking like a plain word is no reason for a value to stay in its hidden field."""
    label = field.decision.action
    if field.decision.reason == BY_PLAN:
        return True
    if label == "SECRET":  # a password, or the answer to a secret question, may be any word
        return text.isascii() or not field.is_long(text)
    if label == "ORGANIZATION" and values.outline(text) in ("あ", "ア"):
        return not field.is_long(text)  # ひまわり is a nursery
    return label == "ADDRESS" and bool(values.has_digit(text)) and not field.is_long(text)


def read_hidden(cells: Sequence[tuple[Cell, Field]]) -> None:
    """Hide odd values in fields that are hidden, unless they are clearly plain words or notes."""
    classes = classes_of(cell.text for cell, _ in cells)
    for cell, field in cells:
        text, label = cell.text, field.decision.action
        is_plain = _ordinary(classes[text]) + classes[text][TEXT] > _PLAIN.get(label, 0.9)
        others_are_plain = (
            sum(field.looks_like.get(name, 0) for name in (KEEP, CAPTION, TEXT)) > 0.6
        )
        # Almost any one character may be a name, where the heading announces one.
        is_announced = field.heading_agrees or label == "PERSON"
        if len(text) == 1 and (is_announced or values.has_name(text)):
            is_plain = False
        if _may_be_anything(text, field):
            is_plain = False
        if not is_plain or (others_are_plain and not field.is_long(text)):
            cell.spans = field.whole(text)
            cell.search = Search.MENTIONS if "\n" in text or "\r" in text else Search.NOTHING
            continue
        # With its caption, a detector would take any word for what the caption announces.
        cell.caption, cell.column_proves, cell.search = "", "", Search.EVERYTHING
        if label in ("ID", "PHONE", "SECRET", "ADDRESS", "DATE"):
            figures = (m for m in _FIGURES.finditer(text) if len(m[0]) > 3 or _DAY.match(m[0]))
            cell.spans = [Span(*match.span(), label) for match in figures]
