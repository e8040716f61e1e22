"""Draw a sample of a file, with what `mask` would hide in it, for a person to check.

Give it the options that you give to `mask`. `add` turns the finished review into a gold set, and
`audit` into a page for an ethics board.
"""

import argparse
import sys
from contextlib import redirect_stdout
from pathlib import Path

from piigate import progress
from piigate.cli import mask
from piigate.errors import InputError, located
from piigate.files import atomic_write, write_text
from piigate.gold.reviews import labelstudio
from piigate.labels import DEFAULT_SCHEME
from piigate.project import Project
from piigate.project.registry import set_ignored
from piigate.review import costs, sampling
from piigate.review.sheet import write_sheet
from piigate.wording import counted

_COSTS = {
    "read": "reading an average task unaided (s)",
    "assisted read": "reading it with pre-annotations (s)",
    "final": "the fixed time of each task (s)",
    "mark": "marking an identifier from scratch (s)",
    "confirm": "confirming or rejecting a hit (s)",
    "fix": "marking a miss (s)",
    "rho": "assisted read ÷ read",
    "work saved": "on these tasks",
}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", type=Path, help="a text, CSV, TSV, JSON Lines or Excel file, before masking")
    add(
        "-o",
        "--output",
        type=Path,
        help="an Excel sheet (.xlsx) or Label Studio tasks (.json); default: INPUT.review.xlsx",
    )
    add("-n", "--size", type=int, default=300, help="rows or paragraphs (default: 300)")
    add("--seed", type=int, default=0, help="another seed draws another sample (default: 0)")
    add("--least-confident", action="store_true", help="for finding faults; cannot be audited")
    add = parser.add_argument_group("timing the workflow in Label Studio").add_argument
    add("--unassisted", type=float, metavar="SHARE", help="of the tasks get no pre-annotations")
    add("--costs", action="store_true", help="INPUT is an export: estimate the workflow's costs")
    add(
        "--longest",
        type=float,
        default=costs.LONGEST,
        metavar="SECONDS",
        help=f"with --costs, a longer time is a break (default: {costs.LONGEST:.0f})",
    )
    mask.add_reading(parser)
    mask.add_finding(parser)


def run(args: argparse.Namespace) -> None:
    if args.costs:
        return _costs(args)
    output = args.output or args.input.parent / f"{args.input.stem}.review.xlsx"
    is_sheet = output.suffix.lower() == ".xlsx"
    if not is_sheet and output.suffix.lower() != ".json":
        raise InputError("name the output .xlsx for Excel, or .json for Label Studio")
    if is_sheet and args.unassisted is not None:
        raise InputError("--unassisted is for Label Studio, which records times; use -o tasks.json")
    interface = output.with_suffix(".xml")
    if taken := [path for path in ([output] if is_sheet else [output, interface]) if path.exists()]:
        raise InputError(f"{taken[0]} exists and may hold someone's work; choose another -o")
    project = Project.nearest()
    with redirect_stdout(sys.stderr):
        sample, items = sampling.draw(
            mask.reading(args.input, args),
            mask.finding(args),
            size=args.size,
            seed=args.seed,
            method="least-confident" if args.least_confident else "random",
            scheme=project.scheme if project else DEFAULT_SCHEME,
            progress=progress.bar,
        )
    if project:
        set_ignored(project, [output.resolve()], True)
    with atomic_write(output) as file:
        partial = Path(file.name)  # readable by nobody who cannot read the input
        partial.chmod(partial.stat().st_mode & (args.input.stat().st_mode | 0o700) & 0o777)
        if is_sheet:
            note = f"{counted(write_sheet(file, sample, items), 'row')} to check"
        else:
            items = sampling.unassisted(items, args.unassisted or 0, args.seed)
            file.write(labelstudio.tasks(sample, items))
            write_text(interface, labelstudio.interface(sample, items))
            note = f"paste {interface} into the project's labelling interface, then import it"
    print(
        f"Drew {sample.size:,} of {counted(sample.population, sample.unit)} "
        f"({sample.method}, seed {sample.seed}).\n"
        f"{output}: {note}. It holds personal data: keep it as you keep the input."
    )


def _costs(args: argparse.Namespace) -> None:
    if args.input.suffix.lower() != ".json":
        raise InputError("only Label Studio records review times; give its JSON export")
    reviewed = labelstudio.read_tasks(args.input, args.encoding)
    with located(args.input):
        if not all(task.sample for task in reviewed):
            raise InputError("the costs need tasks made by `piigate review`, which know their hits")
        result = costs.calibrate([a for t in reviewed for a in t.answers], longest=args.longest)
    print(
        f"{result.assisted:,} reviews with pre-annotations and {result.manual:,} without; "
        f"{result.left_out:,} left out (no time, over {args.longest:,.0f} s, or too few of their "
        "kind).\n"
    )
    for name, meaning in _COSTS.items():
        estimate = result.estimates[name]
        if isinstance(estimate, str):
            print(f"{name:<14} not determined: {estimate}")
        else:
            interval = f"({estimate.low:.2f} to {estimate.high:.2f})"
            print(f"{name:<14} {estimate.value:7.2f} {interval:<20} {meaning}")
    print(
        "\nIntervals are 95%. Times cannot separate reading from the final check, so `read` is "
        "the part that grows\nwith the text's length. They say nothing of q, the share of misses "
        "that a final check catches."
    )
