"""The case of the `snapshot` family, and how syrupy stores it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode
from syrupy.location import PyTestLocation

from piigate.gating.case import Case
from piigate.gating.comparison import Comparison
from piigate.gating.figures import SHOWN
from piigate.gating.listing import pair_name, reviewable

AWAITING_REVIEW = "awaiting review"


@dataclass(frozen=True, kw_only=True, repr=False)
class Review(Case):
    comparison: Comparison
    options: str  # those that select this pair again

    @property
    def path(self) -> Path:
        return self.comparison.project.snapshots / f"{pair_name(self.comparison)}.txt"

    @property
    def accepted(self) -> str:
        return self.path.read_text(encoding="utf-8") if self.path.exists() else ""

    @cached_property
    def changes(self) -> str:
        """Empty if the two detectors agree."""
        return reviewable(self.comparison, self.accepted)

    @property
    def how_to_accept(self) -> str:
        pair = pair_name(self.comparison).replace("--", " ", 1)
        return (
            f"{AWAITING_REVIEW}: read the span changes (piigate diff {pair}), then accept them "
            f"with: pytest gates -m snapshot{self.options} --snapshot-update"
        )


class SpanChanges(SingleFileSnapshotExtension):
    """One text file for each pair, written by one item, so parallel updates cannot collide."""

    file_extension = "txt"
    _write_mode = WriteMode.TEXT

    @classmethod
    def get_location(cls, *, test_location: PyTestLocation, index: Any) -> str:
        return str(test_location.item.callspec.params["case"].path)  # type: ignore[attr-defined]

    @classmethod
    def matches_test_location(cls, **_: Any) -> bool:
        return True

    def diff_lines(self, serialized_data: Any, snapshot_data: Any) -> Iterator[str]:
        """The first lines that only one side has. An aligned diff can take minutes."""
        now, reviewed = serialized_data.split("\n"), snapshot_data.split("\n")
        for sign, lines, others in (("+", now, set(reviewed)), ("-", reviewed, set(now))):
            yield from [f"{sign} {line}" for line in lines if line not in others][:SHOWN]
