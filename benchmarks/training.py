"""Speed and peak memory of training OPF beside transformers with peft, each in its own process.

    python benchmarks/training.py [--steps N] [--characters N] [--tokens N] [--model FOLDER]

Both train the same parameters on the same documents, in float32 on all cores: LoRA on attention,
its biases and sinks, the norms, the head and some tokens' embeddings. transformers reads a step's
documents sorted by length, in one, two or four padded batches. A first step is not timed.
"""

import argparse
import os
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from shared.measuring import ROOT, Measure, apart, machine, show_tokens, timed
from torch.nn.utils.rnn import pad_sequence

from piigate import opf, read_gold
from piigate.bioes import Scores
from piigate.opf.checkpoint import find_checkpoint
from piigate.opf.tuning import SomeRows
from piigate.training.descent import partial_label_loss
from piigate.training.examples import Corpus
from piigate.training.opf import Encoded, OpfTrainer
from piigate.training.settings import TrainingSettings

CORPUS = ROOT / "training/corpus/train"
PARTS = (4, 2, 1)  # in order of memory, since a process has one peak
ALSO_TRAINED = ("norm.weight", "_proj.base_layer.bias", "sinks", "score.weight")


class Work(NamedTuple):
    """What our trainer did, for transformers to repeat."""

    batches: list[list[Encoded]]
    head: dict[str, Scores]
    tokens: list[int]


class Result(NamedTuple):
    parameters: int
    first_loss: float
    measures: dict[str, Measure]  # by setting


def ours(folder: Path, settings: TrainingSettings) -> tuple[Result, Work]:
    trainer = OpfTrainer([Corpus(list(read_gold(CORPUS)))], settings, None, base=folder)
    network, shards = trainer.tuning.network, range(settings.threads)
    rows = network.get_submodule("model.embed_tokens")
    work = Work(
        [[e for s in shards for e in trainer.batch(step, s)] for step in range(settings.steps)],
        {name: getattr(network.score, name).detach().numpy() for name in ("weight", "bias")},
        rows.ids.tolist() if isinstance(rows, SomeRows) else [],
    )
    count = sum(p.numel() for p in trainer.tuning.parameters().values())
    steps = trainer.steps()
    return Result(count, next(steps), {"piigate": timed(partial(list, steps))[0]}), work


def theirs(folder: Path, settings: TrainingSettings, work: Work) -> Result:
    import peft
    import transformers

    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    model = transformers.AutoModelForTokenClassification.from_pretrained(
        folder, dtype=torch.float32
    )
    model.score = torch.nn.Linear(model.config.hidden_size, len(work.head["bias"]))
    model.score.load_state_dict({name: torch.tensor(value) for name, value in work.head.items()})
    lora = peft.LoraConfig(
        r=settings.rank,
        target_modules=["q_proj", "k_proj", "v_proj", "o_proj"],
        trainable_token_indices={"embed_tokens": work.tokens} if work.tokens else None,
    )
    model = peft.get_peft_model(model, lora).train()
    trained = [
        parameter.requires_grad_()
        for name, parameter in model.named_parameters()
        if parameter.requires_grad or name.endswith(ALSO_TRAINED)
    ]
    optimizer = torch.optim.AdamW(trained, lr=1e-4, fused=True)
    torch.set_flush_denormal(True)  # as our trainer does

    def step(batch: list[Encoded], parts: int) -> float:
        total, order = 0.0, np.argsort([len(one.ids) for one in batch])
        for part in np.array_split(order, min(parts, len(batch))):
            ids = pad_sequence([torch.from_numpy(batch[n].ids) for n in part], True, -1)
            logits = model(input_ids=ids.clamp(min=0), attention_mask=ids >= 0).logits[ids >= 0]
            allowed = torch.from_numpy(np.concatenate([batch[n].allowed for n in part]))
            loss = partial_label_loss(logits, allowed) / settings.batch_characters
            torch.autograd.backward(loss)
            total += loss.item()
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        return total

    first, *rest = work.batches
    count, loss = sum(p.numel() for p in trained), step(first, PARTS[0])
    runs = {f"transformers, {n} a step": map(partial(step, parts=n), rest) for n in PARTS}
    return Result(count, loss, {name: timed(partial(list, run))[0] for name, run in runs.items()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=2, help="timed steps")
    parser.add_argument("--characters", type=int, default=2200, help="in a step")
    parser.add_argument(
        "--tokens", type=int, default=TrainingSettings().tokens, help="embeddings trained"
    )
    parser.add_argument("--model", default=opf.MODEL)
    arguments = parser.parse_args()
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
    folder, threads = find_checkpoint(arguments.model), torch.get_num_threads()
    settings = TrainingSettings(
        steps=1 + arguments.steps,
        batch_characters=arguments.characters,
        tokens=arguments.tokens,
        threads=threads,
    )
    print(f"{machine()}, {threads} threads, torch {torch.__version__}\n", flush=True)
    own, work = apart(ours, folder, settings)
    peer = apart(theirs, folder, settings, work)
    tokens = sum(len(one.ids) for batch in work.batches[1:] for one in batch)
    show_tokens("Training", tokens, own.measures | peer.measures)
    print(
        f"Trainable parameters: {own.parameters:,} and {peer.parameters:,}. "
        f"First loss: {own.first_loss:.5f} and {peer.first_loss:.5f}."
    )


if __name__ == "__main__":
    main()
