"""B0: OpenAI Privacy Filter as published, in float32 with Viterbi decoding."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

from piigate import opf
from piigate.spans import Span

LABELS = list(opf.LABEL_MAP.values())
HEAVY = True
SETTINGS = {"model": opf.MODEL, "revision": opf.REVISION}


@cache
def tagger() -> Callable[[Iterable[str]], Iterator[list[Span]]]:
    return opf.load(SETTINGS["model"], revision=SETTINGS["revision"])


def detect(texts: list[str]) -> Iterator[list[Span]]:
    return tagger()(texts)
