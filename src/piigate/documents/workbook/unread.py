"""Text that masking leaves out of the parts that it keeps. A check must read it."""

from collections.abc import Iterator

from piigate.documents.packaging.dropped import attribute_texts, texts_in
from piigate.documents.packaging.markup import Element, local_name
from piigate.documents.workbook.allowed import ALLOWED
from piigate.documents.workbook.strings import Rich
from piigate.text.folding import fold
from piigate.text.words import katakana

# Attributes that are masked, and so have been read.
_MASKED = frozenset(
    (
        *("name", "displayName", "totalsRowLabel", "formatCode", "location", "tooltip", "val"),
        *("text", "prompt", "promptTitle", "error", "errorTitle"),
    )
)
_READ_ELSEWHERE = ("sheets", "sheetData", "calculatedColumnFormula", "totalsRowFormula")
_LONGEST = 1_000  # characters of a cell that are looked up in the dictionary


def in_part(root: Element) -> Iterator[str]:
    """Such as filters, extensions, the file's own path and the names of styles."""
    yield from attribute_texts(
        root, {key: text for key, text in ALLOWED.left_out(root).items() if key not in _MASKED}
    )
    if local_name(root.tag) == "cellStyle" and not root.get("builtinId"):
        yield from attribute_texts(root, {"name": root.get("name", "")})
    for child in root:
        if ALLOWED.allows(child):
            yield from in_part(child)
        elif local_name(child.tag) not in _READ_ELSEWHERE:
            yield from texts_in(child)


def foreign_readings(strings: list[Rich]) -> Iterator[str]:
    """Furigana that is not simply its text's reading, as after a name was replaced by hand.

    Excel stores a reading for nearly every cell typed in Japanese, and many would pass for names.
    """
    if not any(string.readings for string in strings):
        return
    from piigate.text.dictionary import dictionary

    tokenizer = dictionary().create("C", fields={"reading_form"})
    for string in strings:
        if string.readings:
            words = tokenizer.tokenize(string.text[:_LONGEST])
            usual = "".join(word.reading_form() for word in words)
            if any(katakana(fold(reading).text) not in usual for reading in string.readings):
                yield " ".join(string.readings)
