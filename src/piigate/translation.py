"""Phrases in the user's language. Each file in `japanese/` is keyed by the English phrase."""

import tomllib
from functools import cache
from importlib.resources import files

LANGUAGES = ("en", "ja")


@cache
def japanese() -> dict[str, str]:
    phrases: dict[str, str] = {}
    for catalogue in sorted((files("piigate") / "japanese").iterdir(), key=str):
        phrases |= tomllib.loads(catalogue.read_text("utf-8"))
    return phrases


def translate(language: str, english: str, /, **values: object) -> str:
    """The phrase in `language`, with its `{fields}` filled in. An unknown one stays English."""
    phrase = japanese().get(english, english) if language == "ja" else english
    return phrase.format(**values) if values else phrase
