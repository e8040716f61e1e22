"""Cutting a stream into batches by their size in characters."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

BATCH_CHARACTERS = 500_000
ITEM_OVERHEAD = 8  # so that a stream of empty texts is cut too

T = TypeVar("T")


def batched(
    items: Iterable[T],
    size: Callable[[T], int],
    limit: int = BATCH_CHARACTERS,
    *,
    first: int | None = None,
) -> Iterator[list[T]]:
    """Consecutive items, until their sizes reach `limit`, or a limit that doubles from `first`."""
    current = first or limit
    batch: list[T] = []
    total = 0
    for item in items:
        batch.append(item)
        total += size(item) + ITEM_OVERHEAD
        if total >= current:
            yield batch
            batch, total, current = [], 0, min(2 * current, limit)
    if batch:
        yield batch
