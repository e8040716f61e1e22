"""The whole loop on tiny subword models, and its decisions."""

import pytest
import tokenizers
import torch
import transformers

import piigate
from piigate import huggingface, opf
from piigate.bioes import class_names
from piigate.gold.markup import parse_inline
from piigate.huggingface.tags import read_tags
from piigate.project.criteria import Criteria
from piigate.repair.batches import cropped
from piigate.repair.job import student_of
from piigate.repair.judging import Drift, Fault, Judged, drift
from piigate.repair.loop import Attempt, Loop, Material, is_hopeless
from piigate.training.candidates import save_candidate
from piigate.training.examples import Corpus, examples_of, text_of
from piigate.training.students.huggingface import class_table
from piigate.training.students.settings import RepairSettings

LETTERS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"XYZabcdefgh."]
PEOPLE = ["ab{PERSON:X}cd.", "{PERSON:X}ab.", "cd{PERSON:Y}a{PERSON:X}.", "d{PERSON:Y}cb."]
TOOLS = ["efZgh.", "Zhe.", "gfZ."]  # the models take Z for a person too


def source(*marked):
    return Corpus(
        [piigate.Document(str(n), *parse_inline(m)) for n, m in enumerate(marked)], swap=0
    )


def judged(name, *marked):
    return Judged(name, source(*marked), ("PERSON",), Criteria(version=1, lines={}))


def set_by_hand(model, head, person, outside, z):
    """Small random layers, and embeddings from which the head reads X, Y and less surely Z."""
    torch.manual_seed(0)
    for name, weights in model.requires_grad_(False).named_parameters():
        weights.copy_(torch.randn_like(weights) * 0.1)
        if name.lower().endswith("norm.weight"):
            weights.fill_(1)
    table = model.get_input_embeddings().weight
    table.copy_(torch.eye(*table.shape) * 3)
    head.weight.zero_()
    head.bias.fill_(-4)
    head.bias[outside] = 0
    for letter, weight in zip("XYZ", (2, 2, z), strict=True):
        head.weight[person, LETTERS.index(letter)] = weight


def tokenizer():
    vocabulary = {letter: row for row, letter in enumerate(LETTERS)}
    inner = tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary, [], unk_token="[UNK]"))
    inner.post_processor = tokenizers.processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    return transformers.PreTrainedTokenizerFast(tokenizer_object=inner, pad_token="[PAD]")


SIZES = {
    "vocab_size": len(LETTERS),
    "hidden_size": 32,
    "intermediate_size": 32,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "pad_token_id": 0,
}


def roberta(folder):
    classes = dict(enumerate(["B-HUMAN", "I-HUMAN", "O"]))
    model = transformers.XLMRobertaForTokenClassification(
        transformers.XLMRobertaConfig(**SIZES, id2label=classes)
    )
    set_by_hand(model, model.classifier, person=0, outside=2, z=1.6)
    model.save_pretrained(folder)
    tagger = lambda: huggingface.load(folder, {"HUMAN": "PERSON"})  # noqa: E731
    return tagger, 'LABEL_MAP = {"HUMAN": "PERSON"}'


def privacy_filter(folder):
    config = transformers.OpenAIPrivacyFilterConfig(
        **SIZES,
        num_key_value_heads=2,
        head_dim=16,
        num_local_experts=2,
        num_experts_per_tok=1,
        eos_token_id=None,
        id2label=dict(enumerate(class_names(["private_person"]))),
    )
    model = transformers.OpenAIPrivacyFilterForTokenClassification(config)
    set_by_hand(model, model.score, person=4, outside=0, z=1)
    model.save_pretrained(folder)
    return lambda: opf.load(folder), ""


def spaced(marked):
    """The runtime never ends a span inside a Latin word."""
    return marked.replace("{", ".{").replace("}", "}.").replace("Z", ".Z.")


@pytest.fixture(params=[roberta, privacy_filter])
def tiny(request, tmp_path):
    """Makes a loop with the given settings."""
    load, lines = request.param(tmp_path / "model")
    tokenizer().save_pretrained(tmp_path / "model")
    file = tmp_path / "base.py"
    file.write_text(f'WEIGHTS = "model"\n{lines}\ndetect = print\n', encoding="utf-8")
    (tmp_path / "scratch").mkdir()
    base, people, tools = load(), list(map(spaced, PEOPLE)), list(map(spaced, TOOLS))

    def make(**settings):
        student = student_of(piigate.load_detector(file))
        material = Material(
            targets=[judged("targets", *tools[:2])],
            negatives=[judged("negatives", tools[2])],
            protected=[source(*people), source(tools[2])],
            dev=[judged("dev", *people)],
        )
        rate = {"learning_rate": 20 * student.defaults.learning_rate}  # the models are tiny
        sizes = RepairSettings(batch_characters=100, watched_characters=100, **rate | settings)
        return student, Loop(student, lambda t, _: base(t), material, sizes, tmp_path / "scratch")

    return make


def test_the_loop_mends_the_targets_and_keeps_the_rest(tiny, tmp_path):
    student, loop = tiny(steps=30)
    assert (len(loop.faults), len(loop.mined)) == (2, 1)
    best = loop.run()
    assert (best.faults, best.dev_harms, best.bias) == ([], [], {})
    assert not [e for e in best.drift.touched if "Z" in text_of(e)]  # mined, so not protected

    (tmp_path / "gates").mkdir()
    project = piigate.project.Project(tmp_path)
    save = lambda folder: student.save(folder, best.bias)  # noqa: E731
    save_candidate(project, "new", save)
    candidate = piigate.load_detector(tmp_path / "detectors" / "new.py")
    assert [span[:3] for span in candidate(["h.Z.e.X.a"])[0]] == [(6, 7, "PERSON")]
    assert student_of(candidate).labels == ("PERSON",)  # so it can be repaired in turn


def test_a_hopeless_line_stops_early_and_gets_the_least_bias_that_clears_it(tiny):
    _, loop = tiny(steps=1, rounds=9, learning_rate=1e-9)
    attempts = []
    best = loop.run(attempts.append)
    assert [a.name for a in attempts[:3]] == ["broad", "residual 1", "residual 2"]
    assert attempts[3:] == [best]
    assert (best.faults, best.dev_harms) == ([], [])
    worst = min(attempts[0].margins)
    assert worst - 0.1 <= best.bias["PERSON"] < worst < 0


def attempt(*faults):
    """From each fault's length and margin."""
    document = piigate.Document("d", "text")
    left = [Fault("s", document, piigate.Span(0, length, "ID"), True) for length, _ in faults]
    return Attempt("a", left, [margin for _, margin in faults], [], Drift([], [], 1), {})


@pytest.mark.parametrize(
    ("last", "hopeless"),
    [
        ([(2, -3), (2, -3)], True),
        ([(2, -5), (2, -3)], True),
        ([(2, -3)], False),
        ([(1, -3), (2, -3)], False),
        ([(2, -1), (2, -3)], False),
    ],
)
def test_fewer_shorter_or_nearer_faults_keep_a_line_going(last, hopeless):
    stuck = attempt((2, -3), (2, -3))
    assert is_hopeless([stuck, stuck, attempt(*last)]) == hopeless


def test_a_span_lost_on_other_text_is_harm_and_one_gained_is_not():
    examples = list(examples_of(source(*["a{PERSON:X}b"] * 4), ["PERSON"]))
    right, false = piigate.Span(1, 2, "PERSON"), piigate.Span(0, 1, "PERSON")
    before, after = [[right], [], [right], [right]], [[], [right], [false, right], [right]]
    found = drift(examples, lambda *_: before, lambda *_: after)
    assert len(found.touched) == 3
    assert list(map(id, found.harmed)) == [id(examples[0]), id(examples[2])]


def test_a_window_cuts_no_gold_span():
    [document] = source("{PERSON:a}b{ID:cde}fGhijk").documents
    near = cropped(document, piigate.Span(6, 7, "ID"), 2)
    assert (near.text, near.spans) == ("cdefGhi", (piigate.Span(0, 3, "ID"),))


@pytest.mark.parametrize(
    ("classes", "expected"),
    [
        ("O B-PER I-PER B-MISC", ["O B-MISC", "B-PER", "I-PER", "I-PER", "B-PER"]),
        ("U-PER L-PER I-PER B-PER O", ["O", "B-PER", "I-PER", "L-PER", "U-PER"]),
        ("O PER", ["O", "PER", "PER", "PER", "PER"]),
    ],
)
def test_any_tagging_scheme_is_taught_in_its_own_classes(classes, expected):
    names = classes.split()
    table = class_table(read_tags(names), ["PERSON"]).tolist()
    assert [
        " ".join(n for n, on in zip(names, row, strict=True) if on) for row in table
    ] == expected
