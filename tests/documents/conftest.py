import pytest
from mask_desk import Desk


@pytest.fixture
def desk(capsysbinary, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return Desk(capsysbinary, monkeypatch)
