"""The cases of the `contract` family: what the live detector must do."""

import json
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from piigate.errors import InputError
from piigate.files import write_text
from piigate.gating.case import Check
from piigate.gating.comparison import Comparison, SetComparison
from piigate.gating.figures import Figure, describe_span, faults
from piigate.project.manifest import COMPARED, Stage
from piigate.project.predictors import Cached
from piigate.spans import Document, Span

REORDERED = 24  # documents rerun in reverse
ALONE = 6  # documents rerun one at a time
FILLER = "特に変わったことはなく、いつもどおりに過ごした。\n" * 800  # 20,000 characters, 58 KB
UNUSUAL = {
    "empty": ["", " ", "\n\u3000\t\r\n"],
    "unicode": [
        "𠮷田さん👨\u200d👩\u200d👧と葛\U000e0100城さん、か\u3099き\u3099、ｶﾞｷﾞ",
        "㍿㈱㍻①ﬃİß\ufdfa",  # these change length when normalised or folded
        "\ufeff\u200b\u202e\x00\x1b\x85\u2028\ufffd\U0010ffff",
        "<|endoftext|>[CLS]<s>{PERSON:}\\",
    ],
}


class ProbeResult(NamedTuple):
    """What a probe found. It holds no private text, and is shared between xdist workers."""

    faults: list[str]
    spans: int = 0  # how many were compared


class Contract:
    """Runs every probe once, in one process, so that the model loads once."""

    def __init__(self, comparison: Comparison, live: Cached, shared: Path | None) -> None:
        self.comparison = comparison
        self.live = live
        self.shared = shared

    def cases(self, *probes: str) -> Iterator[Check]:
        for probe in probes:
            search = partial(self._figure, probe)
            name = f"{self.live.name}-{probe}"
            yield Check(id=name, stage=Stage.CONTRACT, comparison=self.comparison, search=search)

    def _figure(self, probe: str) -> Figure:
        outcome = self._outcomes[probe]
        if isinstance(outcome, str):
            raise InputError(outcome)
        found, spans = ProbeResult(*outcome)
        allowed = int(spans * self.comparison.project.criteria.contract.tolerance)
        name, advice = f"faults ({probe})", ""
        if probe == "cache":
            name = "spans that differ from the cache"
            advice = (
                "If the detector reads a file that its FILES does not name, name it. Then delete "
                f"fixtures/predictions/{self.live.name} and run: piigate predict {self.live.name}"
                "\nIf its arithmetic differs between machines, raise [contract] tolerance."
            )
        elif probe == "batches":
            name = "spans that depend on batch or order"
        return faults(f"{self.live.name} live", name, found if len(found) > allowed else [], advice)

    @cached_property
    def _outcomes(self) -> dict[str, ProbeResult | str]:
        if self.shared is None:
            return self._probe()
        path = self.shared / f"contract-{self.live.name}.json"
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                write_text(path, json.dumps(self._probe()))
            return dict(json.loads(path.read_bytes()))

    def _probe(self) -> dict[str, ProbeResult | str]:
        probes: dict[str, Callable[[], ProbeResult]] = {
            "offsets": self._offsets,
            "cache": self._cache,
            "batches": self._batches,
            "long": self._long,
            **{name: partial(self._survives, texts) for name, texts in UNUSUAL.items()},
        }
        outcomes: dict[str, ProbeResult | str] = {}
        for name, probe in probes.items():
            try:
                outcomes[name] = probe()
            except InputError as error:
                outcomes[name] = str(error)
        return outcomes

    @cached_property
    def _sample(self) -> list[tuple[SetComparison, int]]:
        """A fixed draw within the budget of characters, from the regression sets first."""
        pool = [(result, row) for result in self.comparison.at_hand() for row in result.rows]
        random.Random(0).shuffle(pool)
        pool.sort(key=lambda item: item[0].gold.entry.stage not in COMPARED)
        contract = self.comparison.project.criteria.contract
        budget = contract.heavy_characters if self.live.detector.heavy else contract.characters
        for count, (result, row) in enumerate(pool, 1):
            budget -= len(result.gold.documents[row].text)
            if budget <= 0:
                return pool[:count]
        return pool

    @cached_property
    def _documents(self) -> list[Document]:
        return [result.gold.documents[row] for result, row in self._sample]

    @cached_property
    def _found(self) -> list[Sequence[Span]]:
        return self.live.run(self._documents)

    def _offsets(self) -> ProbeResult:
        return ProbeResult([], sum(map(len, self._found)))  # the call itself checks every span

    def _cache(self) -> ProbeResult:
        rows = defaultdict(list)
        for result, row in self._sample:
            rows[result].append(row)
        cached = {result: iter(result.predictions(self.live, rows[result])) for result in rows}
        return self._compare([next(cached[r]) for r, _ in self._sample], "cached", "live")

    def _batches(self) -> ProbeResult:
        documents = self._documents[:REORDERED]
        backwards = self._compare(self.live.run(documents[::-1])[::-1], "reversed", "in order")
        singly = [self.live.run([document])[0] for document in documents[:ALONE]]
        alone = self._compare(singly, "alone", "in a batch")
        return ProbeResult(backwards.faults + alone.faults, backwards.spans + alone.spans)

    def _long(self) -> ProbeResult:
        """What is found at the start of a long text must not be ignored at its end."""
        known = [d.text for d, spans in zip(self._documents, self._found, strict=True) if spans]
        edge = "".join(f"{text[:500]}\n" for text in known[:ALONE])
        [spans] = self.live.run([Document("long", edge + FILLER + edge)])
        at_start = any(span.start < len(edge) for span in spans)
        at_end = any(span.end > len(edge) + len(FILLER) for span in spans)
        cut = at_start and not at_end
        return ProbeResult([f"nothing is found after {len(FILLER):,} characters"] if cut else [])

    def _survives(self, texts: list[str]) -> ProbeResult:
        documents = [Document("unusual", text) for text in texts]
        self.live.run(documents)
        self.live.run(documents[:1])
        return ProbeResult([])

    def _compare(self, others: list[Sequence[Span]], theirs: str, ours: str) -> ProbeResult:
        found, total = [], 0
        for (result, row), one, other in zip(self._sample, self._found, others, strict=False):
            total += max(len(one), len(other))
            if one == other:
                continue
            gold, document = result.gold, result.gold.documents[row]
            for side, a, b in ((ours, one, other), (theirs, other, one)):
                for span in Counter(a) - Counter(b):
                    place = describe_span(document, span, text=gold.entry.shareable)
                    found.append(f"only {side}: {gold.name} {document.id} {place}")
        return ProbeResult(found, total)
