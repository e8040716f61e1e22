"""Two versions side by side, and the spans that changed from one to the other."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from urllib.parse import urlencode

import pandas as pd

from piigate.project import GoldSet
from piigate.project.events import Promotion, WaivedSpan, Waiver
from piigate.project.manifest import COMPARED
from piigate.report.measuring import Measurer, Version
from piigate.scoring import Scores
from piigate.scoring.changes import Change, count_kinds, span_changes


class SetPair(NamedTuple):
    gold: GoldSet
    own: Scores  # the candidate's, on every document that it has predicted
    compared: list[Scores]  # the baseline's and the candidate's, on those that both have; or none
    changes: list[Change]
    waived: list[WaivedSpan]


@dataclass(eq=False)
class Pair:
    measurer: Measurer
    line: str | None
    baseline: Version | None
    candidate: Version
    waivers: Sequence[Waiver] = ()
    promotion: Promotion | None = None  # by which the candidate replaced the baseline

    @property
    def names(self) -> list[str]:
        return [version.name for version in (self.baseline, self.candidate) if version]

    @property
    def key(self) -> str:
        return "--".join(self.names)

    @property
    def title(self) -> str:
        return " → ".join(self.names)

    def link(self, **filters: str | None) -> str:
        """To the span browser's view of this pair. The filters are those of browser.js."""
        chosen = {key: value for key, value in filters.items() if value}
        return f"#spans?{urlencode({'pair': self.key, **chosen})}"

    @cached_property
    def sets(self) -> list[SetPair]:
        """Those of the line on which the candidate has predictions."""
        found = []
        for gold in self.measurer.project.judging(self.line):
            if own := self.measurer.common(gold, [self.candidate], self.line):
                compared = []
                if self.baseline:
                    versions = [self.baseline, self.candidate]
                    compared = self.measurer.common(gold, versions, self.line)
                changes = span_changes(*compared) if compared else []
                found.append(SetPair(gold, own[0], compared, changes, self._waived(gold)))
        return found

    @cached_property
    def counts(self) -> pd.DataFrame:
        """The changes by set and kind, on the sets that `piigate diff` lists."""
        rows = [
            (one.gold.name, kind, count)
            for one in self.sets
            if one.gold.entry.stage in COMPARED
            for kind, count in count_kinds(one.changes).items()
        ]
        return pd.DataFrame(rows, columns=["set", "kind", "spans"])

    def _waived(self, gold: GoldSet) -> list[WaivedSpan]:
        """A span that several waivers name counts once."""
        spans: Counter[WaivedSpan] = Counter()
        for waiver in self.waivers:
            spans |= Counter(waiver.spans.get(gold.name, ()))
        return list(spans.elements())
