"""Text without identifiers is left alone."""

import pytest


@pytest.mark.negatives("targets")
def test_targets_have_no_false_positive(case):
    assert case.candidate.fp == 0


@pytest.mark.negatives("rate")
def test_false_direct_identifiers_are_rare(case):
    assert case.candidate.fp_per_10k_characters <= case.bound
