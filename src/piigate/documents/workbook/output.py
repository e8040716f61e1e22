"""Writing a new package. Nothing is copied from the old one."""

import zipfile
from collections import defaultdict
from collections.abc import Iterable
from typing import IO

from piigate.documents.workbook.allowed import tag
from piigate.documents.workbook.package import MAIN, RELATIONS

WORKBOOK = "xl/workbook.xml"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_OFFICE = "application/vnd.openxmlformats-officedocument"
_TYPES = {
    "officeDocument": f"{_OFFICE}.spreadsheetml.sheet.main+xml",
    "theme": f"{_OFFICE}.theme+xml",
    "vmlDrawing": f"{_OFFICE}.vmlDrawing",
}
_DECLARATION = b'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'


def opening(name: str) -> str:
    return f'<{name} xmlns="{MAIN[1:-1]}" xmlns:r="{RELATIONS}">'


def document(name: str, content: str) -> list[bytes]:
    return [f"{opening(name)}{content}</{name}>".encode()]


class Output:
    def __init__(self, file: IO[bytes]) -> None:
        self.archive = zipfile.ZipFile(file, "w")
        self._types: list[str] = []
        self._relations: defaultdict[str, list[str]] = defaultdict(list)

    def add(self, owner: str, kind: str, name: str, content: Iterable[bytes]) -> str:
        """Write a part, and return the id by which `owner` refers to it."""
        self._write(name, content)
        media = _TYPES.get(kind, f"{_OFFICE}.spreadsheetml.{kind}+xml")
        self._types.append(tag("Override", PartName=f"/{name}", ContentType=media))
        relations = self._relations[owner]
        identifier = f"rId{len(relations) + 1}"
        target = name.removeprefix("xl/") if owner else name
        target = target if owner in ("", WORKBOOK) else f"../{target}"
        relations.append(
            tag("Relationship", Id=identifier, Type=f"{RELATIONS}/{kind}", Target=target)
        )
        return identifier

    def finish(self) -> None:
        for owner, relations in self._relations.items():
            folder, slash, file = owner.rpartition("/")
            markup = tag("Relationships", "".join(relations), xmlns=f"{_PACKAGE}/relationships")
            self._write(f"{folder}{slash}_rels/{file}.rels", [markup.encode()])
        media = "application/vnd.openxmlformats-package.relationships+xml"
        types = tag("Default", Extension="rels", ContentType=media) + "".join(self._types)
        markup = tag("Types", types, xmlns=f"{_PACKAGE}/content-types")
        self._write("[Content_Types].xml", [markup.encode()])

    def _write(self, name: str, content: Iterable[bytes]) -> None:
        entry = zipfile.ZipInfo(name)  # undated, so that the same input gives the same bytes
        entry.compress_type = zipfile.ZIP_DEFLATED
        with self.archive.open(entry, "w") as part:
            part.write(_DECLARATION)
            for piece in content:
                part.write(piece)
