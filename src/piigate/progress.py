"""Progress on long work. The library reports it; only commands show it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager

from piigate.spans import Document

Advance = Callable[[int], object]
Progress = Callable[[str, int | None], AbstractContextManager[Advance]]


@contextmanager
def silent(title: str, total: int | None) -> Iterator[Advance]:
    yield lambda _: None


@contextmanager
def bar(title: str, total: int | None) -> Iterator[Advance]:
    """A bar that counts characters, on standard error when that is a terminal."""
    from tqdm import tqdm

    with tqdm(
        desc=title, total=total, unit=" chars", unit_scale=True, leave=False, disable=None
    ) as shown:
        yield shown.update


def tracked(
    documents: Iterable[Document], progress: Progress, title: str, total: int | None = None
) -> Iterator[Document]:
    with progress(title, total) as advance:
        for document in documents:
            yield document
            advance(len(document.text))
