"""Run the network over texts of any length, and decode its scores into spans."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from piigate import bioes
from piigate.compact.features import Featurizer, Indices
from piigate.compact.model import Model
from piigate.compact.runtime import Runtime
from piigate.spans import Span

_WINDOW, _MARGIN = 4000, 160  # a long text is scored in windows, with context on both sides
_BATCH = 4000  # characters; small enough for the processor's cache
_SURE = np.log(0.995)  # a character this likely to be O is O
_LONGEST_CAPTION = 60


def with_caption(text: str, caption: str) -> str:
    """The model reads a caption as it reads one in a form."""
    return f"{caption[:_LONGEST_CAPTION]}:{text}" if caption else text


class Window(NamedTuple):
    text: str
    start: int  # the part of `text` that this window decides
    end: int


@dataclass(frozen=True)
class Scored:
    """The network's view of some windows, laid end to end without their margins."""

    word_starts: NDArray[np.bool_]
    doubtful: NDArray[np.bool_]  # may be part of a span
    scores: bioes.Scores  # of the doubtful characters only


@dataclass(slots=True)
class Tagged:
    text: str = field(repr=False)
    spans: list[Span]
    word_starts: NDArray[np.bool_]
    doubtful: NDArray[np.bool_]


def batches(texts: Sequence[str]) -> Iterator[list[Window]]:
    batch: list[Window] = []
    size = 0
    for text in texts:
        for start in range(0, len(text), _WINDOW):
            left, end = max(start - _MARGIN, 0), min(start + _WINDOW, len(text))
            batch.append(Window(text[left : end + _MARGIN], start - left, end - left))
            size += end - start
            if size >= _BATCH:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch


class Tagger:
    def __init__(self, model: Model) -> None:
        self.labels = model.labels
        self._featurize = Featurizer(model.lexicon)
        self._run = Runtime(model)

    def score(self, batch: Sequence[Window]) -> Scored:
        """Safe to call from several threads."""
        features = self._featurize([window.text for window in batch])
        scores = self._run(features)
        parts = [(w.start, w.end - w.start, len(w.text) - w.end) for w in batch]
        kept = 1 + np.flatnonzero(np.repeat([False, True, False] * len(batch), np.ravel(parts)))
        doubtful = scores[kept, 0] < _SURE
        return Scored(features["position"][kept] % 2 == 1, doubtful, scores[kept[doubtful]])

    def decode(self, texts: Sequence[str], scored: Sequence[Scored]) -> list[Tagged]:
        """Decode whole texts, so that a span may cross from one window to the next."""
        word_starts = np.concatenate([part.word_starts for part in scored])
        doubtful = np.concatenate([part.doubtful for part in scored])
        scores = np.concatenate([part.scores for part in scored])
        bounds = np.cumsum([0, *map(len, texts)])
        positions = np.flatnonzero(doubtful)
        owners = np.searchsorted(bounds, positions, "right") - 1
        runs = np.flatnonzero(np.diff(positions + owners, prepend=-2) != 1)
        starts, ends, labels = bioes.spans_of(
            bioes.viterbi(scores, np.diff(runs, append=len(scores)))
        )
        tagged = [
            Tagged(text, [], word_starts[start:end], doubtful[start:end])
            for text, start, end in zip(texts, bounds.tolist(), bounds[1:].tolist(), strict=False)
        ]
        columns = (
            owners[starts],
            positions[starts] - bounds[owners[starts]],
            ends - starts,
            labels,
            _confidences(scores, starts, ends, labels),
        )
        for owner, start, length, label, confidence in zip(
            *(c.tolist() for c in columns), strict=True
        ):
            tagged[owner].spans.append(Span(start, start + length, self.labels[label], confidence))
        return tagged


def _confidences(
    scores: bioes.Scores, starts: Indices, ends: Indices, labels: Indices
) -> NDArray[np.float64]:
    """The mean, over a span's characters, of the probability of its label."""
    lengths = ends - starts
    firsts = np.cumsum(lengths) - lengths
    rows = np.arange(lengths.sum()) + np.repeat(starts - firsts, lengths)
    classes = 1 + 4 * np.repeat(labels, lengths)[:, None] + np.arange(4)
    odds = np.exp(scores[rows[:, None], classes], dtype=np.float64).sum(axis=1)
    return np.asarray(np.add.reduceat(odds, firsts) / lengths).round(3)
