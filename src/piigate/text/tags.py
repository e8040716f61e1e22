"""The tags that masking writes. They are not values to hide again."""

import re
from collections.abc import Iterable, Iterator

from piigate.labels import KNOWN_LABELS
from piigate.spans import Span

_REMAINDER = re.compile(r"\w(?:.*\w)?", re.DOTALL)


class Tags:
    """`[PERSON]`, `[PERSON_12]` and pseudonyms, for the known labels and for `others`."""

    def __init__(self, others: Iterable[str] = ()) -> None:
        labels = "|".join(map(re.escape, sorted({*KNOWN_LABELS, *others})))
        number = "_[1-9][0-9]{0,6}[b-f]?|_[0-9a-f]{16}"
        repeat = "_[0-9]{1,3}(?![0-9])"  # keeps masked keys and names apart
        self._tag = re.compile(rf"\[(?:{labels})(?:{number})?\](?:{repeat})?")

    def occur_in(self, text: str) -> bool:
        return "[" in text and bool(self._tag.search(text))

    def removed(self, text: str) -> str:
        return self._tag.sub("", text) if "[" in text else text

    def outside(self, text: str, spans: Iterable[Span]) -> Iterator[Span]:
        """What is left of the spans around the text's tags."""
        blanked = self._tag.sub(lambda tag: "\0" * len(tag[0]), text)
        for span in spans:
            value = blanked[span.start : span.end]
            if "\0" not in value:
                yield span
                continue
            start = span.start
            for piece in value.split("\0"):
                if rest := _REMAINDER.search(piece):
                    yield span._replace(start=start + rest.start(), end=start + rest.end())
                start += len(piece) + 1
