"""Rich text. A name may run across several runs, each with its own font."""

from collections.abc import Sequence
from typing import NamedTuple

from piigate.documents.packaging.markup import Element
from piigate.documents.packaging.runs import masked_runs
from piigate.documents.workbook.allowed import MAIN, copied, decoded, encoded
from piigate.text.edits import Edit, edited

_T, _R = f"{MAIN}t", f"{MAIN}r"


class Rich(NamedTuple):
    text: str
    runs: Sequence[tuple[str, str]] = ()  # the text of each, and its font's markup
    readings: Sequence[str] = ()  # furigana, which is never written

    @classmethod
    def read(cls, element: Element) -> "Rich":
        runs, readings, is_rich = [], [], False
        for child in element:
            if child.tag == _T:
                runs.append((decoded(child.text), ""))
            elif child.tag == _R:
                font = copied(child.iterfind(f"{MAIN}rPr"), {})
                runs.append((decoded(child.findtext(_T)), font))
                is_rich = True
            elif child.tag == f"{MAIN}rPh":
                readings.append(decoded(child.findtext(_T)))
        return cls("".join(text for text, _ in runs), runs if is_rich else (), readings or ())

    def markup(self, edits: Sequence[Edit]) -> str:
        """A replacement takes the font of the first character that it hides."""
        if not self.runs:
            return _text(edited(self.text, edits))
        texts = masked_runs((text for text, _ in self.runs), edits)
        runs = zip(texts, self.runs, strict=True)
        markup = "".join(f"<r>{font}{_text(text)}</r>" for text, (_, font) in runs if text)
        return markup or _text("")


def _text(text: str) -> str:
    return f'<t xml:space="preserve">{encoded(text)}</t>'
