"""Which tag stands for which value."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from piigate.labels import KNOWN_LABELS
from piigate.masking import keyed
from piigate.masking.restoring.spelling import LABEL, VARIANTS, FoundTag, tags_in
from piigate.spans import POSITION, Span
from piigate.text.escapes import unescaped

_ANY_LABEL = "VALUE"  # in place of a detector's label that would not be read back as a tag


class TagBook:
    """Each tag stands for one exact string, so that restoring gives back what was written.

    Other spellings of a value share its number and gain a letter: `[PERSON_1]`, `[PERSON_1b]`.

    Attributes:
        values: By tag, in the order of their first use.
        reserved: The tags that texts held before they were masked. These are never given out.
        quotes: For the tags of bare numbers in JSON, the quotation mark that was put around them.
        numeric: The tags of what a workbook stored as a number or a date.
    """

    def __init__(
        self,
        values: Mapping[str, str] | None = None,
        reserved: Iterable[str] = (),
        quotes: Mapping[str, str] | None = None,
        numeric: Iterable[str] = (),
    ) -> None:
        self.values: dict[str, str] = {}
        self.reserved = set(reserved)
        self.quotes = dict(quotes or {})
        self.numeric = set(numeric)
        # By label, value, quotation mark and whether it is numeric.
        self._tags: dict[tuple[str, str, str, bool], str] = {}
        self._numbers: dict[tuple[str, str], int] = {}  # by label and `_identity`
        self._highest: Counter[str] = Counter()  # by label
        for tag, value in (values or {}).items():
            label, _, number = tag[1:-1].rpartition("_")
            self._add(label, int(number.rstrip(VARIANTS)), tag, value, _identity(value))

    def __repr__(self) -> str:
        return f"<TagBook of {len(self.values)} tags>"

    def labelled(self) -> Iterator[tuple[str, str]]:
        """Each label and value."""
        return ((label, value) for label, value, *_ in self._tags)

    def tag_for(self, label: str, value: str, quote: str = "", *, is_numeric: bool = False) -> str:
        label = label.upper() if LABEL.fullmatch(label.upper()) else _ANY_LABEL
        key = label, value, quote, is_numeric
        if key not in self._tags:
            identity = _identity(value)
            for number, tag in self._candidates(label, identity):
                if tag not in self.values and tag not in self.reserved:
                    if quote:
                        self.quotes[tag] = quote
                    if is_numeric:
                        self.numeric.add(tag)
                    self._add(label, number, tag, value, identity)
                    break
        return self._tags[key]

    def with_clashes(self, text: str, spans: Sequence[Span]) -> Sequence[Span]:
        """The spans to replace, given that the rest of the text may hold tags of its own.

        Call this before `tag_for`. Such a tag is reserved if it is still free. If it already
        stands for a value, it is hidden like a value, or restoring would put that value there.
        """
        clashes = []
        starts = [0, *(span.end for span in spans)]
        ends = [*(span.start for span in spans), len(text)]
        for start, end in zip(starts, ends, strict=True):
            for found in tags_in(text[start:end]):
                if found.tag in self.values:
                    clashes.append(Span(start + found.start, start + found.end, found.label))
                else:
                    self.reserved.add(found.tag)
        return sorted([*spans, *clashes], key=POSITION) if clashes else spans

    def is_unknown(self, found: FoundTag) -> bool:
        """Whether it has one of our labels, but was neither given out nor in a masked text."""
        is_ours = found.label in KNOWN_LABELS or found.label in self._highest
        return is_ours and found.tag not in self.values and found.tag not in self.reserved

    def _candidates(self, label: str, identity: str) -> Iterator[tuple[int, str]]:
        if number := self._numbers.get((label, identity)):
            yield from ((number, f"[{label}_{number}{letter}]") for letter in VARIANTS)
        number = self._highest[label]
        while True:
            number += 1
            yield number, f"[{label}_{number}]"

    def _add(self, label: str, number: int, tag: str, value: str, identity: str) -> None:
        self.values[tag] = value
        self._tags[label, value, self.quotes.get(tag, ""), tag in self.numeric] = tag
        self._numbers[label, identity] = number
        self._highest[label] = max(self._highest[label], number)


def _identity(value: str) -> str:
    return keyed.identity(unescaped(value))
