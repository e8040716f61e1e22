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
LOOKAHEAD = 1_024  # tokens that decoding sees past a span before settling it, in a long text

T = TypeVar("T")


class Window(NamedTuple):
    ids: torch.Tensor
    kept: slice  # the rest is context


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
            paths = self._paths(list(distinct.values()))
            spans = {
                text: self._spans(text, tokens, path)
                for (text, tokens), path in zip(distinct.items(), paths, strict=True)
            }
            yield from (list(spans[text]) for text, _ in batch)

    def logits(self, documents: list[Tokens]) -> Scores:
        """One row per token, as if each document had been read whole and alone."""
        return np.concatenate([self._no_rows(), *self._run(documents)])

    def _no_rows(self) -> Scores:
        return np.empty((0, self.network.score.out_features), np.float32)

    @torch.no_grad()
    def _run(self, documents: list[Tokens]) -> Iterator[Scores]:
        windows = (window for tokens in documents for window in self._windows(tokens))
        for pack in packs(windows, lambda window: len(window.ids), self.pack):
            sizes = [len(window.ids) for window in pack]
            ids = torch.cat([window.ids for window in pack]).to(self.network.device)
            for window, rows in zip(pack, self.network(ids, sizes).cpu().split(sizes), strict=True):
                yield rows[window.kept].numpy()

    def _windows(self, tokens: Tokens) -> Iterator[Window]:
        """Each kept row has the network's whole reach on both sides, so seams change nothing."""
        ids, reach = torch.from_numpy(tokens.ids), self.network.config.reach
        done = 0
        while done < len(ids):
            start = max(0, done - reach)
            end = start + self.pack
            until = len(ids) if end >= len(ids) else end - reach
            yield Window(ids[start:end], slice(done - start, until - start))
            done = until

    def _paths(self, documents: list[Tokens]) -> list[Indices]:
        lengths = [len(tokens.ids) for tokens in documents]
        if lengths[0] > self.pack:  # so it is alone in its batch
            return [self._long_path(documents[0])]
        return np.split(viterbi(self.logits(documents), lengths), np.cumsum(lengths)[:-1])

    def _long_path(self, tokens: Tokens) -> Indices:
        """Decode as the windows arrive, dropping the logits of what is settled."""
        settled: list[Indices] = []
        pending, rest = self._no_rows(), np.empty(0, np.intp)
        for rows in self._run([tokens]):
            pending = np.concatenate([pending, rows])
            path = viterbi(pending, [len(pending)])
            starts, ends, _ = spans_of(path)
            cut = max(0, len(path) - LOOKAHEAD)
            cut = starts[ends > cut].min(initial=cut)  # never inside a span
            settled.append(path[:cut].copy())
            pending, rest = pending[cut:], path[cut:]
        return np.concatenate([*settled, rest])

    def _spans(self, text: str, tokens: Tokens, path: Indices) -> list[Span]:
        spans = []
        for first, after, label in zip(*spans_of(path), strict=True):
            start, end = int(tokens.offsets[first, 0]), int(tokens.offsets[after - 1, 1])
            start = end - len(text[start:end].lstrip())
            end = start + len(text[start:end].rstrip())
            if start < end:
                spans.append(Span(start, end, self.network.labels[label]))
        return list(dict.fromkeys(spans))  # the byte tokens of one character may each be a span
