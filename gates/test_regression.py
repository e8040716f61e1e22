"""Nothing is worse than the baseline, however much else is better."""

import pytest


@pytest.mark.regression("tp")
def test_true_positives(case):
    assert case.candidate.tp >= case.baseline.tp - case.budget


@pytest.mark.regression("fp")
def test_false_positives(case):
    assert case.candidate.fp <= case.baseline.fp + case.budget


@pytest.mark.regression("fn")
def test_false_negatives(case):
    assert case.candidate.fn <= case.baseline.fn + case.budget


@pytest.mark.regression("lost")
def test_no_direct_identifier_is_lost(case):
    assert case.candidate.lost_since(case.baseline) == 0


@pytest.mark.regression("leak rate")
def test_leak_rate_is_no_worse(case):
    assert case.candidate.leak_rate <= case.baseline.leak_rate + case.budget


@pytest.mark.regression("exposed documents")
def test_exposed_documents_are_no_more(case):
    assert case.candidate.exposed_documents <= case.baseline.exposed_documents + case.budget


@pytest.mark.regression("exposed characters")
def test_exposed_characters_are_no_more(case):
    assert case.candidate.exposed_characters <= case.baseline.exposed_characters + case.budget


@pytest.mark.regression("over-redaction")
def test_over_redaction_is_no_worse(case):
    assert case.candidate.over_redaction <= case.baseline.over_redaction + case.budget
