"""JSON Lines records: ours, and the forms that the upstream `opf` tool reads and writes."""

import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import orjson

from piigate.errors import InputError, check_version
from piigate.files import TextFile, read_lines
from piigate.spans import Span, as_span

VERSION = 1
LARGEST_WHOLE_FILE = 1 << 29  # bytes
SPAN_FIELDS = ("predicted_spans", "spans", "label")

Record = dict[str, Any]


def read_records(path: Path, encoding: str | None = None) -> Iterator[tuple[int, Record]]:
    """Stream each object with its line number. Blank lines are skipped."""
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not (line := line.lstrip("\ufeff")).strip():  # files joined with `cat` keep their BOMs
            continue
        try:
            record = orjson.loads(line)
        except orjson.JSONDecodeError as error:
            raise InputError(
                f"{path}, line {number}: broken JSON at column {error.colno} ({error.msg}). "
                "The file must hold one whole JSON object on each line."
            ) from None
        if not isinstance(record, dict):
            raise InputError(f"{path}, line {number}: each line must be one JSON object")
        if "piigate_version" in record:
            check_version(record["piigate_version"], VERSION, f"{path}, line {number}")
        yield number, record


def read_whole(path: Path, encoding: str | None = None) -> str:
    """The text of a file that cannot be streamed, line ends untouched."""
    if path.is_file() and path.stat().st_size > LARGEST_WHOLE_FILE:
        raise InputError(f"{path} is larger than {LARGEST_WHOLE_FILE >> 20} MB; split it")
    return "".join(text for _, text in TextFile(path, encoding))


def dump_line(record: Mapping[str, Any]) -> bytes:
    return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)


def span_record(span: Span) -> Record:
    record: Record = {"start": span.start, "end": span.end, "label": span.label}
    if span.confidence is not None:
        record["confidence"] = round(span.confidence, 4)
    return record


def lookup(record: Record, path: str) -> Any:
    """The value at a dotted path such as `info.split`, or None."""
    value: Any = record
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value


def name_field(record: Record, key: str) -> str | int | None:
    """A record's `id` or `domain`, which `opf` files keep under `info`."""
    value = record.get(key)
    if value is None:
        value = lookup(record, f"info.{key}")
    if isinstance(value, float) and value.is_integer():
        if abs(value) > 2**53:  # orjson reads an integer beyond 64 bits as the nearest float
            raise ValueError(f'"{key}" has too many digits for a number; put it in quotes')
        return int(value)
    if value is not None and not isinstance(value, str | int):
        raise ValueError(f'"{key}" must be a string or a whole number')
    return None if value == "" else value


def text_fields(record: Record) -> tuple[str, str]:
    """A record's text and caption. PII-Masking-300k calls the first `source_text`."""
    text, caption = record.get("text", record.get("source_text")), record.get("caption") or ""
    if not isinstance(text, str):
        raise ValueError('"text" is missing or not a string')
    if not isinstance(caption, str):
        raise ValueError('"caption" is not a string')
    return text, caption


def spans_field(record: Record, text: str | None) -> list[Span] | None:
    """A record's spans in any of the three forms, or None if it has no field for them.

    They are checked against `text`, if that is at hand.
    """
    found = _written_spans(record)
    if found is None:
        return None
    if isinstance(found, dict) and all(isinstance(pairs, list) for pairs in found.values()):
        found = [  # {"LABEL: surface": [[start, end]]}
            [*pair, key.partition(":")[0].strip()] if isinstance(pair, list) else None
            for key, pairs in found.items()
            for pair in pairs
        ]
    if not isinstance(found, list):
        raise ValueError('"spans" must be a list of {"start", "end", "label"}')
    return [_span(item, text) for item in found]


def quotations(record: Record) -> set[str]:
    """The strings that its spans carry, under any key: labels, and perhaps the words marked."""
    found = _written_spans(record)
    if isinstance(found, dict):
        return {key.partition(":")[2].strip() for key in found}
    items = [item for item in found if isinstance(item, dict)] if isinstance(found, list) else []
    return {value.strip() for item in items for value in item.values() if isinstance(value, str)}


def has_spans_in_label(record: Record) -> bool:
    """`opf` may write an empty "spans" beside a full "label". A list of class names is not one."""
    if record.get("spans") not in ([], {}):
        return False
    label = record.get("label")
    return isinstance(label, list) and any(isinstance(item, dict | list) for item in label)


def _written_spans(record: Record) -> Any:
    for key in SPAN_FIELDS:
        if (found := record.get(key)) is not None:
            return record["label"] if key == "spans" and has_spans_in_label(record) else found
    return None


def _span(item: Any, text: str | None) -> Span:
    surface = None
    if isinstance(item, dict):
        surface = item.get("text")
        item = {"label": item["category"], **item} if "category" in item else item
    span = as_span(item, sys.maxsize if text is None else len(text))
    if text and surface is not None and surface != text[span.start : span.end]:
        raise ValueError(
            f'the "text" of the span at {span.start}-{span.end} is not what stands there '
            "(offsets count code points, not bytes or UTF-16 units)"
        )
    return span
