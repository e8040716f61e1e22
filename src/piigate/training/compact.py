"""Train the built-in tagger, from nothing or from an earlier model."""

from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
import torch
from torch import Tensor

from piigate.compact.detector import WEIGHTS
from piigate.compact.features import Featurizer
from piigate.compact.lexicon import Lexicon
from piigate.compact.model import Model
from piigate.compact.pipeline import Pipeline
from piigate.compact.tagger import Tagger
from piigate.labels import KNOWN_DIRECT
from piigate.spans import Span
from piigate.training.augment import forget
from piigate.training.descent import Descent, partial_label_loss, prepare_thread
from piigate.training.examples import Corpus, allowed_classes, class_bias, text_of
from piigate.training.graph import with_graph
from piigate.training.mixture import Mixture, Pool
from piigate.training.network import Dropout, Network, is_hidden
from piigate.training.precision import fast_products
from piigate.training.settings import TrainingSettings
from piigate.training.vocabulary import build_lexicon, common_characters
from piigate.training.wordlists import WordLists

_MINING_POINTS = (0.25, 0.45, 0.65, 0.8)


class CompactTrainer:
    def __init__(
        self,
        sources: Sequence[Corpus],
        settings: TrainingSettings,
        lists: WordLists,
        *,
        base: Model | None = None,
        held_out: Collection[str] = (),
        checkpoint: Path | None = None,
    ) -> None:
        self._settings = settings
        self._mixture = Mixture(
            sources, settings.labels, lists if settings.vary else None, held_out
        )
        self._lexicon = base.lexicon if base else self._new_lexicon(lists)
        self._featurize = Featurizer(self._lexicon)
        self._shape = base.shape if base else settings.shape
        torch.manual_seed(settings.seed)
        dropout = Dropout(settings.dropout, settings.seed)
        self._network = Network(self._shape, self._lexicon, 1 + 4 * len(settings.labels), dropout)
        if base:
            self._network.continue_from(base, settings.labels)
        parameters = dict(self._network.named_parameters())
        self.descent = Descent(parameters, is_hidden, settings, checkpoint)
        for number, mined in self.descent.notes.items():
            pool = self._mixture.pools[int(number)]
            pool.mined = [pool.examples[n] for n in mined]

    def _new_lexicon(self, lists: WordLists) -> Lexicon:
        texts = self._mixture.texts()
        if self._settings.keep_lexicon:
            return replace(Model.load(WEIGHTS).lexicon, characters=common_characters(texts, lists))
        return build_lexicon(texts, lists)

    def steps(self) -> Iterator[float]:
        """Train, yielding each step's loss per character."""
        mining = {int(point * self._settings.steps) for point in _MINING_POINTS}
        steps = self.descent.steps(self._loss)
        while self.descent.done < self._settings.steps:
            if self.descent.done in mining:
                self._mine()
            yield next(steps)

    def model(self) -> Model:
        weights = {name: p.detach().numpy().copy() for name, p in self._network.named_parameters()}
        weights["head.bias"] += class_bias(self._settings.bias, self._settings.labels)
        dictionary = version("sudachidict-core")
        return with_graph(
            Model(self._settings.labels, self._shape, dictionary, self._lexicon, weights)
        )

    def detect(self, texts: Sequence[str]) -> list[list[Span]]:
        with TemporaryDirectory() as folder:
            self.save(Path(folder))
            return list(Pipeline(Tagger.load(Path(folder)))(texts, [""] * len(texts)))

    def save(self, folder: Path) -> None:
        self.model().save(folder)

    def _loss(self, step: int, shard: int) -> Tensor:
        settings = self._settings
        characters = settings.batch_characters // settings.threads
        batch = self._mixture.batch(characters, Random(f"{settings.seed} {step} {shard}"))
        rng = np.random.default_rng([settings.seed, step, shard])
        features = self._featurize([text_of(example) for example in batch])
        forget(features, rng)
        allowed = torch.from_numpy(allowed_classes(batch, settings.labels))
        with fast_products(allowed.device):
            logits = self._network(features, rng)[1:]
        return partial_label_loss(logits, allowed) / settings.batch_characters

    def _mine(self) -> None:
        pools = {str(n): pool for n, pool in enumerate(self._mixture.pools) if pool.source.mine}
        notes = self.descent.notes
        with ThreadPoolExecutor(self._settings.threads, initializer=prepare_thread) as threads:
            for number, wrong in zip(pools, threads.map(self._wrong, pools.values()), strict=True):
                pools[number].mined += [pools[number].examples[n] for n in wrong]
                notes[number] = torch.tensor([*notes.get(number, ()), *wrong], dtype=torch.long)

    @torch.no_grad()
    def _wrong(self, pool: Pool) -> list[int]:
        """The examples in which the model finds false direct identifiers."""
        labels = self._settings.labels
        is_direct = np.array([False, *np.repeat([label in KNOWN_DIRECT for label in labels], 4)])
        wrong = []
        for start in range(0, len(pool.examples), 32):
            batch = pool.examples[start : start + 32]
            features = self._featurize([text_of(example) for example in batch])
            odds = self._network(features)[1:].softmax(1).numpy()
            false = (odds * (is_direct & ~allowed_classes(batch, labels))).sum(1) > 0.2
            wrong += (start - 1 + np.unique(features["character_owner"][1:][false])).tolist()
        return wrong
