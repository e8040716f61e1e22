"""From texts to spans: fold, tag, apply the patterns, spread mentions, map back."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from piigate.compact.captions import with_caption_rule
from piigate.compact.mentions import with_mentions
from piigate.compact.patterns import with_patterns
from piigate.compact.tagger import Scored, Tagger, batches, with_caption
from piigate.spans import Span
from piigate.text.folding import Folded, fold

_GROUP = 24_000  # characters decoded together

_Text = tuple[Folded, int]  # with the length of the caption before it


class Pipeline:
    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger

    def __call__(self, texts: Sequence[str], captions: Sequence[str]) -> Iterator[list[Span]]:
        """Each text's spans, in order. Later groups are scored while one is decoded."""
        with ThreadPoolExecutor(self._tagger.threads) as threads:
            waiting: deque[tuple[list[_Text], deque[Future[Scored]]]] = deque()
            for group in _groups(texts, captions):
                work = batches([folded.text for folded, _ in group], self._tagger.batch)
                waiting.append((group, deque(threads.submit(self._tagger.score, b) for b in work)))
                if len(waiting) > self._tagger.threads:
                    yield from self._finish(*waiting.popleft())
            while waiting:
                yield from self._finish(*waiting.popleft())

    def _finish(self, group: list[_Text], futures: deque[Future[Scored]]) -> Iterator[list[Span]]:
        scored = (futures.popleft().result() for _ in range(len(futures)))  # freed as they are used
        tagged = self._tagger.decode([folded.text for folded, _ in group], scored)
        for one, (folded, skipped) in zip(tagged, group, strict=True):
            one.spans = with_patterns(one)
            one.spans = with_mentions(one)
            if skipped:
                one.spans = with_caption_rule(one, folded.position(skipped))
            is_as_written = not (skipped or folded.changes)
            spans = one.spans if is_as_written else _in_original(one.spans, folded, skipped)
            yield [span for span in spans if span.label in self._tagger.labels]


def _in_original(spans: list[Span], folded: Folded, skipped: int) -> Iterator[Span]:
    for span in spans:
        start, end = folded.original(span.start, span.end)
        if end > skipped:
            yield Span(max(start - skipped, 0), end - skipped, span.label, span.confidence)


def _groups(texts: Sequence[str], captions: Sequence[str]) -> Iterator[list[_Text]]:
    group: list[_Text] = []
    size = 0
    for text, caption in zip(texts, captions, strict=True):
        read = with_caption(text, caption)
        group.append((fold(read), len(read) - len(text)))
        size += len(read) + 1
        if size >= _GROUP:
            yield group
            group, size = [], 0
    yield group
