"""A `TagBook` in a file, encrypted with Fernet under a key that scrypt derives from the user's."""

import base64
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cryptography.fernet import Fernet, InvalidToken
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt
from filelock import FileLock, Timeout

from piigate.errors import InputError, check_version
from piigate.files import write_text
from piigate.masking.restoring.tagbook import TagBook

FORMAT, VERSION = "piigate-vault", 1
_LARGEST = 1_000_000_000  # bytes
_SALT_BYTES = 16


def read_vault(path: Path, key: bytes) -> TagBook:
    salt, token = _envelope(path)
    try:
        contents = json.loads(_cipher(key, salt).decrypt(token))
    except InvalidToken:
        raise InputError(
            f"The vault {path} cannot be opened: the key is not the one that it was made with, "
            "or the file is damaged."
        ) from None
    return TagBook(
        contents["values"], contents["reserved"], contents["quotes"], contents.get("numeric", ())
    )


def write_vault(path: Path, key: bytes, book: TagBook) -> None:
    contents = json.dumps(
        {
            "values": book.values,
            "reserved": sorted(book.reserved),
            "quotes": book.quotes,
            "numeric": sorted(book.numeric),
        }
    )
    salt = os.urandom(_SALT_BYTES)
    token = _cipher(key, salt).encrypt(contents.encode()).decode()
    envelope = {"format": FORMAT, "version": VERSION, "salt": salt.hex(), "token": token}
    write_text(path, json.dumps(envelope) + "\n")


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other runs from a vault, since two at once would give one tag to two values."""
    path = path.resolve()
    lock = FileLock(path.with_name(f".{path.name}.lock"))
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise InputError(
            f"The vault {path} is in use by another run. Try again when that has ended."
        ) from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def extended(path: Path, key: bytes) -> Iterator[TagBook]:
    """The vault's book, or a new one. It is saved even after an error: some output may be out."""
    with locked(path):
        book = read_vault(path, key) if path.exists() else TagBook()
        try:
            yield book
        except BaseException:
            if book.values:
                write_vault(path, key, book)
            raise
        write_vault(path, key, book)


def _envelope(path: Path) -> tuple[bytes, bytes]:
    """The salt and the encrypted contents."""
    try:
        if path.stat().st_size > _LARGEST:
            raise InputError(f"{path} is larger than a vault may be, which is 1 GB.")
        envelope = json.loads(path.read_bytes())
        if envelope["format"] != FORMAT:
            raise ValueError
        check_version(envelope.get("version"), VERSION, path)
        return bytes.fromhex(envelope["salt"]), str(envelope["token"]).encode("ascii")
    except OSError as error:
        raise InputError(f"The vault {path} cannot be read: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"{path} is not a vault, or is damaged. It was left as it is.") from None


def _cipher(key: bytes, salt: bytes) -> Fernet:
    """The costs are a part of format version 1."""
    derived = Scrypt(salt=salt, length=32, n=2**15, r=8, p=3).derive(key)
    return Fernet(base64.urlsafe_b64encode(derived))
