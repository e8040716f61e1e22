import math
from random import Random

import numpy as np
import pytest
import torch

import piigate
from piigate.bioes import class_names
from piigate.cli import main
from piigate.compact.detector import WEIGHTS
from piigate.compact.features import Featurizer
from piigate.compact.model import Model
from piigate.compact.runtime import OnnxNetwork
from piigate.gold.markup import parse_inline
from piigate.labels import LABELS
from piigate.training.augment import Augmenter
from piigate.training.compact import CompactTrainer
from piigate.training.descent import partial_label_loss
from piigate.training.examples import Corpus, allowed_classes, examples_of, text_of
from piigate.training.network import Dropout, Network
from piigate.training.settings import TrainingSettings
from piigate.training.values import Values
from piigate.training.wordlists import load_word_lists

NOTE = "{DATE:4月12日}に{PERSON:楠本}さんが{REGION:奈良}の倉庫へ。{PHONE:0745-32-8816}です。"


def source(*marked, **options):
    return Corpus(
        [piigate.Document(str(n), *parse_inline(m)) for n, m in enumerate(marked)], **options
    )


def test_the_loss_is_the_probability_of_the_allowed_classes():
    logits = torch.tensor([[0.5, 0.3, 0.2], [0.1, 0.2, 0.7]]).log()
    allowed = torch.tensor([[True, True, False], [False, False, True]])
    assert partial_label_loss(logits, allowed).item() == pytest.approx(-math.log(0.8 * 0.7))


def test_an_unannotated_label_is_never_taught_as_outside():
    labels = ("PERSON", "AGE", "REGION")
    label_map = {"N": ["PERSON"], "P": ["O", "REGION"]}
    examples = list(
        examples_of(source("{N:小野}は{P:塔}", unannotated=("AGE",), label_map=label_map), labels)
    )
    names = np.array(class_names(labels))
    assert [" ".join(names[row]) for row in allowed_classes(examples, labels)] == [
        "B-PERSON",
        "E-PERSON",
        "O B-AGE I-AGE E-AGE S-AGE",
        "O B-REGION I-REGION E-REGION S-REGION",
    ]


def test_a_long_document_is_cut_without_loss():
    [document] = (long := source(NOTE * 200 + "あ" * 9000)).documents
    texts = [text_of(example) for example in examples_of(long, LABELS)]
    assert "".join(texts) == document.text
    assert max(map(len, texts)) < 1200


def test_augmentation_varies_values_and_keeps_held_out_ones_away():
    lists = load_word_lists()
    augmenter = Augmenter(lists, Values(lists, {"PERSON": ["楠本"]}), LABELS, {"楠本", "佐藤"})
    example = augmenter.with_nouns(next(examples_of(source(NOTE), LABELS)))
    varied = [augmenter.vary(example, 0.5, Random(seed)) for seed in range(400)]
    names = {piece.text for pieces in varied for piece in pieces if piece.labels == ("PERSON",)}
    assert len(names) > 200
    assert names.isdisjoint({"楠本", "佐藤"})


def test_the_runtime_agrees_with_torch():
    model = Model.load(WEIGHTS)
    network = Network(model.shape, model.lexicon, 1 + 4 * len(model.labels), Dropout(0, 0))
    network.continue_from(model, model.labels)
    features = Featurizer(model.lexicon)([parse_inline(NOTE)[0], "森"])
    expected = network(features).softmax(1).detach().numpy()
    assert np.abs(np.exp(OnnxNetwork(model)(features)) - expected)[1:].max() < 0.05


def test_a_seed_repeats_training_from_nothing():
    def weights(seed):
        settings = TrainingSettings(seed=seed, steps=4, batch_characters=200)
        trainer = CompactTrainer([source(NOTE, mine=True)], settings, load_word_lists())
        assert all(map(math.isfinite, trainer.steps()))
        return trainer.model().weights["context.0.weight"]

    assert np.array_equal(weights(1), weights(1))


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.delenv("PIIGATE_EXTERNAL", raising=False)
    assert main(["init", str(tmp_path / "project")]) == 0
    monkeypatch.chdir(tmp_path / "project")

    def add(name, partition, marked):
        file = tmp_path / f"{name}.txt"
        file.write_text("".join(f"%%% {n}\n{m}\n" for n, m in enumerate(marked)), encoding="utf-8")
        assert main(["add", str(file), "--name", name, "--partition", partition]) == 0

    def train(set_name, name="ward", settings=""):
        recipe = tmp_path / "recipe.toml"
        recipe.write_text(
            f'version = 1\nname = "{name}"\nstart_from = "compact"\n'
            f'[settings]\n{settings}\n[[sources]]\nset = "{set_name}"\n',
            encoding="utf-8",
        )
        return main(["train", str(recipe)])

    return add, train


def test_a_user_continues_from_the_shipped_model(project, capsys):
    add, train = project
    judged = "本日は晴天のため中庭を散歩した。"
    add("judge", "regression", [judged, "{PERSON:西井}より。"])
    add(
        "beds",
        "train",
        [judged, *(f"ベッド{{ID:{n}-{'ABC'[n % 3]}}}を清掃した。" for n in range(30))],
    )
    text = "ベッド41-Bを清掃した。楠本さんが来所。"
    assert [span.label for span in piigate.detect(text)] == ["PERSON"]
    assert train("beds", settings="steps = 30\nbatch_characters = 1000\nlearning_rate = 0.001") == 0
    assert "Left out 1 " in capsys.readouterr().out
    spans = piigate.detect(text, detector="ward")
    assert [span[:3] for span in spans] == [(3, 7, "ID"), (13, 15, "PERSON")]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"set_name": "judge"}, "only train may be trained on"),
        ({"set_name": "notes", "name": "compact"}, "another name"),
        ({"set_name": "notes", "settings": "step = 3"}, "unknown field `step`"),
        ({"set_name": "notes", "settings": 'labels = ["PERSON"]'}, "which the model does not"),
        ({"set_name": "notes", "settings": "bias = { NAME = 1 }"}, "not among the labels"),
    ],
)
def test_unusable_recipes_are_refused(project, capsys, options, message):
    add, train = project
    add("judge", "validation", ["{PERSON:西井}より。"])
    add("notes", "train", [NOTE])
    assert train(**options) == 2
    assert message in capsys.readouterr().err
