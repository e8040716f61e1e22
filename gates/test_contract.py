"""The live detector behaves, and is the one that made the cached predictions."""

import pytest


@pytest.mark.contract("offsets")
def test_offsets_are_valid(case):
    assert case.faults == 0


@pytest.mark.contract("batches")
def test_spans_do_not_depend_on_batch_or_order(case):
    assert case.faults == 0


@pytest.mark.contract("unusual text")
def test_survives_unusual_text(case):
    assert case.faults == 0


@pytest.mark.contract("cache")
def test_agrees_with_its_cache(case):
    assert case.faults == 0
