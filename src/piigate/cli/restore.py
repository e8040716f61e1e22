"""Put back what `piigate mask --vault` hid, in its output or in any file that quotes its tags.

Exit status: 0 done, 1 done but some tags are not in the vault, 2 unusable file, key or option.
"""

import argparse
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

from piigate.cli import mask, options, speech
from piigate.documents import Source
from piigate.documents.rows import unique
from piigate.errors import InputError
from piigate.files import STANDARD_STREAM
from piigate.masking.folders import files_in
from piigate.masking.options import KEY_VARIABLE, secret_key
from piigate.masking.restoring.restorer import Restorer
from piigate.masking.restoring.vault import read_vault
from piigate.masking.unfinished import filling

_IN_MEMORY = 1 << 22  # bytes of output, after which it waits on disk
_UNFIT_IN_NAMES = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^\.')


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "input",
        metavar="INPUT",
        type=Path,
        nargs="?",
        default=STANDARD_STREAM,
        help="a file or folder (default: standard input)",
    )
    parser.add_argument("-o", "--output", type=Path, help="default: standard output")
    parser.add_argument(
        "--vault", metavar="FILE", type=Path, required=True, help="the one that mask wrote"
    )
    parser.add_argument(
        "--key-file", metavar="FILE", type=Path, help=f"the secret key (default: ${KEY_VARIABLE})"
    )
    mask.add_reading(parser)


def run(args: argparse.Namespace) -> int:
    restorer = Restorer(read_vault(args.vault, secret_key(mask.read_key(args), mask.as_flag)))
    failed = 0
    if args.input.is_dir():
        failed = _restore_folder(restorer, args)
    else:
        source = mask.reading(args.input, args)
        _check_format(source)
        mask.check_output(source, args.output)
        inputs = filter(None, [args.input, args.vault, args.key_file])
        with options.open_output(args.output, *inputs) as file, _restored(restorer, source) as held:
            shutil.copyfileobj(held, file)
    counts = ", ".join(f"{label} {count:,}" for label, count in restorer.counts.most_common())
    _say(f"Restored: {counts}" if counts else "Nothing was restored.")
    if restorer.unknown:
        _say(f"These tags are not in the vault, and stay as they are: {restorer.unknown_listed()}")
    return 2 if failed else int(bool(restorer.unknown))


def _restore_folder(restorer: Restorer, args: argparse.Namespace) -> int:
    """Restore each file and its name, and return the number that failed."""
    if args.output in (None, STANDARD_STREAM):
        raise InputError("Name a new folder for the restored files with -o.")
    root, output = args.input.resolve(), args.output.resolve()
    if output.is_relative_to(root) or root.is_relative_to(output):
        raise InputError("the output folder and the input folder must lie outside each other")
    taken: defaultdict[Path, set[str]] = defaultdict(set)
    failed = 0
    paths = files_in(args.input)
    with filling(args.output) as create:
        for path in paths:
            parts = path.relative_to(args.input).parts
            name = Path(*(_UNFIT_IN_NAMES.sub("_", restorer.text(part)) for part in parts))
            name = name.with_name(unique(name.stem, taken[name.parent], name.suffix))
            try:
                if not path.is_file():
                    raise InputError(f"{path} is not a file that can be read")
                source = mask.reading(path, args)
                _check_format(source)
                with _restored(restorer, source) as held, create(name) as file:
                    shutil.copyfileobj(held, file)
            except InputError as error:
                _say(f"piigate: {error}")
                failed += 1
            except OSError as error:  # its own message has the restored name
                _say(f"piigate: {path} cannot be restored: {error.strerror}.")
                failed += 1
    return failed


def _check_format(source: Source) -> None:
    if source.format_name == "pdf":
        raise InputError(f"{source.path} is a PDF, which cannot be restored. Save it as text.")


@contextmanager
def _restored(restorer: Restorer, source: Source) -> Iterator[IO[bytes]]:
    """The whole restored file, so that an error leaves no part of it in a pipe."""
    notices: set[str] = set()
    with SpooledTemporaryFile(_IN_MEMORY) as spool:
        for _ in source.process(restorer.rows, spool, notices):
            pass
        for notice in sorted(notices):
            _say(f"{source.path}: Dropped {notice}.")
        spool.seek(0)
        yield spool


def _say(line: str) -> None:
    speech.tell([line])
