import pytest

from piigate import opf


@pytest.fixture
def tagger(checkpoint):
    return opf.load(checkpoint, device="cpu")
