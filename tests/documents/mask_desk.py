"""Running `piigate mask` on a file's contents, with the built-in detector."""

import io
import sys
from pathlib import Path
from types import SimpleNamespace

from piigate.cli import main

NAME, PHONE, EMAIL = "柏木美咲", "090-8841-2937", "misaki@example.jp"


class Desk:
    def __init__(self, capture, monkeypatch):
        self._capture, self._monkeypatch = capture, monkeypatch

    def run(self, name, content, *arguments):
        """`name` is a file's, or - for standard input."""
        data = content.encode() if isinstance(content, str) else content
        if name == "-":
            self._monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=io.BytesIO(data)))
        else:
            Path(name).write_bytes(data)
        status = main(["mask", name, *arguments])
        out, err = self._capture.readouterr()
        return SimpleNamespace(status=status, out=out, err=err.decode())

    def masked(self, name, content, *arguments):
        """Text gives text, and bytes give bytes. The input fails a check, and the output passes."""
        result = self.run(name, content, *arguments)
        assert result.status == 0, result.err
        if not arguments:
            assert self.run(name, content, "--check").status in (1, 2)
            check = self.run(name, result.out, "--check")
            assert check.status == 0, (check.err, result.out.decode(errors="replace"))
        return result.out.decode() if isinstance(content, str) else result.out

    def refusal(self, name, content, *arguments):
        result = self.run(name, content, *arguments)
        assert (result.status, result.out) == (2, b"")
        assert NAME not in result.err
        return result.err
