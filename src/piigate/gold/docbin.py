"""spaCy's DocBin. Reading one needs spaCy, but no model."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from piigate.errors import InputError, needs_extra
from piigate.gold.labelmap import UNSCORED
from piigate.gold.view import View
from piigate.spans import Document, Span

MISSING = 0  # a token's `ent_iob` when nobody has said whether it is in an entity


def read(file: Path, view: View) -> Iterator[tuple[int, Document]]:
    """The spans are `doc.ents` or, in a file without any, the span categoriser's group."""
    with needs_extra("spacy"):
        from spacy.tokens import DocBin
        from spacy.vocab import Vocab
    try:
        docs = list(DocBin().from_disk(file).get_docs(Vocab()))
    except (ValueError, KeyError, TypeError, IndexError):
        raise InputError(f"{file} is not a DocBin, or is cut short") from None
    group = None if any(doc.ents for doc in docs) else _span_group(file, docs)
    for number, doc in enumerate(docs, 1):
        marked = doc.spans.get(group, ()) if group else doc.ents
        spans = tuple(Span(span.start_char, span.end_char, span.label_) for span in marked)
        unscored = () if group else tuple(_unannotated(doc))
        yield number, Document("", doc.text, spans, unscored=unscored)


def _span_group(file: Path, docs: list[Any]) -> str | None:
    groups = sorted({name for doc in docs for name in doc.spans})
    if "sc" in groups:
        return "sc"
    if len(groups) > 1:
        raise InputError(f"{file} has several span groups ({', '.join(groups)}); name the gold sc")
    return groups[0] if groups else None


def _unannotated(doc: Any) -> Iterator[Span]:
    """A document whose entities were never set counts as having none."""
    if not doc.has_annotation("ENT_IOB") or doc.has_annotation("ENT_IOB", require_complete=True):
        return
    for is_missing, group in groupby(doc, key=lambda token: token.ent_iob == MISSING):
        if is_missing:
            tokens = list(group)
            yield Span(tokens[0].idx, tokens[-1].idx + len(tokens[-1]), UNSCORED)
