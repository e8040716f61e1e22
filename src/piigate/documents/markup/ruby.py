"""A reading over a hidden value gives the value away, so it goes too."""

from bisect import bisect_right

from piigate.documents.collecting import Collector
from piigate.text.edits import Edit


class Ruby:
    def __init__(self, collector: Collector) -> None:
        self._collector = collector
        self._readings: list[tuple[int, int, int]] = []

    def add(self, base: int, start: int, end: int) -> None:
        """The text from `start` to `end` is the reading of what stands from `base` up to it."""
        self._readings.append((base, start, end))

    def hide_readings(self) -> None:
        edits = self._collector.edits_in_order() if self._readings else []
        emptied = []
        for base, start, end in self._readings:
            first = bisect_right(edits, base, key=lambda edit: edit.end)
            if first < len(edits) and edits[first].start < start:
                emptied.append(Edit(start, end, ""))
        self._collector.edits[:0] = emptied  # ahead of any edit of the same range
