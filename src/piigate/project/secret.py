"""The secret that keys a private set's hashes. It is a file that stays with the text.

A plain hash of a short document, such as a date of birth, gives it away to whoever tries every
value. Each secret's file is named by its id, so that several can share a folder.
"""

import base64
import hashlib
import secrets
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from piigate.files import write_text
from piigate.hashing import hash_text

HEADER = "# piigate secret, version 1. Keep it with the private text, and out of version control."


@dataclass(frozen=True)
class Secret:
    path: Path
    value: bytes = field(repr=False)

    @property
    def id(self) -> str:
        return hash_text(self.value.hex())[:12]

    def keyed(self, plain: str) -> str:
        """A plain hash under this secret, as long as `short_hash`'s."""
        digest = hashlib.blake2b(plain.encode(), key=self.value, digest_size=8).digest()
        return base64.urlsafe_b64encode(digest)[:11].decode()


def file_name(secret_id: str) -> str:
    return f"piigate-{secret_id}.key"


def find(folders: Iterable[Path], secret_id: str = "*") -> Secret | None:
    """The first whole secret of this id, or of any."""
    for path in (path for folder in folders for path in sorted(folder.glob(file_name(secret_id)))):
        with suppress(ValueError, IndexError):
            secret = Secret(path, bytes.fromhex(path.read_text(encoding="utf-8").split()[-1]))
            if path.name == file_name(secret.id):
                return secret
    return None


def provide(folders: Sequence[Path]) -> Secret:
    """That of the first folder that has one or can be given one."""
    folder, *others = folders
    if found := find([folder]):
        return found
    value = secrets.token_bytes(32)
    path = folder / file_name(Secret(folder, value).id)
    try:
        write_text(path, f"{HEADER}\n{value.hex()}\n")
    except OSError:  # such as a read-only mount
        if not others:
            raise
        return provide(others)
    return Secret(path, value)
