"""Speed and peak memory of the OPF runtime beside transformers, each in its own process.

    python benchmarks/opf.py [DOCUMENTS.jsonl] [--only short|long]

Both go from text to float32 logits on the CPU. transformers needs about 20 GB for the long text.
"""

import argparse
import json
import multiprocessing
import platform
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from tabulate import tabulate

from piigate import opf
from piigate.bioes import Scores
from piigate.opf.checkpoint import find_checkpoint
from piigate.opf.tokenizer import Tokenizer

DOCUMENTS = Path(__file__).parents[1] / "training/generated/templates-test.jsonl"
LONG = 8_000  # tokens
BATCHES = (32, 64, 128)

Runner = Callable[[list[str]], Scores]


class Result(NamedTuple):
    setting: str
    seconds: float
    cpu_seconds: float
    gigabytes: float
    logits: Scores


def ours() -> dict[str, Runner]:
    tagger = opf.load(device="cpu")
    return {"piigate": lambda texts: tagger.logits([tagger.tokenizer(text) for text in texts])}


def theirs(batches: tuple[int, ...]) -> dict[str, Runner]:
    import transformers

    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    folder = find_checkpoint()
    tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.AutoModelForTokenClassification.from_pretrained(
        folder, dtype=torch.float32
    )

    @torch.inference_mode()
    def run(size: int, texts: list[str]) -> Scores:
        ids = tokenizer(texts, add_special_tokens=False).input_ids
        order = sorted(range(len(ids)), key=lambda index: len(ids[index]))
        rows = {}
        for start in range(0, len(order), size):
            batch = order[start : start + size]
            padded = tokenizer.pad({"input_ids": [ids[i] for i in batch]}, return_tensors="pt")
            for index, logits in zip(batch, model(**padded).logits, strict=True):
                rows[index] = logits[: len(ids[index])].numpy()
        return np.concatenate([rows[index] for index in range(len(ids))])

    return {f"transformers, batches of {size}": partial(run, size) for size in batches}


def measure(load: Callable[[], dict[str, Runner]], texts: list[str]) -> list[Result]:
    results: list[Result] = []
    for setting, run in load().items():
        if not results:  # untimed: brings the weights in from disk
            run([text[:60] for text in texts[:32]])
        began, cpu = time.perf_counter(), time.process_time()
        logits = run(texts)
        seconds, cpu = time.perf_counter() - began, time.process_time() - cpu
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        gigabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e9
        results.append(Result(setting, seconds, cpu, gigabytes, logits))
    return results


def compare(title: str, texts: list[str], batches: tuple[int, ...]) -> None:
    results: list[Result] = []
    for load in (ours, partial(theirs, batches)):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            results += process.submit(measure, load, texts).result()
    own, best = results[0], min(results[1:], key=lambda result: result.seconds)
    tokens = len(own.logits)
    rows = [(r.setting, tokens / r.seconds, r.seconds, r.cpu_seconds, r.gigabytes) for r in results]
    headers = (f"{title}, {tokens:,} tokens", "Tokens/s", "Seconds", "CPU seconds", "Peak GB")
    print(tabulate(rows, headers, tablefmt="github", floatfmt=("", ",.0f", ".1f", ".1f", ".1f")))
    difference = np.abs(own.logits - best.logits).max(axis=1)
    agreed = (own.logits.argmax(axis=1) == best.logits.argmax(axis=1)).sum()
    print(
        f"\n{best.seconds / own.seconds:.2f}x the best transformers setting. "
        f"Same best class on {agreed:,} tokens; logits differ by {np.median(difference):.1e} "
        f"at the median token and {difference.max():.1e} at most.\n",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", nargs="?", type=Path, default=DOCUMENTS)
    parser.add_argument("--only", choices=["short", "long"])
    arguments = parser.parse_args()
    lines = arguments.documents.read_bytes().splitlines()
    texts = list(dict.fromkeys(json.loads(line)["text"] for line in lines))
    joined = "\n".join(texts)
    offsets = Tokenizer(find_checkpoint() / "tokenizer.json")(joined).offsets
    print(f"{platform.machine()}, {torch.get_num_threads()} threads, torch {torch.__version__}\n")
    if arguments.only != "long":
        compare(f"{len(texts)} documents", texts, BATCHES)
    if arguments.only != "short":
        compare("One document", [joined[: offsets[:LONG, 1].max()]], (1,))


if __name__ == "__main__":
    main()
