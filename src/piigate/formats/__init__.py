"""Readers and writers of gold sets and predictions."""

from piigate.formats.gold import View, gold_record, read_gold
from piigate.formats.jsonl import dump_line, read_records, span_record
from piigate.formats.predictions import read_predictions

__all__ = [
    "View",
    "dump_line",
    "gold_record",
    "read_gold",
    "read_predictions",
    "read_records",
    "span_record",
]
