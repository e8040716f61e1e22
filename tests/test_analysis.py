import math
import random
from dataclasses import replace

import numpy as np
import pytest

from piigate import Document, LabelScheme, Span, analysis, score
from piigate.gold.markup import parse_inline
from piigate.project.criteria import Workflow
from piigate.scoring import bootstrap


def scores_of(*pairs, **fields):
    """Each pair is a text marked with gold, and the same text marked with predictions."""
    documents = [
        Document(str(n), *parse_inline(gold), **{k: v[n] for k, v in fields.items()})
        for n, (gold, _) in enumerate(pairs)
    ]
    return score(documents, [parse_inline(found)[1] for _, found in pairs])


def counted(found, size=1):
    """Documents of `size` names each, of which the given numbers are found."""
    spans = tuple(Span(2 * n, 2 * n + 1, "PERSON") for n in range(size))
    documents = [Document(f"{n:04}", "名 " * size, spans) for n in range(len(found))]
    return score(documents, [spans[:count] for count in found])


def row(frame, **keys):
    [found] = frame[(frame[list(keys)] == list(keys.values())).all(axis=1)].itertuples()
    return found


def recall(scores):
    return row(analysis.overall(scores), figure="recall")


@pytest.fixture
def scores():
    return scores_of(
        ("{PERSON:山田太郎}と{PHONE:0901112222}", "{PERSON:山田}太郎と{PHONE:0901112222}"),
        ("{PERSON:佐藤}は{AGE:72歳}、{REGION:京都}", "佐藤は{AGE:72歳}、{PERSON:京都}"),
        ("橋本病の疑い", "{PERSON:橋本}病の疑い"),
        domain=["a", "b", "b"],
    )


def test_headline_figures_are_those_of_the_gates(scores):
    values = analysis.overall(scores).set_index("figure").value.to_dict()
    assert values == pytest.approx(
        {
            "recall": 2 / 3,
            "precision": 2 / 4,
            "character recall": 12 / 16,
            "exposed documents": 2 / 2,
            "leak rate": scores.leak_rate.value,
            "misses per document": 1 / 2,
            "exposed characters": scores.exposed_characters / 16,
            "over-redaction": 2 / 19,
            "work saved": scores.work_saved(0.1),
            "residual miss rate": scores.residual_miss_rate(0.5),
        }
    )


def test_labels_domains_and_characters(scores):
    assert row(analysis.by_label(scores), scope="PERSON", figure="precision").value == 1 / 3
    assert math.isnan(row(analysis.by_label(scores), scope="ID", figure="recall").low)
    assert row(analysis.by_domain(scores), domain="b", figure="recall").value == 0
    assert row(analysis.model_card(scores), figure="character precision").value == 12 / 16
    assert row(analysis.exposed(scores), scope="PERSON").part == 4
    assert row(analysis.over_redaction(scores), scope="PERSON").part == 2
    assert analysis.misses_per_document(scores).documents.tolist() == [1, 1, 0, 0]
    assert row(analysis.negatives(scores), scope="direct").part == 2


def test_a_quasi_identifier_under_another_label_is_missed_but_hidden(scores):
    coverage = analysis.quasi_coverage(scores)
    assert row(coverage, scope="REGION", figure="recall").value == 0
    assert row(coverage, scope="REGION", figure="exposed characters").value == 0
    assert set(analysis.confusion(scores).itertuples(index=False, name=None)) == {
        *((label, label, 1) for label in ("PERSON", "PHONE", "AGE")),
        ("REGION", "PERSON", 1),
        ("PERSON", "", 1),
        ("", "PERSON", 1),
    }


def test_half_a_name_matches_up_to_an_iou_of_a_half(scores):
    assert analysis.iou_sweep(scores).recall.tolist() == [2 / 3] * 5 + [1 / 3] * 5


def test_break_even_points_meet_their_targets_exactly():
    scores = counted([3, 3, 2, 1], size=3)
    [points] = analysis.break_even(scores).itertuples()
    assert scores.work_saved(points.rho_for_target) == pytest.approx(0.5)
    assert scores.work_saved(points.rho_for_any) == pytest.approx(0)
    assert scores.residual_miss_rate(points.q_for_target) == pytest.approx(0.05)
    assert analysis.break_even(scores, Workflow(work_saved=0.9)).rho_for_target.isna().all()
    assert analysis.break_even(counted([1])).q_for_target.tolist() == [0]
    sweep = analysis.workflow_sweep(scores)
    assert row(sweep, figure="work saved", at=0.5).value == scores.work_saved(0.5)


def test_conditions_are_found_in_the_documents():
    hit, miss = ("{ID:123}", "{ID:123}"), ("{ID:123}", "123")
    meta = [{"clue": c, "seed": s} for c, s in (("before", 1), ("none", 1), ("none", 2))]
    scores = scores_of(hit, miss, hit, meta=meta)
    assert row(analysis.clue_ablation(scores), clue="none", scope="ID").value == 0.5
    spread = row(analysis.seed_spread(scores), figure="recall")
    assert (spread.seeds, spread.mean, spread.min, spread.max) == (2, 0.75, 0.5, 1)
    assert analysis.clue_ablation(counted([1])).empty
    assert analysis.seed_spread(counted([1])).empty


@pytest.mark.parametrize("count", [0, 1])
def test_own_labels_and_empty_sets_can_be_analysed(count):
    documents = [Document("a", "text", (Span(0, 2, "WARD"),))][:count]
    scores = score(documents, [[]] * count, labels=LabelScheme(("WARD",), ()))
    frames = {
        name: getattr(analysis, name)(scores)
        for name in analysis.__all__
        if name not in ("measure", "paired")
    }
    assert frames["model_card"].empty and frames["quasi_coverage"].empty
    assert row(frames["overall"], figure="recall").whole == count
    assert math.isnan(row(analysis.paired(scores, scores), figure="precision").p)


def test_a_perfect_score_on_few_spans_is_not_certain():
    assert recall(counted([1] * 3)).low == pytest.approx(0.4385, abs=1e-4)  # Wilson's
    assert recall(counted([1] * 3)).high == 1
    residual = row(analysis.overall(counted([1] * 3)), figure="residual miss rate")
    assert residual.high == pytest.approx((1 - 0.4385) / 2, abs=1e-4)


def test_errors_that_cluster_in_documents_widen_the_interval():
    spread, clustered = recall(counted([8] * 50, 10)), recall(counted([10] * 40 + [0] * 10, 10))
    assert spread.value == clustered.value == 0.8
    assert clustered.high - clustered.low == pytest.approx(2 * 1.96 * (0.16 / 50) ** 0.5, rel=0.1)
    assert spread.high - spread.low < 0.08


def test_intervals_cover_the_truth_about_95_times_in_100():
    rng = np.random.RandomState(1)
    samples = (counted(rng.binomial(4, rng.beta(2, 0.5, 80)).tolist(), 4) for _ in range(200))
    found = [row(analysis.measure(s, [("recall", "direct")]), scope="direct") for s in samples]
    assert 0.9 <= np.mean([r.low <= 0.8 <= r.high for r in found]) <= 0.99


def test_the_order_of_documents_does_not_change_an_interval():
    scores = counted([0, 5, 5, 1, 4, 5, 0, 2] * 4, 5)
    pairs = list(zip(scores.documents, scores.predictions(), strict=True))
    random.Random(0).shuffle(pairs)
    assert recall(score(*zip(*pairs, strict=True))) == recall(scores)
    renamed = [replace(d, id=f"{n:04}") for n, (d, _) in enumerate(pairs)]
    assert recall(score(renamed, [p for _, p in pairs])).value == recall(scores).value


def test_the_paired_test_agrees_with_the_sign_test():
    before, after = counted([0] * 7 + [1] + [1] * 40), counted([1] * 7 + [0] + [1] * 40)
    change = row(analysis.paired(before, after), figure="recall")
    assert change.value == pytest.approx(6 / 48)
    assert change.p == pytest.approx(2 * 9 / 256, abs=0.015)  # 7 or more of 8 one way
    assert change.low < change.value < change.high
    same = row(analysis.paired(after, after), figure="recall")
    assert (same.value, same.low, same.high, same.p) == (0, 0, 0, 1)


@pytest.mark.parametrize("unit", [1, 0.1, 2**24 + 1])
def test_an_interval_is_exact_whatever_the_size_of_its_counts(unit):
    parts = np.arange(50) % 7
    documents = [Document(f"{n:02}", "") for n in range(50)]
    [small], [scaled] = (
        bootstrap.estimates(documents, [bootstrap.Tally(parts * u, (parts + 1) * u, None)])
        for u in (1, unit)
    )
    assert scaled == pytest.approx(small, rel=1e-13, abs=0)
