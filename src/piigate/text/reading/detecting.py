"""The reading for any detector, and for values that no single text shows."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, pairwise

from piigate.spans import POSITION, Span, union
from piigate.text.reading import read
from piigate.text.reading.speech import has_digits

Detect = Callable[[Sequence[str], Sequence[str]], Iterable[list[Span]]]

_NUMBERS = ("PHONE", "ID", "SECRET", "ADDRESS", "DATE")  # the labels that are dictated
_CONTEXT = 2  # segments before a number, where the question is
_MOST_SILENT = 3  # segments without digits within one number
_URL_SEPARATOR = re.compile("[/?&#]")


def with_reading(detect: Detect) -> Callable[[Sequence[str], Sequence[str]], list[list[Span]]]:
    """A detector that also finds what is encoded, wrapped, spaced out or dictated.

    `detect` still gets every text exactly as it is written, since its rules may depend on that.
    It gets the reading as well where that differs by more than folding. Spans that lie wholly in
    markup or in one of piigate's own tags are dropped.
    """

    def detect_both(texts: Sequence[str], captions: Sequence[str]) -> list[list[Span]]:
        readings = enumerate(read(text, in_urls=True) for text in texts)
        rewritten = {index: reading for index, reading in readings if reading.is_rewritten}
        found = list(
            detect(
                [*texts, *(reading.text for reading in rewritten.values())],
                [*captions, *(captions[index] for index in rewritten)],
            )
        )
        for (index, reading), more in zip(rewritten.items(), found[len(texts) :], strict=True):
            spans = reading.without_markup(found[index]) + reading.as_written(more)
            found[index] = union(sorted(spans, key=POSITION))
        return found[: len(texts)]

    return detect_both


def across_segments(detect: Detect, segments: Sequence[str]) -> list[list[Span]]:
    """For each segment of a transcript, the numbers that only its neighbours give away.

    These are numbers dictated over several segments, and answers to a question in an earlier
    one. They add to what `detect` finds in each segment alone; it must do its own reading.
    """
    excerpts: list[range] = []
    for index, segment in enumerate(segments):
        if has_digits(segment):
            first = max(index - _CONTEXT, 0)
            if excerpts and index - excerpts[-1].stop <= _MOST_SILENT:
                first = excerpts.pop().start
            excerpts.append(range(first, index + 1))
    excerpts = [excerpt for excerpt in excerpts if len(excerpt) > 1]
    texts = ["\n".join(segments[index] for index in excerpt) for excerpt in excerpts]
    found: list[list[Span]] = [[] for _ in segments]
    for excerpt, spans in zip(excerpts, detect(texts, [""] * len(texts)), strict=True):
        bounds = list(accumulate((len(segments[index]) + 1 for index in excerpt), initial=0))
        for span in spans:
            if span.label not in _NUMBERS:
                continue
            first = bisect_right(bounds, span.start) - 1
            last = bisect_right(bounds, span.end - 1)
            for index, (left, right) in enumerate(pairwise(bounds[first : last + 1]), first):
                start, end = max(span.start, left) - left, min(span.end, right - 1) - left
                if start < end:
                    found[excerpt[index]].append(span._replace(start=start, end=end))
    return found


def inside_urls(detect: Detect, text: str, spans: Iterable[Span]) -> list[Span]:
    """The values within a text's URL spans, for when URLs themselves are to stay readable.

    A detector gives a web address as one span, whatever names or numbers it holds. `detect` must
    do its own reading.
    """
    urls = [span for span in spans if span.label == "URL"]
    # Without its separators it is no URL any more, and every offset is the same.
    parts = [_URL_SEPARATOR.sub(" ", text[url.start : url.end]) for url in urls]
    return [
        span._replace(start=url.start + span.start, end=url.start + span.end)
        for url, inner in zip(urls, detect(parts, [""] * len(parts)), strict=True)
        for span in inner
        if span.label != "URL"
    ]
