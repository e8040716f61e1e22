"""The report as one HTML file that loads nothing."""

import base64
import hashlib
from collections.abc import Callable, Sequence
from importlib.resources import files
from typing import Any

import jinja2
import orjson

from piigate.report.blocks import Chart, Group, pieces
from piigate.report.wording import Wording


def page(
    title: str,
    sections: Sequence[Group],
    spans: dict[str, Any],
    draw: Callable[[Chart], str],
    say: Wording,
    *,
    private: bool,
) -> str:
    """`private` says that `spans` quotes private sets."""
    script = _source("finding.js") + _source("browser.js")
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    data = orjson.dumps(spans, option=orjson.OPT_NON_STR_KEYS).decode()
    return environment.from_string(_source("page.html")).render(
        title=title,
        sections=sections,
        say=say,
        private=private,
        has_spans=bool(spans["documents"]),
        data=data.replace("<", "\\u003c"),  # so that no text can end its script element
        style=_source("page.css"),
        script=script,
        script_hash=_base64(hashlib.sha256(script.encode()).digest()),
        pieces=pieces,
        kind_of=lambda block: type(block).__name__,
        image=lambda chart: f"data:image/svg+xml;base64,{_base64(draw(chart).encode())}",
    )


def _source(name: str) -> str:
    return (files(__name__) / name).read_text("utf-8")


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
