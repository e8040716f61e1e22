"""Comments. Excel also keeps each threaded comment as a plain one, and that is the one kept."""

import re
from collections import defaultdict

from piigate.documents.packaging.markup import Element
from piigate.documents.rows import Cell
from piigate.documents.workbook.allowed import MAIN, decoded, tag
from piigate.documents.workbook.areas import position
from piigate.documents.workbook.strings import Rich
from piigate.spans import Span

_VML = (
    '<xml xmlns:v="urn:schemas-microsoft-com:vml" xmlns:o="urn:schemas-microsoft-com:office:office"'
    ' xmlns:x="urn:schemas-microsoft-com:office:excel"><v:shapetype id="_x0000_t202" o:spt="202"'
    ' coordsize="21600,21600" path="m,l,21600r21600,l21600,xe"/>{}</xml>'
)
_BOX = (
    '<v:shape id="_x0000_s{}" type="#_x0000_t202" fillcolor="#ffffe1" style="position:absolute;'
    'width:180pt;height:90pt;visibility:hidden"><v:textbox/><x:ClientData ObjectType="Note">'
    "<x:Row>{}</x:Row><x:Column>{}</x:Column></x:ClientData></v:shape>"
)
_NOBODY = "-"  # the author in the output
_NO_NAME = re.compile(r"-?|tc=\{.*\}|Author|作成者")  # as threads and Excel's own cleaning leave it


class Comments:
    def __init__(self, roots: list[Element]) -> None:
        self.by_row: defaultdict[int, list[Cell]] = defaultdict(list)
        self.authors: defaultdict[int, list[Cell]] = defaultdict(list)
        self.all_authors: list[str] = []
        self._all: list[tuple[str, Rich, Cell]] = []
        for root in roots:
            authors = [decoded(author.text) for author in root.iter(f"{MAIN}author")]
            self.all_authors += [name for name in authors if not _NO_NAME.fullmatch(name)]
            for comment in root.iter(f"{MAIN}comment"):
                reference, body = comment.attrib["ref"], comment.find(f"{MAIN}text")
                rich = Rich("") if body is None else Rich.read(body)
                row, cell = position(reference)[0], Cell(rich.text)
                self._all.append((reference, rich, cell))
                self.by_row[row].append(cell)
                # A comment usually opens with its author's name.
                index = int(comment.get("authorId", 0))
                author = authors[index] if index < len(authors) else ""
                if not _NO_NAME.fullmatch(author):
                    self.authors[row].append(Cell(author, known=[Span(0, len(author), "PERSON")]))

    def __bool__(self) -> bool:
        return bool(self._all)

    def markup(self) -> str:
        comments = "".join(
            tag("comment", tag("text", rich.markup(cell.edits)), ref=reference, authorId=0)
            for reference, rich, cell in self._all
        )
        return tag("authors", tag("author", _NOBODY)) + tag("commentList", comments)

    def boxes(self) -> str:
        """Without a drawing of its box, Excel does not show a comment."""
        places = (position(reference) for reference, _, _ in self._all)
        return _VML.format(
            "".join(_BOX.format(n, row - 1, col) for n, (row, col) in enumerate(places, 1025))
        )
