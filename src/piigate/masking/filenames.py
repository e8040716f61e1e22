"""Masking the names of files and folders.

A name gives the detector almost no context, so it is judged more strictly than text: a part that
may be a person's name is hidden, and so is any number that may be an ID.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from piigate.documents.rows import Cell, Row, Search
from piigate.masking.masker import Masker
from piigate.spans import Span
from piigate.text import dates
from piigate.text.edits import edited
from piigate.text.folding import fold
from piigate.text.words import spelling, words

_UNDERSCORE = re.compile(r"_(?![0-9a-f]+\])")  # a space to the detector, unless it is in a tag
_UNFIT = re.compile(r'[<>:"/\\|?*]')
_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_A-Za-z]+")
_CODE = re.compile(r"(?:(?<![A-Za-z])[A-Za-z]{1,3}-?)?[0-9]{3,}|(?<![A-Za-z])P-?[0-9]+")
_YEAR = re.compile("(?:FY|fy)?(?:19|20)[0-9]{2}")
_SHORTEST_ROMAJI = 3
_USUAL_WORDS = ("date", "kiroku")  # in file names, though the word lists have them as names


class NameMasker:
    def __init__(self, masker: Masker) -> None:
        self._masker = masker
        self._detected: dict[str, Sequence[Span]] = {}

    def prepare(self, stems: Iterable[str]) -> None:
        """Run the detector on a batch of names at once."""
        cells = {stem: Cell(_UNDERSCORE.sub(" ", stem)) for stem in stems}
        list(self._masker.find(Row([cell]) for cell in cells.values()))
        self._detected = {stem: cell.spans for stem, cell in cells.items()}

    def masked(self, stem: str, values: list[Cell]) -> str:
        """`values` were hidden in the file itself, and are sought in its name too."""
        if stem not in self._detected:
            earlier = self._detected
            self.prepare([stem])
            self._detected |= earlier
        masker = self._masker
        cell = Cell(_UNDERSCORE.sub(" ", stem), spans=self._detected[stem], search=Search.MENTIONS)
        folded = fold(stem)
        letters = set(spelling(folded))
        values = [value for value in values if not letters.isdisjoint(spelling(fold(value.text)))]
        (row,) = masker.finder.complete([Row([cell], context=values)])
        suspects = [
            Span(*folded.original(start, end), label)
            for start, end, label in (*_codes(folded.text), *_names(folded.text))
        ]
        masker.finder.also_hide(cell, [span for span in suspects if not _is_hidden(span, cell)])
        list(masker.replace([row]))
        return edited(stem, [edit._replace(text=_UNFIT.sub("_", edit.text)) for edit in cell.edits])


def _is_hidden(span: Span, cell: Cell) -> bool:
    return any(other.start <= span.start and span.end <= other.end for other in cell.spans)


def _codes(text: str) -> Iterator[tuple[int, int, str]]:
    for code in _CODE.finditer(text):
        if not _YEAR.fullmatch(code[0]):
            yield *code.span(), "DATE" if dates.parse(code[0]) and len(code[0]) == 8 else "ID"


def _names(text: str) -> Iterator[tuple[int, int, str]]:
    for part in _PART.finditer(text):
        is_unit = text[: part.start()][-1:].isdigit() and len(part[0]) == 1  # the 月 of 4月
        for start, end in () if is_unit else _names_within(part[0]):
            yield part.start() + start, part.start() + end, "PERSON"


@lru_cache(maxsize=4096)
def _names_within(part: str) -> list[tuple[int, int]]:
    """The whole part, its first kanji as in 東退院サマリ, or words that read as names."""
    if part.isascii():
        return [(0, len(part))] if len(part) >= _SHORTEST_ROMAJI and _is_romaji_name(part) else []
    if _may_be_name(part):
        return [(0, len(part))]
    found = words(part)
    names = [(word.start, word.end) for word in found if word.kind == "人名"]
    first = found[0]
    if (first.end == 1 or first.kind == "地名") and _may_be_name(part[: first.end], ("姓",)):
        names.append((0, first.end))
    return names


def _may_be_name(word: str, kinds: tuple[str, ...] = ("姓", "名")) -> bool:
    """Whether the dictionary has it as a surname or given name, whatever else it means."""
    from piigate.text.dictionary import dictionary

    return any(entry.part_of_speech()[3] in kinds for entry in dictionary().lookup(word))


def _is_romaji_name(word: str) -> bool:
    from piigate.compact.lexicon import WordKind, code_points, gram_keys
    from piigate.tables.model import shared_lexicon

    keys = dict(gram_keys(code_points(word))).get(len(word))
    kinds = WordKind(0 if keys is None else int(shared_lexicon().kinds[keys][0]))
    is_name = kinds & (WordKind.COMMON_SURNAME | WordKind.SURNAME | WordKind.GIVEN_NAME)
    return bool(is_name) and word.lower() not in _USUAL_WORDS
