"""Options and output handling that several commands share."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import BinaryIO

from piigate.errors import InputError
from piigate.files import STANDARD_STREAM, atomic_write


def add_encoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--encoding", help="for input without a BOM, such as cp932 (default: detected)"
    )


def add_detector(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--detector",
        metavar="NAME_OR_PATH",
        help="a name in detectors/, a .py file or a model's folder (default: built-in)",
    )


def add_label_map(parser: argparse.ArgumentParser) -> None:
    add_pairs(
        parser,
        "--map",
        "THEIRS=OURS",
        "rename a label; OURS may be drop or unscored, and THEIRS may be * for all unknown labels",
    )


def add_where(parser: argparse.ArgumentParser) -> None:
    add_pairs(parser, "--where", "FIELD=VALUE", "take only these records, as in info.split=test")


def add_pairs(parser: argparse.ArgumentParser, flag: str, form: str, summary: str) -> None:
    def pair(value: str) -> tuple[str, str]:
        left, _, right = value.partition("=")
        if not left or not right:
            raise argparse.ArgumentTypeError(f"expected {form}")
        return left, right

    parser.add_argument(
        flag, metavar=form, type=pair, action="append", default=[], help=f"{summary} (repeatable)"
    )


def names(value: str) -> tuple[str, ...]:
    """A comma-separated list."""
    return tuple(filter(None, (name.strip() for name in value.split(","))))


@contextmanager
def open_output(path: Path | None, *inputs: Path) -> Iterator[BinaryIO]:
    """An atomic file that is none of the inputs, or standard output.

    Meanwhile, whatever a detector prints goes to standard error.
    """
    stdout = sys.stdout.buffer
    with redirect_stdout(sys.stderr):
        if path is None or path in (STANDARD_STREAM, Path("/dev/stdout")):
            yield stdout
        elif path.exists() and any(map(path.samefile, filter(Path.exists, inputs))):
            raise InputError(f"the output {path} would replace the input; choose another name")
        else:
            with atomic_write(path) as file:
                yield file
