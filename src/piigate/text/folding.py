"""Fold away differences of width and encoding, and map offsets back to the original text."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field

from piigate.text.variants import familiar_form

# Characters that change the length: combining marks, invisible characters and ligatures.
_MARKS = "\u0300-\u036f\u3099\u309a゛゜ﾞﾟ"
_INVISIBLE = "\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef"
_LIGATURES = "㈱㈲㈳㈶㈻℡№㋿㍻㍼㍽㍾㍿ﬁﬂ"
_RESIZING = re.compile(
    f"(?P<mark>[{_MARKS}])|(?P<ligature>[{_LIGATURES}])|[{_INVISIBLE}]|(?<=\r)\n"
)
_MAY_RESIZE = re.compile(f"[{_MARKS}{_INVISIBLE}{_LIGATURES}\r]")


class _FoldedCharacters(dict[int, str]):
    """The one-to-one part of folding, filled as characters are met."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        plain = unicodedata.normalize("NFKC", char)
        if char in "‐‑‒–—―−﹣─":
            char = "-"
        elif char in "\r\v\f\x85\u2028\u2029":
            char = "\n"
        elif unicodedata.category(char) in ("Cc", "Cs") and char not in "\n\t":
            char = " "
        elif len(plain.encode()) > 12:  # Sudachi limits a text's size after its own NFKC
            char = "〓"
        elif len(plain) == 1 and unicodedata.category(char) != "No":  # ① must not join a number
            char = familiar_form(plain)
        self[code] = char
        return char


_FOLDED = _FoldedCharacters()


@dataclass(slots=True)
class Folded:
    text: str = field(repr=False)
    # From each folded position in `changes` on, the original lies `shifts` further right.
    changes: list[int]
    shifts: list[int]

    def original(self, start: int, end: int) -> tuple[int, int]:
        """The original range, with any marks that were folded into its last character."""
        if not self.changes:
            return start, end
        return self._at(start), max(self._at(end), self._at(end - 1) + 1)

    def position(self, original: int) -> int:
        """The first folded position at or after an original one."""
        return bisect_left(range(len(self.text)), original, key=self._at)

    def _at(self, position: int) -> int:
        index = bisect_right(self.changes, position)
        return position + (self.shifts[index - 1] if index else 0)


def fold(text: str) -> Folded:
    if not _MAY_RESIZE.search(text):
        return Folded(text.translate(_FOLDED), [], [])
    chars: list[str] = []
    changes, shifts = [], []
    done = 0
    for match in _RESIZING.finditer(text):
        chars += text[done : match.start()].translate(_FOLDED)
        done = match.end()
        plain = unicodedata.normalize("NFKC", match[0])
        if match["mark"] and chars:
            chars[-1] = unicodedata.normalize("NFC", chars[-1] + plain[-1])[0]
        elif match["ligature"]:
            for char in plain:
                changes.append(len(chars))
                shifts.append(match.start() - len(chars))
                chars.append(char)
        changes.append(len(chars))
        shifts.append(done - len(chars))
    return Folded("".join(chars) + text[done:].translate(_FOLDED), changes, shifts)
