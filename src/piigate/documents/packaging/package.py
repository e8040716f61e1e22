"""Reading a package: its limits, its XML parts and how they refer to each other."""

import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from piigate.documents.packaging import strict
from piigate.documents.packaging.markup import Element
from piigate.errors import InputError

LARGEST_PACKAGE = 1 << 30  # bytes, unpacked
LARGEST_PART = 1 << 27  # of those that are held in memory whole: all but cells and strings
_MOST_PARTS = 20_000
_OLE = b"\xd0\xcf\x11\xe0"  # starts an encrypted package, and a file of Office 97 to 2003
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, etree.XMLSyntaxError)
_BAD_CONTENT = (LookupError, ValueError, OverflowError)


class Application(NamedTuple):
    name: str
    suffix: str
    old_suffix: str


class Relation(NamedTuple):
    kind: str  # such as worksheet
    target: str  # a part's name, or an address outside
    is_external: bool


class Package:
    """The parts of one file, by their names in lower case.

    Attributes:
        taken: The parts that have been asked for. All others are dropped.
    """

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self.parts = {
            entry.filename.lower().replace("\\", "/"): entry
            for entry in archive.infolist()
            if not entry.is_dir()
        }
        self.taken: set[str] = set()
        self._relations: dict[str, dict[str, Relation]] = {}
        size = sum(part.file_size for part in self.parts.values())
        if size > LARGEST_PACKAGE or len(self.parts) > _MOST_PARTS:
            raise InputError(
                f"the file unpacks to more than {LARGEST_PACKAGE >> 20:,} MB or "
                f"{_MOST_PARTS:,} parts. Split it into smaller files."
            )

    def tree(self, name: str) -> Element:
        self.check_size([name])
        *_, root = self.stream(name, None)
        return root

    def check_size(self, names: list[str]) -> None:
        """Refuse parts that are too large to be held in memory together."""
        if sum(self.parts[name].file_size for name in names) > LARGEST_PART:
            raise InputError(
                f"the file holds more than {LARGEST_PART >> 20} MB of XML that must be read at "
                "once. Split it into smaller files."
            )

    def stream(self, name: str, tag: str | None) -> Iterator[Element]:
        """Each element with the tag, which then leaves the tree, and at last the root."""
        with self._archive.open(self.parts[name]) as file:
            events = etree.iterparse(
                file,
                tag=(tag, strict.spelling(tag)) if tag else "{none}none",
                resolve_entities=False,
                load_dtd=False,
                no_network=True,
                remove_comments=True,
                remove_pis=True,
            )
            for _, element in events:
                yield strict.as_transitional(element)
                element.clear(keep_tail=True)
                if (parent := element.getparent()) is not None:
                    del parent[: parent.index(element)]
        assert events.root is not None
        if events.root.getroottree().docinfo.doctype:
            raise InputError("the file holds a DTD, which no office program writes")
        yield strict.as_transitional(events.root)

    def relations(self, name: str) -> dict[str, Relation]:
        """What a part refers to, by id. The name of the package itself is empty."""
        if name in self._relations:
            return self._relations[name]
        folder, file = posixpath.split(name)
        part = posixpath.join(folder, "_rels", f"{file}.rels")
        found = self._relations[name] = {}
        for item in self.tree(part) if part in self.parts else ():
            target = unquote(item.get("Target", ""))
            if not (is_external := item.get("TargetMode") == "External"):
                target = posixpath.normpath(posixpath.join("/", folder, target))[1:].lower()
            kind = item.get("Type", "").rpartition("/")[2]
            found[item.get("Id", "")] = Relation(kind, target, is_external)
        return found

    def take(self, owner: str, kind: str) -> list[str]:
        """The parts of one kind that `owner` refers to."""
        names = [r.target for r in self.relations(owner).values() if r.kind == kind]
        self.taken.update(names)
        return names


@contextmanager
def opened(path: Path, application: Application) -> Iterator[Package]:
    """Within the block, a fault in the file becomes an `InputError` that quotes none of it."""
    program, suffix, old_suffix = application
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    with file:
        if file.read(len(_OLE)) == _OLE:
            raise InputError(
                f"{path} is encrypted, or an old {old_suffix} file. In {program}, save it as "
                f"{suffix} without a password."
            )
        try:
            with zipfile.ZipFile(file) as archive:
                if any(part.flag_bits & 1 for part in archive.infolist()):
                    raise InputError("the file is encrypted; save it without a password")
                yield Package(archive)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        except (*_DAMAGE, *_BAD_CONTENT) as error:
            if isinstance(error, etree.XMLSyntaxError) and "Excessive depth" in error.msg:
                raise InputError(
                    f"{path} is nested more than 256 levels deep, so it cannot be read."
                ) from None
            raise InputError(
                f"{path} is damaged or not a {suffix} file. Open it in {program} and save it again."
            ) from None
