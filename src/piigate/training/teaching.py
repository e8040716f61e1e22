"""A teacher's spans as training labels, where a source leaves a label open."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import orjson

from piigate.detection import Detector, batched
from piigate.files import atomic_write
from piigate.hashing import hash_value
from piigate.progress import Progress, silent
from piigate.spans import Document, Span
from piigate.training.examples import SURE, Corpus, meets

_SAVED_CHARACTERS = 200_000  # a stopped run loses no more of the teacher's work


class Teacher:
    """Its answers are kept in `folder`, since a large model takes long over a large corpus."""

    def __init__(self, detector: Detector, folder: Path, progress: Progress = silent) -> None:
        self._detector, self._folder, self._progress = detector, folder, progress

    def label(self, corpus: Corpus, labels: Collection[str]) -> Corpus:
        """For unlabelled text: the teacher's spans of those labels, with their confidence."""
        documents = [
            replace(document, spans=tuple(span for span in found if span.label in labels))
            for document, found in zip(corpus.documents, self._spans(corpus.documents), strict=True)
        ]
        return replace(corpus, documents=documents)

    def complete(self, corpus: Corpus) -> Corpus:
        """Add the spans of the open labels that the teacher is sure of. Those labels stay open."""
        if not corpus.unannotated:
            return corpus
        names = {label: f"taught {label}" for label in corpus.unannotated}
        documents = []
        for document, found in zip(corpus.documents, self._spans(corpus.documents), strict=True):
            marked = [*document.spans, *document.unscored]
            added = [
                Span(span.start, span.end, names[span.label])
                for span in found
                if span.label in names
                and (span.confidence is None or span.confidence >= SURE)
                and not meets(span, marked)
            ]
            documents.append(replace(document, spans=(*document.spans, *added)))
        label_map = {**corpus.label_map, **{name: (label,) for label, name in names.items()}}
        return replace(corpus, documents=documents, label_map=label_map)

    def _spans(self, documents: Sequence[Document]) -> list[list[Span]]:
        texts = [document.text for document in documents]
        found: list[list[Span]] = []
        with self._progress(self._detector.name, sum(map(len, texts))) as advance:
            for batch in batched(texts, len, _SAVED_CHARACTERS):
                path = self._folder / f"{hash_value([self._detector.fingerprint, batch])[:16]}.json"
                if not path.exists():
                    answers = [list(map(tuple, spans)) for spans in self._detector(batch)]
                    with atomic_write(path) as file:
                        file.write(orjson.dumps(answers))
                found += [[Span(*s) for s in spans] for spans in orjson.loads(path.read_bytes())]
                advance(sum(map(len, batch)))
        return found
