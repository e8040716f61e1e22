"""Predictions files made by `piigate detect`, `opf eval` or any other program."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from piigate.errors import InputError
from piigate.gold import jsonl
from piigate.gold.labelmap import for_predictions, map_labels
from piigate.gold.view import WHOLE_FILE, View
from piigate.hashing import short_hash
from piigate.labels import LABELS
from piigate.spans import Document, Span
from piigate.wording import counted


def text_key(document: Document) -> str:
    """Identifies what a detector is given, without revealing it."""
    return short_hash(document.text, document.caption)


def read_predictions(
    path: Path | str,
    documents: Sequence[Document],
    *,
    labels: Collection[str] = LABELS,
    view: View = WHOLE_FILE,
    records: Iterable[tuple[int, jsonl.Record]] | None = None,
) -> list[list[Span]]:
    """Each document's predicted spans. Every document needs a record; other records are ignored.

    Records join by id. One with no id joins by its text (as `opf eval` writes them), else by
    its line. `view` gives the label map and encoding; `records` replaces the file's own.
    """
    if records is None:
        records = jsonl.read_records(Path(path), view.encoding)
    label_map = {**for_predictions(labels), **view.label_map}
    found: dict[int, list[Span]] = {}
    for line, record, index in _join(path, records, documents):
        document = documents[index]
        try:
            if index in found:
                raise ValueError(f"duplicate id {document.id!r}")
            if record.get("text", document.text) != document.text or (
                "key" in record and record["key"] != text_key(document)
            ):
                raise ValueError(f"these predictions are for another text than {document.id!r}")
            spans = jsonl.spans_field(record, document.text)
            if spans is None:
                raise ValueError('no "spans" field; a document with no finding has "spans": []')
            found[index] = list(map_labels(spans, label_map, labels, document.text)[0])
        except ValueError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
    if missing := [doc.id for index, doc in enumerate(documents) if index not in found]:
        raise InputError(
            f"{path} has no predictions for {len(missing):,} of "
            f"{counted(len(documents), 'document')}, "
            f'first {missing[0]!r}; a document with no finding needs a line with "spans": []'
        )
    return [found[index] for index in range(len(documents))]


def _join(
    path: Path | str, records: Iterable[tuple[int, jsonl.Record]], documents: Sequence[Document]
) -> Iterator[tuple[int, jsonl.Record, int]]:
    by_id = {document.id: index for index, document in enumerate(documents)}
    by_text: defaultdict[str, deque[int]] = defaultdict(deque)
    for position, document in enumerate(documents):
        by_text[document.text].append(position)
    for line, record in records:
        try:
            name = jsonl.name_field(record, "id")
        except ValueError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
        if name is None and isinstance(record.get("text"), str):
            waiting = by_text[record["text"]]
            index = waiting.popleft() if waiting else None
        else:
            index = by_id.get(str(line if name is None else name))
        if index is not None:
            yield line, record, index
