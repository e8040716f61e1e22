"""Tracked changes are accepted. Old and new letters side by side would hide a name's shape."""

from piigate.documents.packaging.markup import Element
from piigate.documents.word.allowed import W
from piigate.documents.word.dropped import CHANGES, Dropped, remove, unwrap

_DELETED = (f"{W}del", f"{W}moveFrom", f"{W}cellDel")
_INSERTED = (f"{W}ins", f"{W}moveTo")
_RECORDS = tuple(
    W + name
    for name in (
        *("rPrChange", "pPrChange", "sectPrChange", "numberingChange", "cellIns", "cellMerge"),
        *("tblPrChange", "tblPrExChange", "tblGridChange", "trPrChange", "tcPrChange"),
        *("moveFromRangeStart", "moveToRangeStart"),
    )
)


def accept(root: Element, dropped: Dropped) -> None:
    changes = list(root.iter(*_DELETED, *_INSERTED, *_RECORDS))
    if not changes:
        return
    dropped.notices.add(CHANGES)
    for paragraph in dict.fromkeys(_paragraph(text) for text in root.iter(f"{W}delText")):
        if paragraph is not None:
            dropped.mentions[_before_changes(paragraph)] = None
    for change in changes:
        dropped.mentions[change.get(f"{W}author", "")] = None
    for change in reversed(changes):  # inner ones first, and joined text moves only once
        if change.tag in _INSERTED:
            unwrap(change)
        elif change.tag in _DELETED:
            _delete(change, dropped)
        else:
            remove(change)
    for table in list(root.iter(f"{W}tbl")):
        if table.find(f".//{W}tr") is None:
            remove(table)


def _paragraph(element: Element) -> Element | None:
    return next(element.iterancestors(f"{W}p"), None)


def _before_changes(paragraph: Element) -> str:
    return "".join(
        text.text or ""
        for text in paragraph.iter(f"{W}t", f"{W}delText")
        if text.tag == f"{W}delText" or next(text.iterancestors(*_INSERTED), None) is None
    )


def _delete(change: Element, dropped: Dropped) -> None:
    """A change holds what it deletes, or stands in the properties of a row, cell or paragraph."""
    parent = change.getparent()
    assert parent is not None
    owner = parent.getparent()
    dropped.element(change)
    if owner is None:
        return
    if parent.tag in (f"{W}trPr", f"{W}tcPr"):
        dropped.element(owner)
    elif owner.tag == f"{W}pPr" and (paragraph := owner.getparent()) is not None:
        _join_with_next(paragraph)


def _join_with_next(paragraph: Element) -> None:
    following = next(paragraph.itersiblings(f"{W}p", f"{W}tbl", f"{W}sdt"), None)
    if following is None or following.tag != f"{W}p":
        return
    start = 0 if following.find(f"{W}pPr") is None else 1
    following[start:start] = [child for child in paragraph if child.tag != f"{W}pPr"]
    remove(paragraph)
