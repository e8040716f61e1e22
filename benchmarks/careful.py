"""Speed and peak memory of `careful` beside the same encoder in transformers' pipeline, and GiNZA.

    python benchmarks/careful.py [--characters 60000]

The pipeline runs XLM-RoBERTa's same eight layers under an untrained head, which costs what a
trained one does. No side's loading is timed.
"""

import argparse
import os
import sys

from compact import GINZA, PEER, READ, measure
from shared import inputs
from shared.measuring import show

CAREFUL = (
    READ
    + """import piigate
piigate.detect(texts[:3], detector="careful")
began = time.perf_counter()
piigate.detect(texts, detector="careful")
print(time.perf_counter() - began)"""
)
PIPELINE = (
    READ
    + """import transformers
from piigate.huggingface import BASE
from piigate.huggingface.checkpoint import find_model
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()
folder = find_model(BASE)
model = transformers.AutoModelForTokenClassification.from_pretrained(
    folder, num_hidden_layers=8, num_labels=49
)
tagger = transformers.pipeline(
    "token-classification", model, tokenizer=str(folder), aggregation_strategy="simple"
)
tagger(texts[:3])
began = time.perf_counter()
tagger(sorted(texts, key=len), batch_size=8)
print(time.perf_counter() - began)"""
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--characters", type=int, default=60_000)
    texts = inputs.texts(parser.parse_args().characters)
    python, cores = [sys.executable, "-c"], os.cpu_count()
    runs = {
        "`careful`": (CAREFUL, texts),
        "transformers' pipeline": (PIPELINE, texts[::4]),
        f"GiNZA, {cores} processes": (GINZA.format(file=PEER, processes=cores), texts),
    }
    rows = [(name, *measure([*python, code], own)) for name, (code, own) in runs.items()]
    show(
        rows,
        ("", "Characters", "Seconds", "Characters/s", "Peak MB"),
        ("", "", ".2f", ",.0f", ".0f"),
    )
    for peer in rows[1:]:
        print(f"{peer[0]}: {rows[0][3] / peer[3]:.1f}x")


if __name__ == "__main__":
    main()
