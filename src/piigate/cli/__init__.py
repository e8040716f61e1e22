"""The `piigate` command. Each subcommand is a module with `configure(parser)` and `run(args)`."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from piigate.cli import speech
from piigate.cli.parser import Parser, add_language, chosen_language
from piigate.errors import InputError
from piigate.garbage import collect_rarely
from piigate.wording import STAND_IN

# Only the module of the command that is run is imported.
COMMANDS = {
    "init": "start a gate project",
    "add": "register or update a gold set",
    "amend": "record a change of criteria or gold",
    "predict": "fill a detector's cache of predictions",
    "diff": "list the span changes between two detectors",
    "promote": "run every gate, then record a new champion",
    "waive": "accept a candidate's reviewed losses and new false positives",
    "rollback": "return a line to its previous champion",
    "report": "write the verdicts and analyses as a page, Markdown and JSON",
    "detect": "find spans in a JSON Lines file",
    "mask": "mask personal data in files or standard input",
    "restore": "put back what mask --vault hid",
    "plan": "write what mask would do with each column, to edit and keep",
    "review": "draw a sample of a file for a person to check",
    "audit": "turn a reviewed sample into a page for an ethics board",
    "score": "score a predictions file against gold",
    "train": "train a detector from a recipe",
    "export": "write a trained OPF model for transformers or opf",
    "repair": "train a champion out of its faults, and judge the result",
}
TRANSLATED = ("mask", "plan", "review", "audit", "restore")  # these speak Japanese too
EPILOG = (
    "Run the gates with `pytest gates`. "
    "Exit status: 0 done or passed, 1 a gate failed, 2 unusable input or usage."
)


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a cp932 console lacks some characters
            stream.reconfigure(errors=STAND_IN)
    if len(argv) > 2 and argv[0] == "--lang" and argv[2] in COMMANDS:
        argv = [argv[2], *argv[:2], *argv[3:]]
    is_english_only = bool(argv) and argv[0] in COMMANDS and argv[0] not in TRANSLATED
    with speech.speaking("en" if is_english_only else chosen_language(argv)):
        return _run(argv)


def _run(argv: Sequence[str]) -> int:
    parser = Parser(
        prog="piigate",
        description="Mask Japanese personal data, and gate detectors.",
        epilog=EPILOG,
    )
    parser.add_argument("--version", action="version", version=_version(argv))
    add_language(parser)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary)
        if argv and argv[0] == name:
            module = import_module(f"piigate.cli.{name}")
            command.description = module.__doc__
            command.set_defaults(run=module.run)
            module.configure(command)
            if name in TRANSLATED:
                add_language(command)
    if not argv:
        parser.print_help(sys.stderr)
        return 2
    args = parser.parse_args(argv)
    if "run" not in args:
        parser.error("give the command first, and its options after it")
    if argv[0] not in ("train", "repair"):  # there, one old cycle can hold a whole model
        collect_rarely()
    try:
        status: int = args.run(args) or 0
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # as in `piigate detect ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (InputError, OSError) as error:
        speech.tell([f"piigate: {error}"])
        return 2
    except KeyboardInterrupt:
        speech.tell(["piigate: interrupted"])
        return 130


def _version(argv: Sequence[str]) -> str:
    """Looked up only if asked for, since the import is slow."""
    if not argv or not argv[0].startswith("--v"):
        return ""
    from importlib.metadata import version

    return f"piigate {version('piigate')}"
