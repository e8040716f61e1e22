import io
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from piigate.cli import main


@pytest.fixture(scope="session")
def listed():
    return str(Path(__file__).parent / "data" / "listed.py")


@pytest.fixture
def command(capsysbinary, monkeypatch, tmp_path, listed):
    """Run `piigate mask` in an empty folder, by default with the deterministic detector."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PIIGATE_KEY", raising=False)

    def run(*arguments, stdin="", detector=listed):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=io.BytesIO(data)))
        status = main(["mask", *map(str, arguments), *(["--detector", detector] * bool(detector))])
        out, err = capsysbinary.readouterr()
        return SimpleNamespace(status=status, out=out, err=err.decode())

    return run


@pytest.fixture
def masked(command):
    """Save a file and mask it. Text gives text, and bytes give bytes."""

    def run(name, content, *arguments):
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        result = command(name, *arguments)
        assert result.status == 0, result.err
        return result.out.decode() if isinstance(content, str) else result.out

    return run
