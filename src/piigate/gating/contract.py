"""The cases of the `contract` family: what the live detector must do."""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from functools import cached_property, partial
from pathlib import Path
from typing import TypedDict

from filelock import FileLock

from piigate.errors import InputError
from piigate.files import write_text
from piigate.gating import contract_noise as noise
from piigate.gating import contract_sample, contract_texts
from piigate.gating.case import Check
from piigate.gating.comparison import Comparison
from piigate.gating.contract_noise import Found
from piigate.gating.figures import Figure, describe_span, faults
from piigate.project.cached import Cached
from piigate.project.manifest import Stage
from piigate.spans import Document

REORDERED = 24  # documents rerun in reverse
ALONE = 6  # documents rerun one at a time
RUNS = 3  # of the sample, to tell noise from a change
DRAWS, HEAVY_DRAWS = 50, 15  # unusual texts
FILLER = "特に変わったことはなく、いつもどおりに過ごした。\n" * 800  # 20,000 characters, 58 KB
COUNTED = {
    "cache": "spans that differ from the cache",
    "batches": "spans that depend on batch or order",
}


class Findings(TypedDict):
    """It holds no private text, and is shared between xdist workers."""

    faults: dict[str, list[str] | str]  # by probe: a list of them, or the error that stopped it
    coverage: str


class Contract:
    """Runs every probe once, in one process, so that the model loads once."""

    def __init__(self, comparison: Comparison, live: Cached, shared: Path | None) -> None:
        self.comparison = comparison
        self.live = live
        self._shared = shared and shared / f"contract-{live.name}.json"
        self._findings: Findings | None = None

    @property
    def coverage(self) -> str | None:
        """The share of the documents that was rerun, or None if no probe has run."""
        findings = self._known()
        return findings["coverage"] if findings else None

    def cases(self, *probes: str) -> Iterator[Check]:
        for probe in probes:
            search = partial(self._figure, probe)
            name = f"{self.live.name}-{probe}"
            yield Check(id=name, stage=Stage.CONTRACT, comparison=self.comparison, search=search)

    def _figure(self, probe: str) -> Figure:
        found = self._probed()["faults"][probe]
        if isinstance(found, str):
            raise InputError(found)
        advice = ""
        if probe == "cache":
            advice = (
                "If the detector reads a file that its FILES does not name, name it. Then run: "
                f"piigate predict {self.live.name} --refresh\n"
                "If its answers vary between runs or machines, raise [contract] tolerance."
            )
        counted = COUNTED.get(probe, f"faults ({probe})")
        return faults(f"{self.live.name} live", counted, found, advice)

    def _known(self) -> Findings | None:
        if self._findings is None and self._shared and self._shared.exists():
            self._findings = json.loads(self._shared.read_bytes())
        return self._findings

    def _probed(self) -> Findings:
        with FileLock(self._shared.with_suffix(".lock")) if self._shared else nullcontext():
            if findings := self._known():
                return findings
            self._findings = findings = Probes(self.comparison, self.live).run_all()
            if self._shared:
                write_text(self._shared, json.dumps(findings))
            return findings


class Probes:
    """Each probe gives the faults that it found, or raises the detector's error."""

    def __init__(self, comparison: Comparison, live: Cached) -> None:
        self.project = comparison.project
        self.live = live
        limits = comparison.criteria.contract
        self.tolerance = limits.tolerance
        budget = limits.heavy_characters if live.detector.heavy else limits.characters
        if comparison.live and not (live.detector.heavy or comparison.refresh):
            budget = sys.maxsize  # in CI, whatever can be rerun in full is
        self.turn = contract_sample.current_turn(self.project, live.name)
        self.places, self.coverage = contract_sample.draw(comparison, budget, self.turn)
        self.documents = [result.gold.documents[row] for result, row in self.places]

    def run_all(self) -> Findings:
        probes: dict[str, Callable[[], list[str]]] = {
            "cache": self._cache,
            "batches": self._batches,
            "long": self._long,
            **{name: partial(self._survives, name) for name in contract_texts.UNUSUAL},
        }
        offsets = _attempt(self._offsets)
        if offsets:  # a detector that fails on the sample, or is down, is not asked again
            return {
                "faults": dict.fromkeys(["offsets", *probes], offsets),
                "coverage": "reran nothing",
            }
        found = {"offsets": offsets} | {name: _attempt(probe) for name, probe in probes.items()}
        # After a failure the same part is rerun, so that trying again cannot turn it green.
        following = self.turn if any(found.values()) else self.turn + 1
        contract_sample.set_turn(self.project, self.live.name, following)
        return {"faults": found, "coverage": self.coverage}

    @cached_property
    def _found(self) -> Found:
        return self.live.run(self.documents)

    @cached_property
    def _runs(self) -> list[Found]:
        return [self._found, *(self.live.run(self.documents) for _ in range(RUNS - 1))]

    def _offsets(self) -> list[str]:
        _ = self._found  # the call itself checks every span
        return []

    def _cache(self) -> list[str]:
        rows = defaultdict(list)
        for result, row in self.places:
            rows[result].append(row)
        cached = {result: iter(result.predictions(self.live, rows[result])) for result in rows}
        return self._compare([next(cached[result]) for result, _ in self.places], "cached", "live")

    def _batches(self) -> list[str]:
        documents = self.documents[:REORDERED]
        backwards = self.live.run(documents[::-1])[::-1]
        singly = [self.live.run([document])[0] for document in documents[:ALONE]]
        return [
            *self._compare(backwards, "reversed", "in order"),
            *self._compare(singly, "alone", "in a batch"),
        ]

    def _long(self) -> list[str]:
        """What is found at the start of a long text must not be ignored at its end."""
        known = [d.text for d, spans in zip(self.documents, self._found, strict=True) if spans]
        edge = "".join(f"{text[:500]}\n" for text in known[:ALONE])
        for _ in range(RUNS if self.tolerance else 1):
            [spans] = self.live.run([Document("long", edge + FILLER + edge)])
            at_start = any(span.start < len(edge) for span in spans)
            at_end = any(span.end > len(edge) + len(FILLER) for span in spans)
            if at_end or not at_start:
                return []
        return [f"nothing is found after {len(FILLER):,} characters"]

    def _survives(self, probe: str) -> list[str]:
        def run(texts: Sequence[str]) -> Found:
            return self.live.run([Document("unusual", text) for text in texts])

        draws = HEAVY_DRAWS if self.live.detector.heavy else DRAWS
        failure = contract_texts.failure(probe, run, draws)
        return [failure] if failure else []

    def _compare(self, other: Found, theirs: str, ours: str) -> list[str]:
        """The differences from the live run, if they exceed the tolerance.

        A share measured on a sample of a noisy detector is itself noisy, and would pass one run
        and fail the next. So before it fails, the sample is run again. If those runs disagree
        among themselves, `other` and each of them are held to their majority instead, with a
        margin for chance. A detector that repeats itself gets no margin.
        """
        differing, total = noise.differences(self._found, other)
        if differing <= total * self.tolerance:
            return []
        if not self.tolerance or all(run == self._found for run in self._runs):
            return self._listed(self._found, other, ours, theirs)
        usual = noise.usual(self._runs)
        for run, side in [(other, theirs), *((run, "in one run") for run in self._runs)]:
            differing, total = noise.differences(usual, run)
            if differing > noise.by_chance(total, self.tolerance):
                return self._listed(usual, run, "in most live runs", side)
        return []

    def _listed(self, one: Found, other: Found, ours: str, theirs: str) -> list[str]:
        found = []
        for (result, row), first, second in zip(self.places, one, other, strict=False):
            gold, document = result.gold, result.gold.documents[row]
            for side, here, there in ((ours, first, second), (theirs, second, first)):
                for span in Counter(here) - Counter(there):
                    place = describe_span(document, span, text=gold.entry.shareable)
                    found.append(f"only {side}: {gold.name} {document.id} {place}")
        return found


def _attempt(probe: Callable[[], list[str]]) -> list[str] | str:
    try:
        return probe()
    except InputError as error:
        return str(error)
