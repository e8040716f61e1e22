"""Vary an example afresh each time that it is drawn."""

import re
from collections.abc import Callable, Collection, Mapping
from functools import partial
from random import Random

import numpy as np

from piigate.compact.features import Features
from piigate.text.dictionary import dictionary
from piigate.training.examples import OUTSIDE, SURE, Example, Piece, folded
from piigate.training.numerals import scramble
from piigate.training.values import Values
from piigate.training.wordlists import WordLists

_HONORIFIC = re.compile("^ ?(?:さん|様|さま|氏|殿|君|くん|ちゃん|先生)")
_HONORIFICS = [
    ""
] * 7 + "さん 様 さま 氏 殿 君 くん ちゃん 先生 サン 先輩 主任 課長 部長 師長 Dr Ns".split()
_LONG_NUMBER = re.compile("[0-9]{5,}")
_PUNCTUATION: list[Mapping[int, int | None]] = [
    str.maketrans("、。", ",."),
    str.maketrans("、。", "  "),
    str.maketrans("。", "\n"),
    str.maketrans("\n", " "),
    str.maketrans("", "", "、。\n"),
    str.maketrans(":()", "   "),
]
_PARTICLE = re.compile("[はがのとにをもへや]|から|より")
_NOUN_RATE = 0.2
_SPELLING_RATE = 0.05
_RECAST_NAME, _RECAST_NOUN = 0.35, 0.1


def _recast_rate(piece: Piece) -> float:
    if piece.role == "noun":
        return _RECAST_NOUN
    return _RECAST_NAME if piece.labels[0] in ("PERSON", "REGION", "ORGANIZATION") else 0


def _stands_alone(before: Example, following: Piece) -> bool:
    """Not part of a compound, and with no honorific: any noun could stand there."""
    is_first = not before or before[-1].text[-1] in "はがのとにをもでやて、。\n"
    return is_first and following.role == "text" and bool(_PARTICLE.match(following.text))


class Augmenter:
    """`held_out` values never reach the model: they are always replaced and never drawn."""

    def __init__(
        self, lists: WordLists, values: Values, labels: Collection[str], held_out: Collection[str]
    ) -> None:
        self._values, self._labels, self._held_out = values, labels, held_out
        self._nouns = {noun for nouns in lists.nouns.values() for noun in nouns}
        self._tokenizer = dictionary().create("C")

    def with_nouns(self, example: Example) -> Example:
        """The same text, with replaceable nouns as pieces of their own."""
        pieces = []
        for piece, following in zip(example, [*example[1:], None], strict=True):
            if piece.role == "span":
                pieces.append(piece)
                continue
            # The words just before an ID are what make it one.
            limit = len(piece.text) - 10 * (following is not None and "ID" in following.labels)
            done = 0
            for word in self._tokenizer.tokenize(piece.text):
                if word.surface().lower() in self._nouns and word.end() <= limit:
                    pieces.append(Piece(piece.text[done : word.begin()], piece.labels))
                    pieces.append(Piece(word.surface(), piece.labels, "noun"))
                    done = word.end()
            pieces.append(Piece(piece.text[done:], piece.labels))
        return [piece for piece in pieces if piece.text]

    def vary(self, example: Example, swap: float, rng: Random) -> Example:
        punctuation = rng.choice(_PUNCTUATION) if rng.random() < 0.15 else {}
        pieces = self._cropped(example, rng)
        varied: Example = []
        for piece, following in zip(pieces, [*pieces[1:], None], strict=True):
            text = piece.text
            if piece.confidence < SURE:
                varied.append(piece)
                continue
            if piece.role == "text":
                text = _LONG_NUMBER.sub(lambda run: scramble(run[0], rng), text)
                text = text.translate(punctuation) or text
                if varied and varied[-1].labels == ("PERSON",) and rng.random() < 0.25:
                    text = _HONORIFIC.sub(rng.choice(_HONORIFICS), text) or text
            elif (
                following
                and rng.random() < swap * _recast_rate(piece)
                and _stands_alone(varied, following)
            ):
                varied.append(self._recast(following.labels, rng))
                continue
            elif piece.is_entity:
                if rng.random() < swap or folded(text) in self._held_out:
                    text = self._fresh(partial(self._values.like, piece.labels[0], text, rng))
            elif piece.role == "noun":
                if rng.random() < _NOUN_RATE:
                    text = self._values.noun(text, rng)
            elif "ORGANIZATION" in piece.labels and rng.random() < swap / 2:
                text = self._values.proper_noun(text, rng)
            varied.append(Piece(text, piece.labels, piece.role))
        return varied

    def _recast(self, plain: tuple[str, ...], rng: Random) -> Piece:
        """Another kind of word for this place.

        Without it the model learns each sentence by heart, and then nothing from the new values.
        """
        values = self._values
        [label] = rng.choices(["PERSON", "REGION", "ORGANIZATION", OUTSIDE], [8, 3, 3, 6])
        if label == OUTSIDE or label not in self._labels:
            return Piece(values.noun(rng.choice(["カナ", "漢字"]), rng), plain)
        return Piece(self._fresh(partial(values.unmistakable, label, rng)), (label,))

    def _fresh(self, draw: Callable[[], str]) -> str:
        draws = (draw() for _ in range(20))
        return next((value for value in draws if value and value not in self._held_out), "〓")

    def _cropped(self, example: Example, rng: Random) -> Example:
        """Now and then a few sentences only, since users also pass short texts."""
        if rng.random() > 0.2:
            return example
        cuts = [
            0,
            *(n for n, p in enumerate(example[:-1], 1) if p.text[-1] in "。\n"),
            len(example),
        ]
        first = rng.randrange(len(cuts) - 1)
        cropped = example[cuts[first] : cuts[min(first + rng.randint(1, 2), len(cuts) - 1)]]
        if cropped[-1].text in ("。", "\n") and len(cropped) > 1:
            cropped.pop()
        return cropped


def forget(features: Features, rng: np.random.Generator) -> None:
    """Hide some dictionary knowledge, as it is missing for the words that no list holds."""
    words = len(features["first"])
    for name, rate in ("vector", 0.1), ("part_of_speech", 0.1):
        features[name] *= rng.random(words) >= rate
    listed = rng.random(words) >= 0.12
    features["kinds"] *= listed
    for name in ("begins", "inside", "ends"):
        features[name] *= listed[features["word"]]
    features["character"] *= rng.random(len(features["character"])) >= 0.03
    features["character"] *= (rng.random(words) >= _SPELLING_RATE)[features["word"]]
