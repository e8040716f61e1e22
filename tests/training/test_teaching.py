"""A teacher's soft labels on unlabelled text, and noise."""

from collections import Counter
from random import Random

import piigate
from piigate.spans import Document, Span
from piigate.training.examples import Corpus, Piece, text_of
from piigate.training.mixture import Mixture
from piigate.training.noise import with_noise
from piigate.training.teaching import Teacher


def test_a_doubtful_span_is_drawn_as_often_as_the_teacher_believes_it():
    spans = Span(0, 1, "PERSON", 0.7), Span(2, 4, "PERSON", 0.95)
    mixture = Mixture([Corpus([Document("a", "森と林田", spans)])], ["PERSON"], None)
    examples = mixture.batch(4000, Random(0))
    counts = Counter(piece.text for example in examples for piece in example if piece.is_entity)
    assert counts["林田"] == 1000
    assert 650 < counts["森"] < 750


def test_the_teacher_is_asked_once_and_gives_only_the_students_labels(tmp_path):
    file = tmp_path / "tutor.py"
    file.write_text(
        "calls = []\n"
        "def detect(texts):\n"
        "    calls.append(texts)\n"
        "    return [[(0, 1, 'PERSON', 0.6), (2, 3, 'URL', 1.0)] for _ in texts]\n",
        encoding="utf-8",
    )
    detector = piigate.load_detector(file)
    for _ in range(2):
        teacher = Teacher(detector, tmp_path / "taught")
        corpus = teacher.label(Corpus([Document("a", "森の件")]), ["PERSON"])
        assert corpus.documents[0].spans == (Span(0, 1, "PERSON", 0.6),)
    assert detector.module.calls == [["森の件"]]


def test_noise_changes_some_text_and_no_label():
    example = [
        Piece("担当は、", ("O",)),
        Piece("山口太一", ("PERSON",), "span"),
        Piece("。", ("O",)),
    ]
    rng = Random(0)
    noisy = [with_noise(example, rng) for _ in range(1000)]
    assert 20 < sum(text_of(one) != text_of(example) for one in noisy) < 120
    for one in noisy:
        assert [piece.labels for piece in one] == [piece.labels for piece in example]
        assert all(piece.text for piece in one)
        assert one[1].text == one[1].text.strip()
