"""Train a copy of a line's champion out of its faults, and take it through the gates.

The targets are documents that it gets wrong, in gold format. Whatever they leave unmarked is
taken to be no entity. They are registered as a set of the line, private unless --shareable.
"""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from piigate import progress
from piigate.cli import add, options
from piigate.errors import needs_extra
from piigate.project import Project
from piigate.project.manifest import Stage
from piigate.wording import counted

if TYPE_CHECKING:
    from piigate.repair.job import Repaired, Started
    from piigate.repair.loop import Attempt

_SHOWN = 5


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("candidate", metavar="NAME", help="the new candidate; its name decides the line")
    add("--targets", required=True, type=Path, metavar="FILE", help="as for `piigate add`")
    add("--from", dest="base", metavar="DETECTOR", help="default: the line's champion")
    add("--name", metavar="SET", help="the targets' name as a set (default: the file's)")
    add("--labels", type=options.names, metavar="A,B", help="the labels or groups they annotate")
    add("--shareable", action="store_true", help="their text may be committed and shown")
    add("--source", metavar="TEXT", help="where they come from, and their licence")
    add("--recipe", type=Path, help="also protect the text of this training recipe's sources")
    add("--control", action="store_true", help="train on the whole targets with no protection")
    options.add_pairs(parser, "--with", "KEY=VALUE", "change a setting, as in steps=300")
    options.add_label_map(parser)
    options.add_encoding(parser)


def run(args: argparse.Namespace) -> int:
    project = Project.find()
    entry = {key: getattr(args, key) for key in ("labels", "shareable", "source", "encoding")}
    entry["label_map"] = dict(args.map)

    def report(event: "Started | Attempt") -> None:
        if isinstance(event, job.Started):
            add.report(args.targets, event.added)
            print(
                f"Repairing {event.base}: {counted(event.faults, 'fault')} on the line's targets, "
                f"and {event.mined:,} mined from other train text.",
                flush=True,
            )
        else:
            print(_describe(event), flush=True)

    with needs_extra("train"):
        from piigate.repair import job

        request = job.Request(
            name=args.candidate,
            targets=args.targets,
            base=args.base,
            set=args.name,
            entry={key: value for key, value in entry.items() if value},
            recipe=args.recipe,
            settings=dict(getattr(args, "with")) | ({"control": True} if args.control else {}),
        )
        repaired = job.repair(project, request, report, progress.bar)
    return _conclude(args.candidate, repaired)


def _describe(attempt: "Attempt") -> str:
    left = f"{counted(len(attempt.faults), 'fault')} left"
    if attempt.faults:
        left += (
            f" ({counted(attempt.length, 'character')}, worst margin {min(attempt.margins):.1f})"
        )
    bias = "".join(f" {label} {value}" for label, value in attempt.bias.items())
    touched, harmed, examples = attempt.drift
    return (
        f"{attempt.name}{bias}: {left}; {counted(len(attempt.dev_harms), 'figure')} worse on dev; "
        f"of {counted(examples, 'other text')}, {len(touched):,} touched and {len(harmed):,} harmed"
    )


def _conclude(name: str, repaired: "Repaired") -> int:
    attempt, (refusal, summary) = repaired.attempt, repaired.verdict
    print(f"Saved the attempt '{attempt.name}' in {repaired.folder}.")
    for fault, margin in list(zip(attempt.faults, attempt.margins, strict=True))[:_SHOWN]:
        cause = (
            ": the network is right there, so a rule around it is the cause" if margin > 1 else ""
        )
        print(f"    {fault}, margin {margin:.1f}{cause}")
    if attempt.faults[_SHOWN:]:
        print(f"    and {len(attempt.faults) - _SHOWN:,} more")
    for harm in attempt.dev_harms[:_SHOWN]:
        print(f"    worse on {harm}")
    print(f"\n{summary}\n")
    is_refused = refusal and not refusal.awaiting_review
    if refusal and is_refused:
        print(f"{name} is refused at stage {Stage(refusal.stage)}: {refusal.reasons[0]}")
    elif refusal:
        print(f"{name} passes every other gate, and is {refusal.reasons[0]}")
    if repaired.missed:
        print(
            f"Not mended: {name} still misses {counted(len(repaired.missed), 'span')} of the "
            "targets, which no gate judges. Add documents like them, or raise --with steps=N."
        )
    if is_refused or repaired.missed:
        return 1
    print(f"{'Then' if refusal else 'Every gate passes. Next'}: piigate promote {name}")
    return 0
