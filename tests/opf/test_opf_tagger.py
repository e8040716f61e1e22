import random
import subprocess
import sys

import numpy as np
import pytest

from piigate import Span
from piigate.bioes import encode
from piigate.opf import tokenizer
from piigate.opf.tagger import Tagger


def text_of(length, seed=0):
    return "".join(random.Random(seed).choices("山田さんは東京でabc012、。 \n", k=length))


@pytest.fixture
def windowed(tagger):
    return Tagger(tagger.network, tagger.tokenizer, pack=150)


def test_spans_do_not_depend_on_batch_or_order(tagger, windowed):
    texts = [text_of(length, length) for length in (30, 0, 1, 200, 2, 30, 45)]
    alone = [spans for text in texts for spans in tagger([text])]
    assert any(alone)
    assert list(tagger(texts)) == alone
    assert list(tagger(texts[::-1])) == alone[::-1]
    assert list(windowed(texts)) == alone


@pytest.mark.parametrize("length", [149, 150, 151, 280, 281, 1000])
def test_windows_give_the_logits_of_the_whole_text(tagger, windowed, length):
    tokens = tagger.tokenizer("".join(random.Random(0).choices("abcdefgh", k=length)))
    np.testing.assert_allclose(windowed.logits([tokens]), tagger.logits([tokens]), atol=1e-4)


def test_a_long_text_has_the_same_spans_in_small_passes(tagger, windowed):
    text = text_of(1500)
    (whole,) = tagger([text])
    sizes = []
    tagger.network.register_forward_pre_hook(lambda _, inputs: sizes.append(len(inputs[0])))
    assert len(whole) > 100
    assert list(windowed([text])) == [whole]
    assert max(sizes) == 150


def scripted(tagger, classes):
    """Make the network give each character's tokens the class listed for it."""
    by_id = {tagger.tokenizer(char).ids[0]: number for char, number in classes.items()}

    def rewrite(_, inputs, logits):
        wanted = [by_id.get(token, 0) for token in inputs[0].tolist()]
        logits.zero_()[range(len(wanted)), wanted] = 9

    tagger.network.register_forward_hook(rewrite)
    return tagger


def test_a_span_longer_than_a_window_and_the_lookahead_stays_whole(windowed):
    tagger = scripted(windowed, dict(zip("<x>", encode(3, 0), strict=True)))
    assert list(tagger(["." * 140 + "<" + "x" * 1400 + ">."])) == [[Span(140, 1542, "PERSON")]]


def test_spans_are_trimmed_and_cover_whole_characters(tagger):
    begin, inside, end = encode(3, 0)
    (single,) = encode(1, 1)
    classes = {" ": begin, "x": inside, "\n": end, "山": single, "\t": single}
    spans = list(scripted(tagger, classes)([". xx\n山\t"]))
    assert spans == [[Span(2, 4, "PERSON"), Span(5, 6, "AGE")]]


def test_special_token_strings_are_plain_text(tagger):
    assert len(tagger.tokenizer("<|endoftext|>").ids) == len("<|endoftext|>")


@pytest.mark.parametrize(
    "text", ["", " \n", "\0", "𠮷田👨‍👩‍👧", "a\ud800b\udc00", "か\u3099\ufeff"]
)
def test_unusual_text_has_valid_offsets(tagger, text):
    offsets = tagger.tokenizer(text).offsets
    assert {at for start, end in offsets for at in range(start, end)} == set(range(len(text)))
    (spans,) = tagger([text])
    assert all(0 <= span.start < span.end <= len(text) for span in spans)


@pytest.mark.parametrize("text", [text_of(500), "あ" * 500], ids=["prose", "unbroken"])
def test_tokenizing_in_pieces_keeps_ids_and_offsets(tagger, monkeypatch, text):
    whole = tagger.tokenizer(text)
    monkeypatch.setattr(tokenizer, "PIECE", 20)
    assert len(list(tokenizer.cuts(text))) > 10
    np.testing.assert_equal(tagger.tokenizer(text), whole)


def test_detector_files_load_without_torch(pytestconfig):
    code = (
        "import sys, piigate\n"
        "for name in ('b0', 'b1', 'opf_upstream'): piigate.load_detector(name)\n"
        "sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=pytestconfig.rootpath).returncode == 0
