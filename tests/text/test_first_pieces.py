"""Many Hugging Face models tag only a word's first piece."""

import pytest

from piigate.huggingface.tags import decode, read_tags


@pytest.mark.parametrize(
    ("pieces", "name"),
    [("楠 本 さん", "楠本"), ("勅 使 河原 様", "勅使河原"), ("森 さん", "森"), ("林 確認", "林")],
)
def test_a_name_is_whole(pieces, name):
    text, tokens, start = pieces.replace(" ", ""), [], 0
    for piece in pieces.split():
        (tag,) = read_tags(["O" if start else "B-PER"])
        tokens.append(((start, start + len(piece)), tag, 0.9))
        start += len(piece)
    assert [text[span.start : span.end] for span in decode(text, tokens)] == [name]
