"""From texts to spans: read, tag, apply the patterns, spread mentions, map back."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from piigate.compact.captions import with_caption_rule
from piigate.compact.completion import completed
from piigate.compact.patterns import with_patterns
from piigate.compact.tagger import ScoredBatch, Tagged, Tagger, batches, with_caption
from piigate.spans import Span
from piigate.text.folding import fold
from piigate.text.mentions import other_mentions
from piigate.text.reading import Reading, read

_GROUP = 24_000  # characters decoded together
_TRUSTED = 0.7  # a less confident span is not spread to other mentions
_SHORTEST_NUMBER = 5  # nor is a shorter ID or phone number
_WORD_LIKE = re.compile(".|[ぁ-ゟ]{2}|[!-~]{2}")


class _Input(NamedTuple):
    text: str  # what the tagger sees: the caption, then the reading
    reading: Reading


class Pipeline:
    """A tagger with the reading and the rules around it."""

    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger
        self._labels = frozenset(tagger.labels)

    def __call__(self, texts: Sequence[str], captions: Sequence[str]) -> Iterator[list[Span]]:
        """Each text's spans, in order."""
        if sum(map(len, texts)) + len(texts) <= self._tagger.batch:
            # Starting a thread, with its own tokenizer, takes about as long as a short text.
            for group in self._groups(texts, captions):
                work = batches([one.text for one in group], self._tagger.batch)
                yield from self._finish(group, map(self._tagger.score, work))
        else:
            yield from self._in_threads(texts, captions)

    def _in_threads(self, texts: Sequence[str], captions: Sequence[str]) -> Iterator[list[Span]]:
        """Later groups are scored while one is decoded."""
        with ThreadPoolExecutor(self._tagger.threads) as threads:
            waiting: deque[tuple[list[_Input], Iterator[ScoredBatch]]] = deque()
            for group in self._groups(texts, captions):
                work = batches([one.text for one in group], self._tagger.batch)
                waiting.append((group, threads.map(self._tagger.score, work)))
                if len(waiting) > self._tagger.threads:
                    yield from self._finish(*waiting.popleft())
            while waiting:
                yield from self._finish(*waiting.popleft())

    def _groups(self, texts: Sequence[str], captions: Sequence[str]) -> Iterator[list[_Input]]:
        group: list[_Input] = []
        size = 0
        for text, caption in zip(texts, captions, strict=True):
            reading = read(text, in_urls="URL" not in self._labels)
            group.append(_Input(with_caption(reading.text, _folded(caption)), reading))
            size += len(group[-1].text) + 1
            if size >= _GROUP:
                yield group
                group, size = [], 0
        yield group

    def _finish(self, group: list[_Input], scored: Iterator[ScoredBatch]) -> Iterator[list[Span]]:
        decoded = self._tagger.decode([one.text for one in group], scored)
        for tagged, (text, reading) in zip(decoded, group, strict=True):
            tagged.spans = with_patterns(tagged, self._labels)
            tagged.spans = with_mentions(tagged)
            spans = tagged.spans
            if skipped := len(text) - len(reading.text):
                spans = [
                    Span(max(start - skipped, 0), end - skipped, label, confidence)
                    for start, end, label, confidence in with_caption_rule(
                        tagged, skipped, self._labels
                    )
                    if end > skipped
                ]
            yield reading.as_written(spans)


def with_mentions(tagged: Tagged) -> list[Span]:
    """Add the other mentions of the names and numbers that the tagger is sure of."""
    text = tagged.text
    sources = [span for span in tagged.spans if _is_distinctive(span)]
    if not sources or sources[0].end - sources[0].start == len(text):
        return tagged.spans

    def is_boundary(at: int) -> bool:
        return at == len(text) or bool(tagged.word_starts[at])

    # A very short name is often a plain word too, so the tagger must at least suspect it.
    mentions = [
        span
        for span in other_mentions(text, tagged.spans, sources, is_boundary)
        if tagged.doubtful[span.start] or not _WORD_LIKE.fullmatch(text, span.start, span.end)
    ]
    if not mentions:
        return tagged.spans
    return completed(replace(tagged, spans=sorted(tagged.spans + mentions)))


def _is_distinctive(span: Span) -> bool:
    is_long = span.label in ("ID", "PHONE", "SECRET") and span.end - span.start >= _SHORTEST_NUMBER
    return (span.label == "PERSON" or is_long) and (span.confidence or 0) >= _TRUSTED


@lru_cache(maxsize=1024)
def _folded(caption: str) -> str:
    return fold(caption).text
