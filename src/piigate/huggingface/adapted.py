"""Running a fine-tuned encoder, alone or together with the built-in detector."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from piigate.adapter.layers import Adapter
from piigate.adapter.network import AdaptedNetwork
from piigate.bioes import Scores, class_names
from piigate.compact.detector import WEIGHTS
from piigate.compact.features import Features
from piigate.compact.tagger import Tagger
from piigate.huggingface.delta import Delta
from piigate.huggingface.quantized import quantize

_UNKNOWN = 1e-9  # the probability of a class that the built-in detector lacks


def load_tagger(folder: Path) -> Tagger:
    delta = Delta.load(folder)
    encoder = delta.encoder()
    device = encoder.model.device
    if device.type == "cpu":
        quantize(encoder.model)
    tagger = AdaptedNetwork(encoder, Adapter.load(folder).to(device)).tagger()
    if delta.compact_share:
        tagger.classify = Combined(tagger, Tagger.load(WEIGHTS), delta.compact_share)
    return tagger


class Combined:
    """A weighted mean of two taggers' probabilities. They miss different names."""

    def __init__(self, encoder: Tagger, compact: Tagger, compact_share: float) -> None:
        self._classify, self._compact, self._share = encoder.classify, compact, compact_share
        theirs = class_names(compact.labels)
        # For each of the encoder's classes, compact's column or, if it has none, an added one.
        self._columns = [
            theirs.index(name) if name in theirs else -1 for name in class_names(encoder.labels)
        ]

    def __call__(self, texts: Sequence[str], features: Features) -> Scores:
        quick = np.exp(self._compact.classify(texts, features))
        quick = np.pad(quick, ((0, 0), (0, 1)), constant_values=_UNKNOWN)[:, self._columns]
        slow = np.exp(self._classify(texts, features))
        scores: Scores = np.log(self._share * quick + (1 - self._share) * slow + _UNKNOWN)
        return scores
