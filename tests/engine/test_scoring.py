from collections import Counter
from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nervaluate import Evaluator

from piigate import Document, InputError, LabelScheme, Span, score
from piigate.labels import DIRECT, LABELS
from piigate.scoring import Counts, Ratio
from piigate.scoring.changes import span_changes

SOME = ["PERSON", "ID", "DATE"]
LENGTH = 16
quick = settings(derandomize=True, deadline=None, max_examples=150, database=None)


@st.composite
def disjoint(draw):
    cuts = sorted(draw(st.sets(st.integers(0, LENGTH), max_size=7)))
    pieces = [(a, b, draw(st.sampled_from([*SOME, None]))) for a, b in pairwise(cuts)]
    return [Span(*piece) for piece in pieces if piece[2]]


def any_span(ends, label):
    return Span(min(ends), max(ends), label)


overlapping = st.lists(
    st.builds(
        any_span,
        st.sets(st.integers(0, LENGTH), min_size=2, max_size=2),
        st.sampled_from([*SOME, "URL"]),
    ),
    max_size=6,
)


def scored(pairs, **options):
    documents = [
        Document(str(n), "x" * LENGTH, tuple(gold), "ab"[n % 2])
        for n, (gold, _) in enumerate(pairs)
    ]
    return score(documents, [predicted for _, predicted in pairs], **options)


def characters(spans, labels):
    return {i for span in spans if span.label in labels for i in range(span.start, span.end)}


def naive(gold, predicted, labels, iou):
    gold, predicted = (
        sorted(s[:2] for s in spans if s.label in labels) for spans in (gold, predicted)
    )
    pairs = []
    for g, one in enumerate(gold):
        for p, other in enumerate(predicted):
            a, b = set(range(*one)), set(range(*other))
            if a & b and (overlap := Fraction(len(a & b), len(a | b))) >= Fraction(str(iou)):
                pairs.append((-overlap, g, p))
    taken = {}
    for _, g, p in sorted(pairs):
        if g not in taken and p not in taken.values():
            taken[g] = p
    return Counts(len(taken), len(predicted) - len(taken), len(gold) - len(taken))


@quick
@given(
    st.lists(st.tuples(disjoint(), overlapping), max_size=4),
    st.sampled_from([0, 0.1, 0.3, 0.5, 0.7, 1]),
)
def test_every_metric_equals_a_naive_reference(pairs, iou):
    scores = scored(pairs, iou=iou)
    for labels in (["PERSON"], DIRECT, LABELS):
        assert scores.untyped(labels) == sum((naive(*p, labels, iou) for p in pairs), Counts())
        sets = [(characters(g, labels), characters(p, labels)) for g, p in pairs]
        expected = sum((Counts(len(g & p), len(p - g), len(g - p)) for g, p in sets), Counts())
        assert scores.characters(labels) == expected
    assert scores.over_redaction() == Ratio(expected.fp, expected.tp + expected.fp)
    assert scores.typed() == sum((naive(*p, [x], iou) for p in pairs for x in SOME), Counts())

    direct = [c for p in pairs if (c := naive(*p, DIRECT, iou)).tp + c.fn]
    assert scores.leak_rate == Ratio(sum(c.fn > 0 for c in direct), len(direct))
    exposed = sum(len(characters(g, DIRECT) - characters(p, LABELS)) for g, p in pairs)
    assert scores.exposed_characters == exposed
    if len(pairs) > 1:
        part = scored(pairs[1::2], iou=iou)
        assert scores.domains["b"].as_dict() == part.as_dict()
        assert [f.span for f in scores.domains["b"].misses()] == [f.span for f in part.misses()]


@quick
@given(disjoint(), overlapping, st.randoms())
def test_the_order_of_the_input_never_matters(gold, predicted, random):
    one = scored([(gold, predicted)], iou=0.2)
    other = scored([(gold[::-1], random.sample(predicted, len(predicted)))], iou=0.2)
    assert [(f.span, by) for f, by in one.hits()] == [(f.span, by) for f, by in other.hits()]


@quick
@given(st.lists(st.tuples(disjoint(), disjoint()), min_size=1, max_size=4))
def test_exact_matching_equals_nervaluate(pairs):
    gold, predicted = (
        [[{"start": s.start, "end": s.end - 1, "label": s.label} for s in spans] for spans in side]
        for side in zip(*pairs, strict=True)
    )
    theirs = Evaluator(gold, predicted, tags=SOME, loader="dict").evaluate()["overall"]
    scores = scored(pairs, iou=1)
    for name, ours in (("strict", scores.typed()), ("exact", scores.untyped())):
        tp, actual, possible = theirs[name].correct, theirs[name].actual, theirs[name].possible
        assert ours == Counts(tp, actual - tp, possible - tp)


def test_one_prediction_over_two_gold_spans_counts_once():
    gold = [Span(0, 2, "PERSON"), Span(2, 4, "PERSON")]
    scores = scored([(gold, [Span(0, 4, "PERSON")])])
    assert scores.typed() == Counts(1, 0, 1)
    assert [f.span for f in scores.misses()] == [gold[1]]


def test_adjacent_spans_do_not_overlap_and_empty_documents_count():
    pairs = [([Span(0, 2, "ID")], [Span(2, 4, "ID")]), ([], [Span(0, 1, "ID")])]
    scores = scored(pairs, iou=0)
    assert scores.typed() == Counts(0, 2, 1)
    assert (scores.typed("AGE").recall, scores.typed("AGE").precision) == (None, None)


def test_the_workflow_model():
    gold = [Span(0, 2, "ID"), Span(4, 6, "ID")]
    scores = scored([(gold, [gold[0], Span(8, 9, "ID")]), ([], [Span(0, 1, "ID")])])
    assert scores.work_saved(0.2) == pytest.approx(1 - (21 + 18 + 10 + 20) / (90 + 10 + 20))
    assert scores.residual_miss_rate(0.8) == pytest.approx(0.1)


def test_own_labels_and_unscored_regions():
    labels = LabelScheme(("NAME",), ("WARD",), {"both": ("NAME", "WARD")})
    document = Document("a", "x" * 9, (Span(0, 2, "NAME"),), unscored=(Span(4, 7, "?"),))
    predicted = [Span(0, 2, "WARD"), Span(4, 8, "NAME"), Span(6, 8, "NAME")]
    assert score([document], [predicted], labels=labels).untyped("both") == Counts(1, 1, 0)


def test_long_predictions_over_many_gold_spans():
    gold = tuple(Span(2 * n, 2 * n + 1, "ID") for n in range(10_000))
    predicted = [*gold, *(Span(n, 20_000 - n, "ID") for n in range(9_000))]
    assert score([Document("a", "x" * 20_000, gold)], [predicted]).typed() == Counts(
        10_000, 9_000, 0
    )


@pytest.mark.parametrize(
    ("gold", "predicted", "cause"),
    [
        ([], [Span(0, LENGTH + 1, "ID")], "out of range"),
        ([Span(0, 3, "ID"), Span(2, 4, "AGE")], [], "overlap"),
        ([Span(0, 3, "NAME")], [], "unknown label"),
    ],
)
def test_bad_spans_are_refused(gold, predicted, cause):
    with pytest.raises(InputError, match=f"document '1'.*{cause}"):
        scored([([], []), (gold, predicted), ([], [])])


@pytest.mark.parametrize(
    ("before", "after", "kinds"),
    [
        ([], [(0, 4, "ID")], [("gained",)]),
        ([(0, 4, "ID")], [(8, 9, "ID")], [("lost",), ("new false positive",)]),
        ([(8, 9, "ID")], [], [("mended false positive",)]),
        ([(0, 3, "ID")], [(0, 4, "ID")], [("moved boundary",)]),
        ([(0, 9, "ID")], [(0, 4, "ID")], [("gained", "moved boundary")]),
        ([(0, 4, "ID")], [(0, 4, "PHONE")], [("lost", "changed label")]),
        ([(0, 4, "ID"), (0, 3, "ID")], [(0, 4, "ID")], [("mended false positive",)]),
        ([(0, 4, "ID"), (0, 3, "ID")], [(0, 3, "ID")], [("lost",)]),  # the last letter is readable
        ([(0, 4, "ID")], [(0, 3, "ID")], [("lost", "moved boundary")]),
        ([(0, 4, "PHONE")], [], [("lost",)]),
        ([(0, 4, "DATE")], [], [("lost",)]),
    ],
)
def test_kinds_of_change(before, after, kinds):
    documents = [Document("a", "x" * 9, (Span(0, 4, "ID"),))]
    old, new = (score(documents, [[Span(*s) for s in spans]]) for spans in (before, after))
    assert [change.kinds for change in span_changes(old, new)] == kinds


@quick
@given(st.lists(st.tuples(disjoint(), overlapping, overlapping), max_size=3))
def test_changes_lead_from_the_baseline_to_the_candidate(rows):
    old = scored([(gold, shared * 2) for gold, shared, _ in rows], iou=0.6)
    new = scored([(gold, shared[1:] + added) for gold, shared, added in rows], iou=0.6)
    changes = span_changes(old, new)
    for document, (_, shared, added) in zip(new.documents, rows, strict=True):
        own = [change for change in changes if change.document is document]
        before, after = (
            Counter(span for span in spans if span.label != "URL")
            for spans in (shared * 2, shared[1:] + added)
        )
        assert Counter(c.before for c in own if c.before) == before - after
        assert Counter(c.after for c in own if c.after) == after - before
    kinds = Counter(kind for change in changes for kind in change.kinds)
    lost = [(change.document, span) for change in changes for span in change.lost]
    assert Counter(lost) == Counter(new.lost_since(old, "all"))
    assert kinds["gained"] - len(lost) <= new.typed().tp - old.typed().tp <= kinds["gained"]


@quick
@given(st.text("a1-", min_size=LENGTH, max_size=LENGTH), disjoint(), overlapping, overlapping)
def test_exposure_and_loss_follow_their_definitions(text, gold, before, after):
    documents = [Document("0", "x"), Document("a", text, tuple(gold))]
    old, new = (score(documents, [[], spans]) for spans in (before, after))

    def readable(span, predictions):
        hidden = {n for p in predictions if p.label != "URL" for n in range(p.start, p.end)}
        return {n for n in range(span.start, span.end) if text[n] != "-"} - hidden

    def newly_missed(selection):
        return {f.span for f in set(new.misses(selection)) - set(old.misses(selection))}

    direct = [span for span in gold if span.label in DIRECT]
    exposed = [span for span in direct if readable(span, after)]
    assert [finding.span for finding in new.readable()] == exposed
    assert new.exposed_documents == Ratio(int(bool(exposed)), int(bool(direct)))
    lost = {span for span in direct if readable(span, after) - readable(span, before)}
    lost = lost.union(*map(newly_missed, ["direct", *SOME]))
    assert {finding.span for finding in new.lost_since(old, "all")} == lost
