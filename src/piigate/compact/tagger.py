"""Run the network over texts of any length, and decode its scores into spans.

1. `batches` cuts the texts into windows, each with a margin of context on both sides.
2. `Tagger.score` runs the network on a batch. Nearly every character is surely outside any span
   (class O), so only the scores of the other, doubtful ones are kept.
3. `Tagger.decode` finds the best BIOES path through each run of doubtful characters. A sure O ends
   any span, so the runs are independent and are decoded all at once. A run may cross windows.
"""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from piigate import bioes
from piigate.compact.features import Features, Featurizer, Indices
from piigate.compact.model import Model
from piigate.compact.runtime import OnnxNetwork
from piigate.spans import Span

# A long text is scored in windows, with context on both sides. At 12 bytes a character after
# NFKC, a window and its margins stay within both of Sudachi's limits.
_WINDOW, _MARGIN = 4000, 160
_BATCH = 4000  # characters; small enough for the processor's cache
_SURE = np.log(0.995)  # a character this likely to be O is O
_LONGEST_RUN, _MOST_WAITING = 2000, 30_000  # doubtful characters; these bound time and memory
_LONGEST_CAPTION = 60
_THREADS = min(os.cpu_count() or 1, 8)  # the GIL lets no more be of use

# From texts and their features to the log-probabilities of each position's classes.
Classify = Callable[[Sequence[str], Features], bioes.Scores]


def with_caption(text: str, caption: str) -> str:
    """The model reads a caption as it reads one in a form."""
    return f"{caption[:_LONGEST_CAPTION]}:{text}" if caption else text


class Window(NamedTuple):
    text: str
    start: int  # the part of `text` that this window decides
    end: int


@dataclass(frozen=True)
class ScoredBatch:
    """The network's view of some windows, laid end to end without their margins."""

    word_starts: NDArray[np.bool_]
    doubtful: NDArray[np.bool_]  # may be part of a span
    scores: bioes.Scores  # of the doubtful characters only


@dataclass(slots=True)
class Tagged:
    """A text's spans and, for the rules that correct them, two flags for each character."""

    text: str = field(repr=False)
    spans: list[Span]
    word_starts: NDArray[np.bool_]
    doubtful: NDArray[np.bool_]


def batches(texts: Sequence[str], limit: int = _BATCH) -> Iterator[list[Window]]:
    """The texts' windows in order, in lists that each decide about `limit` characters."""
    batch: list[Window] = []
    size = 0
    for text in texts:
        for start in range(0, len(text), _WINDOW):
            left, end = max(start - _MARGIN, 0), min(start + _WINDOW, len(text))
            batch.append(Window(text[left : end + _MARGIN], start - left, end - left))
            size += end - start
            if size >= limit:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch


class Tagger:
    """Decodes the scores of any network that classifies characters, not only the built-in one.

    Args:
        labels: In the order of the classes: O, then four classes for each label.
        featurize: From texts to their characters' features.
        classify: The network.
        batch: How many characters to score in one call.
        threads: How many calls may run at once.
    """

    def __init__(
        self,
        labels: tuple[str, ...],
        featurize: Featurizer,
        classify: Classify,
        *,
        batch: int = _BATCH,
        threads: int = _THREADS,
    ) -> None:
        self.labels, self.featurize, self.classify = labels, featurize, classify
        self.batch, self.threads = batch, threads

    @classmethod
    def load(cls, folder: Path) -> "Tagger":
        """A model of the built-in kind."""
        model = Model.load(folder)
        if model.dictionary != (installed := version("sudachidict-core")):
            warnings.warn(
                f"This model was trained with SudachiDict-core {model.dictionary}, but {installed} "
                "is installed and splits some words differently. Run the gates again.",
                stacklevel=2,
            )
        run = OnnxNetwork(model)
        return cls(model.labels, Featurizer(model.lexicon), lambda _, features: run(features))

    def score(self, batch: Sequence[Window]) -> ScoredBatch:
        """Safe to call from several threads."""
        texts = [window.text for window in batch]
        features = self.featurize(texts)
        scores = self.classify(texts, features)
        # Each window is three parts: margin, decided text, margin. Row 0 is the features' boundary.
        parts = [(w.start, w.end - w.start, len(w.text) - w.end) for w in batch]
        kept = 1 + np.flatnonzero(np.repeat([False, True, False] * len(batch), np.ravel(parts)))
        doubtful = scores[kept, 0] < _SURE
        word_starts = features["position"][kept] % 2 == 1  # the lowest bit marks a word's start
        return ScoredBatch(word_starts, doubtful, scores[kept[doubtful]])

    def decode(self, texts: Sequence[str], scored: Iterable[ScoredBatch]) -> list[Tagged]:
        """Decode whole texts, so that a span may cross from one window to the next.

        Offsets here count through all the texts, laid end to end. Scores wait until there are
        enough to be worth decoding, or the last batch has come.
        """
        bounds = np.cumsum([0, *map(len, texts)])
        word_starts, doubtful = np.zeros((2, bounds[-1]), np.bool_)
        tagged = [  # each holds views of those two arrays, which the loop below fills
            Tagged(text, [], word_starts[start:end], doubtful[start:end])
            for text, (start, end) in zip(texts, pairwise(bounds.tolist()), strict=True)
        ]
        seen = decoded = 0  # the offsets up to which scores have come, and have been decoded
        waiting: list[bioes.Scores] = []
        for part in scored:
            here = slice(seen, seen + len(part.doubtful))
            seen = here.stop
            word_starts[here], doubtful[here] = part.word_starts, part.doubtful
            waiting.append(part.scores)
            if seen < bounds[-1] and sum(map(len, waiting)) < _MOST_WAITING:
                continue
            scores = np.concatenate(waiting)
            positions = decoded + np.flatnonzero(doubtful[decoded:seen])
            owners = np.searchsorted(bounds, positions, "right") - 1  # each one's text
            runs = _runs(positions + owners)  # the sum leaves a gap between texts, to end a run
            if seen < bounds[-1]:  # the last run may go on in the next window
                runs, last = runs[:-1], runs[-1]
                scores, waiting, decoded = scores[:last], [scores[last:]], positions[last]
            for owner, span in self._spans(scores, runs, positions - bounds[owners], owners):
                tagged[owner].spans.append(span)
        return tagged

    def _spans(
        self, scores: bioes.Scores, runs: Indices, positions: Indices, owners: Indices
    ) -> Iterator[tuple[int, Span]]:
        """Each span with its text's index. `positions` and `owners` place the rows of `scores`."""
        path = bioes.viterbi(scores, np.diff(runs, append=len(scores)))
        starts, ends, labels = bioes.spans_of(path)
        spans = map(
            Span,
            positions[starts].tolist(),
            (positions[ends - 1] + 1).tolist(),
            map(self.labels.__getitem__, labels.tolist()),
            _confidences(scores, starts, ends, labels).tolist(),
        )
        return zip(owners[starts].tolist(), spans, strict=True)


def _runs(positions: Indices) -> Indices:
    """Where each run of consecutive positions begins. One far longer than any span is cut."""
    rows = np.arange(len(positions))
    begins_run = np.diff(positions, prepend=-2) != 1
    firsts = np.maximum.accumulate(np.where(begins_run, rows, 0))  # the first row of each row's run
    return np.flatnonzero((rows - firsts) % _LONGEST_RUN == 0)


def _confidences(
    scores: bioes.Scores, starts: Indices, ends: Indices, labels: Indices
) -> NDArray[np.float64]:
    """The mean, over a span's characters, of the probability of its label."""
    lengths = ends - starts
    # Gather every span's rows end to end, and from each row the four classes of the span's label.
    firsts = np.cumsum(lengths) - lengths
    rows = np.arange(lengths.sum()) + np.repeat(starts - firsts, lengths)
    classes = 1 + 4 * np.repeat(labels, lengths)[:, None] + np.arange(4)
    probabilities = np.exp(scores[rows[:, None], classes], dtype=np.float64).sum(axis=1)
    return np.asarray(np.add.reduceat(probabilities, firsts) / lengths).round(3)
