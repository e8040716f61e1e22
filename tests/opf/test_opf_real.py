"""The published model. PIIGATE_EXTERNAL names the folder that holds the study's data."""

import os
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers

from piigate import load_detector, read_gold, score
from piigate.gold import View
from piigate.opf import tokenizer
from piigate.opf.checkpoint import find_checkpoint
from piigate.opf.tagger import Tagger

ROOT = Path(__file__).parents[2]

pytestmark = [
    pytest.mark.real_model,
    pytest.mark.skipif(not os.environ.get("PIIGATE_EXTERNAL"), reason="set PIIGATE_EXTERNAL"),
]


@pytest.fixture(scope="module")
def tagger():
    return load_detector(ROOT / "detectors/b0.py").module.tagger()


@pytest.fixture(scope="module")
def texts():
    return [doc.text for doc in read_gold(ROOT / "training/generated/templates-dev.jsonl")]


@pytest.mark.parametrize(
    ("name", "published", "tolerance"), [("b0", (382, 124, 253), 5), ("b1", (419, 82, 216), 10)]
)
def test_the_study_is_reproduced(name, published, tolerance):
    path = Path(os.environ["PIIGATE_EXTERNAL"], "study-eval-300.jsonl")
    documents = list(read_gold(path, view=View(where={"info.split": "test"})))
    found = load_detector(ROOT / f"detectors/{name}.py")([doc.text for doc in documents])
    counts = score(documents, found).untyped("direct")
    assert (counts.tp, counts.fp, counts.fn) == pytest.approx(published, abs=tolerance)


@torch.no_grad()
def test_logits_match_transformers(tagger, texts):
    documents = [tagger.tokenizer(text) for text in (texts[0], "\n".join(texts[1:7]))]
    assert len(documents[1].ids) > 4 * tagger.network.config.sliding_window
    model = transformers.AutoModelForTokenClassification.from_pretrained(
        find_checkpoint(), dtype=torch.float32
    )
    expected = [model(torch.from_numpy(tokens.ids)[None]).logits[0] for tokens in documents]
    np.testing.assert_allclose(tagger.logits(documents), torch.cat(expected), atol=1e-3)


def test_spans_do_not_depend_on_batch_or_order(tagger, texts):
    batch = [*texts[:4], "", "田中", "<|endoftext|>連絡先は090-1234-5678です"]
    alone = [spans for text in batch for spans in tagger([text])]
    assert "PHONE" in {span.label for span in alone[-1]}
    assert list(tagger(batch[::-1])) == alone[::-1]


def test_no_span_is_lost_at_a_seam(tagger, texts):
    text = "\n".join(texts)[:5800]
    windowed = Tagger(tagger.network, tagger.tokenizer, pack=4096)
    assert windowed.pack < len(tagger.tokenizer(text).ids) < tagger.pack
    (whole,) = tagger([text])
    assert len(whole) > 50
    assert list(windowed([text])) == [whole]


def test_tokenizing_in_pieces_changes_no_token(tagger, texts, monkeypatch):
    logs = read_gold(ROOT / "training/generated/negatives-basic.jsonl")
    text = "\r\n".join([*texts, *(doc.text for doc in logs)])
    whole = tagger.tokenizer(text)
    monkeypatch.setattr(tokenizer, "PIECE", 150)
    np.testing.assert_equal(tagger.tokenizer(text), whole)
