"""Hashes that are the same on every platform, whatever git did to line ends."""

import base64
import hashlib
import json
from pathlib import Path

BLOCK = 1 << 20


def hash_value(value: object) -> str:
    """SHA-256 of a JSON value."""
    return hash_text(json.dumps(value, sort_keys=True))


def hash_text(text: str) -> str:
    """What `hash_file` gives for a file that holds this text."""
    return hashlib.sha256(text.encode()).hexdigest()


def hash_file(path: Path) -> str:
    """SHA-256 of a file. In text (no NUL near the start, git's own test), CRLF counts as LF."""
    digest = hashlib.sha256()
    with path.open("rb") as file:
        binary = b"\0" in file.read(8000)
        file.seek(0)
        while block := file.read(BLOCK):
            digest.update(block if binary else (block + file.readline()).replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def short_hash(*parts: str) -> str:
    """64 bits in 11 characters, for files that hold one hash per document."""
    data = "".join([f"{len(part)}:{part}" for part in parts]).encode(errors="surrogatepass")
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()[:8])[:11].decode()
