"""Mask personal data in text, CSV, TSV, JSON Lines and Excel files, or in a folder of them.

Exit status: 0 done, 1 --check found something, 2 a file or an option could not be used.
"""

import argparse
import shutil
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path

from piigate import progress
from piigate.cli import options
from piigate.documents.formats import FORMATS
from piigate.errors import InputError
from piigate.files import STANDARD_STREAM, read_text
from piigate.masking import Masker, Source, jobs
from piigate.masking.folders import Folder, Result
from piigate.masking.masker import Options
from piigate.masking.styles import FILL, KEY_VARIABLE, STYLES

_ROWS_SHOWN = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        metavar="INPUT",
        type=Path,
        nargs="*",
        help="a file or folder (default: standard input); --check takes several",
    )
    parser.add_argument("-o", "--output", type=Path, help="default: standard output")
    parser.add_argument(
        "--check", action="store_true", help="write nothing, and exit 1 if anything is found"
    )
    parser.add_argument(
        "--number-files", action="store_true", help="number a folder's files instead of naming them"
    )
    add_reading(parser)
    add_finding(parser)
    group = parser.add_argument_group("what to write instead")
    group.add_argument(
        "--style",
        choices=STYLES,
        default="tag",
        help=f"[PERSON] (default), [PERSON_1], {FILL} or a keyed [PERSON_9f2c…]",
    )
    group.add_argument("--fill", metavar="TEXT", help=f"a fill other than {FILL}")
    group.add_argument(
        "--generalize",
        action="store_true",
        help="an age to its decade, a date to its month, an address to its municipality",
    )
    group.add_argument(
        "--shift-dates", action="store_true", help="move each person's dates by a keyed offset"
    )
    group.add_argument("--person-column", metavar="COLUMN", help="tells whose dates a row holds")
    group.add_argument(
        "--key-file", metavar="FILE", type=Path, help=f"the secret key (default: ${KEY_VARIABLE})"
    )


def add_reading(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=FORMATS, help="default: told from the file")
    parser.add_argument(
        "--separator",
        type=lambda value: "\t" if value in ("tab", r"\t") else value,
        help="one character, or tab (default: told from the file)",
    )
    options.add_encoding(parser)


def reading(path: Path, args: argparse.Namespace) -> Source:
    return Source(path, args.format, args.encoding, args.separator)


def add_finding(parser: argparse.ArgumentParser) -> None:
    options.add_detector(parser)
    group = parser.add_argument_group("what to hide")
    for flag, summary in {
        "--labels": "such as PERSON,ID, or direct (default: every label)",
        "--columns": "mask only these: headings, letters or JSON keys",
        "--skip-columns": "leave these as they are",
    }.items():
        group.add_argument(flag, metavar="A,B", type=options.names, action="extend", help=summary)
    for flag, summary in {
        "--always": "terms to mask wherever they stand, such as a staff roster",
        "--never": "terms to leave readable",
    }.items():
        group.add_argument(
            flag, metavar="FILE", type=Path, action="append", default=[], help=summary
        )


def finding(args: argparse.Namespace) -> Options:
    return Options(
        detector=args.detector,
        labels=args.labels,
        columns=args.columns or (),
        skip_columns=args.skip_columns or (),
        always=[term for path in args.always for term in jobs.read_terms(path)],
        never=[term for path in args.never for term in jobs.read_terms(path)],
    )


def run(args: argparse.Namespace) -> int:
    paths = args.inputs or [STANDARD_STREAM]
    if args.check and args.output:
        raise InputError("--check writes nothing, so it takes no --output")
    if len(paths) > 1 and not args.check:
        raise InputError("give one file or folder to mask, and name the output with -o")
    masker = _masker(args)
    failed = done = 0
    with progress.bar("mask", None) as masker.finder.advance:
        for path in paths:
            for result in _results(masker, path, args):
                _report(result, args.check)
                failed += bool(result.error)
                done += not result.error
    if done:
        counts = ", ".join(f"{label} {n:,}" for label, n in masker.counts.most_common())
        files = f" in {done:,} files" if done > 1 else ""
        _say(f"{'Found' if args.check else 'Masked'}{files}: {counts or 'nothing'}")
    if failed and done + failed > 1:
        _say(f"piigate: {failed:,} of {done + failed:,} files failed")
    return 2 if failed else int(args.check and bool(masker.counts))


def _masker(args: argparse.Namespace) -> Masker:
    if args.key_file and args.style != "pseudonym" and not args.shift_dates:
        raise InputError("--key-file goes with --style pseudonym or --shift-dates")
    if args.key_file and not args.key_file.exists():  # its "name" may be the key itself
        raise InputError("--key-file takes the path of a file that holds the key")
    style = Options(
        style=args.style,
        fill=args.fill,
        generalize=args.generalize,
        shift_dates=args.shift_dates,
        person_column=args.person_column,
        key=read_text(args.key_file) if args.key_file else None,
    )
    with redirect_stdout(sys.stderr):
        return Masker(**finding(args) | style)


def _results(masker: Masker, path: Path, args: argparse.Namespace) -> Iterator[Result]:
    source = reading(path, args)
    name = "standard input" if path == STANDARD_STREAM else str(path)
    if path.is_dir():
        if not args.check and args.output in (None, STANDARD_STREAM):
            raise InputError("name a new folder for the masked files with -o")
        yield from Folder(masker, source, numbered=args.number_files).process(args.output)
    elif args.check:
        try:
            yield Result(name, jobs.run(masker, source, None))
        except InputError as error:
            yield Result(name, error=str(error))
    else:
        _check_output(source, args.output)
        others = [*args.always, *args.never, *filter(None, [args.key_file])]
        with (
            options.open_output(args.output, path, *others) as file,
            jobs.held(masker, source) as (outcome, masked),
        ):
            shutil.copyfileobj(masked, file)
        yield Result("", outcome)


def _check_output(source: Source, output: Path | None) -> None:
    if output and output.is_dir():
        raise InputError(f"{output} is a folder; give -o the name of the masked file")
    is_workbook = bool(output and output.suffix.lower() == ".xlsx")
    if source.is_workbook and not is_workbook:
        raise InputError("name the masked workbook with -o, such as -o masked.xlsx")
    if is_workbook and not source.is_workbook:
        raise InputError("the output has the format of the input, so it cannot be named .xlsx")


def _report(result: Result, is_check: bool) -> None:
    prefix = f"{result.name}: " if result.name else ""
    if result.error:
        _say(f"piigate: {result.error}")
    elif not is_check:
        for notice in sorted(result.outcome.notices):
            _say(f"{prefix}Dropped {notice}.")
    elif rows := [str(row or "(none)") for row in sorted(result.outcome.rows)]:
        more = ", …" if len(rows) > _ROWS_SHOWN else ""
        _say(f"{prefix}line or row {', '.join(rows[:_ROWS_SHOWN])}{more}")


def _say(line: str) -> None:
    print(line, file=sys.stderr)
