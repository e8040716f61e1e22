"""Writing the new PDF."""

import re
from itertools import groupby
from typing import IO, Final, Literal

from PIL import ImageChops, ImageDraw
from PIL.Image import Image
from reportlab import rl_config
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas

from piigate.documents.pdf.cells import Redaction
from piigate.documents.pdf.geometry import Box, Page
from piigate.documents.pdf.reading import PRODUCER

_FONT = "HeiseiKakuGo-W5"  # one that viewers supply, so none is embedded
_BASELINE = 0.8  # of a character's height, from its top
_MARGIN = 1  # pixels around a box, for the soft edges of its characters
_SHOWN: Final = 0  # PDF's modes of drawing text
_INVISIBLE: Final = 3
_BLACK, _WHITE = 0, 1
_BEYOND_FONT = re.compile("[^\0-\uffff]")

_Matrix = tuple[float, float, float, float, float, float]  # its last is measured from the top

pdfmetrics.registerFont(UnicodeCIDFont(_FONT))
rl_config.useA85 = 0  # pictures would be a quarter larger, and take ten times as long to write


class Output:
    def __init__(self, file: IO[bytes]) -> None:
        self._canvas = canvas = Canvas(file, invariant=True)
        for clear in canvas.setTitle, canvas.setAuthor, canvas.setSubject, canvas.setCreator:
            clear("")
        canvas.setProducer(PRODUCER)

    def add(self, page: Page, picture: Image, redaction: Redaction) -> None:
        """The boxes are painted on `picture` before it is stored."""
        across, down = picture.width / page.width, picture.height / page.height
        painter = ImageDraw.Draw(picture)
        for left, top, right, bottom in redaction.boxes:
            corner = left * across - _MARGIN, top * down - _MARGIN
            painter.rectangle((*corner, right * across + _MARGIN, bottom * down + _MARGIN), "black")
        canvas = self._canvas
        canvas.setPageSize((page.width, page.height))
        canvas.drawImage(ImageReader(_grey_if_plain(picture)), 0, 0, page.width, page.height)
        # A scan's picture is dropped, so the text that OCR read is shown in its place.
        mode: Literal[0, 3] = _SHOWN if page.is_scan else _INVISIBLE
        text = canvas.beginText()
        text.setFont(_FONT, 1)
        for is_replacement, glyphs in groupby(redaction.kept, redaction.replacements.__contains__):
            text.setTextRenderMode(_SHOWN if is_replacement else mode)
            text.setFillGray(_WHITE if is_replacement else _BLACK)
            for glyph in glyphs:
                written = _BEYOND_FONT.sub("〓", glyph.text)
                length = pdfmetrics.stringWidth(written, _FONT, 1)
                if is_replacement:
                    placed = _fitted(glyph.box, length, redaction.replacements[glyph])
                else:
                    placed = _stretched(glyph.box, length)
                a, b, c, d, left, baseline = placed
                text.setTextTransform(a, b, c, d, left, page.height - baseline)
                text.textOut(written)
        canvas.drawText(text)
        canvas.showPage()

    def finish(self) -> None:
        self._canvas.save()


def _stretched(box: Box, length: float) -> _Matrix:
    """Over the character's own box, so that a search marks the right place."""
    return box.width / length, 0, 0, box.height, box.left, box.top + _BASELINE * box.height


def _fitted(box: Box, length: float, is_vertical: bool) -> _Matrix:
    """Along the box, and narrowed if it is too long for it."""
    if is_vertical:
        narrowed = min(box.height / length, box.width)
        return 0, -narrowed, box.width, 0, box.right - _BASELINE * box.width, box.top
    return _stretched(box._replace(right=min(box.right, box.left + length * box.height)), length)


def _grey_if_plain(picture: Image) -> Image:
    """A third of the size, for a page without colour."""
    red, green, blue = picture.split()
    has_colour = any(ImageChops.difference(red, other).getbbox() for other in (green, blue))
    return picture if has_colour else red
