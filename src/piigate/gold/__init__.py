"""Readers and writers of gold sets and predictions."""

from piigate.gold.jsonl import dump_line, read_records, span_record
from piigate.gold.predictions import read_predictions
from piigate.gold.reading import gold_record, read_gold
from piigate.gold.view import View

__all__ = [
    "View",
    "dump_line",
    "gold_record",
    "read_gold",
    "read_predictions",
    "read_records",
    "span_record",
]
