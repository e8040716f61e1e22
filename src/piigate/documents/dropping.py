"""The columns that a plan drops.

Some values, such as true and false, are never personal by themselves, so formats pass over them.
In a dropped column they must go too, and a format reads them as cells.
"""

from collections.abc import Iterable

from piigate.text.folding import fold


class DroppedColumns:
    def __init__(self, names: Iterable[str] = ()) -> None:
        self._names = set(map(_comparable, names))
        # In `upper/lower`, the lower heading is the one next to the values.
        self._headings = self._names | {name.rpartition("/")[2] for name in self._names}

    def __bool__(self) -> bool:
        return bool(self._names)

    def has_heading(self, text: str) -> bool:
        return _comparable(text) in self._headings

    def path_over(self, keys: tuple[str, ...]) -> tuple[str, ...]:
        """The dropped path that these keys begin with, or an empty one."""
        if not self._names:
            return ()
        paths = (keys[:length] for length in range(1, len(keys) + 1))
        return next((path for path in paths if _comparable(".".join(path)) in self._names), ())


def _comparable(name: str) -> str:
    return " ".join(fold(name).text.split())


NONE_DROPPED = DroppedColumns()
