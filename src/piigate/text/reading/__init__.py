"""Text as a model should read it, with the way back to the text as written.

Encodings, markup, OCR's spacing, line wraps and dictation are undone here once, so that no model
has to learn them. Each step that changes anything adds a layer. A span found in the result goes
back through the layers, and comes out as one span for each piece that was written apart.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from piigate.spans import POSITION, Document, Span
from piigate.text.folding import fold
from piigate.text.reading import encodings, markup, ocr, speech, wraps
from piigate.text.reading.layers import FoldingLayer, Layer

__all__ = ["Reading", "as_read", "read"]

_NESTED_ENCODINGS = 2  # as in %2540 and &amp;#23665;
_ASCII = re.compile("[\n-~]")
# In order. Each takes folded text and gives its changes.
_STEPS = (
    markup.own_tags,
    markup.elements,
    ocr.spaced_characters,
    ocr.spaced_words,
    ocr.misread_digits,
    wraps.line_breaks,
    speech.spoken_digits,
    speech.dictation,
)


@dataclass(slots=True)
class Reading:
    written: str = field(repr=False)
    text: str = field(repr=False)  # folded, too
    layers: list[Layer | FoldingLayer]

    @property
    def is_rewritten(self) -> bool:
        """Whether anything but folding was done."""
        return any(isinstance(layer, Layer) for layer in self.layers)

    def as_written(self, spans: list[Span]) -> list[Span]:
        """Spans of `text` as spans of the written text, in order, one for each piece."""
        if not self.layers:
            return spans
        moved: list[Span] = []
        pieces = (piece for span in spans for piece in self._pieces(span))
        for span in sorted(pieces, key=POSITION):
            # Two values may lie in one MIME word, which can only be hidden whole.
            if moved and span.start < moved[-1].end:
                moved[-1] = moved[-1]._replace(end=max(span.end, moved[-1].end))
            else:
                moved.append(span)
        return moved

    def as_read(self, spans: Iterable[Span]) -> list[Span]:
        """Spans of the written text as spans of `text`. A value's pieces become one span."""
        moved = sorted(spans, key=POSITION)
        for layer in self.layers:
            found = sorted(filter(None, layer.forward(moved)), key=POSITION)
            breaks, moved = layer.breaks(), []
            for span in found:
                last = moved[-1] if moved else None
                if last and last.label == span.label and (last.end, span.start) in breaks:
                    moved[-1] = last._replace(end=span.end)
                elif not last or last.end <= span.start:
                    moved.append(span)
        return moved

    def without_markup(self, spans: Sequence[Span]) -> list[Span]:
        """The written spans that hold any text, rather than markup alone."""
        left = dict(enumerate(spans))
        kept: set[int] = set()
        for layer in self.layers:
            moved = dict(zip(left, layer.forward(list(left.values())), strict=True))
            kept.update(n for n, span in moved.items() if not span and not layer.is_markup(left[n]))
            left = {index: span for index, span in moved.items() if span}
        return [spans[index] for index in sorted(kept | left.keys())]

    def _pieces(self, span: Span) -> Iterator[Span]:
        ranges = [(span.start, span.end)]
        for layer in reversed(self.layers):
            ranges = [piece for start, end in ranges for piece in layer.back(start, end)]
        for start, end in ranges:
            value = self.written[start:end]
            if len(ranges) == 1 or any(map(str.isalnum, value)):
                start, end = end - len(value.lstrip()), start + len(value.rstrip())
                if start < end:
                    yield span._replace(start=start, end=end)


def read(text: str, *, in_urls: bool = False) -> Reading:
    """A text's reading.

    `in_urls` decodes web addresses too, for a detector that does not hide them whole.
    """
    written = text
    layers: list[Layer | FoldingLayer] = []
    for _ in range(_NESTED_ENCODINGS):
        if not (changes := list(encodings.decodings(text, in_urls=in_urls))):
            break
        layers.append(layer := Layer(text, changes))
        text = layer.text
    folded = fold(text)
    text = folded.text
    if folded.changes:
        layers.append(FoldingLayer(folded))
    # Most table cells are a word or two of Japanese, which only `spoken_digits` could change.
    for step in _STEPS if _ASCII.search(text) or speech.has_digits(text) else ():
        if changes := list(step(text)):
            layers.append(layer := Layer(text, changes))
            text = layer.text
    return Reading(written, text, layers)


def as_read(document: Document, *, in_urls: bool = False) -> Document:
    """A document as a model will read it, with its spans moved: what to train on."""
    reading = read(document.text, in_urls=in_urls)
    if not reading.layers:
        return replace(document, text=reading.text)
    return replace(
        document,
        text=reading.text,
        spans=tuple(reading.as_read(document.spans)),
        unscored=tuple(reading.as_read(document.unscored)),
    )
