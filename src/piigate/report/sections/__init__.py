"""The report's sections, as blocks in one language."""

from piigate.report.blocks import Group
from piigate.report.evidence import Evidence
from piigate.report.sections import (
    ablations,
    candidates,
    comparison,
    details,
    guide,
    lines,
    published,
    verdict,
)
from piigate.report.wording import Wording


def summary(evidence: Evidence, say: Wording) -> list[Group]:
    """Short enough for a pull request's comment."""
    sections = [verdict.section(evidence, say), candidates.summary(evidence, say)]
    return [section for section in sections if section.blocks]


def full(evidence: Evidence, say: Wording) -> list[Group]:
    parts = (verdict, candidates, lines, ablations, comparison, details, published, guide)
    return [section for part in parts if (section := part.section(evidence, say)).blocks]
