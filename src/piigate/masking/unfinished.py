"""An output folder that lists its files until it is whole, so that a stopped run can be redone."""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from piigate.errors import InputError

LIST, LOCK, PARTIAL = ".piigate-unfinished", ".piigate-lock", ".piigate.partial"

Create = Callable[[Path], AbstractContextManager[BinaryIO]]


@contextmanager
def filling(folder: Path) -> Iterator[Create]:
    """Yield a function that creates a file in `folder`, which is new, empty or unfinished."""
    from filelock import FileLock, Timeout

    _leftovers(folder)  # before the lock is put there
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / LOCK).acquire(timeout=0)
    except Timeout:
        raise InputError(f"another run is writing to {folder}") from None
    with lock:
        for path in _leftovers(folder):
            if path.is_dir():
                path.rmdir()
            else:
                path.unlink()
        with (folder / LIST).open("wb") as names:

            def create(name: Path) -> AbstractContextManager[BinaryIO]:
                names.write(os.fsencode(name) + b"\0")
                names.flush()
                return _created(folder / name)

            yield create
        (folder / LIST).unlink()
    with suppress(OSError):
        (folder / LOCK).unlink()


@contextmanager
def _created(path: Path) -> Iterator[BinaryIO]:
    """A file that appears whole. Syncing each to the disk would take longer than masking it."""
    partial = path.with_name(PARTIAL)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with partial.open("xb") as file:
            yield file
        partial.replace(path)
    except BaseException:
        partial.unlink(missing_ok=True)
        raise


def _leftovers(folder: Path) -> list[Path]:
    """What a stopped run wrote, deepest first. Anything else in the folder is refused."""
    listed = (folder / LIST).read_bytes().split(b"\0") if (folder / LIST).is_file() else []
    names = [Path(os.fsdecode(name)) for name in listed]
    ours = {folder / part for name in names for part in (name, *name.parents)}
    found = sorted(
        set(folder.glob("**/*" if listed else "*")) - {folder / LIST, folder / LOCK}, reverse=True
    )
    foreign = (p for p in found if p not in ours and not (listed and p.match(".*.partial")))
    if (folder.exists() and not folder.is_dir()) or any(foreign):
        raise InputError(f"{folder} is not an empty folder; choose a new one")
    return found
