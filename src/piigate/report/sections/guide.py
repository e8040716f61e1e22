"""What each set and detector is, and how the figures are made."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from piigate.project import GoldSet, Project
from piigate.project.manifest import Stage
from piigate.report.blocks import Cell, Group, TableBlock, Text
from piigate.report.evidence import Evidence
from piigate.report.sections.verdict import stage_name
from piigate.report.wording import Wording, count
from piigate.scoring.bootstrap import RESAMPLES

PURPOSES = {
    Stage.TARGETS: "Text that a repair may train on. No false positive is allowed in it.",
    Stage.VALIDATION: "Marked text on which models are chosen. The floors apply.",
    Stage.NEGATIVES: "Text without identifiers, in which false alarms must be rare.",
    Stage.REGRESSION: "Marked text that is never trained on. The floors apply, and nothing may be "
    "worse than the baseline.",
    Stage.OTHER_DOMAINS: "Marked text of another kind. Nothing may be worse than the baseline.",
    None: "Only for this report's analyses. No gate reads it.",
}
LOST_MEANS = (
    "A gold span is lost if the baseline found it under its label and the candidate does not. A "
    "direct identifier is also lost if it is no longer found under any direct label, or if a "
    "letter or digit of it that the baseline hid is now readable. The gates and `piigate diff` "
    "count the same spans."
)


def section(evidence: Evidence, say: Wording) -> Group:
    tables = [*_sets(evidence, say), *_detectors(evidence, say)]
    method = [Text(say(LOST_MEANS)), Text(_method(evidence.project, say))]
    return Group("section", say("Sets, detectors and method"), [*tables, *method], anchor="method")


def about_detector(evidence: Evidence, name: str, say: Wording) -> str:
    """From the project's descriptions, or else from the detector's own docstring."""
    entry = evidence.descriptions.detectors.get(name)
    if entry and entry.about:
        return say.chosen(entry.about)
    file = evidence.project.detectors / f"{name}.py"
    if not file.exists() and file.with_suffix(".jsonl").exists():
        return say("Predictions that another program made.")
    return say.message(_first_paragraph(file)) or say("A detector without a description.")


def _first_paragraph(file: Path) -> str:
    """The file is parsed, not run. One that cannot be is reported where it is loaded."""
    with suppress(OSError, SyntaxError, ValueError):
        docstring = ast.get_docstring(ast.parse(file.read_bytes())) or ""
        return " ".join(docstring.partition("\n\n")[0].split())
    return ""


def _sets(evidence: Evidence, say: Wording) -> Iterator[TableBlock]:
    project, rows = evidence.project, []
    for gold in [*project.judging(), *project.analysis]:
        entry, uses = gold.entry, project.ledger.uses(gold.name)
        is_independent = uses < 2 and entry.partition != "train"
        rows.append(
            [
                Cell(gold.name, stage_name(entry.stage, say) if entry.stage else ""),
                _about_set(evidence, gold, say),
                Cell(count(entry.documents)),
                Cell(count(sum(entry.spans.values()))),
                Cell(count(uses)),
                Cell(say("yes") if is_independent else say("no")),
            ]
        )
    headers = [say("Set"), say("What it is"), say("Documents"), say("Spans")]
    headers += [say("Candidates judged"), say("Independent test")]
    note = say("A set is an independent test only until `piigate promote` uses it a second time.")
    if rows:
        yield TableBlock(say("Sets"), headers, rows, note, left=2)


def _about_set(evidence: Evidence, gold: GoldSet, say: Wording) -> Cell:
    described = evidence.descriptions.sets.get(gold.name)
    about = say.chosen(described.about) if described else ""
    notes = [say(PURPOSES[gold.entry.stage])]
    if gold.entry.labels:
        labels = say.listed(map(say.scope, gold.labels))
        notes.append(say("It is scored on {labels} only.", labels=labels))
    if not gold.entry.shareable:
        notes.append(say("Its text is not in the project."))
    if about := about or gold.entry.source or "":
        return Cell(about, " ".join(notes), is_prose=True)
    return Cell(" ".join(notes))


def _detectors(evidence: Evidence, say: Wording) -> Iterator[TableBlock]:
    rows: list[list[Cell | str]] = [
        [
            name,
            Cell(about_detector(evidence, name, say), is_prose=True),
            *_standing(evidence, name, say),
        ]
        for name in evidence.detectors
    ]
    if rows:
        headers = [say("Detector"), say("What it is"), say("Line"), say("Role")]
        note = say("A name such as `ner@2` stands for the second promotion of the detector `ner`.")
        yield TableBlock(say("Detectors"), headers, rows, note, left=4)


def _standing(evidence: Evidence, name: str, say: Wording) -> list[str]:
    """Its line, and its part there."""
    project, line = evidence.project, evidence.lineup.line_of(name)
    champion = project.ledger.champions.get(line) if line else None
    described, role = evidence.descriptions.detectors.get(name), ""
    if champion and champion.detector == name:
        role = say("champion, as {version}", version=project.ledger.version_name(champion))
    elif described and described.ablation_of:
        role = say("ablation of {whole}", whole=described.ablation_of)
    elif any(entrant.name == name for entrant in evidence.entrants):
        role = say("candidate")
    elif any(record.detector == name for record in project.ledger.promotions):
        role = say("former champion")
    elif line and project.criteria.lines[line].baseline == name:
        role = say("starting baseline")
    return [line or "", role]


def _method(project: Project, say: Wording) -> str:
    workflow = project.criteria.workflow
    return say(
        "Spans match at IoU ≥ {iou}. Intervals come from {resamples} resamples of whole documents, "
        "and a share's is at least as wide as Wilson's. No p-value is adjusted for the number of "
        "tests. Work saved is at ρ = {rho}, and the residual miss rate at q = {q}. Exposed "
        "characters are a share of the characters in direct identifiers. — is undefined.",
        iou=project.criteria.iou,
        resamples=count(RESAMPLES),
        rho=workflow.rho,
        q=workflow.q,
    )
