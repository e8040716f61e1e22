"""A whole Word file: its parts are reduced to allowed markup, read as one row, and written."""

from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from piigate.documents.packaging import dropped as packaged
from piigate.documents.packaging.drawing import theme_part
from piigate.documents.packaging.markup import RELATION_ID, Element, local_name
from piigate.documents.packaging.output import Output
from piigate.documents.packaging.package import Package
from piigate.documents.rows import Cell, Row
from piigate.documents.word import drawings, revisions
from piigate.documents.word.allowed import ALLOWED, W, Written
from piigate.documents.word.attributes import AttributeText, attribute_texts
from piigate.documents.word.dropped import BY_PART, DOCUMENTS, Dropped, remove, unwrap
from piigate.documents.word.fields import WordField, kept_fields, spell_out_simple_fields
from piigate.documents.word.names import Renamer
from piigate.documents.word.passages import Passages
from piigate.errors import InputError

_MAIN = "word/document.xml"
# The parts that are kept, by the kind of their relation, with the name of their root element.
_ROOTS = {
    "header": "hdr",
    "footer": "ftr",
    "footnotes": "footnotes",
    "endnotes": "endnotes",
    "comments": "comments",
    "numbering": "numbering",
    "styles": "styles",
    "settings": "settings",
    "fontTable": "fonts",
}
_MARGINS = ("header", "footer")  # of which a document has several
_NEED_PARAGRAPH = ("tc", "hdr", "ftr", "footnote", "endnote", "comment", "txbxContent")


class _Part(NamedTuple):
    kind: str
    name: str  # in the input
    root: Element


class WordDocument:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._dropped = Dropped()
        self._texts: Written = {}
        self._passages = Passages()
        self._fields: list[WordField] = []
        self._attributes: list[AttributeText] = []
        self._parts = self._read_parts()
        self._main = self._parts[0]
        self._themes = self._present("theme", self._main.name)[:1]
        names = Renamer(self._dropped)
        for part in self._parts:
            self._drop_unused_notes(part)
            self._reduce(part.root, names)
            names.rename(part.root, self._texts)
            self._attributes += attribute_texts(part.root)
            if part.root.find(f".//{W}p") is not None:
                self._passages.read(part.root)

    def _present(self, kind: str, owner: str) -> list[str]:
        names = dict.fromkeys(self._package.take(owner, kind))
        return [name for name in names if name in self._package.parts]

    def _read_parts(self) -> list[_Part]:
        package = self._package
        (main,) = package.take("", "officeDocument")
        kinds = {
            name: kind
            for kind in _ROOTS
            for name in self._present(kind, main)[: None if kind in _MARGINS else 1]
        }
        package.check_size([main, *kinds])
        root = package.tree(main)
        if root.tag != f"{W}document":
            raise InputError('not an ordinary document; save it as "Word Document (*.docx)"')
        others = [_Part(kind, name, package.tree(name)) for name, kind in kinds.items()]
        if any(part.root.tag != W + _ROOTS[part.kind] for part in others):
            raise ValueError("a part is not what its relation says")
        return [_Part("officeDocument", main, root), *others]

    def _drop_unused_notes(self, part: _Part) -> None:
        """A note may have lost its place in the text to a tracked deletion."""
        if part.kind not in ("footnotes", "endnotes"):
            return
        references = self._main.root.iter(f"{W}{part.kind.removesuffix('s')}Reference")
        used = {reference.get(f"{W}id") for reference in references}
        for note in list(part.root):
            if note.get(f"{W}id") not in used and note.get(f"{W}type", "normal") == "normal":
                self._dropped.element(note)

    def _reduce(self, root: Element, names: Renamer) -> None:
        """Leave only allowed markup in a part."""
        dropped = self._dropped
        drawings.choose_alternatives(root, dropped)
        revisions.accept(root, dropped)
        drawings.empty_pictures(root, dropped)
        for wrapper in list(root.iter(f"{W}smartTag", f"{W}customXml", f"{W}hyperlink")):
            if wrapper.get(RELATION_ID):
                dropped.text(wrapper.get(f"{W}tooltip", ""), packaged.LINKS)
            if wrapper.get(RELATION_ID) or not wrapper.get(f"{W}anchor"):
                unwrap(wrapper)
        spell_out_simple_fields(root)
        for element in ALLOWED.unknown(root):
            dropped.unknown(element)
        self._fields += kept_fields(root, names, dropped)
        for holder in root.iter(*(W + name for name in _NEED_PARAGRAPH)):
            last = next(holder.iterchildren(f"{W}p", f"{W}tbl", f"{W}sdt", reversed=True), None)
            is_ended = last is not None and last.tag != f"{W}tbl"
            if not is_ended and root.tag != f"{W}settings":  # which only lists notes
                etree.SubElement(holder, f"{W}p")

    def row(self, person: str) -> Row:
        """All its text. The cells of one row share the names that are found in any of them."""
        cells = [
            *self._passages.cells,
            *(text.cell for text in self._attributes if text.has_words),
            *(field.words for field in self._fields if field.words),
        ]
        mentions = [*self._dropped.mentions, *self._properties()]
        context = [Cell(text) for text in dict.fromkeys(mentions) if text.strip()]
        return Row(cells, 1, context=context, person=person, grid_rows=self._passages.grid_rows)

    def _properties(self) -> Iterator[str]:
        """Such as the author and the title."""
        if "docprops/core.xml" in self._package.parts:
            yield from packaged.texts_in(self._package.tree("docprops/core.xml"))

    def dropped_texts(self) -> Iterator[str]:
        """What masking would leave out of the parts that it keeps."""
        if DOCUMENTS in self._dropped.notices:
            raise InputError(
                "a part of its text is an embedded document, which cannot be read. Open it in "
                "Word and save it again."
            )
        yield from self._dropped.texts()
        masked = {(text.element, ALLOWED.as_read(text.attribute)) for text in self._attributes}
        for part in self._parts:
            for element in part.root.iter():
                renamed = {name.rpartition(":")[2] for name in self._texts.get(element, ())}
                unread = {
                    name: value
                    for name, value in ALLOWED.left_out(element).items()
                    if local_name(name) not in renamed and (element, name) not in masked
                }
                yield from packaged.attribute_texts(element, unread)

    def write(self, output: Output) -> None:
        """Once the row is masked."""
        texts = self._texts
        for passage in self._passages.all:
            passage.settle(texts, self._dropped)
        for text in self._attributes:
            text.settle(texts)
        for field in self._fields:
            field.settle(texts, self._dropped)
        identifiers = {}
        for number, (kind, name, root) in enumerate(self._parts[1:], 1):
            written = f"word/{kind}{number}.xml" if kind in _MARGINS else f"word/{kind}.xml"
            identifiers[name] = output.add(_MAIN, kind, written, ALLOWED.part(root, texts))
        for name in self._themes:
            theme = theme_part(self._package.tree(name))
            output.add(_MAIN, "theme", "word/theme/theme1.xml", theme)
        self._link_margins(identifiers)
        output.add("", "officeDocument", _MAIN, ALLOWED.part(self._main.root, texts))
        output.finish()

    def _link_margins(self, identifiers: dict[str, str]) -> None:
        """Point each section at its headers and footers, by their ids in the output."""
        relations = self._package.relations(self._main.name)
        for reference in list(self._main.root.iter(f"{W}headerReference", f"{W}footerReference")):
            relation = relations.get(reference.get(RELATION_ID, ""))
            if relation and relation.target in identifiers:
                self._texts[reference] = {"r:id": identifiers[relation.target]}
            else:
                remove(reference)

    def notices(self) -> set[str]:
        return self._dropped.notices | packaged.part_notices(self._package, BY_PART)
