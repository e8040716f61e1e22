"""What became of each gate, as plain values that cross from xdist workers and to `promote`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from piigate.gating.figures import CountedSpan
from piigate.gating.snapshot import AWAITING_REVIEW
from piigate.project.manifest import Stage


@dataclass(frozen=True, kw_only=True)
class GateOutcome:
    gate: str  # "floor recall"
    case: str
    stage: int
    position: int = 0  # among the collected items, the same on every worker
    detector: str | None = None
    set: str | None = None
    status: Literal["passed", "failed", "skipped"] = "passed"
    message: str = ""
    scope: str = ""  # a label or group
    domain: str | None = None
    lower_bound: bool = False
    # A failed comparison: the figure, the operator and the bound, a baseline's budget included.
    compared: tuple[float | None, str, float] | None = None
    counted: Sequence[CountedSpan] = ()  # by that figure; only gathered for the report

    @property
    def headline(self) -> str:
        """The message's first line, which never quotes a document."""
        return self.message.partition("\n")[0]

    @property
    def awaits_review(self) -> bool:
        return self.stage == Stage.SNAPSHOT and self.message.startswith(AWAITING_REVIEW)
