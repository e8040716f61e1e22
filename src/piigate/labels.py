"""The labels and their groups. A project may declare others in its criteria."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from piigate.errors import InputError

DIRECT = ("PERSON", "ADDRESS", "PHONE", "EMAIL", "ID")
QUASI = ("DATE", "AGE", "REGION", "OCCUPATION", "ORGANIZATION")
LABELS = DIRECT + QUASI  # what a project scores unless its criteria say otherwise

# Masking hides these two as well. A project scores them once it declares them.
KNOWN_DIRECT = (*DIRECT, "SECRET")
KNOWN_QUASI = (*QUASI, "URL")
KNOWN_LABELS = KNOWN_DIRECT + KNOWN_QUASI

# In a label map.
DROP = "drop"  # as if the span were not there
OTHERS = "*"  # every label that is neither mapped nor known

Selection = str | Iterable[str]  # a label, a group's name, or several labels


@dataclass(frozen=True)
class LabelScheme:
    """Labels and their groups: `direct`, `quasi`, `all`, and any in `groups`.

    Attributes:
        direct: Labels that point to a person by themselves.
        quasi: Labels that do so only together with others.
        groups: Further groups of those labels by name, such as `{"contact": ("PHONE", "EMAIL")}`.

    Raises:
        InputError: A name is declared twice, or a group holds an unknown label.
    """

    direct: tuple[str, ...] = DIRECT
    quasi: tuple[str, ...] = QUASI
    groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        names = [*self.all, "direct", "quasi", "all", *self.groups]
        if repeated := sorted({name for name in names if names.count(name) > 1}):
            raise InputError(f"{', '.join(repeated)} is declared twice as a label or group")
        for labels in self.groups.values():
            self.select(labels)

    @property
    def all(self) -> tuple[str, ...]:
        return (*self.direct, *self.quasi)

    @property
    def named(self) -> dict[str, tuple[str, ...]]:
        return {"direct": self.direct, "quasi": self.quasi, "all": self.all, **self.groups}

    def select(self, selection: Selection) -> tuple[str, ...]:
        """The labels that a label, a group's name or several labels stand for."""
        if isinstance(selection, str):
            selection = self.named.get(selection, (selection,))
        labels = tuple(selection)
        if unknown := [label for label in labels if label not in self.all]:
            raise InputError(f"unknown label {unknown[0]!r}; the labels are {', '.join(self.all)}")
        return labels


DEFAULT_SCHEME = LabelScheme()
