"""A figure compares like the number that it holds."""

import operator

import pytest

from piigate.gating.figures import Figure


def figure(value, **fields):
    return Figure("a on b", "FP", value, **fields)


@pytest.mark.parametrize("name", ["le", "lt", "ge", "gt", "eq", "ne"])
@pytest.mark.parametrize("amount", [-100, 0, 2, 100])
def test_arithmetic_counts_on_either_side(name, amount):
    compare = getattr(operator, name)
    expected = compare(3 + amount, 5)
    assert compare(figure(3) + amount, 5) == expected
    assert compare(amount + figure(3), figure(5)) == expected
    assert compare(3, figure(5) - amount) == expected


def test_it_is_true_only_if_its_number_is():
    assert [bool(figure(value)) for value in (None, 0, 2)] == [False, False, True]


def test_a_budget_does_not_change_the_reported_count():
    lost = figure(5, budgeted=1)
    assert lost == 4
    assert "is 5, must be exactly 0 beyond the 1 that the budgets allow" in lost.explain("==", 0)[0]
