"""Gold that piigate 0.3 misread. A set that it recorded no longer matches, and these say why."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from piigate.errors import InputError
from piigate.gold.formats import gold_files
from piigate.gold.jsonl import read_whole
from piigate.spans import Document

_MISSED_HEADER = r"^(?!%%% )\ufeff?[%％]{3}[^\S\n]"
# By suffix: what such a file holds, and what was made of it.
_SIGNS = {
    ".txt": {
        _MISSED_HEADER: "took a header with a full-width space for text, and merged two documents",
        r"^%%% [^|\n]*｜[^|\n]*$": "took a header's full-width bar for part of the id",
    },
    ".jsonl": {
        r'"answer"\s*:\s*"(?:reject|ignore)"': "took Prodigy's rejected and ignored examples",
        r'^(?=.*"spans"\s*:\s*(?:\{\s*\}|\[\s*\]))(?=.*"label"\s*:\s*\[\s*[{\[])': (
            'overlooked the "label" beside an empty "spans"'
        ),
    },
    ".json": {r'"parent_prediction"\s*:\s*\d': "took annotations that nobody had opened"},
}


def explain(path: Path, encoding: str | None = None) -> str:
    """A line to follow "differs from the manifest", or "" if no misreading can be the cause."""
    for file in gold_files(path) if path.is_dir() else [path]:
        for sign, misreading in _SIGNS.get(file.suffix.lower(), {}).items():
            with suppress(InputError):
                if re.search(sign, read_whole(file, encoding), re.MULTILINE):
                    return (
                        f"\nIf piigate 0.3 recorded it, the file need not have changed: in "
                        f"{file.name}, 0.3 {misreading}. Add it again, then run piigate amend."
                    )
    return ""


def merged(documents: Iterable[Document]) -> str | None:
    """A copy that 0.3 made of such markup still matches its record, with the header in its text."""
    header = re.compile(_MISSED_HEADER, re.MULTILINE)
    for document in documents:
        if ("%%%" in document.text or "％％％" in document.text) and header.search(document.text):
            return (
                f"document {document.id} holds a markup header, so piigate 0.3 may have merged two "
                "documents there. If so, add the original .txt file again, then run piigate amend"
            )
    return None
