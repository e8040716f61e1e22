"""Recall and precision reach their floors. They are never traded against each other."""

import pytest


@pytest.mark.floor("recall")
def test_recall(case):
    assert case.candidate.recall >= case.bound


@pytest.mark.floor("precision")
def test_precision(case):
    assert case.candidate.precision >= case.bound


@pytest.mark.floor("character recall")
def test_character_recall(case):
    assert case.candidate.character_recall >= case.bound
