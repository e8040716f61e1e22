"""Each expected value is worked out with `math`, from the formula."""

from math import exp, log

import pytest
import torch

from piigate.repair import losses
from piigate.repair.batches import Purpose
from piigate.repair.fitting import total_loss
from piigate.training.students import Outputs
from piigate.training.students.settings import RepairSettings

O, A, B = [True, False, False], [False, True, False], [False, False, True]  # noqa: E741
O_OR_B = [True, False, True]


def rows(*values):
    return torch.tensor(values)


def odds(*values):
    return torch.tensor(values).log()


def test_the_margin_loss_pushes_only_what_is_within_the_margin():
    logits = rows([1.0, 4.0, 0.0], [3.0, 0.0, 2.5], [9.0, 1.0, 0.0]).requires_grad_()
    loss = losses.margin_loss(logits, rows(O, O, O), 2.0)
    assert loss.item() == pytest.approx(((2 + 4 - 1) + (2 + 2.5 - 3) + 0) / 3)
    loss.backward()
    assert (3 * logits.grad).tolist() == [[-1, 1, 0], [-1, 0, 1], [0, 0, 0]]


def test_a_label_that_is_not_vouched_for_is_not_pushed_down():
    assert losses.margin_loss(rows([0.0, 1.0, 7.0]), rows(O_OR_B), 2.0).item() == 0


def test_the_focused_loss_is_cross_entropy_on_the_right_classes():
    loss = losses.focused_loss(odds([0.5, 0.3, 0.2], [0.1, 0.2, 0.7]) + 3, rows(A, O_OR_B))
    assert loss.item() == pytest.approx(-(log(0.3) + log(0.8)) / 2)


def test_preservation_counts_only_what_fell_below_the_base():
    base = odds([0.2, 0.6, 0.2], [0.2, 0.2, 0.6])
    logits = odds([0.5, 0.3, 0.2], [0.05, 0.05, 0.9])
    loss = losses.preservation_loss(logits, base, rows(A, B))
    assert loss.item() == pytest.approx((log(0.6 / 0.3) + 0) / 2)


def test_squared_distillation():
    loss = losses.distillation_loss(
        rows([1.0, 2.0], [0.0, 0.0]), rows([0.0, 4.0], [3.0, 0.0]), "squared"
    )
    assert loss.item() == pytest.approx(((1 + 4) + 9) / 2)


def test_kl_distillation_at_temperature_two():
    # Halving the logits takes the root of the odds: 9:1 becomes 3:1, and 1:4 becomes 1:2.
    loss = losses.distillation_loss(odds([0.2, 0.8]), odds([0.9, 0.1]), "kl")
    divergence = 0.75 * log(0.75 / (1 / 3)) + 0.25 * log(0.25 / (2 / 3))
    assert loss.item() == pytest.approx(4 * divergence)


def test_each_position_gets_the_loss_of_its_kind():
    table = [
        # kind, allowed, base, student
        (Purpose.FAULT, O, [0.0, 3.0, 0.0], [1.0, 2.0, 0.0]),  # a false positive
        (Purpose.FAULT, O, [8.0, 0.0, 0.0], [0.0, 0.0, 4.0]),  # which has moved next door
        (Purpose.FAULT, A, [2.0, 0.0, 0.0], [0.0, 0.0, 0.0]),  # a miss
        (Purpose.FAULT, O, [9.0, 0.0, 0.0], [7.0, 0.0, 0.0]),  # background: not taught as O
        (Purpose.POSITIVE, B, [0.0, 0.0, 1.0], [0.0, 0.0, 0.0]),  # a weak boundary, slipping
        (
            Purpose.POSITIVE,
            B,
            [1.0, 0.0, 0.0],
            [3.0, 0.0, 0.0],
        ),  # the base is wrong: only distilled
        (Purpose.PRESERVED, O, [2.0, 0.0, 0.0], [1.0, 0.0, 0.0]),
    ]
    purposes, allowed, base, logits = (rows(*column) for column in zip(*table, strict=True))
    outputs = Outputs(logits, base, allowed, [7], rows(9.0, 9.0, 9.0, 9.0, 0.0, 0.3, 0.6))
    settings = RepairSettings(
        margin=2, positives=3, distillation=5, preservation=7, sparsity=11, distance="squared"
    )

    def surprise(logit):  # of a class beside two at zero
        return -log(exp(logit) / (exp(logit) + 2))

    expected = (
        (3 + 6) / 2
        + 3 * surprise(0)
        + 3 * (surprise(0) - surprise(1))
        + 5 * (1 + 4 + 1) / 3
        + 4
        + 7 * (surprise(1) - surprise(2))
        + 11 * 0.3
    )
    assert total_loss(outputs, purposes, settings).item() == pytest.approx(expected)


def test_a_batch_with_nothing_to_correct_has_no_gradient():
    logits = rows([5.0, 0.0, 0.0], [0.0, 5.0, 0.0]).requires_grad_()
    outputs = Outputs(logits, logits.detach(), rows(O, A), [2])
    total_loss(outputs, rows(Purpose.PRESERVED, Purpose.POSITIVE), RepairSettings()).backward()
    assert logits.grad.abs().max() < 1e-5
