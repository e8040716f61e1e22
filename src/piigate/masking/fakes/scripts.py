"""Writing an invented value in the script and width of the true one."""

import re
import unicodedata
from typing import NamedTuple

from piigate.text.words import katakana

_HIRAGANA, _KATAKANA = re.compile("[ぁ-ゖー]+"), re.compile("[ァ-ヺー]+")
_LATIN = re.compile("[A-Za-zÀ-ɏ]")
_JAPANESE = re.compile("[ぁ-鿿]")
_WIDE_DIGIT, _WIDE_LETTER = re.compile("[０-９]"), re.compile("[Ａ-Ｚａ-ｚ]")
_NARROW_KANA = re.compile("[ｦ-ﾝ]")
_TO_WIDE = 0xFEE0
_TO_NARROW_KANA = {
    ord(unicodedata.normalize("NFKC", chr(code))): code for code in range(ord("ｦ"), ord("ﾟ") + 1)
}


class Name(NamedTuple):
    """One name of a person or a place, in each script."""

    kanji: str
    hiragana: str
    romaji: str

    def like(self, model: str) -> str:
        """In the script of a folded word."""
        if _HIRAGANA.fullmatch(model):
            return self.hiragana
        if _KATAKANA.fullmatch(model):
            return katakana(self.hiragana)
        if not is_latin(model):
            return self.kanji
        if model.isupper():
            return self.romaji.upper()
        return self.romaji if model.islower() else self.romaji.capitalize()


def names_in(table: str) -> list[Name]:
    """From entries such as 青木/あおき/aoki, with spaces between them."""
    return [Name(*entry.split("/")) for entry in table.split()]


def is_latin(folded: str) -> bool:
    return bool(_LATIN.search(folded)) and not _JAPANESE.search(folded)


def in_width_of(original: str, fake: str) -> str:
    """Digits, letters, signs and kana are each as wide as the original has them."""
    if _NARROW_KANA.search(original):
        fake = unicodedata.normalize("NFD", fake).translate(_TO_NARROW_KANA)
        fake = unicodedata.normalize("NFC", fake)
    if fake.isascii() and original.isascii():
        return fake
    has_wide_digits, has_wide_letters = _WIDE_DIGIT.search(original), _WIDE_LETTER.search(original)

    def widened(char: str) -> str:
        if char == " ":
            return "　" if "　" in original else char
        if not char.isascii():
            return char
        wide = chr(ord(char) + _TO_WIDE)
        if char.isalnum():
            return wide if (has_wide_digits if char.isdigit() else has_wide_letters) else char
        is_wide = wide in original or (char == "-" and has_wide_digits and "-" not in original)
        return wide if is_wide else char

    return "".join(map(widened, fake))
