"""The masking commands' messages and help, recognised by their English and put into Japanese."""

import re

from piigate.translation import Translator, catalogue

HELP = "help.toml"
_LINE = re.compile(r"\S.*")  # without its indent


class MaskingTranslator(Translator):
    recognised = (
        "summaries.toml",
        HELP,
        "errors.toml",
        "file_errors.toml",
        "messages.toml",
        "parts.toml",
    )

    def message(self, english: str) -> str:
        """A label is given with its meaning."""
        if english.isupper():
            from piigate.label_guide import GUIDES

            if english in GUIDES:
                return f"{GUIDES[english].name} [{english}]"
        return super().message(english)


def in_japanese(english: str) -> str:
    """A paragraph of the help as a whole, and anything else line by line."""
    if paragraph := catalogue(HELP).get(" ".join(english.split())):
        return paragraph
    say = MaskingTranslator("ja")
    return _LINE.sub(lambda line: say.message(line[0]), english)
