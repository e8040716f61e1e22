"""argparse, with its help and errors in the command's language."""

import argparse
import re
import sys
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NoReturn

from piigate.cli import speech

_LANGUAGES = ("en", "ja")
# What a line may not break within: an ASCII word or one character, with its brackets and stops.
_UNBROKEN = re.compile(r"[（「]*(?:[!-~]+|.)[、。）」：ー]*")


def add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--lang", choices=_LANGUAGES, help="of help and messages (default: the system's)"
    )


def chosen_language(argv: Sequence[str]) -> str:
    """Read ahead of parsing, since the parser's own help and errors need it."""
    words = [part for word in argv for part in word.split("=", 1)]
    chosen = [value for flag, value in pairwise(words) if flag == "--lang" and value in _LANGUAGES]
    return chosen[-1] if chosen else speech.system_language()


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        if speech.language() == "ja":
            options["formatter_class"] = _JapaneseFormatter
        super().__init__(**options)

    def error(self, message: str) -> NoReturn:
        if speech.language() == "en":
            super().error(message)
        # The usage is a dozen lines of options, under which the error would be overlooked.
        speech.tell([f"{self.prog}: error: {message}", f"For help, run: {self.prog} --help"])
        sys.exit(2)


class _JapaneseFormatter(argparse.HelpFormatter):
    def add_usage(
        self,
        usage: str | None,
        actions: Iterable[argparse.Action],
        groups: Iterable[argparse._MutuallyExclusiveGroup],
        prefix: str | None = None,
    ) -> None:
        if prefix is None:
            prefix = speech.worded("usage:") + " "
        super().add_usage(usage, actions, groups, prefix)

    def start_section(self, heading: str | None) -> None:
        super().start_section(heading and speech.worded(heading))

    def add_text(self, text: str | None) -> None:
        for paragraph in (text or "").split("\n\n"):
            if paragraph:
                super().add_text(speech.worded(paragraph))

    def _get_help_string(self, action: argparse.Action) -> str | None:
        return action.help and speech.worded(action.help)

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        return "\n".join(indent + line for line in self._split_lines(text, width - len(indent)))

    def _split_lines(self, text: str, width: int) -> list[str]:
        """textwrap breaks only at spaces, and takes a full-width character for one column."""
        lines = [""]
        for piece in _UNBROKEN.findall(" ".join(text.split())):
            if lines[-1] and _columns(lines[-1] + piece) > width:
                lines.append("")
            lines[-1] += piece
        return [line.strip() for line in lines]


def _columns(text: str) -> int:
    return sum(1 if character.isascii() else 2 for character in text)
