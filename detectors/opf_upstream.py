"""OpenAI Privacy Filter through OpenAI's own `opf` package, for those who have it installed.

The checkpoint is the one that `opf` itself would use. B0 runs the same model much faster on a CPU.
"""

import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from piigate import InputError, Span
from piigate.opf import LABEL_MAP

CHECKPOINT = Path(os.environ.get("OPF_CHECKPOINT") or "~/.opf/privacy_filter").expanduser()

LABELS = list(LABEL_MAP.values())
HEAVY = True
FILES = [str(CHECKPOINT.absolute())]


@cache
def redactor() -> Any:
    try:
        import torch
        from opf import OPF  # type: ignore[import-not-found]
    except ImportError:
        raise InputError(
            "OpenAI's opf package is not installed. It is not on PyPI: install it from "
            "https://github.com/openai/privacy-filter, or use the detector b0"
        ) from None
    return OPF(device="cuda" if torch.cuda.is_available() else "cpu")


def detect(texts: list[str]) -> Iterator[list[Span]]:
    for text in texts:
        found = redactor().redact(text).detected_spans
        yield [Span(span.start, span.end, LABEL_MAP.get(span.label, span.label)) for span in found]
