"""The ZIP package of a workbook: its limits, its XML parts and how they refer to each other."""

import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from piigate.errors import InputError

MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
RELATION_ID = f"{{{RELATIONS}}}id"
LARGEST_WORKBOOK = 1 << 30  # bytes, unpacked
LARGEST_PART = 1 << 27  # of those that are held in memory whole: all but cells and strings
_MOST_PARTS = 20_000
_OLE = b"\xd0\xcf\x11\xe0"

Element = etree._Element


class Relation(NamedTuple):
    kind: str  # such as worksheet
    target: str  # a part's name, or an address outside
    is_external: bool


class Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self.parts = {i.filename.lower(): i for i in archive.infolist() if not i.is_dir()}
        self.used: set[str] = set()
        size = sum(part.file_size for part in self.parts.values())
        if size > LARGEST_WORKBOOK or len(self.parts) > _MOST_PARTS:
            raise InputError(
                f"the workbook unpacks to more than {LARGEST_WORKBOOK >> 20:,} MB or "
                f"{_MOST_PARTS:,} parts. Split it, or save its sheets as CSV."
            )

    def tree(self, name: str) -> Element:
        if self.parts[name].file_size > LARGEST_PART:
            raise InputError(f"a part of the workbook is larger than {LARGEST_PART >> 20} MB")
        *_, root = self.stream(name, None)
        return root

    def stream(self, name: str, tag: str | None) -> Iterator[Element]:
        """Each element with the tag, which then leaves the tree, and at last the root."""
        with self._archive.open(self.parts[name]) as file:
            events = etree.iterparse(
                file,
                tag=tag or "{none}none",
                resolve_entities=False,
                load_dtd=False,
                no_network=True,
                remove_comments=True,
                remove_pis=True,
            )
            for _, element in events:
                yield element
                element.clear(keep_tail=True)
                if (parent := element.getparent()) is not None:
                    del parent[: parent.index(element)]
        assert events.root is not None
        if events.root.getroottree().docinfo.doctype:
            raise InputError("the workbook holds a DTD, which no spreadsheet writes")
        yield events.root

    def relations(self, name: str) -> dict[str, Relation]:
        folder, file = posixpath.split(name)
        part = posixpath.join(folder, "_rels", f"{file}.rels")
        found = {}
        for item in self.tree(part) if part in self.parts else ():
            target = unquote(item.get("Target", ""))
            if not (is_external := item.get("TargetMode") == "External"):
                target = posixpath.normpath(posixpath.join("/", folder, target))[1:].lower()
            kind = item.get("Type", "").rpartition("/")[2]
            found[item.get("Id", "")] = Relation(kind, target, is_external)
        return found

    def take(self, owner: str, kind: str) -> list[str]:
        """The parts of one kind that `owner` refers to. Parts never taken are dropped."""
        names = [r.target for r in self.relations(owner).values() if r.kind == kind]
        self.used.update(names)
        return names


@contextmanager
def opened(path: Path) -> Iterator[Package]:
    """Within the block, a fault in the file becomes an `InputError` that quotes none of it."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    with file:
        if file.read(len(_OLE)) == _OLE:
            raise InputError(
                f"{path} is encrypted, or an old .xls file. In Excel, save it as .xlsx "
                "without a password."
            )
        try:
            with zipfile.ZipFile(file) as archive:
                if any(part.flag_bits & 1 for part in archive.infolist()):
                    raise InputError("the file is encrypted; save it without a password")
                yield Package(archive)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        except (
            *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError),
            *(etree.XMLSyntaxError, LookupError, ValueError, OverflowError),
        ):
            raise InputError(
                f"{path} is damaged or not an .xlsx workbook. Open it in Excel and save it again."
            ) from None
