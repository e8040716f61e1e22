"""Fine-tune OpenAI Privacy Filter."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import msgspec
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from piigate.opf.checkpoint import find_base
from piigate.opf.encoder import Encoder
from piigate.opf.tokenizer import Tokenizer
from piigate.opf.tuning import Tuning
from piigate.spans import Span
from piigate.training.adapted import AdaptedTrainer, starting_adapter
from piigate.training.descent import Descent, partial_label_loss
from piigate.training.examples import Corpus, Example, class_bias, text_of
from piigate.training.mixture import Mixture
from piigate.training.settings import TrainingSettings
from piigate.training.tokens import allowed_for_tokens
from piigate.training.wordlists import WordLists

_WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)} | {0x20: 0x3000}
_WIDE_RATE = 0.08


class Encoded(NamedTuple):
    ids: NDArray[np.int64]
    allowed: NDArray[np.bool_]  # each token's classes


def _some_wide(example: Example, rng: Random) -> Example:
    """OPF reads text as it is typed, and fresh values come in ASCII alone."""
    if rng.random() >= _WIDE_RATE:
        return example
    return [piece._replace(text=piece.text.translate(_WIDE)) for piece in example]


class OpfTrainer:
    def __init__(
        self,
        sources: Sequence[Corpus],
        settings: TrainingSettings,
        lists: WordLists | None,
        *,
        base: str | Path,
        held_out: Collection[str] = (),
        checkpoint: Path | None = None,
    ) -> None:
        self._varies = lists is not None
        self._mixture = Mixture(sources, settings.labels, lists, held_out, read=str)
        self._tuning = _tuning(self._mixture, settings, base, settings.labels)
        self._tokenize = self._tuning.tagger.tokenizer
        if self._tuning.network.device.type == "cuda":  # shards are for a CPU's cores
            settings = msgspec.structs.replace(settings, threads=1)
        self._settings = settings
        self.descent = Descent(
            self._tuning.parameters(), lambda n: n.endswith((".up", ".down")), settings, checkpoint
        )

    @property
    def tuning(self) -> Tuning:
        return self._tuning

    def steps(self) -> Iterator[float]:
        """Train, yielding each step's loss per character."""
        return self.descent.steps(self._loss)

    def detect(self, texts: Sequence[str]) -> list[list[Span]]:
        return list(self._tuning.tagger(texts))

    def save(self, folder: Path) -> None:
        bias = class_bias(self._settings.bias, self._settings.labels)
        self._tuning.shift_bias(torch.tensor(bias))
        self._tuning.save(folder)

    def batch(self, step: int, shard: int) -> list[Encoded]:
        settings = self._settings
        rng = Random(f"{settings.seed} {step} {shard}")
        batch = self._mixture.batch(settings.batch_characters // settings.threads, rng)
        if self._varies:
            batch = [_some_wide(example, rng) for example in batch]
        tokens = [self._tokenize(text_of(example)) for example in batch]
        return [
            Encoded(one.ids, allowed_for_tokens(example, one.offsets, settings.labels))
            for example, one in zip(batch, tokens, strict=True)
        ]

    def _loss(self, step: int, shard: int) -> Tensor:
        network, batch = self._tuning.network, self.batch(step, shard)
        ids, allowed = (
            torch.from_numpy(np.concatenate(parts)).to(network.device)
            for parts in zip(*batch, strict=True)
        )
        logits = network(ids, [len(one.ids) for one in batch])
        return partial_label_loss(logits, allowed) / self._settings.batch_characters


def _tuning(
    mixture: Mixture, settings: TrainingSettings, base: str | Path, labels: Sequence[str] | None
) -> Tuning:
    """The embeddings that learn are those of the training text's commonest tokens."""
    tokenize = Tokenizer(find_base(base) / "tokenizer.json")
    counts = Counter(token for text in mixture.texts() for token in tokenize(text).ids.tolist())
    torch.manual_seed(settings.seed)
    return Tuning(
        base,
        labels=labels,
        rank=None if settings.full else settings.rank,
        tokens=[token for token, _ in counts.most_common(settings.tokens)],
        reopen=True,
    )


def adapted_trainer(
    mixture: Mixture, settings: TrainingSettings, start: Path | str, checkpoint: Path | None
) -> AdaptedTrainer:
    """The adapter has the head, so OPF's own is left as it is."""
    tuning = _tuning(mixture, settings, start, labels=None)
    tuning.network.score.requires_grad_(False)
    encoder = Encoder(tuning.network, find_base(start))
    layers = starting_adapter(start, settings.labels, encoder.hidden_size)
    return AdaptedTrainer(mixture, settings, tuning, encoder, layers, checkpoint)
