"""Write what `mask` would do with each column, and why, for a person to edit and keep.

The plan holds headings, and no values. `mask` and `review` follow it with --plan.
"""

import argparse
import os
import sys
from contextlib import redirect_stdout
from pathlib import Path

from piigate import progress
from piigate.cli import mask, mask_summary, options, speech
from piigate.detection.finder import Finder
from piigate.documents.rows import Cell, Row, Search
from piigate.errors import InputError
from piigate.files import STANDARD_STREAM, read_text
from piigate.masking import Masker, plans
from piigate.masking.folders import each_file
from piigate.masking.lists import read_list


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", metavar="INPUT", type=Path, nargs="*", help="files or folders, before masking")
    add("-o", "--output", type=Path, help="such as plan.toml (default: standard output)")
    add("--update", action="store_true", help="add new columns to the plan that -o names")
    mask.add_reading(parser)
    options.add_detector(parser)
    mask.add_lists(parser)


def run(args: argparse.Namespace) -> int:
    output = None if args.output == STANDARD_STREAM else args.output
    if args.update and (not output or args.always or args.never):
        raise InputError("--update takes the plan with -o, and leaves its lists as they are")
    if output and output.is_file() and not args.update:
        raise InputError(
            f"{output} exists and may hold someone's edits; choose another -o, or add --update"
        )
    old = read_text(output) if output and args.update else ""
    plan = plans.read_plan(output) if args.update else plans.Plan()
    always = [term for path in args.always for term in read_list(path)]
    failures: list[str] = []
    has_text = False
    with redirect_stdout(sys.stderr), progress.bar("plan", None) as advance:
        masker = Masker(
            mask.as_flag, is_check=True, detector=args.detector, plan=plan, always=always
        )
        finder = masker.finder
        for path in args.inputs or [STANDARD_STREAM]:
            for _, source, guard in each_file(mask.reading(path, args), failures):
                with guard:
                    for row in finder.by_column(source.rows()):
                        advance(sum(len(cell.text) for cell in row.cells))
                        has_text = has_text or any(cell.text.strip() for cell in row.cells)
    if not has_text:
        speech.tell(f"piigate: {failure}" for failure in failures)
        raise InputError("the input holds no text to make a plan from, so nothing was written")
    decisions = [one for one in finder.unplanned if not _is_listed(one.name, finder)]
    if output and args.update:
        text = plans.with_columns(old, decisions, speech.language())
        plans.parsed(text, output)
    else:
        folder = output.parent if output else Path()
        lists = {"always_files": args.always, "never_files": args.never}
        paths = {name: [_within(file, folder) for file in files] for name, files in lists.items()}
        text = plans.plan_text(decisions, paths, speech.language())
    with options.open_output(output, *args.inputs) as file:
        file.write(text.encode())
    speech.tell([f"Columns added to the plan: {len(decisions):,}"])
    if output:
        speech.tell([f"The plan is in {output}. Check it, then give it to mask with --plan."])
    speech.tell(mask_summary.of_columns(masker, decisions))
    speech.tell(f"piigate: {failure}" for failure in failures)
    return 2 if failures else 0


def _is_listed(name: str, finder: Finder) -> bool:
    """A heading with one of the user's terms is personal, so the plan must not hold it."""
    (row,) = finder.complete([Row([Cell(name, search=Search.NOTHING)])])
    return bool(row.cells[0].spans)


def _within(file: Path, folder: Path) -> str:
    if not file.is_file():
        raise InputError(f"cannot read {file}: it is not a file")
    try:
        return Path(os.path.relpath(file, folder)).as_posix()
    except ValueError:  # on another drive
        return file.resolve().as_posix()
