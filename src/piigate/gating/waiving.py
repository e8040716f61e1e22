"""Accepting, span by span, the harm that a better candidate does."""

from pathlib import Path

from piigate.errors import InputError
from piigate.gating.suite import Suite
from piigate.progress import Progress, silent
from piigate.project import Project, terms
from piigate.project.events import Waiver


class WaiverRefusedError(Exception):
    """The candidate does not qualify (exit status 1)."""


def waive(root: Path, name: str, reason: str, progress: Progress = silent) -> Waiver | None:
    """Record the spans on which `name` does worse than its baseline. None if there are none."""
    if not reason.strip():
        raise InputError("give a reason for the waiver")
    project = Project(root, progress)
    with project.lock():
        project.check_references()
        if terms.unrecorded(project):
            raise InputError("the terms have changed. First run: piigate amend --reason TEXT")
        suite = Suite(project=project, candidate=name)
        comparison = suite.compare(name)
        comparison.predict = progress
        line, baseline = comparison.line, comparison.baseline
        if line is None or baseline is None:
            raise InputError(f"line {line} has no champion or baseline, so {name} loses nothing")
        if absent := [result.gold for result in comparison.results if result.gold.absent]:
            raise InputError(f"{absent[0].whereabouts}; a waiver is judged on every set")
        if not (spans := {r.gold.name: r.harms for r in comparison.results if r.harms}):
            return None

        before, after = comparison.errors
        if after >= before:
            raise WaiverRefusedError(
                f"over all judged sets, {name} misses {after.misses:,} direct identifiers with "
                f"{after.false_positives:,} false positives, and {baseline.version} "
                f"{before.misses:,} with {before.false_positives:,}. A waiver needs fewer misses, "
                "or as few with fewer false positives."
            )
        review = suite.review(comparison)
        if review.changes != review.accepted:
            raise WaiverRefusedError(review.how_to_accept)

        waiver = Waiver(
            line=line,
            reason=reason,
            detector=name,
            fingerprint=comparison.candidate.fingerprint,
            baseline=baseline.name,
            baseline_fingerprint=baseline.fingerprint,
            follows=project.ledger.succession(line).tips,
            misses=(before.misses, after.misses),
            false_positives=(before.false_positives, after.false_positives),
            spans=spans,
        )
        project.ledger.append(waiver)
    return waiver
