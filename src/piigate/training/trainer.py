"""Train the built-in tagger, from nothing or from an earlier model."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from importlib.metadata import version
from random import Random

import numpy as np
import torch
from torch import Tensor

from piigate.compact.features import Featurizer
from piigate.compact.model import Model
from piigate.labels import DIRECT
from piigate.training.augment import Augmenter, forget
from piigate.training.examples import Example, Source, allowed_classes, examples_of, text_of
from piigate.training.graph import with_graph
from piigate.training.network import Dropout, Network
from piigate.training.optimizer import Optimizer
from piigate.training.recipe import Settings
from piigate.training.values import Values
from piigate.training.vocabulary import build_lexicon
from piigate.training.wordlists import WordLists

_SHARDS = 2  # threads that each take part of a batch; fixed, so that results are too
_MINING_POINTS = (0.25, 0.45, 0.65, 0.8)
_MINED_SHARE = 0.15


@dataclass
class _Pool:
    source: Source
    examples: list[Example]
    mined: list[Example] = field(default_factory=list)


def partial_label_loss(logits: Tensor, allowed: Tensor) -> Tensor:
    """Summed negative log of the probability on each position's allowed classes."""
    return -logits.log_softmax(1).masked_fill(~allowed, -1e4).logsumexp(1).sum()


def _prepare_thread() -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # tiny gradients would slow every product by half


class Trainer:
    def __init__(
        self,
        sources: Sequence[Source],
        settings: Settings,
        lists: WordLists,
        *,
        base: Model | None = None,
        held_out: Collection[str] = (),
    ) -> None:
        self._settings = settings
        examples = [list(examples_of(source, settings.labels)) for source in sources]
        seen = defaultdict(set)
        for source, listed in zip(sources, examples, strict=True):
            for piece in (p for example in listed for p in example if p.is_entity and source.swap):
                seen[piece.labels[0]].add(piece.text)
        values = Values(lists, {label: sorted(texts) for label, texts in seen.items()})
        self._augmenter = Augmenter(lists, values, settings.labels, held_out)
        self._pools = [
            _Pool(source, [self._augmenter.with_nouns(example) for example in listed])
            for source, listed in zip(sources, examples, strict=True)
        ]
        self._odds = [
            source.share * len(listed) / sum(len(text_of(example)) for example in listed)
            for source, listed in zip(sources, examples, strict=True)
        ]
        texts = (text_of(example) for listed in examples for example in listed)
        self._lexicon = base.lexicon if base else build_lexicon(texts, lists)
        self._featurize = Featurizer(self._lexicon)
        self._shape = base.shape if base else settings.shape
        torch.manual_seed(settings.seed)
        dropout = Dropout(settings.dropout, settings.seed)
        self._network = Network(self._shape, self._lexicon, 1 + 4 * len(settings.labels), dropout)
        if base:
            self._network.continue_from(base, settings.labels)

    def steps(self) -> Iterator[float]:
        """Train, yielding each step's loss per character."""
        settings = self._settings
        parameters = dict(self._network.named_parameters())
        optimizer = Optimizer(parameters, settings.weight_decay)
        mining = {int(point * settings.steps) for point in _MINING_POINTS}
        _prepare_thread()
        with ThreadPoolExecutor(_SHARDS, initializer=_prepare_thread) as threads:
            for step in range(settings.steps):
                if step in mining:
                    list(threads.map(self._mine, [p for p in self._pools if p.source.mine]))
                losses, shards = zip(
                    *threads.map(partial(self._gradients, step), range(_SHARDS)), strict=True
                )
                for parameter, *gradients in zip(parameters.values(), *shards, strict=True):
                    parameter.grad = sum(gradients[1:], gradients[0])
                torch.nn.utils.clip_grad_norm_(parameters.values(), 1.0)
                progress = step / settings.steps
                optimizer.step(
                    settings.learning_rate * min(progress / 0.02, 1, (1 - progress) / 0.8)
                )
                yield sum(losses)

    def model(self) -> Model:
        weights = {name: p.detach().numpy().copy() for name, p in self._network.named_parameters()}
        weights["head.bias"][1:] += np.repeat(
            [self._settings.bias.get(x, 0) for x in self._settings.labels], 4
        )
        dictionary = version("sudachidict-core")
        return with_graph(
            Model(self._settings.labels, self._shape, dictionary, self._lexicon, weights)
        )

    def _batch(self, rng: Random) -> list[Example]:
        batch: list[Example] = []
        room = self._settings.batch_characters // _SHARDS
        while room > 0:
            [pool] = rng.choices(self._pools, self._odds)
            # A handful of mined examples must not take up their whole share.
            is_mined = rng.random() < min(_MINED_SHARE, 10 * len(pool.mined) / len(pool.examples))
            drawn = rng.choice(pool.mined if is_mined else pool.examples)
            example = self._augmenter.vary(drawn, pool.source.swap, rng)
            length = len(text_of(example))
            room -= length
            if batch and length < 200 and batch[-1][-1].text[-1] == "。" and rng.random() < 0.15:
                batch[-1] += example  # users' texts also change subject
            else:
                batch.append(example)
        return batch

    def _gradients(self, step: int, shard: int) -> tuple[float, tuple[Tensor, ...]]:
        settings = self._settings
        batch = self._batch(Random(f"{settings.seed} {step} {shard}"))
        rng = np.random.default_rng([settings.seed, step, shard])
        features = self._featurize([text_of(example) for example in batch])
        forget(features, rng)
        allowed = torch.from_numpy(allowed_classes(batch, settings.labels))
        logits = self._network(features, rng)[1:]
        loss = partial_label_loss(logits, allowed) / settings.batch_characters
        return loss.item(), torch.autograd.grad(loss, list(self._network.parameters()))

    @torch.no_grad()
    def _mine(self, pool: _Pool) -> None:
        labels = self._settings.labels
        is_direct = np.array([False, *np.repeat([label in DIRECT for label in labels], 4)])
        for start in range(0, len(pool.examples), 32):
            batch = pool.examples[start : start + 32]
            features = self._featurize([text_of(example) for example in batch])
            odds = self._network(features)[1:].softmax(1).numpy()
            false = (odds * (is_direct & ~allowed_classes(batch, labels))).sum(1) > 0.2
            pool.mined += [batch[n - 1] for n in np.unique(features["character_owner"][1:][false])]
