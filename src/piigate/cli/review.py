"""Draw a sample of a file or folder, with what `mask` would hide in it, for a person to check.

Give it the options that you give to `mask`. `add` turns the finished review into a gold set, and
`audit` into a page for an ethics board.
"""

import argparse
import sys
from contextlib import redirect_stdout
from pathlib import Path

from msgspec import structs

from piigate import progress
from piigate.cli import mask, mask_summary, speech
from piigate.errors import InputError, located
from piigate.files import atomic_write, write_text
from piigate.gold.reviews import labelstudio
from piigate.labels import DEFAULT_SCHEME
from piigate.masking import Masker
from piigate.masking.plans import read_plan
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
_ABOUT_COSTS = (
    "Intervals are 95%. Times cannot separate reading from the final check, so `read` is "
    "the part that grows\nwith the text's length. They say nothing of q, the share of misses "
    "that a final check catches."
)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", type=Path, help="a file or folder, before masking")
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
    output = args.output or _beside(args.input)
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
        options = mask.finding(args)
        if plan := read_plan(args.plan):  # its styles would ask for a key
            options["plan"] = structs.replace(plan, style="tag", styles={})
        masker = Masker(mask.as_flag, **options)
        with progress.bar("review", None) as masker.finder.advance:
            sample, items, files, failures = sampling.draw(
                mask.reading(args.input, args, masker.plan),
                masker,
                size=args.size,
                seed=args.seed,
                method="least-confident" if args.least_confident else "random",
                scheme=project.scheme if project else DEFAULT_SCHEME,
            )
    if project:
        set_ignored(project, [output.resolve()], True)
    with atomic_write(output) as file:
        partial = Path(file.name)  # readable by nobody who cannot read the input
        mode = partial.stat().st_mode & 0o777
        for path in {args.input, *files.values()}:
            mode &= path.stat().st_mode | 0o700
        partial.chmod(mode)
        if is_sheet:
            names = {n: path.relative_to(args.input).as_posix() for n, path in files.items() if n}
            rows = write_sheet(file, sample, items, names)
            next_step = (
                f"{output}: rows to check: {rows:,}. It holds personal data: keep it as you keep "
                "the input."
            )
        else:
            items = sampling.unassisted(items, args.unassisted or 0, args.seed)
            file.write(labelstudio.tasks(sample, items))
            write_text(interface, labelstudio.interface(sample, items))
            next_step = (
                f"{output}: paste {interface} into the project's labelling interface, then import "
                "it. It holds personal data: keep it as you keep the input."
            )
    population = counted(sample.population, sample.unit)
    speech.show([f"Drew {sample.size:,} of {population} ({sample.method}, seed {sample.seed})."])
    speech.show([next_step])
    speech.show(mask_summary.of_unplanned(masker))
    speech.show(f"Left out, since masking fails on it too: {failure}" for failure in failures)


def _beside(path: Path) -> Path:
    if path.is_dir():
        path = path if path.name not in ("", "..") else path.resolve()
        return path.parent / f"{path.name}.review.xlsx"
    return path.parent / f"{path.stem}.review.xlsx"


def _costs(args: argparse.Namespace) -> None:
    if args.input.suffix.lower() != ".json":
        raise InputError("only Label Studio records review times; give its JSON export")
    reviewed = labelstudio.read_tasks(args.input, args.encoding)
    with located(args.input):
        if not all(task.sample for task in reviewed):
            raise InputError("the costs need tasks made by `piigate review`, which know their hits")
        result = costs.calibrate([a for t in reviewed for a in t.answers], longest=args.longest)
    counts = (
        f"{result.assisted:,} reviews with pre-annotations and {result.manual:,} without; "
        f"{result.left_out:,} left out (no time, over {args.longest:,.0f} s, or too few of their "
        "kind)."
    )
    speech.show([counts, ""])
    for name, meaning in _COSTS.items():
        estimate = result.estimates[name]
        if isinstance(estimate, str):
            print(f"{name:<14}", speech.worded(f"not determined: {estimate}"))
        else:
            interval = speech.worded(f"({estimate.low:.2f} to {estimate.high:.2f})")
            print(f"{name:<14} {estimate.value:7.2f} {interval:<20}", speech.worded(meaning))
    speech.show(["", _ABOUT_COSTS])
