"""What the model sees of one cell's text: its form, its spelling and its words."""

import re
import threading
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from piigate.compact.lexicon import (
    LONGEST_ENTRY,
    Lexicon,
    WordKind,
    code_points,
    gram_keys,
    word_keys,
)
from piigate.tables.values import plain, scripts
from piigate.text.dictionary import dictionary

_LONGEST = 60  # characters read; of a longer text, its two ends
_SPELT = 10  # characters at each end whose n-grams count
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_SPACED_OUT = re.compile(r"(?:[^\x00-\x7f] +){1,5}[^\x00-\x7f]")  # 氏 名
_ASIDE = re.compile(r"(?<=.)[(\[][^()\[\]]*[)\]]$")
_NUMBER = re.compile(r"[0-9]+")
_LATIN = re.compile("[a-z]+")
_LETTER = re.compile(r"[^\W\d_]")
_COORDINATE = re.compile(r"(?:(?P<north>[234][0-9])|1[2-5][0-9])\.[0-9]{4,}")
_MONTH, _DAY = "(?:0[1-9]|1[0-2])", "(?:0[1-9]|[12][0-9]|3[01])"
_CENTURY = "(?:19[0-9]|20[0-4])[0-9]"
CLOCK = re.compile("(?:[01][0-9]|2[0-4])(?:[0-5][0-9]){1,2}")
_STORED = {  # numbers as systems store them
    name: re.compile(pattern)
    for name, pattern in {
        "year": _CENTURY,
        "month": f"{_CENTURY}{_MONTH}",
        "day": f"{_CENTURY}{_MONTH}{_DAY}",
        "time": f"{_CENTURY}{_MONTH}{_DAY}[012][0-9][0-5][0-9](?:[0-5][0-9][0-9]*)?",
        "short day": f"[0-9]{{2}}{_MONTH}{_DAY}",
        "no year": f"{_MONTH}{_DAY}",
        "era month": f"[1-5][0-6][0-9]{_MONTH}",
        "era day": f"[1-5][0-6][0-9]{_MONTH}{_DAY}",
        "dated code": f"(?:20)?[0-3][0-9]{_MONTH}{_DAY}[0-9]+",
        "clock": CLOCK.pattern,
        "serial": "4[0-7][0-9]{3}",
        "epoch": "1[2-9][0-9]{8}(?:[0-9]{3})?",
        "mobile": "(?:0|81)?[789]0[0-9]{8}",
        "landline": "0[1-9][0-9]{8}",
        "barcode": "4[59][0-9]{11}",
    }.items()
}
_EVIDENT = {
    "DATE": re.compile(
        "|".join(_STORED[name].pattern for name in ("day", "time", "era day"))
        + rf"|(?:{_CENTURY}|[MTSHR][0-9]{{1,2}})[-/.年][01]?[0-9][-/.月][0-3]?[0-9](?![0-9.]).*"
        + rf"|[MTSHR][0-6][0-9]{_MONTH}{_DAY}"
    ),
    "PHONE": re.compile(r"0?[789]0-?[1-9][0-9]{3}-?[0-9]{4}(?<!000)"),
}
_SIZES = ((0, "zero"), (12, "month"), (31, "day"), (64, "era year"), (110, "age"))
_local = threading.local()


class Features(NamedTuple):
    form: list[str]  # shapes, parts of speech and word lists: these carry over to unseen words
    spelling: list[str]
    words: list[str]  # normalised, for their vectors


def features_of(texts: Sequence[str], lexicon: Lexicon) -> list[Features]:
    shortened = [_shortened(text) for text in texts]
    found = [_features(text) for text in shortened]
    parts = [list(_name_parts(text)) for text in shortened]
    kinds = iter(_listed([part for named in parts for _, part in named], lexicon))
    for features, named in zip(found, parts, strict=True):
        features.form.extend(f"{name} {kind}" for name, _ in named if (kind := next(kinds)))
    return found


def meanings(found: Sequence[Features], lexicon: Lexicon) -> NDArray[np.float32]:
    """For each text, the mean of its words' vectors, then the vector of its last known word."""
    rows = lexicon.rows[word_keys(word for features in found for word in features.words)]
    owners = np.repeat(np.arange(len(found)), [len(features.words) for features in found])
    owners, rows = owners[rows > 0], rows[rows > 0]
    result = np.zeros((len(found), 2, lexicon.vectors.shape[1]), np.float32)
    if len(rows):
        vectors = lexicon.vectors[rows].astype(np.float32) / 32
        texts, starts, counts = np.unique(owners, return_index=True, return_counts=True)
        result[texts, 0] = np.add.reduceat(vectors, starts) / counts[:, None]
        result[texts, 1] = vectors[starts + counts - 1]
    return result.reshape(len(found), -1)


def evident_label(texts: Sequence[str]) -> str | None:
    """The label that every one of several values has by its form, which is no accident."""
    for label, form in _EVIDENT.items() if len(texts) > 2 else ():
        if all(form.fullmatch(plain(text).removesuffix(".0")) for text in texts):
            return label
    return None


def is_common_surname(word: str, lexicon: Lexicon) -> bool:
    return bool(_listed([word], lexicon)[0] & WordKind.COMMON_SURNAME)


def _shortened(text: str) -> str:
    if len(text) > _LONGEST:
        text = text[: _LONGEST // 2] + text[-_LONGEST // 2 :]
    return plain(text)


def _features(text: str) -> Features:
    form = [*_shape(text), *_numbers(text)]
    if not _LETTER.search(text):
        return Features(form, [], [])
    if _SPACED_OUT.fullmatch(text):
        text = text.replace(" ", "")
    text = _NUMBER.sub("0", _CAMEL.sub(" ", text).lower().replace("_", " "))
    spelling = list(_spelling(text))
    if not hasattr(_local, "tokenizer"):
        _local.tokenizer = dictionary().create("B", fields={"pos", "normalized_form"})
    words, parts = [], []
    for word in _local.tokenizer.tokenize(_ASIDE.sub("", text)):
        part = word.part_of_speech()
        if part[0] not in ("空白", "補助記号") and word.surface() != "0":
            words.append(word.normalized_form())
            parts.append("".join(part[:4]) + ("?" if word.is_oov() else ""))
    if words:
        form += [f"part {part}" for part in dict.fromkeys(parts)]
        form += [f"first part {parts[0]}", f"last parts {parts[-2:]}", f"words {len(words) // 2}"]
        spelling += [f"word {word}" for word in words[-6:]]
        spelling.append(f"last word {words[-1]}")
    return Features(form, spelling, words[-12:])


def _shape(text: str) -> Iterator[str]:
    runs = [(script, len(list(run))) for script, run in groupby(scripts(text))]
    outline = "".join(script for script, _ in runs)
    sized = [f"{script}{min(size, 18 if script == '9' else 7)}" for script, size in runs]
    yield f"length {len(text) if len(text) < 8 else 8 + len(text) // 6}"
    yield f"outline {outline[:8]}"
    yield f"sizes {sized[:5]}"
    yield f"begins {sized[:1]}"
    yield f"ends {sized[-1:]}"
    yield from (f"run {run}" for run in dict.fromkeys(sized[:8]))
    yield from (f"pair {a}{b}" for a, b in dict.fromkeys(pairwise(outline[:14])))


def _numbers(text: str) -> Iterator[str]:
    whole = text.removesuffix(".0")
    if _NUMBER.fullmatch(whole):
        size = min(len(whole), 18)
        yield f"digits {size}"
        yield f"digits {size} from {whole[0]}"
        yield f"round {min(len(whole) - len(whole.rstrip('0')), 3)}"
    elif coordinate := _COORDINATE.match(text):
        yield "latitude" if coordinate["north"] else "longitude"
    numbers = _NUMBER.findall(text)[:4]
    for number in numbers[:2]:
        if len(number) > 3:
            how = "is" if number == whole else "has"
            yield from (f"{how} {name}" for name, p in _STORED.items() if p.fullmatch(number))
    if numbers:
        yield f"numbers {[_size(number) for number in numbers[:3]]}"
        yield f"zero first {numbers[0][0] == '0'}"


def _size(number: str) -> str:
    if len(number) == 4 and 1900 <= int(number) < 2050:
        return "year"
    if len(number) > 3:
        return str(min(len(number), 9))
    return next((name for most, name in _SIZES if int(number) <= most), "3")


def _spelling(text: str) -> Iterator[str]:
    for word in _LATIN.findall(text)[:5]:
        marked = f"<{word[:16]}>"
        yield marked
        for size in 3, 4:
            yield from (marked[at : at + size] for at in range(len(marked) - size + 1))
    core = _ASIDE.sub("", text).rstrip("0 :.*※")
    yield f"all {core}"
    if not core.isascii():
        yield from (f"start {core[:1]}", f"end {core[-1:]}", f"end {core[-2:]}")
        ends = text if len(text) <= 2 * _SPELT else text[:_SPELT] + text[-_SPELT:]
        yield from (char for char in dict.fromkeys(ends) if not char.isascii())
        yield from (a + b for a, b in pairwise(ends) if not (a + b).isascii())
    elif last := _LATIN.findall(core)[-1:]:
        yield f"end {last[0]}"


def _name_parts(text: str) -> Iterator[tuple[str, str]]:
    """Where a family name, a given name or a place may stand in a short text."""
    if len(text) > 24 or not _LETTER.search(text):
        return
    parts = re.split("[ ・,^.]+", text)
    if len(parts) > 1:
        yield from (("first", parts[0]), ("last", parts[-1]))
        return
    yield "whole", text
    for size in (2, 3) if not text.isascii() else ():
        if len(text) > size:
            yield from ((f"first {size}", text[:size]), (f"last {size}", text[-size:]))


def _listed(words: list[str], lexicon: Lexicon) -> list[int]:
    """Which word lists hold each word, as the lexicon's bits."""
    lengths = np.array([len(word) for word in words], np.int64)
    starts = np.cumsum(lengths) - lengths
    keys = np.zeros(len(words), np.uint32)
    for length, grams in gram_keys(code_points("".join(words))):
        keys[lengths == length] = grams[starts[lengths == length]]
    kinds: list[int] = (lexicon.kinds[keys] * (lengths > 1) * (lengths <= LONGEST_ENTRY)).tolist()
    return kinds
