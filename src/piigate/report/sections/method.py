"""The sets, how often each has judged, and how the intervals are made."""

from piigate.report.blocks import Group, TableBlock, Text
from piigate.report.evidence import Evidence
from piigate.report.sections.verdict import stage_name
from piigate.report.wording import Wording, count
from piigate.scoring.bootstrap import RESAMPLES


def section(evidence: Evidence, say: Wording) -> Group:
    project, rows = evidence.project, []
    for gold in project.judging():
        entry, uses = gold.entry, project.ledger.uses(gold.name)
        is_independent = uses < 2 and entry.partition != "train"
        rows.append(
            [
                gold.name,
                stage_name(entry.stage or 0, say),
                entry.source or "",
                count(entry.documents),
                count(sum(entry.spans.values())),
                count(uses),
                say("yes") if is_independent else say("no"),
            ]
        )
    headers = [say("Set"), say("Stage"), say("Source"), say("Documents"), say("Spans")]
    headers += [say("Candidates judged"), say("Independent test")]
    note = say("A set is an independent test only until `piigate promote` uses it a second time.")
    workflow = project.criteria.workflow
    method = say(
        "Spans match at IoU ≥ {iou}. Intervals come from {resamples} resamples of whole documents, "
        "and a share's is at least as wide as Wilson's. No p-value is adjusted for the number of "
        "tests. Work saved is at ρ = {rho}, and the residual miss rate at q = {q}. Exposed "
        "characters are a share of the characters in direct identifiers. — is undefined.",
        iou=project.criteria.iou,
        resamples=count(RESAMPLES),
        rho=workflow.rho,
        q=workflow.q,
    )
    tables = [TableBlock("", headers, rows, note, left=3)] if rows else []
    return Group("section", say("Sets and method"), [*tables, Text(method)])
