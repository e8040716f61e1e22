"""What PDFium makes of a file: each page's characters, and its picture."""

import ctypes
import threading
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import pypdfium2 as pdfium
from PIL.Image import Image
from pypdfium2 import raw

from piigate.documents.pdf.drawings import is_drawing, unreadable_items
from piigate.documents.pdf.geometry import Box, Glyph, Page
from piigate.documents.pdf.rules import lines_of
from piigate.errors import InputError

PRODUCER = "piigate"
MOST_PAGES = 2_000
LARGEST_FILE = 1 << 30  # bytes
LONGEST_SIDE = 5_000  # points; A0 has 3,370
PIXELS_PER_POINT = 2.0
_MOST_GLYPHS = 100_000  # on a page
_DEEPEST = 128  # forms within forms; PDFium itself reads fewer
_PRECISION = 1 << 20  # PDFium maps points to whole numbers
_ONE_AT_A_TIME = threading.RLock()  # PDFium is not thread-safe

_OTHER_RADICALS = dict(zip("⺠⻄⻑⻘⻝⻤⻨⻩⻫⻭⻯⻲", "民西長青食鬼麦黄斉歯竜亀", strict=True))

PICTURES = "pictures and drawings, whose text cannot be read"
UNREADABLE = "characters that cannot be read"

_ToBox = Callable[[float, float, float, float], Box]


@contextmanager
def opened(path: Path) -> Iterator["Pdf"]:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(f"a PDF may have {LARGEST_FILE >> 20:,} MB")
        with _ONE_AT_A_TIME, pdfium.PdfDocument(path) as document:
            yield Pdf(document)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError(f"{path} is encrypted; save a copy without its password") from None
        raise InputError(f"{path} is not a PDF, or is damaged") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


class Pdf:
    def __init__(self, document: pdfium.PdfDocument) -> None:
        if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
            raise InputError("it is an XFA form; print it to a PDF and mask that")
        document.init_forms()
        if len(document) > MOST_PAGES:
            raise InputError(f"a PDF may have {MOST_PAGES:,} pages; split it")
        self.document = document
        self._is_ours = document.get_metadata_value("Producer") == PRODUCER

    def pages(self) -> Iterator[Page]:
        for index in range(len(self.document)):
            # Filled-in fields and visible notes become part of the page, and are masked with it.
            with closing(self.document[index]) as page:
                if raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_FAIL:
                    raise InputError(f"the annotations of page {index + 1} cannot be read")
            with closing(self.document[index]) as page:
                read = self._read(page, index + 1)
            yield read

    def picture(self, page: Page, notices: set[str]) -> Image:
        """The page's text and plain shapes. Anything else could show text that was not read."""
        with closing(self.document[page.number - 1]) as drawn:
            items = [] if self._is_our_picture(drawn) else [*drawn.get_objects(max_depth=_DEEPEST)]
            for item in items if page.is_scan else unreadable_items(items):
                raw.FPDFPageObj_SetIsActive(item, False)
                notices.add(PICTURES)
            if page.unreadable:
                notices.add(UNREADABLE)
            bitmap = drawn.render(PIXELS_PER_POINT, draw_annots=False, may_draw_forms=False)
            picture: Image = bitmap.to_pil().convert("RGB")
            return picture

    def _is_our_picture(self, page: pdfium.PdfPage) -> bool:
        """A page that piigate wrote: one picture, all of whose text is in the text layer."""
        if not self._is_ours:
            return False
        kinds = [item.type for item in page.get_objects() if item.type != raw.FPDF_PAGEOBJ_TEXT]
        return bool(kinds == [raw.FPDF_PAGEOBJ_IMAGE])

    def _read(self, page: pdfium.PdfPage, number: int) -> Page:
        width, height = page.get_size()
        if max(width, height) > LONGEST_SIDE:
            raise InputError(f"page {number} is over {LONGEST_SIDE:,} points long")
        to_box = _placing(page)
        with closing(page.get_textpage()) as text:
            if text.count_chars() > _MOST_GLYPHS:
                raise InputError(f"page {number} has more than {_MOST_GLYPHS:,} characters")
            glyphs, unreadable = _glyphs(text, to_box, Box(0, 0, width, height))
        is_scan = not self._is_our_picture(page) and _is_scan(page)
        rules = list(lines_of(page, to_box))
        return Page(number, width, height, glyphs, unreadable, is_scan, rules)


def _placing(page: pdfium.PdfPage) -> _ToBox:
    """From the file's coordinates to those of the page as it is shown, cropped and rotated."""
    width, height = page.get_size()

    def shown(x: float, y: float) -> complex:
        across, down = ctypes.c_int(), ctypes.c_int()
        raw.FPDF_PageToDevice(page, 0, 0, _PRECISION, _PRECISION, 0, x, y, across, down)
        return complex(across.value * width, down.value * height) / _PRECISION

    origin = shown(0, 0)
    step_x, step_y = (shown(width, 0) - origin) / width, (shown(0, height) - origin) / height

    def to_box(left: float, bottom: float, right: float, top: float) -> Box:
        a, b = origin + left * step_x + bottom * step_y, origin + right * step_x + top * step_y
        return Box(
            min(a.real, b.real), min(a.imag, b.imag), max(a.real, b.real), max(a.imag, b.imag)
        )

    return to_box


def _glyphs(text: pdfium.PdfTextPage, to_box: _ToBox, page: Box) -> tuple[list[Glyph], list[Box]]:
    glyphs: list[Glyph] = []
    unreadable: list[Box] = []
    follows_space, high, bounds = False, 0, raw.FS_RECTF()
    for index in range(text.count_chars()):
        code = raw.FPDFText_GetUnicode(text, index)
        if 0xD800 <= code < 0xDC00:  # the first half of a character such as 𠮷
            high = code
            continue
        if high and 0xDC00 <= code < 0xE000:
            code = 0x10000 + ((high - 0xD800) << 10) + code - 0xDC00
        high = 0
        is_hyphen = code == 2 and raw.FPDFText_IsHyphen(text, index) == 1  # at a line's end
        character = "-" if is_hyphen else chr(min(code, 0x10FFFF))
        is_unmapped = raw.FPDFText_HasUnicodeMapError(text, index) == 1
        if character.isspace() and not is_unmapped:
            follows_space = follows_space or not raw.FPDFText_IsGenerated(text, index)
            continue
        raw.FPDFText_GetLooseCharBox(text, index, bounds)
        box = to_box(bounds.left, bounds.bottom, bounds.right, bounds.top)
        if box.gap_x(page) >= 0 or box.gap_y(page) >= 0:  # out of sight, or of no size
            continue
        if is_unmapped or character == "\ufffd" or unicodedata.category(character) in ("Cc", "Cs"):
            unreadable.append(box)
        elif unicodedata.category(character) == "Co":  # a registered name's own kanji, or a bullet
            unreadable.append(box)
            glyphs.append(Glyph("〓", box, follows_space))
        else:
            glyphs.append(Glyph(_unified(character), box, follows_space))
        follows_space = False
    return glyphs, unreadable


def _unified(character: str) -> str:
    """Fonts often name a kanji by the radical that looks the same, as ⼭ for 山."""
    if "⼀" <= character <= "⿕":
        return unicodedata.normalize("NFKC", character).replace("戶", "戸").replace("黑", "黒")
    return _OTHER_RADICALS.get(character, character)


def _is_scan(page: pdfium.PdfPage) -> bool:
    has_picture, shown, hidden = False, 0, 0
    for item in page.get_objects(max_depth=_DEEPEST):
        if item.type == raw.FPDF_PAGEOBJ_TEXT:
            if raw.FPDFTextObj_GetTextRenderMode(item) == raw.FPDF_TEXTRENDERMODE_INVISIBLE:
                hidden += 1
            else:
                shown += 1
        elif item.type == raw.FPDF_PAGEOBJ_IMAGE or (not shown and is_drawing(item)):
            has_picture = True
    return has_picture and shown <= hidden
