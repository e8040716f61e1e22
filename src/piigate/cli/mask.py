"""Mask personal data in a file, a folder or standard input.

Exit status: 0 done, 1 --check found something, 2 a file or an option could not be used.
"""

import argparse
import shutil
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from typing import get_args

from piigate import progress
from piigate.cli import mask_summary, options, speech
from piigate.documents.dropping import DroppedColumns
from piigate.documents.formats import FORMATS, SUFFIXES
from piigate.errors import InputError
from piigate.files import STANDARD_STREAM, read_text
from piigate.gold.reviews.reading import read_review
from piigate.masking import Masker, Source, jobs
from piigate.masking.folders import FileResult, Folder
from piigate.masking.lists import read_list
from piigate.masking.options import KEY_VARIABLE, Options, secret_key
from piigate.masking.plans import Plan
from piigate.masking.restoring.reversible import ReversibleMasker
from piigate.masking.restoring.tagbook import TagBook
from piigate.masking.reviewed import Reviewed
from piigate.masking.styles import FILL, StyleName
from piigate.tables.decisions import DROP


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
    parser.add_argument(
        "--show-names",
        action="store_true",
        help="give the real names of a folder's files in messages",
    )
    parser.add_argument(
        "--reviewed",
        metavar="SHEET",
        type=Path,
        action="append",
        default=[],
        help="apply the corrections in a filled-in review of INPUT (repeatable)",
    )
    add_reading(parser)
    add_finding(parser)
    group = parser.add_argument_group("what to write instead")
    group.add_argument(
        "--style",
        choices=get_args(StyleName),
        help=f"[PERSON] (default), [PERSON_1], {FILL}, a keyed [PERSON_9f2c…] or an invented value",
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
    group.add_argument("--person", metavar="ID", help="the whole input is this one person's")
    group.add_argument(
        "--person-folders", action="store_true", help="each subfolder of INPUT is one person's"
    )
    group.add_argument(
        "--vault",
        metavar="FILE",
        type=Path,
        help="write numbered tags, and keep their values here, encrypted, for `piigate restore`",
    )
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


def reading(path: Path, args: argparse.Namespace, plan: Plan | None = None) -> Source:
    actions = plan.columns if plan else {}
    dropped = DroppedColumns(name for name, action in actions.items() if action == DROP)
    return Source(path, args.format, args.encoding, args.separator, dropped)


def add_finding(parser: argparse.ArgumentParser) -> None:
    options.add_detector(parser)
    group = parser.add_argument_group("what to hide")
    for flag, summary in {
        "--labels": "such as PERSON,ID, or direct (default: every label)",
        "--columns": "mask only these: headings, letters or JSON keys",
        "--skip-columns": "leave these as they are",
    }.items():
        group.add_argument(flag, metavar="A,B", type=options.names, action="extend", help=summary)
    add_lists(group)
    group.add_argument(
        "--plan", metavar="FILE", type=Path, help="follow a plan from `piigate plan`"
    )


def add_lists(group: argparse._ActionsContainer) -> None:
    for flag, summary in {
        "--always": "terms to mask wherever they stand, such as a staff roster",
        "--never": "terms to leave readable",
    }.items():
        group.add_argument(
            flag, metavar="FILE", type=Path, action="append", default=[], help=summary
        )


def finding(args: argparse.Namespace) -> Options:
    return Options(
        plan=args.plan,
        detector=args.detector,
        labels=args.labels,
        columns=args.columns or (),
        skip_columns=args.skip_columns or (),
        always=[term for path in args.always for term in read_list(path)],
        never=[term for path in args.never for term in read_list(path)],
    )


def as_flag(option: str) -> str:
    return "--key-file" if option == "key" else f"--{option.replace('_', '-')}"


def run(args: argparse.Namespace) -> int:
    paths = args.inputs or [STANDARD_STREAM]
    if args.check and args.output:
        raise InputError("--check writes nothing, so it takes no --output")
    if len(paths) > 1 and not args.check:
        raise InputError("give one file or folder to mask, and name the output with -o")
    if args.reviewed and (len(paths) > 1 or paths == [STANDARD_STREAM]):
        raise InputError("--reviewed goes with the one file or folder that was reviewed")
    reviewed = Reviewed(map(read_review, args.reviewed)) if args.reviewed else None
    if not args.vault:
        return _mask_all(_masker(args), paths, reviewed, args)
    from piigate.masking.restoring import vault

    _check_vault(paths, args)
    with vault.extended(args.vault, secret_key(read_key(args), as_flag)) as book:
        return _mask_all(_masker(args, book), paths, reviewed, args)


def _check_vault(paths: list[Path], args: argparse.Namespace) -> None:
    if args.check:
        raise InputError("--check writes nothing, so it takes no --vault")
    places = filter(None, [*paths, args.output])
    if any(args.vault.resolve().is_relative_to(place.resolve()) for place in places):
        raise InputError("Keep the vault apart from the input and the output.")


def _mask_all(
    masker: Masker, paths: list[Path], reviewed: Reviewed | None, args: argparse.Namespace
) -> int:
    if args.person_folders and not (masker.shifts_dates and all(map(Path.is_dir, paths))):
        raise InputError("--person-folders goes with a folder and --shift-dates")
    if args.person_folders and args.person:
        raise InputError("give --person or --person-folders, not both")
    failed = done = 0
    with progress.bar("mask", None) as masker.finder.advance:
        for path in paths:
            for result in _results(masker, path, reviewed, args):
                speech.tell(mask_summary.of_file(result, is_check=args.check))
                failed += bool(result.error)
                done += not result.error
    if done:
        speech.tell(mask_summary.of_run(masker, done, reviewed))
    if failed and done + failed > 1:
        speech.tell([f"piigate: {failed:,} of {done + failed:,} files failed"])
    if failed and not args.show_names and any(map(Path.is_dir, paths)):
        speech.tell(["The names above are masked. To see the real ones, add --show-names."])
    return 2 if failed else int(args.check and bool(masker.counts))


def read_key(args: argparse.Namespace) -> str | None:
    if args.key_file and not args.key_file.exists():  # its "name" may be the key itself
        raise InputError("--key-file takes the path of a file that holds the key")
    return read_text(args.key_file) if args.key_file else None


def _masker(args: argparse.Namespace, book: TagBook | None = None) -> Masker:
    style = Options(
        style=args.style,
        fill=args.fill,
        generalize=args.generalize,
        shift_dates=args.shift_dates,
        person=args.person,
        person_column=args.person_column,
        key=None if book else read_key(args),
    )
    with redirect_stdout(sys.stderr):
        if book:
            return ReversibleMasker(book, as_flag, **finding(args) | style)
        return Masker(as_flag, is_check=args.check, **finding(args) | style)


def _results(
    masker: Masker, path: Path, reviewed: Reviewed | None, args: argparse.Namespace
) -> Iterator[FileResult]:
    source = reading(path, args, masker.plan)
    name = "standard input" if path == STANDARD_STREAM else str(path)
    if path.is_dir():
        if not args.check and args.output in (None, STANDARD_STREAM):
            raise InputError("name a new folder for the masked files with -o")
        folder = Folder(
            masker,
            source,
            numbered=args.number_files,
            by_person=args.person_folders,
            shows_names=args.show_names,
            reviewed=reviewed,
        )
        yield from folder.process(args.output)
        return
    extras = jobs.Extras()
    if reviewed:
        reviewed.check_files([path])
        extras = jobs.Extras(correct=reviewed.for_file(path, masker.finder))
    if args.check:
        try:
            yield FileResult(name, jobs.run(masker, source, None, extras))
        except InputError as error:
            yield FileResult(name, error=str(error))
    else:
        check_output(source, args.output)
        others = [*args.always, *args.never, *args.reviewed]
        others += filter(None, [args.key_file, args.plan])
        if masker.plan:
            others += map(Path, masker.plan.always_files + masker.plan.never_files)
        with (
            options.open_output(args.output, path, *others) as file,
            jobs.held(masker, source, extras) as (findings, masked),
        ):
            shutil.copyfileobj(masked, file)
        yield FileResult("", findings)


def check_output(source: Source, output: Path | None) -> None:
    """The output has the input's format, so its name must not promise another."""
    if output and output.is_dir():
        raise InputError(f"{output} is a folder; give -o the name of the masked file")
    written = FORMATS[source.format_name]
    suffix = output.suffix.lower() if output else ""
    if written.is_binary and suffix != written.suffixes[0]:
        raise InputError(f"name the masked file with -o, such as -o masked{written.suffixes[0]}")
    if not written.is_binary and suffix in SUFFIXES and FORMATS[SUFFIXES[suffix]].is_binary:
        raise InputError(f"the output has the format of the input, so it cannot be named {suffix}")
