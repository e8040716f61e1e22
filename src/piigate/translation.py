"""Phrases in the user's language. Each file in `japanese/` is keyed by the English phrase."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from string import Formatter
from typing import ClassVar

LANGUAGES = ("en", "ja")
PLACES = "places.toml"  # what a message may have in place of a path

# What a field can hold, by the first word of its name. Any other field holds any text.
_FIELD_PATTERNS = {"name": r"\S+?", "number": "[0-9][0-9,.]*", "label": "[A-Z][A-Z0-9_]*"}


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
    # The catalogues whose phrases are recognised in finished messages, in the order of trying.
    recognised: ClassVar[tuple[str, ...]] = ("messages.toml", "fragments.toml")

    def __call__(self, english: str, /, **values: object) -> str:
        return translate(self.language, english, **values)

    def message(self, english: str) -> str:
        """A message whose fields are already filled in, as an error or one from the ledger is.

        The first phrase that fits it gives the fields back, and what nothing fits stays English.
        The first word of a field's name says what it holds:

        - `said`: a message in its turn; `list`: several, between commas
        - `path`: a path, or one of the phrases in `PLACES`
        - `name`, `number`, `label`: one word, one number, one label
        """
        return self._recognise(english, self.recognised) if self.language == "ja" else english

    def _recognise(self, english: str, catalogues: tuple[str, ...]) -> str:
        for name in catalogues:
            for template in _templates(name):
                # The cheap test spares compiling hundreds of patterns for one message.
                if template.longest_literal not in english:
                    continue
                if match := re.fullmatch(template.pattern, english):
                    fields = match.groupdict().items()
                    return template.japanese.format_map({k: self._field(k, v) for k, v in fields})
        return english

    def _field(self, name: str, value: str) -> str:
        match _kind(name):
            case "said" | "label":
                return self.message(value)
            case "list":
                return "、".join(map(self.message, value.split(", ")))
            case "path":
                return self._recognise(value, (PLACES,))
        return value


@dataclass(frozen=True)
class _Template:
    pattern: str  # matches the English with its fields filled in
    longest_literal: str
    japanese: str


@cache
def _templates(name: str) -> list[_Template]:
    return [_template(english, phrase) for english, phrase in catalogue(name).items()]


def _template(english: str, phrase: str) -> _Template:
    pattern, literals = "", []
    for literal, field, _, _ in Formatter().parse(english):
        literals.append(literal)
        pattern += re.escape(literal)
        if field:
            pattern += f"(?P<{field}>{_FIELD_PATTERNS.get(_kind(field), '.+?')})"
    return _Template(pattern, max(literals, key=len), phrase)


def _kind(field: str) -> str:
    return field.partition("_")[0]
