"""The language that a command speaks. Its messages are written in English, and translated here."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_LANGUAGE = ContextVar("language", default="en")
_LOCALE_VARIABLES = ("LC_ALL", "LC_MESSAGES", "LANG")  # the first that is set decides
_JAPANESE_LOCALE = re.compile(r"ja(?:panese)?(?![a-z])", re.IGNORECASE)
_WINDOWS_JAPANESE = 0x411


def system_language() -> str:
    for variable in _LOCALE_VARIABLES:
        if locale := os.environ.get(variable):
            return "ja" if _JAPANESE_LOCALE.match(locale) else "en"
    if sys.platform == "win32":
        import ctypes

        if ctypes.windll.kernel32.GetUserDefaultUILanguage() == _WINDOWS_JAPANESE:
            return "ja"
    return "en"


@contextmanager
def speaking(language: str) -> Iterator[None]:
    token = _LANGUAGE.set(language)
    try:
        yield
    finally:
        _LANGUAGE.reset(token)


def language() -> str:
    return _LANGUAGE.get()


def worded(english: str) -> str:
    """A finished message or a text of the help, in the command's language."""
    if language() == "en":
        return english
    from piigate.cli.japanese import in_japanese  # English does not pay for the catalogues

    return in_japanese(english)


def tell(messages: Iterable[str]) -> None:
    """Print on standard error."""
    for message in messages:
        print(worded(message), file=sys.stderr)


def show(messages: Iterable[str]) -> None:
    """Print on standard output."""
    for message in messages:
        print(worded(message))
