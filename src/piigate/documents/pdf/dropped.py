"""The parts of a PDF outside its pages' content. None reaches the output."""

import ctypes
from collections.abc import Iterator
from contextlib import closing

from pypdfium2 import raw

from piigate.documents.pdf.reading import Pdf
from piigate.documents.rows import Cell, Row
from piigate.errors import InputError

_PROPERTIES = ("Title", "Author", "Subject", "Keywords")
_ANNOTATION_KEYS = (b"Contents", b"T", b"Subj", b"V", b"RC")


def notices(pdf: Pdf) -> Iterator[str]:
    document = pdf.document
    if any(map(document.get_metadata_value, _PROPERTIES)):
        yield "document properties"
    if next(document.get_toc(), None):
        yield "bookmarks"
    if document.count_attachments():
        yield "attached files"
    if next(_annotations(pdf), None):
        yield "comments, links and form fields, apart from what they show on the page"


def rows(pdf: Pdf) -> Iterator[Row]:
    """Their text, for a check."""
    document = pdf.document
    if document.count_attachments():
        raise InputError("it has attached files, which cannot be checked")
    texts = [(document.get_metadata_value(key), key) for key in _PROPERTIES]
    texts += [(bookmark.get_title(), "") for bookmark in document.get_toc()]
    yield Row([Cell(text, caption) for text, caption in texts if text.strip()])
    for number, texts_of_one in _annotations(pdf):
        yield Row([Cell(text) for text in texts_of_one if text.strip()], number)


def _annotations(pdf: Pdf) -> Iterator[tuple[int, list[str]]]:
    for index in range(len(pdf.document)):
        with closing(pdf.document[index]) as page:
            found = []
            for number in range(raw.FPDFPage_GetAnnotCount(page)):
                annotation = raw.FPDFPage_GetAnnot(page, number)
                found.append([_string(annotation, key) for key in _ANNOTATION_KEYS])
                raw.FPDFPage_CloseAnnot(annotation)
        yield from ((index + 1, texts) for texts in found)


def _string(annotation: object, key: bytes) -> str:
    size = raw.FPDFAnnot_GetStringValue(annotation, key, None, 0)
    buffer = ctypes.create_string_buffer(size)
    raw.FPDFAnnot_GetStringValue(annotation, key, ctypes.cast(buffer, raw.FPDF_WIDESTRING), size)
    return buffer.raw[:-2].decode("utf-16-le", "replace")
