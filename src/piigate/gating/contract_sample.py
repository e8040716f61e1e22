"""Which documents the contract reruns. Where all exceed its budget, runs take parts in turn."""

import math
import os
import random
from contextlib import suppress
from typing import NamedTuple

from piigate.files import write_text
from piigate.gating.comparison import Comparison, SetComparison
from piigate.project import Project
from piigate.project.manifest import COMPARED
from piigate.wording import counted

# A fresh checkout has no count of its own. A rerun of a CI job keeps its number, and so its part.
RUN_NUMBERS = ("GITHUB_RUN_NUMBER", "CI_PIPELINE_IID", "BUILD_NUMBER")
OTHERS_SHARE = 0.25  # of the budget, kept for the sets that are not compared with a baseline

Place = tuple[SetComparison, int]  # a set, and a row in it


class LiveSample(NamedTuple):
    places: list[Place]
    coverage: str  # for the summary


def draw(comparison: Comparison, budget: int, turn: int) -> LiveSample:
    """About `budget` characters. Consecutive turns cover every document."""
    compared: list[Place] = []
    others: list[Place] = []
    for result in comparison.at_hand():
        pool = compared if result.gold.entry.stage in COMPARED else others
        pool += [(result, row) for row in result.predicted_rows]
    compared_size, others_size = _characters(compared), _characters(others)
    for_others = min(others_size, max(budget - compared_size, int(budget * OTHERS_SHARE)))
    first = _part(compared, compared_size, budget - for_others, turn)
    second = _part(others, others_size, for_others, turn)
    places, total = first + second, len(compared) + len(others)
    if len(places) == total:
        return LiveSample(places, f"reran all {counted(total, 'document')}")
    share = _characters(places) / (compared_size + others_size)
    coverage = (
        f"reran {math.floor(share * 1000) / 1000:.1%} of the characters ({len(places):,} of "
        f"{counted(total, 'document')}); after a pass, the next run takes another part"
    )
    return LiveSample(places, coverage)


def current_turn(project: Project, name: str) -> int:
    with suppress(OSError, ValueError):
        return int((project.local / _file_name(name)).read_bytes())
    numbers = (os.environ.get(variable, "") for variable in RUN_NUMBERS)
    return int(next(filter(str.isdecimal, numbers), random.SystemRandom().randrange(1 << 30)))


def set_turn(project: Project, name: str, turn: int) -> None:
    with suppress(OSError):  # a read-only checkout
        write_text(project.untracked(_file_name(name)), f"{turn}\n")


def _part(pool: list[Place], size: int, budget: int, turn: int) -> list[Place]:
    """Every nth document, so that each part reaches into each set."""
    parts = max(1, min(len(pool), math.ceil(size / max(budget, 1))))
    part = pool[turn % parts :: parts]
    random.Random(0).shuffle(part)  # some probes take only the first few
    return part


def _characters(places: list[Place]) -> int:
    documents = {result: result.gold.documents for result in {result for result, _ in places}}
    return sum(len(documents[result][row].text) for result, row in places)


def _file_name(name: str) -> str:
    return f"contract-{name}.turn"
