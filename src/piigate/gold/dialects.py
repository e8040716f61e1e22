"""Other tools' JSON records, rewritten as ours."""

from collections.abc import Callable
from typing import Any

from piigate.gold import pii300k
from piigate.gold.jsonl import SPAN_FIELDS, Record
from piigate.gold.tokens import tagged_text
from piigate.gold.view import TEXT_ONLY, View

NOT_ACCEPTED = ("reject", "ignore")  # Prodigy's answers
LIST_FIELDS = ("entities", "labels", "annotations", "ents")
TAG_FIELDS = ("ner_tags", "tags", "labels", "ner")
TOKEN_FIELDS = ("tokens", "words")
SPACE_FIELDS = ("spaces", "trailing_whitespace")
# What doccano, presidio-evaluator and Stockmark's set call the parts of a span.
SPAN_KEYS = {
    "start_offset": "start",
    "end_offset": "end",
    "start_position": "start",
    "end_position": "end",
    "entity_type": "label",
    "type": "label",
    "entity_value": "text",
    "name": "text",
}


def as_our_record(record: Record, view: View) -> Record | None:
    """None for a record that its tool does not count as gold."""
    if record.get("answer") in NOT_ACCEPTED:
        return None
    if record.get("answer") == "accept" and "text" in record:
        return _from_prodigy(record)
    if "text" in record and (record.get("spans") is not None or record.get("label")):
        return record
    if pii300k.is_record(record):
        return pii300k.convert(record, kept=view.label_map)
    if _field(record, TOKEN_FIELDS, _is_scalar) and _field(record, TAG_FIELDS, _is_scalar):
        return _from_tokens(record, view)
    return _from_listed_spans(record)


def _from_prodigy(record: Record) -> Record:
    if record.get("_view_id") == "ner":
        raise ValueError(
            "Prodigy's yes-or-no recipes check one span of a text, so the others are unknown; "
            "finish the dataset with ner.silver-to-gold"
        )
    if record.get("spans") is None and not isinstance(record.get("label"), list):
        return record | {"spans": []}  # nothing was marked
    if not isinstance(spans := record.get("spans"), list):
        return record
    kept = [s for s in spans if not (isinstance(s, dict) and s.get("answer") in NOT_ACCEPTED)]
    return record | {"spans": kept}


def _from_tokens(record: Record, view: View) -> Record:
    tokens_key = _field(record, TOKEN_FIELDS, _is_scalar)
    tags_key = _field(record, TAG_FIELDS, _is_scalar)
    unnamed = "O" if view.label_map == TEXT_ONLY.label_map and view.unlabelled else ""
    tags = [view.label_map.get(str(t), unnamed) if type(t) is int else t for t in record[tags_key]]
    if any(type(tag) is int for tag in record[tags_key]) and "" in tags:
        raise ValueError(
            f'"{tags_key}" holds numbers. Name each as the dataset does, such as '
            "--map 0=O --map 1=B-PERSON --map 2=I-PERSON"
        )
    written = record.get("text", record.get("full_text"))
    spaces = next((record[key] for key in SPACE_FIELDS if isinstance(record.get(key), list)), None)
    tokens = [str(token) for token in record[tokens_key]]
    text, spans = tagged_text(
        tokens, tags, text=written if isinstance(written, str) else None, spaces=spaces
    )
    rest = _without(record, tokens_key, tags_key, "full_text", *SPACE_FIELDS)
    return rest | {"text": text, "spans": list(spans)}


def _from_listed_spans(record: Record) -> Record:
    """doccano's forms, presidio-evaluator's and spaCy's, which differ only in their names."""
    if "text" not in record:
        text_key = "full_text" if "full_text" in record else "data"
        if isinstance(record.get(text_key), str):
            record = _without(record, text_key, "masked") | {"text": record[text_key]}
    key = _field(record, (*SPAN_FIELDS, *LIST_FIELDS), lambda item: isinstance(item, dict | list))
    if not key or "predicted_spans" in record:
        return record
    spans = [_renamed(span) if isinstance(span, dict) else span for span in record[key]]
    entities = [s for s in spans if not (isinstance(s, dict) and s.get("label") == "O")]
    return _without(record, key) | {"spans": entities}


def _renamed(span: Record) -> Record:
    ours = {SPAN_KEYS[key]: value for key, value in span.items() if key in SPAN_KEYS} | span
    match ours.get("span"):
        case [start, end]:
            ours |= {"start": start, "end": end}
    if type(ours.get("label")) is int:  # early doccano exports give a label's id
        ours["label"] = str(ours["label"])
    return ours


def _field(record: Record, keys: tuple[str, ...], fits: Callable[[Any], bool]) -> str:
    """The first of these fields that lists such items, a full one before an empty; else ""."""
    fitting = [k for k in keys if isinstance(record.get(k), list) and all(map(fits, record[k]))]
    return next((key for key in fitting if record[key]), next(iter(fitting), ""))


def _is_scalar(item: Any) -> bool:
    return isinstance(item, str) or type(item) is int


def _without(record: Record, *keys: str) -> Record:
    return {key: value for key, value in record.items() if key not in keys}
