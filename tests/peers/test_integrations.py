import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TEXT = "𠮷 患者の山田太郎さん（電話 090-1234-5678）は東京都新宿区西新宿2-8-1に在住。"
PARTIAL = """\
LABELS = ["PERSON", "ID"]
def detect(texts):
    return [[(1, 3, "PERSON"), (4, 6, "ID")] if text else [] for text in texts]
"""


@pytest.fixture
def analyzer():
    presidio = pytest.importorskip("presidio_analyzer")
    from presidio_analyzer.nlp_engine import NoOpNlpEngine

    from piigate.integrations.presidio import PiigateRecognizer

    def make(**options):
        registry = presidio.RecognizerRegistry(
            [PiigateRecognizer(**options)], supported_languages=["ja"]
        )
        engine = NoOpNlpEngine([{"lang_code": "ja", "model_name": "none"}])
        return presidio.AnalyzerEngine(registry, engine, supported_languages=["ja"])

    return make


@pytest.fixture
def spacy():
    library = pytest.importorskip("spacy")
    import piigate.integrations.spacy  # noqa: F401

    return library


def test_presidio_anonymizes_with_it(analyzer):
    anonymizer = pytest.importorskip("presidio_anonymizer").AnonymizerEngine()
    masked = anonymizer.anonymize(TEXT, analyzer().analyze(TEXT, "ja")).text
    assert masked.endswith("患者の<PERSON>さん（電話 <PHONE_NUMBER>）は<LOCATION>に在住。")


def test_presidio_chooses_entities_and_explains(analyzer):
    engine = analyzer(entities={"ADDRESS": "JP_ADDRESS"})
    (result,) = engine.analyze(TEXT, "ja", entities=["JP_ADDRESS"], return_decision_process=True)
    assert TEXT[result.start : result.end] == "東京都新宿区西新宿2-8-1"
    assert 0 < result.score <= 1
    assert "ADDRESS" in result.analysis_explanation.textual_explanation
    assert engine.analyze("", "ja") == []


def test_spacy_finds_entities_and_saves_them(spacy, tmp_path):
    nlp = spacy.blank("ja")
    nlp.add_pipe("piigate")
    nlp.to_disk(tmp_path)
    doc, empty = spacy.load(tmp_path).pipe([TEXT, ""])
    assert ("山田太郎", "PERSON") in [(entity.text, entity.label_) for entity in doc.ents]
    copy = spacy.tokens.Doc(nlp.vocab).from_bytes(doc.to_bytes())
    assert "090-1234-5678" in [span.text for span in copy.spans["piigate"]]
    assert "山田太郎" in [TEXT[start:end] for start, end, *_ in copy._.piigate]
    assert not empty.ents


@pytest.mark.parametrize(
    ("set_ents", "expected"), [(True, ["PERSON", "OTHER"]), (False, ["OTHER", "OTHER"])]
)
def test_spacy_loses_no_span_inside_a_token(spacy, tmp_path, set_ents, expected):
    (tmp_path / "partial.py").write_text(PARTIAL, "utf-8")
    nlp = spacy.blank("en")
    patterns = [{"label": "OTHER", "pattern": word} for word in ("abcdefg", "z")]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    nlp.add_pipe("piigate", config={"detector": str(tmp_path / "partial.py"), "set_ents": set_ents})
    doc = nlp("abcdefg z")
    assert doc._.piigate == [[1, 3, "PERSON", None], [4, 6, "ID", None]]
    assert [span.label_ for span in doc.spans["piigate"]] == ["PERSON", "ID"]
    assert [entity.label_ for entity in doc.ents] == expected


@pytest.mark.parametrize("page", ["integrations", "restoring"])
def test_the_manuals_examples(analyzer, spacy, page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (ROOT / f"docs/{page}.md").read_text("utf-8")
    examples = re.findall(r"^```python\n(.*?)^```", text, re.S | re.M)
    assert examples
    exec("\n".join(examples), {})
