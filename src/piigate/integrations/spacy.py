"""A spaCy component: `nlp.add_pipe("piigate")`."""

from collections.abc import Iterable, Iterator

from piigate.errors import needs_extra
from piigate.spans import Span

with needs_extra("spacy"):
    from spacy.language import Language
    from spacy.tokens import Doc
    from spacy.tokens import Span as TokenSpan
    from spacy.util import filter_spans, minibatch

# Plain lists, so that a Doc can still be saved and sent between processes.
Doc.set_extension("piigate", default=None, force=True)


class PiigateComponent:
    """Sets `doc._.piigate` to the exact spans, and a span group to the tokens that they touch.

    Args:
        detector: A detector's name or path, or None for the built-in one.
        spans_key: The group's key in `doc.spans`.
        set_ents: Put the spans in `doc.ents` too, in place of the entities that they overlap.
    """

    def __init__(self, detector: str | None, spans_key: str, set_ents: bool) -> None:
        # spaCy imports this module for every pipeline, whether or not that uses the component.
        from piigate.detection import load_detector

        self._detector = load_detector(detector)
        self._spans_key, self._set_ents = spans_key, set_ents

    def __call__(self, doc: Doc) -> Doc:
        (spans,) = self._detector([doc.text])
        return self._annotated(doc, spans)

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):  # type: ignore[no-untyped-call]
            yield from map(self._annotated, batch, self._detector([doc.text for doc in batch]))

    def _annotated(self, doc: Doc, spans: list[Span]) -> Doc:
        doc._.piigate = [list(span) for span in spans]
        widened = (
            doc.char_span(span.start, span.end, span.label, alignment_mode="expand")
            for span in spans
        )
        found = [span for span in widened if span]
        doc.spans[self._spans_key] = found
        if self._set_ents:
            doc.ents = _entities(found, doc.ents)
        return doc


def _entities(found: list[TokenSpan], earlier: Iterable[TokenSpan]) -> list[TokenSpan]:
    """Entities cannot overlap, so spans that share a token are joined under the first's label."""
    joined: list[TokenSpan] = []
    for span in found:
        if joined and span.start < joined[-1].end:
            last = joined.pop()
            span = TokenSpan(span.doc, last.start, max(last.end, span.end), last.label)
        joined.append(span)
    covered = {token.i for span in joined for token in span}
    kept = [span for span in earlier if covered.isdisjoint(range(span.start, span.end))]
    return filter_spans([*joined, *kept])


@Language.factory(
    "piigate",
    default_config={"detector": None, "spans_key": "piigate", "set_ents": True},
    assigns=["doc.spans", "doc.ents", "doc._.piigate"],
)
def make_component(
    nlp: Language, name: str, detector: str | None, spans_key: str, set_ents: bool
) -> PiigateComponent:
    return PiigateComponent(detector, spans_key, set_ents)
