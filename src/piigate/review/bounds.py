"""How many of a file's rows may leak, given a simple random sample of them."""

from bisect import bisect_left
from fractions import Fraction
from math import comb

CONFIDENCE = Fraction(95, 100)


def upper_bound(hits: int, size: int, population: int, confidence: Fraction = CONFIDENCE) -> int:
    """The exact one-sided limit on the number of hits in the population.

    It is the largest number at which a sample drawn without replacement would have as few hits
    as this one with a probability above 1 - confidence. The arithmetic is in whole numbers.
    """
    if not 0 <= hits <= size <= population:
        raise ValueError("expected 0 <= hits <= size <= population")
    limit = (1 - confidence) * comb(population, size)

    def is_ruled_out(total: int) -> bool:
        return _samples_with_at_most(hits, size, total, population - total) <= limit

    possible = range(hits, population - size + hits + 1)
    return possible[bisect_left(possible, True, key=is_ruled_out) - 1]


def _samples_with_at_most(hits: int, size: int, marked: int, others: int) -> int:
    fewest = max(size - others, 0)
    ways = term = comb(marked, fewest) * comb(others, size - fewest)
    for taken in range(fewest, hits):
        term *= (marked - taken) * (size - taken)
        term //= (taken + 1) * (others - size + taken + 1)
        ways += term
    return ways
