"""A gate project whose two detectors look their answers up, so that only piigate is timed."""

import json
import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from piigate import Document
from shared.inputs import write_gold
from shared.measuring import PIIGATE, Measure, run

DETECTOR = """\
import json
from functools import cache
from pathlib import Path

@cache
def answers():
    return json.loads(Path(__file__).with_suffix(".json").read_bytes())

def detect(texts):
    return [json.loads(answers().get(text, "[]")) for text in texts]
"""
FAULTS = {"old": 0.2, "new": 0.04}  # the share of spans that each misses or shortens


def build(folder: Path, gold: Sequence[Document]) -> Iterator[tuple[str, Measure]]:
    """Make `folder/project`, where `new` passes every gate against `old` but the snapshot."""
    root = folder / "project"
    write_gold(folder / "gold.jsonl", gold)
    yield "init --from-gold", run([*PIIGATE, "init", root, "--from-gold", "gold.jsonl"], folder)[0]
    for name, share in FAULTS.items():
        answers = {document.text: _answer(document, share) for document in gold}
        (root / "detectors" / f"{name}.json").write_bytes(json.dumps(answers).encode())
        (root / "detectors" / f"{name}.py").write_text(DETECTOR, encoding="utf-8")
    criteria = root / "gates" / "criteria.toml"
    terms = criteria.read_text(encoding="utf-8").replace('baseline = "none"', 'baseline = "old"')
    terms = terms.replace(" = 0.25", " = 1.0")  # a lone document leaks or it does not
    criteria.write_text(re.sub(r"(?m)^sets = .*", "sets = []", terms), encoding="utf-8")
    yield "amend", run([*PIIGATE, "amend", "--reason", "Start from old"], root)[0]  # predicts old
    yield "predict", run([*PIIGATE, "predict", "new"], root)[0]


def _answer(document: Document, share: float) -> str:
    """With a smaller share, the faults are among those of a larger one."""
    rng, spans = random.Random(document.text), []
    for start, end, label, _ in document.spans:
        if (draw := rng.random()) >= share:
            spans.append((start, end, label))
        elif int(draw * 1e6) % 2:
            spans.append((start, max(start + 1, end - 1), label))
    return json.dumps(spans)
