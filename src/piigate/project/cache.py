"""Files of predictions: a header, then a line for each document with its key and spans."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from piigate.errors import InputError, check_version
from piigate.files import write_text
from piigate.hashing import hash_value
from piigate.spans import Span

VERSION = 1
MIXED = "mixed"  # in place of a fingerprint, for a file merged from two versions' caches

Predictions = dict[str, Sequence[Span]]  # by text key


class NotPredictedError(InputError):
    """Predictions that are missing or stale, rather than damaged."""


def read_cache(path: Path) -> tuple[str | None, Predictions]:
    """The fingerprint of the detector that made the file (None if there is none), and its spans."""
    if not path.exists():
        return None, {}
    try:
        # The piece after the last line end is empty, or was cut short by a killed run.
        first, *lines, _ = path.read_text(encoding="utf-8", errors="replace").split("\n")
        header = json.loads(first)
        check_version(header["version"], VERSION, path)
        if "sha256" in header and header["sha256"] != _seal(header["fingerprint"], lines):
            raise ValueError
        # A merge keeps both sides' lines, and so both headers. Two versions' spans must not mix.
        headers = [line for line in lines if line.startswith("{")]
        if any(json.loads(other)["fingerprint"] != header["fingerprint"] for other in headers):
            return MIXED, {}
        rows = (line.split(" ") for line in lines if not line.startswith("{"))
        return header["fingerprint"], {key: [_span(s) for s in spans] for key, *spans in rows}
    except (ValueError, KeyError, TypeError):
        raise InputError(
            f"{path} is damaged. Restore it from version control, or delete it and run "
            "piigate predict"
        ) from None


def write_cache(
    path: Path,
    fingerprint: str,
    predictions: Mapping[str, Sequence[Span]],
    to_come: Iterable[str] = (),
) -> None:
    """The header names the documents, so that git cannot merge in another version's unseen.

    `to_come` are the keys of those that are yet to be appended.
    """
    documents = hash_value(sorted({*predictions, *to_come}))[:8]
    header = json.dumps({"version": VERSION, "fingerprint": fingerprint, "documents": documents})
    write_text(path, f"{header}\n{_lines(predictions.items())}")


def cache_text(fingerprint: str, predictions: Mapping[str, Sequence[Span]]) -> str:
    header = json.dumps({"version": VERSION, "fingerprint": fingerprint})
    return f"{header}\n{_lines(predictions.items())}"


def write_sealed(path: Path, fingerprint: str, predictions: Mapping[str, Sequence[Span]]) -> None:
    """A cache with its own hash, for predictions that no live run checks and no ledger records."""
    text = _lines(predictions.items())
    seal = _seal(fingerprint, text.split("\n")[:-1])
    header = json.dumps({"version": VERSION, "fingerprint": fingerprint, "sha256": seal})
    write_text(path, f"{header}\n{text}")


def append_cache(path: Path, predictions: Mapping[str, Sequence[Span]]) -> None:
    with path.open("ab") as file:
        file.write(_lines(predictions.items()).encode())


def _seal(fingerprint: str, lines: list[str]) -> str:
    return hash_value([fingerprint, lines])[:16]


def _lines(items: Iterable[tuple[str, Sequence[Span]]]) -> str:
    return "".join(
        " ".join([key, *(f"{s.start}-{s.end}:{s.label}" for s in spans)]) + "\n"
        for key, spans in items
    )


@lru_cache(maxsize=1 << 16)  # most spans recur in a large set, and can share one object
def _span(field: str) -> Span:
    offsets, label = field.split(":")
    start, end = offsets.split("-")
    return Span(int(start), int(end), label)
