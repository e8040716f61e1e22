"""Fields. One that only lays out the document stays; of any other, only its shown text does."""

import re
from copy import deepcopy
from dataclasses import dataclass, field

from lxml import etree

from piigate.documents.packaging.markup import Element
from piigate.documents.rows import Cell
from piigate.documents.word.allowed import W, Written, preserved
from piigate.documents.word.dropped import FIELDS, Dropped, remove, unwrap
from piigate.documents.word.names import Renamer

_MARK, _CODE, _TEXT = f"{W}fldChar", f"{W}instrText", f"{W}t"
_KEPT = re.compile(
    r"\s*(?:PAGE|NUMPAGES|SECTION|SECTIONPAGES|TOC|SEQ|STYLEREF|AUTONUM\w{0,3}|LISTNUM|SYMBOL"
    r"|ADVANCE|EQ|FORMTEXT|FORMCHECKBOX|FORMDROPDOWN)\b",
    re.IGNORECASE | re.ASCII,
)
_TO_BOOKMARK = re.compile(
    r'\s*(?:(?:PAGE|NOTE)?REF|HYPERLINK\s+\\l)\s+"?(?P<bookmark>[^\s"\\]+)', re.IGNORECASE
)
# What is left of a code without these is words that someone typed.
_SYNTAX = re.compile(
    r'\\\*\s*(?:"Font:[^"]*"|MERGEFORMAT|CHARFORMAT|Arabic(?:Dash)?|Roman|Alphabetic|DBCHAR'
    r"|(?:DBNUM|jc|hps)[0-9]+)|\\[a-z]{1,2}(?![a-z])\s*(?:-?[0-9]{1,3}\b)?|\"[1-9]-[1-9]\""
    r'|[\\"(),]',
    re.IGNORECASE,
)
_BUTTON = re.compile(r"\s*(?:MACRO|GOTO)BUTTON\s+\S+\s*(?P<text>.*)", re.IGNORECASE | re.DOTALL)
# Ruby as Word wrote it before it had markup for that, and as it still does in converted files.
_RUBY = re.compile(
    r"\s*EQ\b.{0,200}?hps(?P<size>[0-9]+).{0,40}?\\s\s*\\up\s*(?P<raise>[0-9]+)\s*"
    r"\((?P<reading>[^()]*)\)\s*[,;](?P<base>.*)\)\s*",
    re.IGNORECASE,
)
_USUAL_SIZE = 21  # half-points


@dataclass(repr=False)
class WordField:
    marks: list[Element]  # where it begins, where its shown text begins, and where it ends
    pieces: list[Element] = field(default_factory=list)  # the elements that hold its code
    holds_field: bool = False  # within its code
    code: str = ""  # to write, if it is kept
    words: Cell | None = None  # what someone typed in that code

    @property
    def is_in_code(self) -> bool:
        return len(self.marks) == 1

    def remove_code(self) -> None:
        for element in (*self.marks, *self.pieces):
            remove(element)

    def settle(self, texts: Written, dropped: Dropped) -> None:
        """Once its words are masked, write its code, or drop the code if it held something."""
        if not (self.words and self.words.edits):
            texts[self.pieces[0]] = preserved(self.code)
            return
        if self.code.lstrip().upper().startswith("EQ"):
            texts[_show(self, "")] = preserved(self.words.masked)
        dropped.notices.add(FIELDS)
        self.remove_code()


def kept_fields(root: Element, names: Renamer, dropped: Dropped) -> list[WordField]:
    """The fields that may stay, each with its code to write. The others become plain text."""
    if next(root.iter(_MARK), None) is None:
        return []
    kept = []
    for found, is_whole in _fields(root):
        code = "".join(piece.text or "" for piece in found.pieces)
        is_plain = is_whole and not found.holds_field
        if is_plain and _keep(found, code, names):
            kept.append(found)
            continue
        if is_plain and (ruby := _RUBY.fullmatch(code)):
            found.marks[0].addprevious(_ruby(ruby, found.marks[0]))
        elif is_plain and (button := _BUTTON.fullmatch(code)):
            _show(found, button["text"].strip())
        else:
            dropped.text(code, FIELDS)
        if not is_whole:  # what follows a field that never ends is ordinary text
            found.pieces = [piece for piece in found.pieces if piece.tag == _CODE]
        found.remove_code()
    return kept


def _show(found: WordField, text: str) -> Element:
    """Put text in front of a field whose code is itself what the page shows."""
    element = etree.Element(_TEXT)
    element.text = text
    found.marks[0].addprevious(element)
    return element


def spell_out_simple_fields(root: Element) -> None:
    """Give each field that is one element the marks and code that others have."""
    for simple in list(root.iter(f"{W}fldSimple")):
        _spell_out(simple)


def _spell_out(simple: Element) -> None:
    runs = [etree.Element(f"{W}r") for _ in range(4)]
    begin, code, separate, end = runs
    for run in runs:
        run.extend(map(deepcopy, simple.findall(f"{W}r/{W}rPr")[:1]))
    for run, kind in ((begin, "begin"), (separate, "separate"), (end, "end")):
        etree.SubElement(run, _MARK).set(f"{W}fldCharType", kind)
    etree.SubElement(code, _CODE).text = simple.get(f"{W}instr")
    simple[:0] = [begin, code, separate]
    simple.append(end)
    unwrap(simple)


def _fields(root: Element) -> list[tuple[WordField, bool]]:
    """Each field, and whether it has both ends and stands outside the code of any other."""
    found: list[tuple[WordField, bool]] = []
    unclosed: list[WordField] = []
    in_code: list[WordField] = []  # those of them whose shown text has not begun
    for element in list(root.iter(_MARK, _CODE, _TEXT)):
        if element.tag != _MARK:
            if in_code:
                in_code[-1].pieces.append(element)
            continue
        kind = element.get(f"{W}fldCharType")
        if kind == "begin":
            if in_code:
                in_code[-1].holds_field = True
            unclosed.append(WordField([element]))
            in_code.append(unclosed[-1])
        elif not unclosed:
            remove(element)
        else:
            if unclosed[-1].is_in_code:
                in_code.pop()
            unclosed[-1].marks.append(element)
            if kind == "end":
                found.append((unclosed.pop(), not in_code))
    return found + [(one, False) for one in unclosed]


def _keep(found: WordField, code: str, names: Renamer) -> bool:
    """If the field may stay, set its code and words."""
    start = _TO_BOOKMARK.match(code) or _KEPT.match(code)
    if not start or _RUBY.fullmatch(code):
        return False
    opening, rest = start[0], code[start.end() :]
    if start.re is _TO_BOOKMARK:
        opening = code[: start.start("bookmark")] + names.bookmark(start["bookmark"])
    found.code = opening + rest
    if words := " ".join(_SYNTAX.sub(" ", rest).split()):
        found.words = Cell(words)
    return True


def _ruby(parts: re.Match[str], mark: Element) -> Element:
    font = next(mark.itersiblings(f"{W}rPr", preceding=True), None)
    ruby = etree.Element(f"{W}ruby")
    settings = etree.SubElement(ruby, f"{W}rubyPr")
    values = {
        "rubyAlign": "distributeSpace",
        "hps": parts["size"],
        "hpsRaise": 2 * int(parts["raise"]),
        "hpsBaseText": _USUAL_SIZE,
        "lid": "ja-JP",
    }
    for name, value in values.items():
        etree.SubElement(settings, W + name).set(f"{W}val", str(value))
    reading, base = (
        etree.SubElement(etree.SubElement(ruby, W + name), f"{W}r") for name in ("rt", "rubyBase")
    )
    etree.SubElement(etree.SubElement(reading, f"{W}rPr"), f"{W}sz").set(f"{W}val", parts["size"])
    if font is not None:
        base.append(deepcopy(font))
    etree.SubElement(reading, _TEXT).text = parts["reading"]
    etree.SubElement(base, _TEXT).text = parts["base"]
    return ruby
