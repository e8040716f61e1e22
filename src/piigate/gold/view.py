"""How a gold or predictions file is to be read."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from piigate.gold import jsonl
from piigate.labels import DROP, OTHERS


@dataclass(frozen=True, kw_only=True)
class View:
    """How to read a file as it is: which records to take, and what its labels mean."""

    label_map: Mapping[str, str] = field(default_factory=dict)
    where: Mapping[str, str] = field(default_factory=dict)  # {"info.split": "test"}
    lines: tuple[int, int] | None = None  # first and last, counted from 1
    skip: Collection[str] = ()  # ids to leave out
    encoding: str | None = None
    unlabelled: bool = False  # a record needs no field for spans

    def takes(self, line: int, record: jsonl.Record) -> bool:
        if self.lines and not self.lines[0] <= line <= self.lines[1]:
            return False
        if self.skip and str(record.get("id")) in self.skip:
            return False
        return not self.where or all(
            str(jsonl.lookup(record, key)) == value for key, value in self.where.items()
        )


WHOLE_FILE = View()
TEXT_ONLY = View(label_map={OTHERS: DROP}, unlabelled=True)
