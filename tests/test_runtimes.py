"""A runtime's version stands for its code in fingerprints, so it must change with its output.

`data/runtimes.json` holds each runtime's spans on fixed inputs, under what identifies it. If a test
here fails, raise that runtime's `RUNTIME`, and add the entry that the failure prints. Never edit
an entry: users' caches made under that version would be trusted wrongly.
"""

import json
from pathlib import Path

import pytest
import torch
import transformers

import piigate
from piigate import huggingface, opf
from piigate.hashing import hash_value

RECORDED = json.loads((Path(__file__).parent / "data/runtimes.json").read_text("utf-8"))
TEXTS = [
    "4月12日、楠本 桜子さん（84歳）宅を訪問。連絡先は0745-32-8816。楠本さんの長女は看護師。",
    "〒160-0023 東京都新宿区西新宿2-8-1 の株式会社あおば商事",
    "担当は Robert Miller (r.miller@example.com) です。",
    "番号はゼロキューゼロ、えー、イチニーサンヨン、ゴーロクナナハチです",
    "氏 名 : 山 田 太 郎\n患者番号 ００４８２９１７\nﾔﾏﾀﾞ ﾀﾛｳ 様 𠮷田さん",
    "> 住所は大阪府大阪市北区梅\n> 田1-2-3です。",
    "https://example.com/u?id=7 password=Xk29!pw @taro_y",
    'name=%E4%BD%90%E8%97%A4%E8%8A%B1%E5%AD%90 {"to": "\\u9234\\u6728\\u4e00\\u90ce"} [PERSON_1]',
    "橋本病でロキソニン60mgを処方。commit 3f2a9c1 をv2.4.1に反映した。",
    "",
]


def check(identity, found):
    digest = hash_value([[span[:3] for span in spans] for spans in found])[:16]
    assert RECORDED.get(identity) == digest, f'it now gives "{identity}": "{digest}"'


@pytest.mark.parametrize("name", ["compact", pytest.param("careful", marks=pytest.mark.real_model)])
def test_a_built_in_detector(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # outside the project, whose detector files have the same names
    detector = piigate.load_detector(name)
    found = detector([*TEXTS, "482917"], [""] * len(TEXTS) + ["会員番号"])
    check(f"{name} {detector.fingerprint}", found)


def test_opf(checkpoint):
    found = list(opf.load(checkpoint, device="cpu")(text[:24] for text in TEXTS))
    assert any(found)
    check(f"opf {opf.RUNTIME}", found)


def test_a_token_classifier(tmp_path):
    """Each token's class is fixed by its id, so no rounding can change a span."""
    characters = sorted(set("".join(TEXTS).replace(" ", "")))
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters]
    tokens += [f"##{character}" for character in characters]
    classes = ["O", "B-PER", "I-PER", "O2", "B-LOC", "I-LOC"]
    config = transformers.BertConfig(
        vocab_size=len(tokens),
        hidden_size=8,
        num_hidden_layers=1,
        num_attention_heads=1,
        intermediate_size=4,
        max_position_embeddings=24,
        id2label=dict(enumerate(classes)),
    )
    model = transformers.BertForTokenClassification(config).requires_grad_(False)
    for name, weights in model.named_parameters():
        weights.fill_(name.endswith("LayerNorm.weight"))
    rows = torch.arange(len(tokens))
    model.bert.embeddings.word_embeddings.weight[rows, rows % len(classes)] = 1
    model.classifier.weight.copy_(torch.eye(len(classes), 8))
    model.save_pretrained(tmp_path)
    vocabulary = {token: row for row, token in enumerate(tokens)}
    transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(tmp_path)
    found = list(huggingface.load(tmp_path, {"O2": "drop"}, device="cpu")(TEXTS))
    assert any(found)
    check(f"huggingface {huggingface.RUNTIME}", found)
