"""Reviewing the predictions beats marking by hand, and few misses outlast the final check."""

import pytest


@pytest.mark.workflow("work saved")
def test_work_saved(case):
    assert case.candidate.work_saved >= case.bound


@pytest.mark.workflow("residual miss rate")
def test_residual_miss_rate(case):
    assert case.candidate.residual_miss_rate <= case.bound
