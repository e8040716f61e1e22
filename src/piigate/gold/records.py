"""Gold as JSON records, one on each line or all in one array."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import orjson

from piigate.errors import InputError, check_version
from piigate.gold import jsonl
from piigate.gold.dialects import as_our_record
from piigate.gold.view import View
from piigate.spans import Document, Span

OWN_FIELDS = {"id", "text", "domain", "caption", "unscored", "piigate_version", *jsonl.SPAN_FIELDS}


def read_lines(file: Path, view: View) -> Iterator[tuple[int, Document]]:
    return _documents(jsonl.read_records(file, view.encoding), view, f"{file}, line")


def read_array(file: Path, view: View) -> Iterator[tuple[int, Document]]:
    try:
        value = orjson.loads(jsonl.read_whole(file, view.encoding))
    except orjson.JSONDecodeError as error:
        raise InputError(
            f"{file}, line {error.lineno}: broken JSON at column {error.colno} ({error.msg}); "
            "it may be cut short"
        ) from None
    items = value if isinstance(value, list) else [value]
    records = ((n, _record(item, f"{file}, record {n}")) for n, item in enumerate(items, 1))
    return _documents(records, view, f"{file}, record")


def _record(item: Any, place: str) -> jsonl.Record:
    match item:
        case [str(text), dict(annotations)]:  # as spaCy's examples are written
            return {"text": text, **annotations}
        case dict():
            check_version(item.get("piigate_version", jsonl.VERSION), jsonl.VERSION, place)
            return item
    raise InputError(f'{place}: each record must be a JSON object, with "text" and "spans"')


def _documents(
    records: Iterable[tuple[int, jsonl.Record]], view: View, place: str
) -> Iterator[tuple[int, Document]]:
    for number, record in records:
        if not view.takes(number, record):
            continue
        try:
            ours = as_our_record(record, view)
            document = None if ours is None else _document(ours, view)
        except ValueError as error:
            raise InputError(f"{place} {number}: {error}") from None
        if document is not None:
            yield number, document


def _document(record: jsonl.Record, view: View) -> Document:
    text, caption = jsonl.text_fields(record)
    if "predicted_spans" in record:
        raise ValueError("this is a predictions file, not gold")
    spans = jsonl.spans_field(record, text)
    if spans is None and not view.unlabelled:
        raise ValueError('no "spans" field; a document with no entity has "spans": []')
    name, domain = jsonl.name_field(record, "id"), jsonl.name_field(record, "domain")
    unscored: list[Span] | None = None
    if "unscored" in record:
        unscored = jsonl.spans_field({"spans": record["unscored"]}, text)
    return Document(
        "" if name is None else str(name),
        text,
        tuple(spans or ()),
        None if domain is None else str(domain),
        caption,
        {key: value for key, value in record.items() if key not in OWN_FIELDS},
        tuple(unscored or ()),
    )
