"""What is done with a column, and why."""

from dataclasses import dataclass

# An action is one of these three, or a label under which every value is hidden.
KEEP = "keep"  # not personal; only values that do not fit the column are read
TEXT = "text"  # free text; the detector reads every value
DROP = "drop"  # only a plan decides this; each value gets one span with this label

# The reasons. Each is a key of the Japanese catalogue.
BY_HEADING = "its heading"
BY_VALUES = "its values"
BY_BOTH = "its heading and its values"
BY_DETECTOR = "the detector's verdicts on its values"
BY_PLAN = "the plan"


@dataclass(frozen=True)
class Decision:
    """One column, JSON key or caption of a form. It holds no personal data."""

    name: str  # its heading or path of keys; its letter if it has none that may be shown
    action: str
    reason: str
    confidence: float = 1.0  # the model's probability of this action
    in_doubt: bool = False  # hidden because it may be personal, though that is not clear

    @property
    def hides(self) -> bool:
        return self.action not in (KEEP, TEXT)

    @property
    def strictness(self) -> tuple[bool, bool, bool]:
        """Where two columns share a name, the decision that hides more stands for both."""
        return self.hides, self.action == TEXT, self.in_doubt
