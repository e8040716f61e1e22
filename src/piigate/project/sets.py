"""A registered gold set, read and checked against its manifest entry."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from msgspec import structs

from piigate.errors import InputError
from piigate.gold import misreadings, read_gold
from piigate.gold.predictions import text_key
from piigate.hashing import hash_value, short_hash
from piigate.labels import LabelScheme
from piigate.progress import Progress, silent, tracked
from piigate.project.manifest import Entry
from piigate.project.secret import Secret, file_name, find
from piigate.spans import Document
from piigate.wording import counted

EXTERNAL = "PIIGATE_EXTERNAL"
GENERATOR_FIELDS = ("frames", "parts")


class AbsentError(InputError):
    """An external set that this machine does not have."""


@dataclass(frozen=True, eq=False, repr=False)
class GoldSet:
    name: str
    entry: Entry
    path: Path
    scheme: LabelScheme
    progress: Progress = silent
    secret_folders: Sequence[Path] = ()

    def __repr__(self) -> str:
        return f"<GoldSet {self.name}>"

    def moved(self, entry: Entry, path: Path) -> "GoldSet":
        """The same documents under another entry, without reading them again."""
        other = replace(self, entry=entry, path=path)
        vars(other).update(found=self.found, plain_digests=self.plain_digests)
        return other

    def under(self, secret: Secret | None) -> "GoldSet":
        """The same documents, with their hashes keyed by another secret or by none."""
        other = self.moved(
            structs.replace(self.entry, secret=secret.id if secret else None), self.path
        )
        vars(other).update(secret=secret)
        return other.moved(structs.replace(other.entry, sha256=other.sha256), self.path)

    @cached_property
    def secret(self) -> Secret | None:
        if self.entry.secret is None:
            return None
        if found := find(self.secret_folders, self.entry.secret):
            return found
        raise InputError(
            f"set {self.name} needs its secret, {file_name(self.entry.secret)}. Copy that file "
            "from where the set was added to the folder that holds its text. If it is lost, run: "
            f"piigate add {shlex.quote(str(self.path))} --name {self.name} --new-secret"
        )

    def keyed(self, hashes: list[str]) -> list[str]:
        return [*map(self.secret.keyed, hashes)] if self.secret else hashes

    @property
    def absent(self) -> bool:
        return not self.entry.shareable and not self.path.exists()

    @property
    def whereabouts(self) -> str:
        return (
            f"external set {self.name} is not here: "
            f"set {EXTERNAL} to the folder that holds {self.entry.path}"
        )

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels that the set annotates. Others are not scored on it."""
        return self.scheme.select(self.entry.labels or "all")

    @cached_property
    def found(self) -> list[Document]:
        """What the file holds now, whatever the manifest says."""
        if self.absent:
            raise AbsentError(self.whereabouts)
        reader = read_gold(self.path, labels=self.scheme.all, view=self.entry.view)
        size = self.entry.characters or None
        documents = list(tracked(reader, self.progress, f"read {self.name}", size))
        if not self.entry.labels:
            return documents
        labels = self.labels
        return [replace(d, spans=tuple(s for s in d.spans if s.label in labels)) for d in documents]

    @cached_property
    def plain_digests(self) -> list[str]:
        return [_digest(document) for document in self.found]

    @cached_property
    def digests(self) -> list[str]:
        """One for each document found."""
        return self.keyed(self.plain_digests)

    @cached_property
    def sha256(self) -> str:
        """Of the contents, so that encoding, line ends, key order and record order do not count."""
        return hash_value(sorted(self.digests))

    @cached_property
    def mismatch(self) -> str | None:
        if (len(self.found), self.sha256) == (self.entry.documents, self.entry.sha256):
            return None
        return (
            f"set {self.name} differs from the manifest "
            f"({counted(len(self.found), 'document')}, hash "
            f"{self.sha256[:8]}; recorded {self.entry.documents:,}, {self.entry.sha256[:8]}). "
            f"Restore it, or run: piigate add {shlex.quote(str(self.path))} --name {self.name}"
        ) + misreadings.explain(self.path, self.entry.encoding)

    @property
    def documents(self) -> Sequence[Document]:
        """The documents, provided that they are the recorded ones."""
        if mismatch := self.mismatch:
            raise InputError(mismatch)
        return self.found

    @cached_property
    def found_keys(self) -> list[str]:
        return self.keyed([text_key(document) for document in self.found])

    @cached_property
    def keys(self) -> list[str]:
        """Each document's key in a prediction cache."""
        return self.found_keys if self.documents else []


def _digest(document: Document) -> str:
    marks = [
        [f"{span.start} {span.end} {span.label}" for span in document.spans],
        [f"{span.start} {span.end}" for span in document.unscored],
        [document.meta.get(name) for name in GENERATOR_FIELDS],
    ]
    fields = (document.id, document.text, document.caption, document.domain or "")
    return short_hash(*fields, ascii(marks))
