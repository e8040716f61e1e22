import re
from pathlib import Path

from piigate.project import Project
from piigate.report.evidence import Evidence
from piigate.report.output import STAMP, Report

ROOT = Path(__file__).parents[1]
MEND = "With PIIGATE_EXTERNAL set, run: piigate report"


def test_the_committed_report_is_up_to_date():
    report = Report(Evidence(Project(ROOT)), ROOT / "reports")
    stale = report.staleness()
    assert stale is None, f"reports/report.md is out of date: {stale}. {MEND}"
    committed = report.path("report.md").read_text(encoding="utf-8")
    assert not STAMP.match(committed)[3], f"reports/report.md lacks the external sets. {MEND}"

    # Without them, the analyses of the other sets can still be recomputed.
    folds = re.findall(r"<details><summary>([^<:]*):(.*?)</details>", report.markdown, re.DOTALL)
    at_hand = {name: text for name, text in folds if name not in report.evidence.absent}
    assert "field" in at_hand
    differing = [name for name, text in at_hand.items() if text not in committed]
    assert not differing, f"reports/report.md has other figures for {differing}. {MEND}"
