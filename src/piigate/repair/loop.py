"""The repair loop: mine, train broadly, mend what is left, and last lower a label's logits."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from random import Random
from shutil import rmtree
from tempfile import mkdtemp

import torch
from torch import Tensor

from piigate.errors import InputError
from piigate.models import Detect
from piigate.progress import Progress, silent
from piigate.repair import fitting, losses
from piigate.repair.batches import Batches, cropped, examples_in
from piigate.repair.judging import Drift, Fault, Harm, Judged, drift
from piigate.training.examples import OUTSIDE, Corpus, Example, Piece
from piigate.training.students import Student
from piigate.training.students.settings import RepairSettings

_BIASES = [-step / 10 for step in range(1, 32)]
_MUTED = -1000.0
_BARELY = 0.01  # an attempt that touches a smaller share of other text needs no further round
_PATIENCE = 2  # rounds without progress
_SHOWN = 5
_LONGEST = 900  # characters of a fault that are read for its margin


@dataclass(frozen=True)
class Material:
    targets: Sequence[Judged]
    negatives: Sequence[Judged]  # train text that is known to hold no entity
    protected: Sequence[Corpus]
    dev: Sequence[Judged]
    held_out: Collection[str] = ()  # values that training never draws


@dataclass(frozen=True)
class Attempt:
    name: str
    faults: list[Fault]  # on the targets
    margins: list[float]  # each fault's least margin: below zero, the network is wrong
    dev_harms: list[Harm]
    drift: Drift = field(repr=False)
    bias: Mapping[str, float]

    @property
    def length(self) -> int:
        return sum(fault.span.end - fault.span.start for fault in self.faults)

    @property
    def rank(self) -> tuple[int, int, int, float]:
        """Lower is better."""
        touched = len(self.drift.touched) / max(self.drift.examples, 1)
        return len(self.faults), len(self.dev_harms), len(self.drift.harmed), touched

    def improves_on(self, other: "Attempt") -> bool:
        """Its faults are fewer, shorter or nearer to being right."""
        if (len(self.faults), self.length) != (len(other.faults), other.length):
            return (len(self.faults), self.length) < (len(other.faults), other.length)
        mine, theirs = (sum(min(m, 0) for m in attempt.margins) for attempt in (self, other))
        return mine > theirs + 0.1


def is_hopeless(attempts: Sequence[Attempt]) -> bool:
    earlier, recent = attempts[:-_PATIENCE], attempts[-_PATIENCE:]
    return bool(earlier) and not any(not a.faults or a.improves_on(earlier[-1]) for a in recent)


class Loop:
    """Each attempt is saved under `scratch`, and judged as the detector that users would run."""

    def __init__(
        self,
        student: Student,
        base: Detect,
        material: Material,
        settings: RepairSettings,
        scratch: Path,
    ) -> None:
        self._student, self._base, self._material = student, base, material
        self._settings, self._scratch = settings, scratch
        self._rng = Random(settings.seed)
        self._sets = {judged.name: judged for judged in (*material.targets, *material.negatives)}
        self.faults = self._faults(base)
        self._check_mendable()
        concerned = {fault.span.label for fault in self.faults}
        found = (fault for judged in material.negatives for fault in judged.faults(base))
        self.mined = [fault for fault in found if fault.span.label in concerned]
        self._dev = [(judged, judged.scores(base)) for judged in material.dev]
        # Distillation on a text with a fault would teach the fault again.
        wrong = {fault.document.text for fault in (*self.faults, *self.mined)}
        protected = [
            replace(source, documents=[d for d in source.documents if d.text not in wrong])
            for source in material.protected
        ]
        self._batches = Batches(student, protected, concerned, material.held_out)
        self._batches.faults = self._windows([*self.faults, *self.mined])

    def run(
        self, report: Callable[[Attempt], object] = lambda _: None, progress: Progress = silent
    ) -> Attempt:
        """Return the best attempt, and leave the student as it was then."""
        settings, parameters = self._settings, self._student.parameters()
        optimizer = torch.optim.Adam(parameters, betas=(0.9, 0.99))
        stream = self._losses()
        attempts: list[Attempt] = []
        for number in range(1 if settings.control else 1 + settings.rounds):
            name = f"residual {number}" if number else "control" if settings.control else "broad"
            steps = max(settings.steps // 3, 1) if number else settings.steps
            rate = settings.learning_rate / (3 if number else 1)
            with progress(name, steps * settings.batch_characters) as advance:
                for _ in fitting.descend(optimizer, stream, steps, rate):
                    advance(settings.batch_characters)
            attempts.append(attempt := self._attempt(name, {}))
            report(attempt)
            if attempt is min(attempts, key=lambda a: a.rank):
                best, state = attempt, [p.detach().clone() for p in parameters]
            if attempt.rank <= (0, 0, 0, _BARELY) or is_hopeless(attempts):
                break
            self._learn_from(attempt)
        for parameter, value in zip(parameters, state, strict=True):
            parameter.data = value
        if not settings.control and (bias := self._least_bias(best)):
            report(biased := self._attempt(f"{best.name} with bias", bias))
            if biased.rank < best.rank and not biased.dev_harms:
                return biased
        return best

    def _losses(self) -> Iterator[Tensor]:
        student, settings = self._student, self._settings
        if settings.control:
            whole = [e for t in self._material.targets for e in examples_in(t.source, student)]
            return fitting.control_losses(student, whole, settings, self._rng)
        return fitting.protected_losses(student, self._batches, settings, self._rng)

    def _learn_from(self, attempt: Attempt) -> None:
        batches = self._batches
        batches.residual = self._windows(attempt.faults)
        batches.faults += batches.residual
        batches.disturbed += attempt.drift.touched + 4 * attempt.drift.harmed

    def _attempt(self, name: str, bias: Mapping[str, float]) -> Attempt:
        detect = self._saved(bias)
        faults = self._faults(detect)
        harms = [h for dev, before in self._dev for h in dev.harms(before, dev.scores(detect))]
        fresh = self._batches.fresh(self._settings.watched_characters, self._rng)
        margins = list(map(self._margin, faults))
        return Attempt(name, faults, margins, harms, drift(fresh, self._base, detect), bias)

    def _least_bias(self, attempt: Attempt) -> dict[str, float]:
        """For each label with false positives on the targets, or more of them on dev."""

        def is_clear(label: str, bias: float) -> bool:
            detect = self._saved({label: bias})
            if any(f.is_false and f.span.label == label for f in self._faults(detect)):
                return False
            return all(
                dev.scores(detect).typed([label]).fp <= before.typed([label]).fp
                for dev, before in self._dev
                if label in dev.labels
            )

        least: dict[str, float] = {}
        for label in self._student.labels:
            is_left = any(f.is_false and f.span.label == label for f in attempt.faults)
            if is_left or any(harm.figure == f"{label} FP" for harm in attempt.dev_harms):
                at = bisect_left(_BIASES, True, key=partial(is_clear, label))
                if at < len(_BIASES):
                    least[label] = _BIASES[at]
        return least

    def _check_mendable(self) -> None:
        if not self.faults:
            raise InputError("nothing to repair: the detector gets every target right")
        if self._faults(self._saved({})) != self.faults:
            raise InputError(
                "the detector does more than run its WEIGHTS, and a repaired copy would lack that. "
                "Repair a detector that runs them alone, then put your rules around the result."
            )
        # With every label's logits pushed far down, only the spans that rules give are left.
        muted = self._saved(dict.fromkeys(self._student.labels, _MUTED))
        left = {fault for fault in self._faults(muted) if fault.is_false}
        if ruled := [fault for fault in self.faults if fault in left]:
            raise InputError(
                f"{len(ruled):,} of the {len(self.faults):,} faults come from a pattern or caption "
                "rule, which training cannot mend. Take those documents out, or mark the spans as "
                "unscored:" + "".join(f"\n    {fault}" for fault in ruled[:_SHOWN])
            )

    def _saved(self, bias: Mapping[str, float]) -> Detect:
        for old in self._scratch.iterdir():
            rmtree(old, ignore_errors=True)  # Windows keeps a file that is still mapped
        folder = Path(mkdtemp(dir=self._scratch))
        self._student.save(folder, bias)
        return self._student.saved(folder)

    def _faults(self, detect: Detect) -> list[Fault]:
        return [fault for judged in self._material.targets for fault in judged.faults(detect)]

    def _windows(self, faults: Sequence[Fault]) -> list[Example]:
        windows = []
        for fault in faults:
            near = cropped(fault.document, fault.span, self._student.reach)
            source = replace(self._sets[fault.set].source, documents=[near])
            windows += examples_in(source, self._student)
        return windows

    @torch.no_grad()
    def _margin(self, fault: Fault) -> float:
        student, text = self._student, fault.document.text
        start, end, label, _ = fault.span
        anything = (OUTSIDE, *student.labels)
        right = tuple(x for x in anything if x != label) if fault.is_false else (label,)
        parts = [
            (text[max(start - student.reach, 0) : start], anything),
            (text[start:end][:_LONGEST], right),
            (text[end : end + student.reach], anything),
        ]
        example = [Piece(seen, labels) for part, labels in parts if (seen := student.view(part))]
        outputs = student.read([example])
        return min(losses.margins(outputs.logits, outputs.allowed).tolist(), default=0.0)
