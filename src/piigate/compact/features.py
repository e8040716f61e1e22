"""Turn folded texts into the network's inputs.

Texts are laid end to end after one boundary position, which stands in for every neighbour
outside a text. So a text's features never depend on the batch.
"""

import itertools
import re
import threading
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from sudachipy import Morpheme

from piigate.compact.lexicon import Lexicon, code_points, gram_keys, word_keys
from piigate.text.dictionary import dictionary

SCRIPTS = (
    "0-9", "a-z", "A-Z", "ぁ-ゟ", "ァ-ヺ", "ー", "〇一二三四五六七八九十百千",
    "々〆㐀-鿿豈-﫿\U00020000-\U0003ffff", " \t", "\n", "À-ɏḀ-ỿ", "가-힣", "Ͱ-ԯ",
    "(「『【[<〈《", ")」』】\\]>〉》", "!-~、-〜・",
)  # fmt: skip
LONGEST_SHAPE = 17
CHARACTER_TABLES = ("character", "script", "position", "begins", "inside", "ends")
WORD_TABLES = ("part_of_speech", "shape", "kinds")

Indices = NDArray[np.int64]
Features = dict[str, Indices]


def part_of_speech_names() -> list[str]:
    """The installed dictionary's parts of speech, without conjugation, by Sudachi's id."""
    parts = map(dictionary().pos_of, itertools.count())
    return ["-".join(part[:4]) for part in iter(parts.__next__, None)]


@cache
def _script_table() -> NDArray[np.uint8]:
    every = np.arange(0x40000, dtype=np.uint32).tobytes().decode("utf-32-le", "surrogatepass")
    table = np.zeros(0x110000, np.uint8)
    for number, script in reversed(list(enumerate(SCRIPTS, 1))):
        for run in re.finditer(f"[{script}]+", every):
            table[run.start() : run.end()] = number
    return table


def neighbours(owner: Indices, distance: int) -> Indices:
    """For each position: the one `distance` before it, itself, and the one `distance` after."""
    here = np.arange(len(owner))
    near = np.zeros((len(owner), 3), np.int64)
    same = owner[distance:] == owner[:-distance]
    near[distance:, 0] = here[:-distance] * same
    near[:, 1] = here
    near[:-distance, 2] = here[distance:] * same
    return near


class Featurizer:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._characters = np.zeros(0x110000, np.uint16)
        self._characters[code_points(lexicon.characters)] = range(1, len(lexicon.characters) + 1)
        numbers = {name: n for n, name in enumerate(lexicon.parts_of_speech, 1)}
        self._parts = np.array([numbers.get(name, 0) for name in part_of_speech_names()])
        self._scripts = _script_table()
        self._local = threading.local()  # a tokenizer serves one thread

    def __call__(self, texts: Sequence[str]) -> Features:
        """Features of non-empty texts no longer than the tagger's windows."""
        sizes = np.array([1, *map(len, texts)])
        codes = code_points("\0" + "".join(texts))
        words = self._words(texts, np.cumsum(sizes))
        first, last = words["first"], words["last"]
        lengths = last - first + 1
        script = self._scripts[codes].astype(np.int64)
        position = np.zeros(len(codes), np.int64)
        position[first] += 1
        position[last] += 2
        owner = np.repeat(np.arange(len(sizes)), sizes)
        return {
            **words,
            **self._listed(codes, owner, first, lengths),
            "character": self._characters[codes].astype(np.int64),
            "script": script,
            "position": position,
            "shape": script[first] * LONGEST_SHAPE + np.minimum(lengths, LONGEST_SHAPE) - 1,
            "word": np.repeat(np.arange(len(first)), lengths),
            "character_owner": owner,
            "word_owner": owner[first],
        }

    def _words(self, texts: Sequence[str], offsets: Indices) -> Features:
        if not hasattr(self._local, "tokenizer"):
            self._local.tokenizer = dictionary().create("C", fields={"pos", "normalized_form"})
        analyses = list(map(self._local.tokenizer.tokenize, texts))
        words = list(itertools.chain.from_iterable(analyses))
        ends = np.fromiter(map(Morpheme.end, words), np.int64)
        ends = np.append(1, ends + np.repeat(offsets[:-1], list(map(len, analyses))))
        parts = self._parts[np.fromiter(map(Morpheme.part_of_speech_id, words), np.int64)]
        rows = self._lexicon.rows[word_keys(map(Morpheme.normalized_form, words))]
        starts = np.append(0, ends[:-1])
        real = ends > starts  # Sudachi gives empty words where one character expands to several
        return {
            "first": starts[real],
            "last": ends[real] - 1,
            "part_of_speech": np.append(0, parts)[real],
            "vector": np.concatenate([[0], rows], dtype=np.int64)[real],
        }

    def _listed(
        self, codes: NDArray[np.uint32], owner: Indices, first: Indices, lengths: Indices
    ) -> Features:
        """The kinds of listed word that begin, pass and end at each character, however split."""
        begins, inside, ends = np.zeros((3, len(codes)), np.int64)
        kinds = np.zeros(len(first), np.int64)
        for length, keys in gram_keys(codes):
            found = self._lexicon.kinds[keys]
            at = np.flatnonzero(found)
            at = at[owner[at] == owner[at + length - 1]]
            begins[at] |= found[at]
            ends[at + length - 1] |= found[at]
            for step in range(1, length - 1):
                inside[at + step] |= found[at]
            whole = np.flatnonzero(lengths == length)
            kinds[whole] = found[first[whole]]
        return {"begins": begins, "inside": inside, "ends": ends, "kinds": kinds}
