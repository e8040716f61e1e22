"""Build the tagger's lexicon from chiVe, the word lists and the training text."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from piigate.compact.features import part_of_speech_names
from piigate.compact.lexicon import Lexicon, Lookup, WordKind, kind_table, word_keys
from piigate.compact.runtime import VECTOR_UNIT
from piigate.training.chive import Vectors, load_chive
from piigate.training.wordlists import ANY_NAME, WordLists, short_vowels, to_katakana

VECTOR_WIDTH = 192


def _reduced(table: NDArray[np.float32]) -> NDArray[np.int8]:
    """Principal components of the unit vectors, partly whitened, after a row of zeros."""
    unit = table.astype(np.float64) / np.linalg.norm(table, axis=1, keepdims=True).clip(1e-9)
    unit -= unit.mean(axis=0)
    variances, axes = np.linalg.eigh(unit.T @ unit)
    reduced = unit @ axes[:, -VECTOR_WIDTH:] / variances[-VECTOR_WIDTH:] ** 0.25
    steps = np.rint(reduced / reduced.std() / VECTOR_UNIT).clip(-127, 127)
    return np.pad(steps, ((1, 0), (0, 0))).astype(np.int8)


def _inferred_kinds(chive: Vectors, known: dict[str, WordKind]) -> dict[str, WordKind]:
    """Words that Sudachi lacks take the kind of most listed words that share their vector."""
    votes: dict[int, Counter[WordKind]] = defaultdict(Counter)
    for word, kind in known.items():
        votes[chive.rows[word]][WordKind.OTHER_NAME if kind & ANY_NAME else kind] += 1
    winners = {}
    for row, counter in votes.items():
        [(kind, count)] = counter.most_common(1)
        if kind.bit_count() == 1 and kind != WordKind.ALSO_PLAIN and count > 0.6 * counter.total():
            winners[row] = kind
    unlisted = (item for item in chive.rows.items() if item[0] not in known)
    return {w: winners[row] for w, row in unlisted if row in winners and len(w) > 2}


def _kinds(chive: Vectors, lists: WordLists) -> dict[str, WordKind]:
    kinds: dict[str, WordKind] = defaultdict(lambda: WordKind(0))

    def add(words: Iterable[str], kind: WordKind) -> None:
        for word in set(words):
            kinds[word.lower()] |= kind

    for names, kind in (
        (lists.surnames, WordKind.COMMON_SURNAME),
        (lists.given_names, WordKind.GIVEN_NAME),
    ):
        add((name.kanji for name in names), kind)
        add((name.kana for name in names if len(name.kana) > 2), kind)
        add((to_katakana(name.kana) for name in names), kind)
        add((name.romaji for name in names if len(name.romaji) > 3), kind)
        add((short for n in names if len(short := short_vowels(n.romaji)) > 3), kind)
    add((name for name in lists.latin_names if len(name) > 3), WordKind.OTHER_NAME)
    add((part for place in lists.places for part in place[1:]), WordKind.PLACE)
    add(lists.occupations, WordKind.OCCUPATION)
    for word, kind in (
        _inferred_kinds(chive, lists.dictionary_kinds) | lists.dictionary_kinds
    ).items():
        if kind != WordKind.ALSO_PLAIN or word in kinds:
            add([word], kind)
    return dict(sorted(kinds.items()))


def common_characters(texts: Iterable[str], lists: WordLists) -> str:
    counts = Counter("".join(texts))
    counts.update("".join(name.kanji for name in (*lists.surnames, *lists.given_names)))
    counts.update("".join(lists.dictionary_kinds))
    return "".join(sorted(char for char, count in counts.items() if count >= 6))


def build_lexicon(texts: Iterable[str], lists: WordLists) -> Lexicon:
    chive = load_chive()
    rows = np.array(list(chive.rows.values()), np.uint16) + np.uint16(1)
    return Lexicon(
        characters=common_characters(texts, lists),
        parts_of_speech=tuple(sorted(set(part_of_speech_names()))),
        vectors=_reduced(chive.table),
        rows=Lookup.of(word_keys(chive.rows), rows),
        kinds=kind_table(_kinds(chive, lists)),
    )
