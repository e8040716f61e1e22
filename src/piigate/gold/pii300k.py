"""Records of Ai4Privacy's PII-Masking-300k: `source_text`, with its spans in `privacy_mask`."""

import re
from collections.abc import Collection, Iterable

from piigate.gold import jsonl
from piigate.gold.labelmap import UNSCORED
from piigate.spans import Span

_THEIRS = {
    "PERSON": "GIVENNAME1 GIVENNAME2 LASTNAME1 LASTNAME2 LASTNAME3",
    "ADDRESS": "BUILDING STREET SECADDRESS POSTCODE",
    "PHONE": "TEL",
    "ID": "IDCARD PASSPORT DRIVERLICENSE SOCIALNUMBER",
    "DATE": "BOD",
    "REGION": "CITY STATE COUNTRY",
    UNSCORED: "CARDISSUER GEOCOORD IP PASS SEX TIME TITLE USERNAME",
}  # EMAIL and DATE have our names
LABEL_MAP = {name: ours for ours, names in _THEIRS.items() for name in names.split()}

# The text and its spans over again, in other forms.
REPEATS = {"source_text", "target_text", "privacy_mask", "span_labels"}
REPEATS |= {"mbert_text_tokens", "mbert_bio_labels"}
IN_NAME = re.compile("[ \u3000・]?")
IN_ADDRESS = re.compile(",?[ \u3000]?")


def is_record(record: jsonl.Record) -> bool:
    return "text" not in record and "source_text" in record


def convert(record: jsonl.Record, kept: Collection[str]) -> jsonl.Record:
    """The same as one of our records. Spans with a label in `kept` stay as they are written."""
    text, mask = jsonl.text_fields(record)[0], record.get("privacy_mask")
    if not isinstance(mask, list) or not all(isinstance(item, dict) for item in mask):
        raise ValueError('"privacy_mask" must be a list of {"value", "start", "end", "label"}')
    written = jsonl.spans_field({"spans": [m | {"text": m.get("value")} for m in mask]}, text) or []
    ours = list(_joined(text, sorted({s for s in written if s.label not in kept})))
    return {key: value for key, value in record.items() if key not in REPEATS} | {
        "text": text,
        "spans": [s for s in ours if s.label != UNSCORED] + [s for s in written if s.label in kept],
        "unscored": [span for span in ours if span.label == UNSCORED],
    }


def _joined(text: str, parts: Iterable[Span]) -> Iterable[Span]:
    """The set marks each part of a name or an address; we mark the whole."""
    runs: list[list[Span]] = []
    for part in parts:
        if runs and _continues(text, runs[-1], part):
            runs[-1].append(part)
        else:
            runs.append([part])
    for run in runs:
        spans = [part._replace(label=LABEL_MAP.get(part.label, part.label)) for part in run]
        if whole := next((span for span in spans if span.label != "REGION"), None):
            spans = [whole._replace(start=run[0].start, end=run[-1].end)]
        yield from spans


def _continues(text: str, run: list[Span], part: Span) -> bool:
    """A kind of part that comes again starts the next name or address."""
    last = run[-1]
    if last.end > part.start or any(other.label == part.label for other in run):
        return False
    labels = {LABEL_MAP.get(last.label), LABEL_MAP.get(part.label)}
    if labels == {"PERSON"}:
        return bool(IN_NAME.fullmatch(text, last.end, part.start))
    return labels <= {"ADDRESS", "REGION"} and bool(
        IN_ADDRESS.fullmatch(text, last.end, part.start)
    )
