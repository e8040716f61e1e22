"""Detectors as teams have them: other libraries' results, quoted words, async code, own modules."""

import asyncio
import sys

import pytest

from piigate import InputError, Span, detect, load_detector, opf
from piigate.compact import detector as compact

TEXT = "𠮷田と東京へ。𠮷田は090-1234"


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def write(code, name="detectors/mine.py"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(code, encoding="utf-8")
        return path

    return write


def found(path, text=TEXT):
    return [(text[s.start : s.end], s.label) for s in detect(text, detector=path)]


def returning(result):
    return f"def detect(texts):\n    return [{result} for text in texts]\n"


@pytest.mark.parametrize("result", ["nlp(text)", "nlp(text).ents"])
def test_spacy_entities(write, result):
    pytest.importorskip("spacy")
    code = """
import spacy
RENAME = {"GPE": "REGION", "*": "drop"}
nlp = spacy.blank("xx")
patterns = {"GPE": "Tokyo", "PERSON": "Ann Lee", "EVENT": "Expo"}
nlp.add_pipe("entity_ruler").add_patterns([{"label": k, "pattern": v} for k, v in patterns.items()])
"""
    path = write(code + returning(result))
    assert found(path, "At Expo in Tokyo, Ann Lee") == [("Tokyo", "REGION"), ("Ann Lee", "PERSON")]


@pytest.mark.parametrize("aggregation", ["none", "simple"])
def test_a_real_transformers_pipeline(write, aggregation):
    pytest.importorskip("transformers")
    code = """
import tokenizers, torch, transformers
vocabulary = {piece: n for n, piece in enumerate(["[UNK]", "田", "中", "森"])}
core = tokenizers.Tokenizer(tokenizers.models.WordPiece(vocabulary, unk_token="[UNK]"))
core.pre_tokenizer = tokenizers.pre_tokenizers.Split("", "isolated")
tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=core, unk_token="[UNK]")
config = transformers.BertConfig(
    vocab_size=4, hidden_size=4, num_hidden_layers=0, num_attention_heads=1,
    id2label=dict(enumerate(["O", "B-PER", "I-PER"])),
)
model = transformers.BertForTokenClassification(config).eval()
with torch.no_grad():  # each token's class follows from the token alone
    for weights in model.parameters():
        weights.zero_()
    model.bert.embeddings.word_embeddings.weight += torch.eye(4)
    model.bert.embeddings.LayerNorm.weight += 1
    model.classifier.weight += torch.tensor([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 1]])
RENAME = {"PER": "PERSON"}
ner = transformers.pipeline("ner", model=model, tokenizer=tokenizer, aggregation_strategy=%r)
def detect(texts):
    return ner(texts)
"""
    spans = detect(["私は田中と森です", "なし"], detector=write(code % aggregation))
    assert [[span[:3] for span in one] for one in spans] == [
        [(2, 4, "PERSON"), (5, 6, "PERSON")],
        [],
    ]
    assert type(spans[0][0].confidence) is float


def test_presidio_results(write):
    pytest.importorskip("presidio_analyzer")
    code = "from presidio_analyzer import RecognizerResult as Result\n"
    path = write(code + returning("[Result('PERSON', 0, 2, 0.5)]"))
    assert detect(TEXT, detector=path) == [Span(0, 2, "PERSON", 0.5)]


@pytest.mark.parametrize(
    "result",
    [
        "[('𠮷田', 'PERSON'), ('０９０－１２３４', 'PHONE'), ('鈴木', 'PERSON'), ('', 'ID')]",
        "[{'text': '𠮷 田', 'label': 'PERSON'}, {'value': '090-1234', 'type': 'PHONE'}]",
        "{'PERSON': ['𠮷田', '𠮷田', '田'], 'PHONE': ['090-1234'], 'ID': []}",
        "{'entities': [['𠮷田', 'PERSON'], {'start': 10, 'end': 18, 'label': 'PHONE'}]}",
        "[{'word': w, 'entity_group': k, 'start': None, 'end': None} "
        "for w, k in [('𠮷 ##田', 'PERSON'), ('090 - 1234', 'PHONE')]]",
    ],
)
def test_words_without_offsets_are_found_wherever_they_stand(write, result):
    expected = [("𠮷田", "PERSON"), ("𠮷田", "PERSON"), ("090-1234", "PHONE")]
    assert found(write(returning(result))) == expected


def test_a_quoted_number_is_not_found_inside_a_longer_one(write):
    path = write(returning("[('12', 'AGE')]"))
    assert detect("2012年に12歳", detector=path) == [Span(6, 8, "AGE")]


@pytest.mark.parametrize(
    "body", ["return [await find() for _ in texts]", "for _ in texts: yield await find()"]
)
def test_async_detectors_keep_one_loop_and_work_inside_another(write, body):
    code = f"""
import asyncio
loops = set()
async def find():
    loops.add(asyncio.get_running_loop())
    return [(0, len(loops), "ID")]
async def detect(texts):
    {body}
"""
    path = write(code)

    async def notebook():
        return detect("abc", detector=path)

    assert detect("abc", detector=path) == asyncio.run(notebook()) == [Span(0, 1, "ID")]


def test_a_failure_in_async_code_is_located_without_text(write):
    with pytest.raises(InputError, match=r"ValueError at mine\.py, line 2") as caught:
        detect("秘密", detector=write("async def detect(texts):\n    int(texts[0])"))
    assert "秘密" not in str(caught.value)


def test_a_file_loads_once_and_an_edit_is_noticed_by_name_or_path(write, tmp_path, monkeypatch):
    code = "FILES = ['label']\nLABEL = open('detectors/label').read()\n"
    path = write(code + returning("[(0, 1, LABEL)]"))
    write("ID", "detectors/label")
    monkeypatch.chdir(tmp_path)
    first = load_detector("mine")
    assert load_detector(path) is first
    assert load_detector(path, reload=True) is not first
    write("AGE", "detectors/label")
    assert found("mine") == [("𠮷", "AGE")]
    write(code + returning("[(0, 2, LABEL)]"))
    assert found("mine") == [("𠮷田", "AGE")]


@pytest.mark.parametrize("folder", ["", "src/"])
def test_the_repositorys_code_is_importable_and_counts_in_the_fingerprint(write, tmp_path, folder):
    (tmp_path / ".git").mkdir()
    write("", f"{folder}ward/__init__.py")
    write("from .sizes import END\nfind = lambda: [(0, END, 'ID')]", f"{folder}ward/rules.py")
    write("END = 1", f"{folder}ward/sizes.py")
    code = "def detect(texts):\n    from ward import rules\n    return [rules.find()]"
    path = write(code, "qa/pii/detectors/mine.py")
    before = load_detector(path).fingerprint
    assert found(path) == [("𠮷", "ID")]
    write("END = 1", f"{folder}ward/unused.py")
    assert load_detector(path, reload=True).fingerprint == before
    write("END = 2", f"{folder}ward/sizes.py")
    assert found(path) == [("𠮷田", "ID")]
    assert load_detector(path).fingerprint != before


def test_an_edit_to_a_detector_that_another_loads_is_noticed(write):
    inner = write(returning("[(0, 1, 'ID')]"), "detectors/inner.py")
    outer = write(f"import piigate\ndetect = piigate.load_detector({str(inner)!r}).module.detect")
    assert load_detector(outer) is load_detector(outer)
    write(returning("[(0, 2, 'ID')]"), "detectors/inner.py")
    assert found(outer) == [("𠮷田", "ID")]


def test_a_runtimes_version_counts_for_the_detectors_that_use_it(write, monkeypatch):
    paths = [
        write("def detect(texts):\n    from piigate import opf", "detectors/direct.py"),
        write("FILES = ['direct.py']\n" + returning("[]"), "detectors/wrapper.py"),
        write(returning("[]"), "detectors/plain.py"),
    ]
    before = [load_detector(path).fingerprint for path in paths]
    monkeypatch.setattr(opf, "RUNTIME", opf.RUNTIME + 1)
    after = [load_detector(path, reload=True).fingerprint for path in paths]
    assert [old != new for old, new in zip(before, after, strict=True)] == [True, True, False]


def test_a_trained_models_folder_is_a_detector():
    assert found(compact.WEIGHTS, "電話は090-3861-2047です") == [("090-3861-2047", "PHONE")]


def test_a_built_in_is_not_known_by_its_modules_source():
    detector = load_detector()
    assert len(detector.files()) == len(set(detector.files()))
    named = {detector.path.parent / file for file in detector.module.FILES}
    assert (detector.path in detector.files()) == (detector.path in named)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"texts": None}, "texts must be a str or strings, not NoneType"),
        ({"texts": ["a", 1.5]}, "not float"),
        ({"texts": ["a"], "caption": ["b", "c"]}, "caption has 2 items and texts has 1"),
        ({"texts": "a", "detector": len}, "a detector is a name, a path"),
    ],
)
def test_misuse_is_named_in_pythons_terms(arguments, cause):
    with pytest.raises(InputError, match=cause):
        detect(**arguments)
