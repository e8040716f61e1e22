"""What the finder reports of its columns, and what a plan may impose."""

from pathlib import Path

import pytest

import piigate
from piigate.gold import tables
from piigate.gold.view import View
from piigate.masking import Finder, Source
from piigate.tables import model
from piigate.tables.decisions import BY_PLAN

TABLE = (
    "患者ID,氏名,生年月日,病棟,備考\n"
    "3091006,森 光,19500121,5東,娘の恵子さんと来院\n"
    "6085837,東 愛子,19871126,4西,部屋はK-204\n"
)
PLAN = {"氏名": "keep", "病棟": "WARD", "患者ＩＤ": "drop", "備考": "keep"}


@pytest.fixture
def found(tmp_path):
    """The finder after a pass, and what it hid in the last row."""

    def run(text=TABLE, **options):
        (tmp_path / "a.csv").write_text(text, "utf-8")
        finder = Finder(**options)
        *_, last = finder(Source(tmp_path / "a.csv").rows())
        return finder, [(c.text[s.start : s.end], s.label) for c in last.cells for s in c.spans]

    return run


def actions(finder):
    return {name: decision.action for name, decision in finder.decisions.items()}


def test_each_column_is_reported(found):
    expected = {
        "患者ID": "ID",
        "氏名": "PERSON",
        "生年月日": "DATE",
        "病棟": "keep",
        "備考": "text",
    }
    assert actions(found()[0]) == expected


def test_its_own_decisions_as_a_plan_change_nothing(found):
    finder, hidden = found()
    planned, again = found(column_actions=actions(finder))
    assert again == hidden and planned.unplanned == []


def test_a_plan_wins_and_other_columns_are_reported(found):
    finder, hidden = found(column_actions=PLAN)
    assert hidden[:3] == [("6085837", "drop"), ("19871126", "DATE"), ("4西", "WARD")]
    assert [decision.name for decision in finder.unplanned] == ["生年月日"]
    assert finder.decisions["氏名"].reason == BY_PLAN


@pytest.mark.xfail(strict=True, reason="the built-in model takes the room for part of an address")
def test_a_plan_hides_nothing_else(found):
    _, hidden = found(column_actions=PLAN)
    assert hidden == [("6085837", "drop"), ("19871126", "DATE"), ("4西", "WARD")]


def test_patterns_reach_kept_columns(found):
    _, hidden = found(patterns={"ROOM": [r"K-\d{3}", r"\d西"]}, labels="ROOM")
    assert hidden == [("4西", "ROOM"), ("K-204", "ROOM")]


@pytest.mark.parametrize(
    "options",
    [{"patterns": {"ID": "山田("}}, {"patterns": {"room": "a"}}, {"column_actions": {"a": "hide"}}],
)
def test_bad_options_are_refused(options):
    with pytest.raises(piigate.InputError) as error:
        Finder(**options)
    assert "山田" not in str(error.value)


def test_a_heading_that_is_personal_names_no_column(found):
    finder, _ = found("時間,山田太郎,佐藤花子\n9:00,休,早\n10:00,早,休\n")
    assert "山田" not in repr(finder.decisions) and "佐藤" not in repr(finder.decisions)


def test_a_column_proves_its_dates_and_free_text_does_not(tmp_path):
    (tmp_path / "a.csv").write_text("生年月日,備考\n19500121,4月1日に来院\n", "utf-8")
    *_, row = Finder()(Source(tmp_path / "a.csv").rows())
    assert [cell.is_certain(cell.spans[0]) for cell in row.cells] == [True, False]


def test_a_marked_table_is_gold_and_is_predicted_as_it_is_masked(tmp_path):
    marked = (
        '姓,入力者,量\n{PERSON:東},"{PERSON:森 光}",{EITHER:12}\n{PERSON:南},{PERSON:林 実},3\n'
    )
    (tmp_path / "a.csv").write_text(marked, "utf-8")
    (tmp_path / "b.csv").write_text("品名,量\nねじ,12\n", "utf-8")
    documents = list(piigate.read_gold(tmp_path))
    assert all(map(tables.is_table, documents)) and len(documents[0].unscored) == 1
    predicted = tables.predict(piigate.load_detector(), documents)
    assert [[span[:3] for span in spans] for spans in predicted] == [
        [span[:3] for span in documents[0].spans],
        [],
    ]


def test_every_table_of_the_regression_set_is_read():
    files = sorted((Path(__file__).parents[2] / "fixtures" / "tables").glob("*.csv"))
    assert len([document for file in files for _, document in tables.read(file, View())]) == 50


def test_the_model_fits_the_lexicon_and_is_small():
    """If the word vectors have changed, run `python -m training.tables`."""
    trained_on = model.table_model().description["vectors"]
    assert trained_on == model.vectors_checksum(model.shared_lexicon())
    assert model.WEIGHTS.stat().st_size < 1_500_000
