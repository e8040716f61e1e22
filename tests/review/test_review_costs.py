import random

import pytest

from piigate import InputError, Span
from piigate.gold.reviews.items import Answer, Field, Item, Key
from piigate.review.costs import Estimate, calibrate

TRUE = {"read": 60, "final": 15, "mark": 5, "confirm": 3, "fix": 12, "rho": 0.4}


def answer(*, hits, misses, length, assisted, noise=0.0):
    spans = [Span(2 * n, 2 * n + 1, "PERSON") for n in range(hits + misses)]
    found = tuple(span[:3] for span in spans[:hits])
    key = Key(id="x", fields=(Field(0, 0, length),), found=found, assisted=assisted)
    read = TRUE["read"] * length / 200
    work = TRUE["rho"] * read + TRUE["confirm"] * hits + TRUE["fix"] * misses
    work = work if assisted else read + TRUE["mark"] * len(spans)
    return Answer(Item(key, "あ" * length), spans, TRUE["final"] + work + noise)


def answers(count, assisted, **fixed):
    rng = random.Random(assisted)
    return [
        answer(
            **{
                "hits": rng.randrange(8),
                "misses": rng.randrange(3),
                "length": (100, 300)[n % 2],
                "noise": rng.gauss(0, 4),
            }
            | fixed,
            assisted=assisted,
        )
        for n in range(count)
    ]


def determined(result):
    return {name for name, value in result.estimates.items() if isinstance(value, Estimate)}


def test_the_true_costs_are_recovered():
    estimates = calibrate(answers(200, True) + answers(100, False)).estimates
    for name, value in TRUE.items():
        estimate = estimates[name]
        assert estimate.value == pytest.approx(value, rel=0.12), name
        assert 0.7 * value < estimate.low < estimate.value < estimate.high < 1.3 * value
    saved = 1 - (15 + 24 + 3 * 3.5 + 12) / (15 + 60 + 5 * 4.5)
    assert estimates["work saved"].value == pytest.approx(saved, abs=0.02)


def test_assisted_reviews_alone_leave_the_manual_costs_open():
    result = calibrate(answers(60, True) + answers(4, False))
    assert determined(result) == {"final", "assisted read", "confirm", "fix"}
    assert "--unassisted" in result.estimates["rho"] and result.left_out == 4


def test_texts_of_one_length_do_not_separate_reading_from_the_final_check():
    result = calibrate(answers(60, True, length=200) + answers(60, False, length=200))
    assert determined(result) == {"confirm", "fix", "mark", "work saved"}


def test_one_miss_does_not_determine_its_cost():
    lone = answer(hits=1, misses=1, length=100, assisted=True)
    result = calibrate([*answers(60, True, misses=0), lone])
    assert "cannot be separated" in result.estimates["fix"] and "confirm" in determined(result)


def test_breaks_and_missing_times_are_left_out():
    usual = answers(40, True)
    odd = [Answer(usual[0].item, usual[0].spans, seconds) for seconds in (None, 0, 50_000)]
    assert calibrate(usual + odd).estimates == calibrate(usual).estimates
    with pytest.raises(InputError, match="5 reviews have a usable time"):
        calibrate(usual[:5] + odd)


def test_the_command_reads_lead_time(desk):
    texts = ["佐藤、" * (n % 5) + "あ" * (1 + n % 7 * 9) for n in range(60)]
    tasks = desk.review(desk.texts(*texts), "--unassisted", "0.4", name="tasks.json")
    for task in tasks.tasks:
        text = task["data"]["text"]
        tasks.submit(task, lead_time=10 + 0.5 * len(text) + 4 * text.count("佐藤"))
    assert sum(not task["predictions"] for task in tasks.tasks) == 24
    tasks.tasks = [task for task in tasks.tasks if task["predictions"]]
    lines = [" ".join(x.split()) for x in desk.run("review", "--costs", tasks.export()).split("\n")]
    assert "confirm 4.00 (4.00 to 4.00) confirming or rejecting a hit (s)" in lines
    assert any(line.startswith("fix not determined") for line in lines)
