import pytest
from review_desk import DETECTOR, Desk


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.delenv("PIIGATE_EXTERNAL", raising=False)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words.py").write_text(DETECTOR, encoding="utf-8")
    return Desk(tmp_path)


@pytest.fixture
def project(desk, monkeypatch):
    desk.run("init", desk.folder / "project")
    monkeypatch.chdir(desk.folder / "project")
    return desk.folder / "project"
