"""Generated text and gold. Each is the same in every run."""

import json
import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from piigate import Document, Span, read_gold
from piigate.gold import gold_record
from piigate.labels import LABELS
from shared.measuring import ROOT

CORPUS = ROOT / "training/corpus/validation"
FIELD = ROOT / "fixtures/field.jsonl"
_SENTENCE = re.compile(r"[^。\n]+.?")


def texts(characters: int) -> list[str]:
    """The validation corpus, with its sentences reshuffled so that no two texts are the same."""
    sentences = [s for document in read_gold(CORPUS) for s in _SENTENCE.findall(document.text)]
    rng, made = random.Random(0), []
    while characters > 0:
        made.append("".join(rng.sample(sentences, rng.randint(2, 12))))
        characters -= len(made[-1])
    return made


def documents(count: int) -> Iterator[Document]:
    """The same sentences with their spans, reshuffled within each domain."""
    pools = defaultdict(list)
    for document in read_gold(CORPUS):
        for sentence in _SENTENCE.finditer(document.text):
            start, end = sentence.span()
            inside = [s for s in document.spans if start <= s.start and s.end <= end]
            marks = [(s.start - start, s.end - start, s.label) for s in inside]
            pools[document.domain].append((sentence[0], marks))
    rng, domains = random.Random(0), list(pools)
    for number in range(count):
        domain, text, spans = domains[number % len(domains)], "", []
        for sentence, marks in rng.sample(pools[domain], rng.randint(4, 10)):
            spans += [Span(len(text) + a, len(text) + b, label) for a, b, label in marks]
            text += sentence
        yield Document(str(number), text, tuple(spans), domain)


def dense(spans: int) -> Document:
    """One document with this many spans, of each label in turn."""
    marks = tuple(Span(8 * n, 8 * n + 5, LABELS[n % len(LABELS)]) for n in range(spans))
    return Document("long", "あ" * 8 * spans, marks)


def write_lines(path: Path, records: Iterable[object]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{json.dumps(record, ensure_ascii=False)}\n" for record in records)


def write_gold(path: Path, gold: Iterable[Document]) -> None:
    write_lines(path, map(gold_record, gold))
