"""What release 0.1.0 stored opens whole."""

import pytest
from workbench import edit

from piigate.project import Project, terms
from piigate.training.recipe import read_recipe


def test_it_opens_whole_and_needs_no_amendment(bench):
    before = bench.files()
    project = Project(bench.root)
    assert {n: len(s.documents) for n, s in project.sets.items()} == {
        "notes": 1,
        "more": 1,
        "gold": 4,
    }
    assert not terms.unrecorded(project)
    assert project.ledger.champions["main"].baseline == "first"
    assert project.ledger.uses("gold") == 3
    recipe = read_recipe(bench.root / "ward.toml")
    assert (recipe.start_from, recipe.settings.steps) == ("compact", 2)

    run = bench.gates()
    assert (len(run.passed), run.failed) == (45, {})
    assert "doc-0  lost  PERSON 5-9" in bench.run("diff", "second", "worse", "--set", "gold")
    assert "No span changes" in bench.run("diff", "second", "vendor", "--set", "gold")
    assert "No span changes" in bench.run("diff", "second", "second", "--set", "more")
    assert bench.files() == before
    assert bench.run("predict", "second").count("predicted 0 of") == 2


@pytest.mark.parametrize(
    ("old", "new"), [(" 0-2:PERSON", ""), ('"fingerprint": "', '"fingerprint": "0')]
)
def test_later_predictions_gain_a_hash(bench, old, new):
    bench.run("predict", "second")
    [later] = bench.root.glob("detectors/champions/*/*/later/more.txt")
    edit(later, old, new)
    assert "more.txt is damaged" in bench.run("diff", "second", "second", status=2)
    later.unlink()
    bench.run("predict", "second")
    bench.run("diff", "second", "second")


def test_newer_digests_are_refused(bench):
    edit(bench.root / "fixtures" / "digests" / "more.txt", "version 1", "version 2")
    edit(bench.root / "fixtures" / "more.txt", "様。", "様。\n%%% m2\n晴れ。")
    assert "Upgrade" in bench.run("add", "fixtures/more.txt", "--name", "more", status=2)
