from workbench import record

from piigate.project import Project, predictors

RECORDS = [record("a", "氏名：{PERSON:青木花子}", clue="before")]


def test_an_analysis_set_is_predicted_but_judges_nothing(bench):
    gates, ledger = bench.gates(), bench.ledger
    bench.add("clues", RECORDS, "--role", "analysis")
    assert (bench.gates().passed, bench.ledger) == (gates.passed, ledger)

    bench.run("predict", "first")
    project = Project(bench.root)
    (gold,) = project.analysis
    assert gold.documents[0].meta == {"clue": "before"}
    assert predictors.load(project, "first").predictions(gold, [0]) == [
        list(gold.documents[0].spans)
    ]


def test_a_judging_set_cannot_quietly_become_one(bench):
    bench.add("more", RECORDS)
    assert "piigate amend" in bench.add("more", RECORDS, "--role", "analysis")
