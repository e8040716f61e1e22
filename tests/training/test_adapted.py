"""Encoders with the dictionary adapter: tiny ones, through whole recipes."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file

import piigate
from piigate import huggingface, models, opf
from piigate.adapter.layers import Adapter, shipped_lexicon
from piigate.adapter.network import AdaptedNetwork
from piigate.cli import main
from piigate.huggingface.encoder import Encoder
from piigate.huggingface.quantized import QuantizedLinear
from piigate.opf.checkpoint import open_model
from piigate.opf.encoder import Encoder as OpfEncoder
from piigate.tensors import read_described, write_described

SURNAMES = ["佐藤", "鈴木", "高橋", "伊藤", "渡辺", "中村", "小林", "加藤"]
NOUNS = ["書類", "電話", "会議", "資料", "薬", "荷物", "予約", "検査"]
BASES = {"opf": "models/opf", "huggingface": "models/bert"}


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    """It knows no kanji, so only the dictionary can tell it a name from a noun."""
    folder = tmp_path_factory.mktemp("bert")
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"の件はを確認。ab"]
    config = transformers.BertConfig(
        vocab_size=len(tokens),
        hidden_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=16,
        max_position_embeddings=24,
        initializer_range=0.3,
    )
    torch.manual_seed(0)
    transformers.BertForMaskedLM(config).save_pretrained(folder)
    vocabulary = {token: row for row, token in enumerate(tokens)}
    transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
    return folder


@pytest.fixture
def project(checkpoint, bert, tmp_path, monkeypatch):
    monkeypatch.delenv("PIIGATE_EXTERNAL", raising=False)
    assert main(["init", str(tmp_path / "project")]) == 0
    monkeypatch.chdir(tmp_path / "project")
    shutil.copytree(checkpoint, BASES["opf"])
    shutil.copytree(bert, BASES["huggingface"])
    words = [*(f"{{PERSON:{name}}}" for name in SURNAMES), *NOUNS]
    notes = tmp_path / "notes.txt"
    notes.write_text("".join(f"%%% {n}\n{w}の件を確認。\n" for n, w in enumerate(words)), "utf-8")
    assert main(["add", str(notes), "--name", "notes", "--partition", "train"]) == 0
    threads = torch.get_num_threads()
    yield
    torch.set_num_threads(threads)


def train(kind, name="ward", start="", steps=2, more=""):
    start = start or f'base = "{BASES[kind]}"'
    more += "\nadapter = true\ntokens = 0" if kind == "opf" else ""
    Path("recipe.toml").write_text(
        f'version = 1\nname = "{name}"\nmodel = "{kind}"\n{start}\n'
        f'[settings]\nlabels = ["PERSON"]\nbatch_characters = 120\nvary = false\nrank = 2\n'
        f"threads = 1\nlearning_rate = 0.02\nsteps = {steps}\n{more}\n"
        '[[sources]]\nset = "notes"\n',
        "utf-8",
    )
    return main(["train", "recipe.toml"])


def found(texts, name="ward"):
    return [[span[:3] for span in spans] for spans in piigate.detect(texts, detector=name)]


@pytest.mark.parametrize("kind", BASES)
def test_the_dictionary_tells_unseen_names_from_unseen_nouns(project, kind, capsys):
    assert train(kind, steps=40) == 0
    assert models.kind_of(Path("detectors/ward")) == kind
    texts = ["斎藤の件を確認。", "伝票の件を確認。", ""]
    assert found(texts) == [[(0, 2, "PERSON")], [], []]

    assert main(["export", "ward", "../exported"]) == 2
    assert "dictionary adapter" in capsys.readouterr().err
    assert not Path("../exported").exists()

    # Trained further, it keeps what it knew and its size.
    assert train(kind, "later", 'start_from = "ward"\nrehearsal = 0', steps=1) == 0
    assert found(texts, "later") == found(texts)
    file = opf.DELTA if kind == "opf" else huggingface.DELTA
    shapes = [
        {key: value.shape for key, value in load_file(Path("detectors", name, file)).items()}
        for name in ("ward", "later")
    ]
    assert shapes[0] == shapes[1]


def test_opfs_adapter_works_the_same_after_its_embeddings_change(checkpoint):
    _, network, _ = open_model(checkpoint)
    ids, added = np.array([1, 2]), torch.ones(2, network.config.hidden_size)
    before = OpfEncoder(network, checkpoint).encode(ids, [2], added)
    network.model.embed_tokens.weight[3:] *= 2
    assert torch.equal(OpfEncoder(network, checkpoint).encode(ids, [2], added), before)


@torch.no_grad()
def test_what_the_adapter_adds_is_the_same_in_any_batch():
    adapter = Adapter(["PERSON"], 64, shipped_lexicon())
    alone = adapter.characters(adapter.featurize(["山田"]))
    batched = adapter.characters(adapter.featurize(["山田", "の件を確認。" * 30]))
    assert torch.equal(alone[1:], batched[1:3])


def test_the_built_in_detector_can_have_a_share(project):
    text = "昨日、山田太郎さんから連絡がありました。"
    assert train("huggingface", steps=1, more="compact_share = 0.9") == 0
    assert found([text]) == [[(3, 7, "PERSON")]]
    assert "compact" in models.load(Path("detectors/ward")).settings


def test_an_adapter_for_other_word_lists_is_refused(project):
    assert train("huggingface") == 0
    file = Path("detectors/ward/adapter.safetensors")
    tensors, described = read_described(file, 1)
    write_described(file, tensors, described | {"lexicon": "0"})
    with pytest.raises(piigate.InputError, match="other word lists"):
        found(["佐藤"])


def test_the_shipped_word_lists_stay_as_released():
    """Users' adapters were trained with them. New lists need the old ones kept beside them."""
    assert shipped_lexicon().digest == "303c212817baceef"


def test_packed_texts_are_encoded_as_transformers_does_each_alone(bert):
    encoder = Encoder(bert)
    texts = ["の件", "を確認。の件は", "a b"]
    ids = [encoder.tokenize(text)[0] for text in texts]
    nothing = torch.zeros(sum(map(len, ids)), encoder.hidden_size)
    packed = encoder.encode(np.concatenate(ids), list(map(len, ids)), nothing)
    tokenizer = transformers.AutoTokenizer.from_pretrained(bert)
    alone = [encoder.model(**tokenizer(text, return_tensors="pt"))[0][0, 1:-1] for text in texts]
    torch.testing.assert_close(packed, torch.cat(alone))


@pytest.mark.parametrize("text", [" ", "\n\n", "の件を確認。" * 30, "𠮷 [SEP]\U0001f600 "])
def test_every_character_gets_logits_whatever_its_neighbours(bert, text):
    encoder = Encoder(bert)
    network = AdaptedNetwork(encoder, Adapter(["PERSON"], encoder.hidden_size, shipped_lexicon()))

    def scores(texts):
        return network.log_probabilities(texts, network.adapter.featurize(texts))

    alone, last = scores([text])[1:], scores(["確認の件", text])[5:]
    assert len(alone) == len(text)
    np.testing.assert_allclose(alone, last, atol=1e-4)


def test_eight_bit_products_are_close_and_the_same_on_every_processor(monkeypatch):
    torch.manual_seed(0)
    layer, rows = torch.nn.Linear(64, 32).requires_grad_(False), torch.randn(2, 20, 64)
    here = QuantizedLinear(layer)(rows)
    monkeypatch.setattr(torch.cpu, "_is_vnni_supported", lambda: False)
    assert torch.equal(QuantizedLinear(layer)(rows), here)
    torch.testing.assert_close(here, layer(rows), atol=0.03, rtol=0)
