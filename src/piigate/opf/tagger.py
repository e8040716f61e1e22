"""Texts to spans: windows, packs and decoding around the network."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

import numpy as np
import torch

from piigate.bioes import Indices, Scores, spans_of, viterbi
from piigate.opf.network import Network
from piigate.opf.tokenizer import Tokenizer, Tokens
from piigate.spans import Span

PACK = 16_384  # tokens per forward pass, which bounds the network's memory

T = TypeVar("T")


class Window(NamedTuple):
    """The network reads `ids`. Its logits from row `skip` on fill `target`."""

    ids: torch.Tensor
    skip: int
    target: Scores


def packs(items: Iterable[T], size: Callable[[T], int], limit: int) -> Iterator[list[T]]:
    """Runs of consecutive items whose sizes sum to at most `limit`; a larger item goes alone."""
    pack: list[T] = []
    total = 0
    for item in items:
        if pack and total + size(item) > limit:
            yield pack
            pack, total = [], 0
        pack.append(item)
        total += size(item)
    if pack:
        yield pack


class Tagger:
    def __init__(self, network: Network, tokenizer: Tokenizer, *, pack: int = PACK) -> None:
        self.network = network
        self.tokenizer = tokenizer
        self.pack = max(pack, 4 * network.config.reach)

    def __call__(self, texts: Iterable[str]) -> Iterator[list[Span]]:
        """Yield each text's spans in order, a pack at a time."""
        tokenized = ((text, self.tokenizer(text)) for text in texts)
        for batch in packs(tokenized, lambda pair: len(pair[1].ids) or 1, self.pack):
            distinct = dict(batch)
            lengths = [len(tokens.ids) for tokens in distinct.values()]
            paths = viterbi(self.logits(list(distinct.values())), lengths)
            spans = {
                text: self._spans(text, tokens, path)
                for (text, tokens), path in zip(
                    distinct.items(), np.split(paths, np.cumsum(lengths)[:-1]), strict=True
                )
            }
            yield from (list(spans[text]) for text, _ in batch)

    @torch.no_grad()
    def logits(self, documents: list[Tokens]) -> Scores:
        """One row per token, as if each document had been read whole and alone."""
        lengths = [len(tokens.ids) for tokens in documents]
        logits = np.empty((sum(lengths), self.network.score.out_features), np.float32)
        windows = (
            window
            for tokens, end in zip(documents, np.cumsum(lengths), strict=True)
            for window in self._windows(tokens, logits[end - len(tokens.ids) : end])
        )
        for pack in packs(windows, lambda window: len(window.ids), self.pack):
            sizes = [len(window.ids) for window in pack]
            ids = torch.cat([window.ids for window in pack]).to(self.network.device)
            for window, rows in zip(pack, self.network(ids, sizes).cpu().split(sizes), strict=True):
                window.target[:] = rows[window.skip : window.skip + len(window.target)].numpy()
        return logits

    def _windows(self, tokens: Tokens, logits: Scores) -> Iterator[Window]:
        """Each kept row has the network's whole reach on both sides, so seams change nothing."""
        ids, reach = torch.from_numpy(tokens.ids), self.network.config.reach
        done = 0
        while done < len(ids):
            start = max(0, done - reach)
            end = start + self.pack
            until = len(ids) if end >= len(ids) else end - reach
            yield Window(ids[start:end], done - start, logits[done:until])
            done = until

    def _spans(self, text: str, tokens: Tokens, path: Indices) -> list[Span]:
        spans = []
        for first, after, label in zip(*spans_of(path), strict=True):
            start, end = int(tokens.offsets[first, 0]), int(tokens.offsets[after - 1, 1])
            start = end - len(text[start:end].lstrip())
            end = start + len(text[start:end].rstrip())
            if start < end:
                spans.append(Span(start, end, self.network.labels[label]))
        return list(dict.fromkeys(spans))  # the byte tokens of one character may each be a span
