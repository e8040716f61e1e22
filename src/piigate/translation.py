"""Phrases in the user's language. Each file in `japanese/` is keyed by the English phrase."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from string import Formatter

LANGUAGES = ("en", "ja")
MESSAGES = "messages.toml"  # the catalogue whose phrases are recognised in finished messages


@cache
def catalogue(name: str) -> dict[str, str]:
    return tomllib.loads((files("piigate") / "japanese" / name).read_text("utf-8"))


@cache
def japanese() -> dict[str, str]:
    names = sorted(file.name for file in (files("piigate") / "japanese").iterdir())
    return {english: phrase for name in names for english, phrase in catalogue(name).items()}


def translate(language: str, english: str, /, **values: object) -> str:
    """The phrase in `language`, with its `{fields}` filled in. An unknown one stays English."""
    phrase = japanese().get(english, english) if language == "ja" else english
    return phrase.format(**values) if values else phrase


@dataclass(frozen=True)
class Translator:
    """`translate`, for one language."""

    language: str

    def __call__(self, english: str, /, **values: object) -> str:
        return translate(self.language, english, **values)

    def message(self, english: str) -> str:
        """A message whose fields are already filled in, as one from the ledger or from pytest is.

        The first phrase of the messages' catalogue that fits it gives the fields back. A field
        whose name starts with `said` is a message in its turn, and a `name` is one word. What
        nothing fits stays English.
        """
        for pattern, phrase in _patterns() if self.language == "ja" else ():
            if match := pattern.fullmatch(english):
                fields = match.groupdict()
                inner = {k: self.message(v) for k, v in fields.items() if k.startswith("said")}
                return phrase.format(**fields | inner)
        return english


@cache
def _patterns() -> list[tuple[re.Pattern[str], str]]:
    return [(_pattern(english), phrase) for english, phrase in catalogue(MESSAGES).items()]


def _pattern(english: str) -> re.Pattern[str]:
    pattern = ""
    for literal, field, _, _ in Formatter().parse(english):
        pattern += re.escape(literal)
        if field:
            value = r"\S+?" if field.startswith("name") else ".+?"
            pattern += f"(?P<{field}>{value})"
    return re.compile(pattern)
