"""Running a fine-tuned encoder, alone or together with the built-in detector."""

import re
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

_BATCH = 24_000  # characters
_LEAST = 1e-9  # of a probability
_SURE = 0.95  # on dev text, reading surer passages too found no more names
# Whole sentences, of 100 characters or more together. A short rest joins the passage before it.
_PASSAGE = re.compile(r".{100,}?[。\n](?=.{40})|.+", re.DOTALL)


def load_tagger(folder: Path) -> Tagger:
    delta = Delta.load(folder)
    encoder = delta.encoder()
    device = encoder.model.device
    if device.type == "cpu":
        quantize(encoder.model)
    tagger = AdaptedNetwork(encoder, Adapter.load(folder).to(device)).tagger()
    if not delta.compact_share:
        return tagger
    compact = Tagger.load(WEIGHTS)
    combined = Combined(tagger, compact, delta.compact_share)
    return Tagger(tagger.labels, compact.featurize, combined, batch=_BATCH, threads=1)


class Combined:
    """A weighted mean of two taggers' probabilities, since they miss different names.

    The encoder is a hundred times slower, so it reads only the passages in which the built-in
    detector has some doubt.
    """

    def __init__(self, encoder: Tagger, compact: Tagger, compact_share: float) -> None:
        self._featurize, self._classify = encoder.featurize, encoder.classify
        self._compact, self._share = compact, compact_share
        theirs = class_names(compact.labels)
        # For each of the encoder's classes, compact's column or, if it has none, an added one.
        self._columns = [
            theirs.index(name) if name in theirs else -1 for name in class_names(encoder.labels)
        ]
        self._may_skip = -1 not in self._columns

    def __call__(self, texts: Sequence[str], features: Features) -> Scores:
        """`features` are the built-in detector's."""
        quick = np.exp(self._compact.classify(texts, features))
        odds = np.pad(quick, ((0, 0), (0, 1)))[:, self._columns]
        is_sure = (odds.max(1) >= _SURE) & self._may_skip
        passages, rows = [], []
        first = 1
        for passage in (passage for text in texts for passage in _PASSAGE.findall(text)):
            if not is_sure[first : first + len(passage)].all():
                passages.append(passage)
                rows.append(np.arange(first, first + len(passage)))
            first += len(passage)
        if passages:
            slow = np.exp(self._classify(passages, self._featurize(passages))[1:])
            doubted = np.concatenate(rows)
            odds[doubted] = self._share * odds[doubted] + (1 - self._share) * slow
        scores: Scores = np.log(odds + _LEAST)
        return scores
