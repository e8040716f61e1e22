"""Few documents keep a direct identifier, and little else is masked."""

import pytest


@pytest.mark.leak("exposed documents")
def test_exposed_documents(case):
    assert case.candidate.exposed_documents <= case.bound


@pytest.mark.leak("rate")
def test_leak_rate(case):
    assert case.candidate.leak_rate <= case.bound


@pytest.mark.leak("over-redaction")
def test_over_redaction(case):
    assert case.candidate.over_redaction <= case.bound
