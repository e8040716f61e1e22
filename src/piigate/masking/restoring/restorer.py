"""Putting values back in place of their tags."""

from collections import Counter
from collections.abc import Iterable, Iterator

from piigate.documents.rows import Row
from piigate.masking.restoring.spelling import FoundTag, tags_in, unfinished_from
from piigate.masking.restoring.tagbook import TagBook
from piigate.spans import Span
from piigate.text.edits import Edit, edited

_TAGS_SHOWN = 10


class Restorer:
    """Restores whole texts, the rows of a file, or one stream of chunks.

    Attributes:
        counts: The values put back so far, by label.
        unknown: The tags met so far that stand for nothing, in order. They stay as written.
    """

    def __init__(self, book: TagBook) -> None:
        self._book = book
        self.counts: Counter[str] = Counter()
        self.unknown: dict[str, None] = {}
        self._held = ""  # the end of the stream so far, which may be the start of a tag
        self._before = " "  # the character before it, which tells whether a word begins there

    def text(self, text: str) -> str:
        return edited(text, self._edits(self._known(self._tags_in(text))))

    def rows(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Set each cell's `spans` and `edits`."""
        for row in rows:
            numbers = self._book.numeric if row.sheet else self._book.quotes
            for cell in row.cells:
                known = self._known(self._tags_in(cell.text))
                cell.spans = [Span(found.start, found.end, found.label) for found in known]
                cell.edits = self._edits(known)
                cell.is_number = any(found.tag in numbers for found in known)
            yield row

    def chunk(self, chunk: str, *, is_last: bool = False) -> str:
        """As much of the stream as later chunks can no longer change."""
        text = self._before + self._held + chunk
        end = len(text) if is_last else max(self._unfinished_from(text), 1)
        settled = [found for found in self._tags_in(text, 1) if found.start < end]
        if settled:
            end = max(end, settled[-1].end)
        self._before, self._held = text[end - 1], text[end:]
        return edited(text[:end], self._edits(self._known(settled)))[1:]

    def unknown_listed(self) -> str:
        tags = list(self.unknown)
        return ", ".join(tags[:_TAGS_SHOWN]) + (", …" if len(tags) > _TAGS_SHOWN else "")

    def _tags_in(self, text: str, start: int = 0) -> Iterator[FoundTag]:
        """Each with the quotation marks that masking put around it, if they are still there."""
        for found in tags_in(text, start):
            quote = self._book.quotes.get(found.tag)
            if (
                quote
                and text.endswith(quote, start, found.start)
                and text.startswith(quote, found.end)
            ):
                found = found._replace(start=found.start - len(quote), end=found.end + len(quote))
            start = found.end
            yield found

    def _unfinished_from(self, text: str) -> int:
        end = unfinished_from(text)
        if not self._book.quotes:
            return end
        for found in tags_in(text, 1):
            if found.end + len(self._book.quotes.get(found.tag, "")) > len(text):
                end = min(end, found.start)  # its closing mark may yet come
        return len(text[:end].rstrip('\\"'))

    def _known(self, tags: Iterable[FoundTag]) -> list[FoundTag]:
        known = []
        for found in tags:
            if found.tag in self._book.values:
                known.append(found)
                self.counts[found.label] += 1
            elif self._book.is_unknown(found):
                self.unknown[found.tag] = None
        return known

    def _edits(self, known: Iterable[FoundTag]) -> list[Edit]:
        return [Edit(found.start, found.end, self._book.values[found.tag]) for found in known]
