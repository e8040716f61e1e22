"""Rich text. A name may run across several runs, each with its own font."""

from collections.abc import Sequence
from typing import NamedTuple

from piigate.documents.workbook.allowed import copied, decoded, encoded
from piigate.documents.workbook.package import MAIN, Element
from piigate.text.edits import Edit, edited

_T, _R = f"{MAIN}t", f"{MAIN}r"


class Rich(NamedTuple):
    text: str
    runs: Sequence[tuple[int, str]] = ()  # where each ends, and its font's markup
    has_reading: bool = False  # furigana, which is never written

    @classmethod
    def read(cls, element: Element) -> "Rich":
        text, runs, has_reading, is_rich = "", [], False, False
        for child in element:
            if child.tag == _T:
                text += decoded(child.text)
                runs.append((len(text), ""))
            elif child.tag == _R:
                text += decoded(child.findtext(_T))
                runs.append((len(text), copied(child.iterfind(f"{MAIN}rPr"), {})))
                is_rich = True
            elif child.tag == f"{MAIN}rPh":
                has_reading = True
        return cls(text, runs if is_rich else (), has_reading)

    def markup(self, edits: Sequence[Edit]) -> str:
        """A replacement takes the font of the first character that it hides."""
        if not self.runs:
            return _text(edited(self.text, edits))
        parts, start = [], 0
        for end, font in self.runs:
            inside = [
                Edit(max(e.start - start, 0), e.end - start, e.text if e.start >= start else "")
                for e in edits
                if e.start < end and e.end > start
            ]
            if text := edited(self.text[start:end], inside):
                parts.append(f"<r>{font}{_text(text)}</r>")
            start = end
        return "".join(parts) or _text("")


def _text(text: str) -> str:
    return f'<t xml:space="preserve">{encoded(text)}</t>'
