"""The sets and the criteria are the recorded ones, and training has seen no evaluation text."""

import pytest


@pytest.mark.data("manifest")
def test_set_matches_its_recorded_count_and_hash(case):
    assert case.faults == 0


@pytest.mark.data("terms")
def test_every_change_of_terms_is_recorded(case):
    assert case.faults == 0


@pytest.mark.data("labels")
def test_every_label_is_held_by_some_set(case):
    assert case.faults == 0


@pytest.mark.data("baselines")
def test_line_has_its_baseline(case):
    assert case.faults == 0


@pytest.mark.data("texts")
def test_set_shares_no_text_with_training(case):
    assert case.faults == 0


@pytest.mark.data("generated")
def test_generated_partitions_share_no(case):
    assert case.faults == 0
