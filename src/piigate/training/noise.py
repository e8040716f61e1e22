"""The damage that OCR and speech recognition do, applied to a training example."""

import re
from random import Random

from piigate.training.examples import Example

_MISREAD = (
    "0O 1l 1I 5S 8B 2Z ー一 カ力 エ工 ロ口 タ夕 ト卜 ニ二 ハ八 へヘ "
    "りリ ソン シツ 日曰 士土 末未 大太 己已"
)
_LOOKALIKES = {pair[n]: pair[1 - n] for pair in _MISREAD.split() for n in (0, 1)}
_FILLERS = ("えー", "えーと", "あの", "あのー", "まあ", "その", "えっと", "はい")
_PAUSE = re.compile("[、。]")
_OCR_RATE, _SPEECH_RATE = 0.05, 0.04  # of examples
_MISREAD_RATE, _GAP_RATE = 0.2, 0.03  # of characters


def with_noise(example: Example, rng: Random) -> Example:
    """Most examples stay as they are."""
    draw = rng.random()
    if draw < _OCR_RATE:
        return [piece._replace(text=_scanned(piece.text, rng)) for piece in example]
    if draw < _OCR_RATE + _SPEECH_RATE:
        return [
            piece._replace(text=_spoken(piece.text, rng)) if piece.role == "text" else piece
            for piece in example
        ]
    return example


def _scanned(text: str, rng: Random) -> str:
    """With look-alike characters, and stray spaces and line ends inside the text."""
    characters: list[str] = []
    for character in text:
        if characters and rng.random() < _GAP_RATE:
            characters.append(rng.choice("  \n"))
        is_misread = character in _LOOKALIKES and rng.random() < _MISREAD_RATE
        characters.append(_LOOKALIKES[character] if is_misread else character)
    return "".join(characters)


def _spoken(text: str, rng: Random) -> str:
    """With a filler, a space or nothing in place of each pause."""
    return _PAUSE.sub(lambda _: rng.choice(["", " ", rng.choice(_FILLERS)]), text) or text
