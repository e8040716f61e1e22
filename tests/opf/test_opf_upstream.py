import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from piigate import InputError, Span, load_detector

DETECTOR = Path(__file__).parents[2] / "detectors/opf_upstream.py"


def test_upstream_categories_become_our_labels(monkeypatch):
    def redact(text):
        span = SimpleNamespace(label=text, start=0, end=len(text))
        return SimpleNamespace(detected_spans=(span,))

    package = SimpleNamespace(OPF=lambda **options: SimpleNamespace(redact=redact))
    monkeypatch.setitem(sys.modules, "opf", package)
    found = load_detector(DETECTOR, reload=True)(["account_number", "secret"])
    assert found == [[Span(0, 14, "ID")], [Span(0, 6, "SECRET")]]


def test_a_missing_package_says_where_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "opf", None)
    with pytest.raises(InputError, match="not on PyPI"):
        load_detector(DETECTOR, reload=True)(["text"])


def test_the_fingerprint_follows_the_checkpoint(monkeypatch, tmp_path):
    monkeypatch.setenv("OPF_CHECKPOINT", str(tmp_path))
    (tmp_path / "model.safetensors").write_bytes(b"old")
    before = load_detector(DETECTOR, reload=True).fingerprint
    (tmp_path / "model.safetensors").write_bytes(b"newer")
    assert load_detector(DETECTOR).fingerprint != before
