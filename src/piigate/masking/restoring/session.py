"""Hiding personal data before a call to a language model, and putting it back in the answer."""

import threading
import warnings
from collections.abc import AsyncIterable, AsyncIterator, Iterable, Iterator
from pathlib import Path

from piigate.detection.loading import DetectorSpec
from piigate.documents.rows import Cell, Row
from piigate.errors import InputError
from piigate.masking.options import Names, as_keyword, secret_key
from piigate.masking.plans import PlanSpec
from piigate.masking.restoring.earlier import EarlierValues
from piigate.masking.restoring.quoting import fitted_to_json
from piigate.masking.restoring.restorer import Restorer
from piigate.masking.restoring.reversible import ReversibleMasker
from piigate.masking.restoring.tagbook import TagBook
from piigate.text.edits import Edit, edited


class UnknownTagWarning(UserWarning):
    """A restored text holds tags that its session did not write."""


class Session:
    """One conversation's tags and their values, held in memory. Threads may share it.

    Args:
        plan: The path of a file from `piigate plan`, for its patterns and lists.
        detector: Whatever `load_detector` takes. The default is the built-in `compact`.
        labels: Hide only these labels, or the group `direct` or `quasi`. The default is all.
        always: Terms to hide even where the detector misses them, such as the staff's names.
        never: Terms to leave readable. `always` wins over it.
        vault: Go on from a file that `save` or `piigate mask --vault` wrote. It is only read.
        key: The vault's secret. The default is the variable `PIIGATE_KEY`.

    Raises:
        InputError: An option is unusable, or the vault cannot be opened.
    """

    def __init__(
        self,
        *,
        plan: PlanSpec = None,
        detector: DetectorSpec = None,
        labels: Names | None = None,
        always: Names = (),
        never: Names = (),
        vault: str | Path | None = None,
        key: str | bytes | None = None,
    ) -> None:
        if vault is not None:
            from piigate.masking.restoring.vault import read_vault

            self._book = read_vault(Path(vault), secret_key(key, as_keyword))
        elif key is not None:
            raise InputError("`key` goes with `vault`. To keep a new session, call its `save`.")
        else:
            self._book = TagBook()
        self._masker = ReversibleMasker(
            self._book, plan=plan, detector=detector, labels=labels, always=always, never=never
        )
        self._earlier = EarlierValues()
        for label, value in self._book.labelled():
            self._earlier.add(label, value)
        self._lock = threading.Lock()

    def __repr__(self) -> str:
        return f"<Session of {len(self._book.values)} tags>"

    def mask(self, text: str, *, caption: str = "") -> str:
        """The text with numbered tags, such as `[PERSON_1]`, in place of its personal data.

        A name or number that an earlier call hid is hidden again, under the same tag.

        Args:
            text: Text that this session has not masked before.
            caption: The text's column heading or key, which the detector reads too.
        """
        cell = Cell(_checked(text, "text"), _checked(caption, "caption"))
        with self._lock:
            list(self._masker.find([Row([cell])]))
            detected = cell.spans
            self._masker.finder.also_hide(cell, self._earlier.mentions(cell))
            quotes = dict(fitted_to_json(text, cell.spans))
            edits = []
            for span in self._book.with_clashes(text, list(quotes)):
                quote = quotes.get(span, "")
                tag = self._book.tag_for(span.label, text[span.start : span.end], quote)
                edits.append(Edit(span.start, span.end, f"{quote}{tag}{quote}"))
            for span in detected:
                self._earlier.add(span.label, text[span.start : span.end])
        return edited(text, edits)

    def restore(self, text: str, *, strict: bool = False) -> str:
        """The text with each tag's value back, even if its case, width or brackets changed.

        Args:
            text: An answer to what `mask` gave.
            strict: Raise `InputError` for a tag that this session did not write. By default it
                stays as it is, with an `UnknownTagWarning`.
        """
        restorer = Restorer(self._book)
        restored = restorer.text(_checked(text, "text"))
        _report(restorer, strict)
        return restored

    def restore_stream(self, chunks: Iterable[str], *, strict: bool = False) -> Iterator[str]:
        """As `restore`, for an answer that comes in pieces. Only a possible tag is held back."""
        restorer = Restorer(self._book)
        for chunk in chunks:
            if restored := _next_piece(restorer, chunk, strict):
                yield restored
        if restored := _last_piece(restorer, strict):
            yield restored

    async def restore_async_stream(
        self, chunks: AsyncIterable[str], *, strict: bool = False
    ) -> AsyncIterator[str]:
        """As `restore_stream`, for `async for`."""
        restorer = Restorer(self._book)
        async for chunk in chunks:
            if restored := _next_piece(restorer, chunk, strict):
                yield restored
        if restored := _last_piece(restorer, strict):
            yield restored

    def unknown_tags(self, text: str) -> list[str]:
        """The tags that `restore` would report, each once and written as `[PERSON_9]`."""
        restorer = Restorer(self._book)
        restorer.text(_checked(text, "text"))
        return list(restorer.unknown)

    def save(self, vault: str | Path, *, key: str | bytes | None = None) -> None:
        """Write the tags and their values to an encrypted file.

        Args:
            vault: A new file, or one that holds an earlier state of this session.
            key: A secret of 16 characters or more. The default is the variable `PIIGATE_KEY`.

        Raises:
            InputError: The key is unusable, or saving would destroy what the file holds.
        """
        from piigate.masking.restoring.vault import locked, read_vault, write_vault

        path, secret = Path(vault), secret_key(key, as_keyword)
        with self._lock, locked(path):
            stored = read_vault(path, secret).values if path.exists() else {}
            if not stored.items() <= self._book.values.items():
                raise InputError(
                    f"The vault {path} holds tags of another session. Save under another name."
                )
            write_vault(path, secret, self._book)


def _checked(text: str, argument: str) -> str:
    if not isinstance(text, str):
        raise InputError(f"`{argument}` must be a string, not {type(text).__name__}")
    return text


def _next_piece(restorer: Restorer, chunk: str, strict: bool) -> str:
    restored = restorer.chunk(_checked(chunk, "chunk"))
    if strict:
        _report(restorer, strict)
    return restored


def _last_piece(restorer: Restorer, strict: bool) -> str:
    restored = restorer.chunk("", is_last=True)
    _report(restorer, strict, stacklevel=4)
    return restored


def _report(restorer: Restorer, strict: bool, stacklevel: int = 3) -> None:
    if restorer.unknown:
        message = f"These tags are not this session's: {restorer.unknown_listed()}"
        if strict:
            raise InputError(message)
        warnings.warn(message, UnknownTagWarning, stacklevel=stacklevel)
