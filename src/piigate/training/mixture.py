"""Batches of varied examples, drawn from several sources by their shares."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from random import Random

from piigate.text.reading import as_read
from piigate.training.augment import Augmenter
from piigate.training.examples import (
    OUTSIDE,
    SURE,
    Corpus,
    Example,
    Piece,
    examples_of,
    folded,
    text_of,
)
from piigate.training.noise import with_noise
from piigate.training.values import Values
from piigate.training.wordlists import WordLists

_MINED_SHARE = 0.15


@dataclass(repr=False)
class Pool:
    source: Corpus
    examples: list[Example]
    mined: list[Example] = field(default_factory=list)


def _sampled(piece: Piece, rng: Random) -> Piece:
    """A soft label: a doubtful span is a span in as many draws as the teacher's confidence says.

    In the others it is plain text. Its value is never replaced, since the doubt is about it.
    """
    if piece.confidence >= SURE:
        return piece
    labels = piece.labels if rng.random() < piece.confidence else (OUTSIDE,)
    return piece._replace(labels=labels)


class Mixture:
    """Without word lists, examples are drawn exactly as they were written."""

    def __init__(
        self,
        sources: Sequence[Corpus],
        labels: Sequence[str],
        lists: WordLists | None,
        held_out: Collection[str] = (),
        read: Callable[[str], str] = folded,
    ) -> None:
        if read is folded:  # the model runs in the built-in pipeline, behind the reading layer
            sources = [replace(s, documents=list(map(as_read, s.documents))) for s in sources]
        self.pools = [Pool(source, list(examples_of(source, labels, read))) for source in sources]
        self._odds = [
            pool.source.share * len(pool.examples) / sum(len(text_of(e)) for e in pool.examples)
            for pool in self.pools
        ]
        self._augmenter = Augmenter(lists, self._values(lists), labels, held_out) if lists else None
        for pool in self.pools:
            if self._augmenter:
                pool.examples = list(map(self._augmenter.with_nouns, pool.examples))

    def texts(self) -> Iterator[str]:
        return (text_of(example) for pool in self.pools for example in pool.examples)

    def batch(self, characters: int, rng: Random) -> list[Example]:
        batch: list[Example] = []
        while characters > 0:
            [pool] = rng.choices(self.pools, self._odds)
            # A handful of mined examples must not take up their whole share.
            is_mined = rng.random() < min(_MINED_SHARE, 10 * len(pool.mined) / len(pool.examples))
            example = rng.choice(pool.mined if is_mined else pool.examples)
            example = [_sampled(piece, rng) for piece in example]
            if self._augmenter:
                example = with_noise(self._augmenter.vary(example, pool.source.swap, rng), rng)
            length = len(text_of(example))
            characters -= length
            may_join = self._augmenter and batch and length < 200
            if may_join and batch[-1][-1].text[-1] == "。" and rng.random() < 0.15:
                batch[-1] += example  # users' texts also change subject
            else:
                batch.append(example)
        return batch

    def _values(self, lists: WordLists) -> Values:
        seen = defaultdict(set)
        for pool in self.pools:
            for piece in (p for e in pool.examples for p in e if p.is_entity and pool.source.swap):
                if piece.confidence == 1:  # not a teacher's
                    seen[piece.labels[0]].add(piece.text)
        return Values(lists, {label: sorted(texts) for label, texts in seen.items()})
