"""Writing a new package. Nothing is copied from the old one."""

import posixpath
import zipfile
from collections import defaultdict
from collections.abc import Iterable
from typing import IO

from piigate.documents.packaging.markup import RELATIONS, AllowList

_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_OFFICE = "application/vnd.openxmlformats-officedocument"
_SHARED_TYPES = {"theme": f"{_OFFICE}.theme+xml", "vmlDrawing": f"{_OFFICE}.vmlDrawing"}
_DECLARATION = b'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_tag = AllowList([]).tag


class Output:
    """A package that is being written.

    Args:
        family: The middle of its parts' media types, such as `spreadsheetml`.
        main: The end of the main part's media type, such as `sheet.main`.
    """

    def __init__(self, file: IO[bytes], family: str, main: str) -> None:
        self.archive = zipfile.ZipFile(file, "w")
        self._family, self._main = family, main
        self._types: list[str] = []
        self._relations: defaultdict[str, list[str]] = defaultdict(list)

    def add(self, owner: str, kind: str, name: str, content: Iterable[bytes]) -> str:
        """Write a part, and return the id by which `owner` refers to it."""
        self._write(name, content)
        ending = self._main if kind == "officeDocument" else kind
        media = _SHARED_TYPES.get(kind, f"{_OFFICE}.{self._family}.{ending}+xml")
        self._types.append(_tag("Override", PartName=f"/{name}", ContentType=media))
        relations = self._relations[owner]
        identifier = f"rId{len(relations) + 1}"
        target = posixpath.relpath(f"/{name}", posixpath.dirname(f"/{owner}"))
        relations.append(
            _tag("Relationship", Id=identifier, Type=f"{RELATIONS}/{kind}", Target=target)
        )
        return identifier

    def finish(self) -> None:
        for owner, relations in self._relations.items():
            folder, slash, file = owner.rpartition("/")
            markup = _tag("Relationships", "".join(relations), xmlns=f"{_PACKAGE}/relationships")
            self._write(f"{folder}{slash}_rels/{file}.rels", [markup.encode()])
        media = "application/vnd.openxmlformats-package.relationships+xml"
        types = _tag("Default", Extension="rels", ContentType=media) + "".join(self._types)
        markup = _tag("Types", types, xmlns=f"{_PACKAGE}/content-types")
        self._write("[Content_Types].xml", [markup.encode()])

    def _write(self, name: str, content: Iterable[bytes]) -> None:
        entry = zipfile.ZipInfo(name)  # undated, so that the same input gives the same bytes
        entry.compress_type = zipfile.ZIP_DEFLATED
        with self.archive.open(entry, "w") as part:
            part.write(_DECLARATION)
            for piece in content:
                part.write(piece)
