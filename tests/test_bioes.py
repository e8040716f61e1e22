from itertools import product

import numpy as np

from piigate import bioes

NAMES = bioes.class_names(["X", "Y"])


def is_legal(path):
    names = ["O", *(NAMES[c] for c in path), "O"]
    return all(
        (b[0] in "IE" and a[1:] == b[1:]) if a[0] in "BI" else b[0] in "OBS"
        for a, b in zip(names, names[1:], strict=False)  # noqa: RUF007
    )


def test_viterbi_equals_exhaustive_search_for_each_packed_sequence():
    lengths = [3, 0, 1, 4, 2, 4]
    legal = {n: [p for p in product(range(9), repeat=n) if is_legal(p)] for n in set(lengths)}
    for seed in range(20):
        scores = np.random.default_rng(seed).normal(size=(sum(lengths), 9)).astype(np.float32)
        expected = []
        for part in np.split(scores, np.cumsum(lengths)[:-1]):
            expected += max(legal[len(part)], key=lambda p, s=part: sum(map(np.take, s, p)))
        assert bioes.viterbi(scores, lengths).tolist() == expected


def test_adjacent_spans_stay_apart():
    path = np.array([0, *bioes.encode(3, 1), *bioes.encode(1, 1), *bioes.encode(2, 0)])
    assert [part.tolist() for part in bioes.spans_of(path)] == [[1, 4, 5], [4, 5, 7], [1, 1, 0]]
