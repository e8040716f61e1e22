"""Whatever the masking commands can say has its Japanese. These tests read the source."""

import argparse
import ast
import re
from importlib import import_module
from pathlib import Path
from string import Formatter

import pytest

import piigate
from piigate import cli
from piigate.cli.japanese import MaskingTranslator, in_japanese
from piigate.translation import PLACES, catalogue, japanese

ROOT = Path(piigate.__file__).parent
COMMANDS = [name for name in cli.TRANSLATED if name in cli.COMMANDS]
SOURCES = [
    *("documents", "masking", "review", "gold/reviews", "detection", "files.py"),
    *(f"cli/{name}.py" for name in ("__init__", "parser", "mask_summary", *COMMANDS)),
]
# Only a Python caller can meet the errors of these.
PYTHON_MODULES = {"dataframes.py", "frames.py", "partitions.py", "strings.py", "session.py"}
PYTHON_ERRORS = (
    "{} takes a string or a list of them",
    "a plan is the path of a TOML file",
    "a detector is a name, a path",
    "caption has {} items",
    "{} must be a str or strings",
)
# These are put together from parts, and test_japanese.py meets each whole.
ASSEMBLED = (
    "cannot load {}{}: ",
    "detector {}: detect(texts)",
    "{}. Its message may quote",
    "{}: FILES must be",
    "{}: RENAME must be",
)
# These hold names from file formats, which can look like English.
NO_MESSAGES = {"allowed.py", "tree.py", "drawing.py"}
# A ValueError here is caught, and the user is told that the file is damaged.
HIDDEN_VALUE_ERRORS = ("documents", "bounds.py")
SMALL_WORDS = re.compile(r"\b(?:the|an?|is|are|of|to|and|or|not|that|with|as|in|be|its?) [a-z{]")
JAPANESE = re.compile("[ぁ-んァ-ン一-龥]")


def template(node):
    """The text of a string or an f-string, with {} for each field."""
    if isinstance(node, ast.JoinedStr):
        return "".join(template(part) or "{}" for part in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def phrases(node, path):
    """The strings in errors and notices, and any other that reads as English."""
    match node:
        case ast.Expr(ast.Constant()) | ast.Assert():
            return
        case ast.Call(func) if (
            ast.unparse(func).startswith("re.") or ast.unparse(func) == "TypeError"
        ):
            return
        case ast.Call(ast.Name("ValueError")) if set(HIDDEN_VALUE_ERRORS) & set(path.parts):
            return
        case ast.Call(func, [message, *_]) if template(message) and ast.unparse(func).endswith(
            ("InputError", "ValueError", "notices.add")
        ):
            yield template(message)
            return
    text = template(node)
    if text is None:
        for child in ast.iter_child_nodes(node):
            yield from phrases(child, path)
    elif SMALL_WORDS.search(text) or (
        path.name == "dropped.py" and re.match("[a-z]+ [A-Za-z]", text)
    ):
        yield text


def has_japanese(phrase, known):
    """A catalogue may spell out what the source leaves to a field, and may join its parts."""
    literals = " ".join(phrase.removeprefix("piigate: ").split()).split("{}")
    pattern = ".*".join(map(re.escape, literals))
    return any(re.search(pattern, english) for english in known if literals[0] in english)


@pytest.mark.parametrize("source", SOURCES)
def test_every_error_and_notice_has_its_japanese(source):
    place = ROOT / source
    paths = sorted(place.rglob("*.py")) if place.is_dir() else [place]
    found = {
        phrase
        for path in paths
        if path.name not in PYTHON_MODULES | NO_MESSAGES
        for phrase in phrases(ast.parse(path.read_bytes()), path.relative_to(ROOT))
        if not phrase.startswith(("#", "<", "\n", *PYTHON_ERRORS, *ASSEMBLED))
    }
    assert found
    known = [english.replace("{{", "{").replace("}}", "}") for english in japanese()]
    known += [re.sub(r"\{\w+\}", "{}", english) for english in known]
    missing = sorted(phrase for phrase in found if not has_japanese(phrase, known))
    assert not missing, "\n".join(["Add these to a catalogue in piigate/japanese:", *missing])


@pytest.mark.parametrize("command", COMMANDS)
def test_all_help_has_its_japanese(command):
    module, parser = import_module(f"piigate.cli.{command}"), argparse.ArgumentParser()
    module.configure(parser)
    texts = [*module.__doc__.split("\n\n"), *cli.COMMANDS.values(), cli.EPILOG]
    texts += [action.help for action in parser._actions]
    texts += [group.title for group in parser._action_groups]
    assert not [text for text in texts if not JAPANESE.search(in_japanese(text))]


@pytest.mark.parametrize(
    "name", sorted({*MaskingTranslator.recognised, PLACES} - {"messages.toml"})
)
def test_no_phrase_is_taken_for_an_earlier_one(name):
    def filled(phrase):
        fields = [field for _, field, _, _ in Formatter().parse(phrase) if field]
        return phrase.format_map({f: "12" if f.startswith("number") else "X" for f in fields})

    for english, phrase in catalogue(name).items():
        if name == PLACES:
            assert in_japanese(f"Wrote {filled(english)}").startswith(filled(phrase))
        else:
            assert in_japanese(filled(english)) == filled(phrase)
